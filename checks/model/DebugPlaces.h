// Maps lowered instructions back to source.
#pragma once

#include "checks/model/Kernel.h"

namespace llvm {
class DIFile;
class Instruction;
} // namespace llvm

namespace smem {

/// As `Location::File` holds it.
std::string pathOf(const llvm::DIFile &File);

/// Never empty: an instruction with no place of its own is put at the kernel.
CallStack callStackOf(const llvm::Instruction &Lowered, const Kernel &Owner);

/// A hash of `callStackOf`, which is much cheaper to make.
uint64_t identityOf(const llvm::Instruction &Lowered);

} // namespace smem
