// Tells whether a barrier would order nothing once another one is added.
#pragma once

#include "checks/kernel/KernelCode.h"

namespace smem {

/// Whether no read and write of one object meet across `Barrier` if a new one stands just before
/// `Added`. Two stores to one shared array count as apart, so a run has to confirm that they are.
bool isNeedlessGiven(const llvm::Instruction &Barrier, const llvm::Instruction &Added,
                     const KernelCode &Code);

} // namespace smem
