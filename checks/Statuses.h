// Joins what the targets of one file showed, and gives each kernel its status.
#pragma once

#include "checks/TargetAnalysis.h"

namespace smem {

/// Folds in the report of another target, which may have seen other versions of the kernels.
void merge(TargetReport &Report, TargetReport Other, llvm::StringRef OtherTarget);

/// The names of the kernels that are an option of the build, by the macro that switches them on.
std::map<std::string, std::set<std::string>> optionalKernelsOf(const TargetReport &Report);

/// Code that no parse showed becomes a gap.
FileReport finish(TargetReport Analysed, const AnalysisOptions &Options);

} // namespace smem
