// Joins what the targets of one file showed, and gives each kernel its status.
#pragma once

#include "checks/TargetAnalysis.h"

namespace smem {

/// Folds in the report of another target, which may have seen other versions of the kernels.
void merge(TargetReport &Report, TargetReport Other, llvm::StringRef OtherTarget);

/// Code that no parse showed becomes a gap.
FileReport finish(TargetReport Analysed, CheckSet Enabled);

} // namespace smem
