// Finds the functions in headers that only pass on to inline PTX. A fault is their caller's.
#pragma once

#include "checks/kernel/KernelCode.h"

namespace smem {

using DebugPlaces = llvm::DenseSet<const llvm::DILocation *>;

/// To be called before normalising, which leaves no trace of `asm`.
DebugPlaces placesOfInlinePtx(const llvm::Function &Body);

/// Leaves a `WrapperCallerNote` on each site at one of `InlinePtx` that has a wrapper.
void markWrappers(const KernelCode &Code, const DebugPlaces &InlinePtx);

} // namespace smem
