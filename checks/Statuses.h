// Joins what the targets of one file showed, and gives each kernel its status.
#pragma once

#include "checks/TargetAnalysis.h"

namespace smem {

/// Folds in the report of another target, which may have seen other versions of the kernels.
void merge(TargetReport &Report, TargetReport Other, llvm::StringRef OtherTarget);

/// The names of those that are skipped for an error.
std::set<std::string> brokenKernelsOf(const TargetReport &Report);

/// Takes what an analysis with placeholders made of those, wherever it got further.
void mergeSalvaged(TargetReport &Report, TargetReport Salvaged);

/// The names of the kernels that are an option of the build, by the macro that switches them on.
std::map<std::string, std::set<std::string>>
optionalKernelsOf(const TargetReport &Report, llvm::function_ref<bool(llvm::StringRef)> IsInBuild);

/// Code that no parse showed becomes a gap.
FileReport finish(TargetReport Analysed, const AnalysisOptions &Options);

} // namespace smem
