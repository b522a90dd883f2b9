// Recognises the reads that are meant to race.
#pragma once

#include "llvm/Support/AtomicOrdering.h"

namespace llvm {
class Instruction;
class LoopInfo;
} // namespace llvm

namespace smem {

llvm::AtomicOrdering orderingOf(const llvm::Instruction &Inst);

/// A volatile or atomic read of one place, which decides whether its loop goes round again.
bool isPoll(const llvm::Instruction &Inst, const llvm::LoopInfo &Loops);

/// The first guess of a compare-and-swap loop, or a test that spares an atomic. Either is right
/// with a stale value.
bool feedsAtomic(const llvm::Instruction &Inst);

} // namespace smem
