// Recognises patterns of access: reads that are meant to race, and subscripts of members.
#pragma once

#include "checks/kernel/Site.h"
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

/// Of a load, a store or an atomic whose address is written as an element of a member array.
MemberSubscript memberSubscriptOf(const llvm::Instruction &Inst);

} // namespace smem
