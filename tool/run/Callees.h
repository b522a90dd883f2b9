// Finds the files whose kernels an input launches or leads to, where they are no inputs themselves.
#pragma once

#include "tool/project/Plan.h"
#include "tool/run/JobRunner.h"

namespace smem::tool {

/// Those that `Whole` lacks, each for the sake of the callers that may cause a fault in it.
std::vector<PlannedFile> calleesOf(llvm::ArrayRef<const Unit *> Callers, const Plan &Whole,
                                   Linkage &Links, const JobRunner &Workers);

} // namespace smem::tool
