// Leaves out of a run whatever cannot affect what the run is for.
#pragma once

#include "checks/simulator/Program.h"
#include "llvm/ADT/DenseSet.h"

namespace llvm {
class Instruction;
} // namespace llvm

namespace smem {

using Slice = llvm::DenseSet<const llvm::Instruction *>;

/// A branch that is not in the slice goes straight to where its paths meet.
Slice sliceOf(const KernelCode &Code, Detail Level);

} // namespace smem
