// Analyses one parse of a file: finds its kernels, applies the rules, and says what is left open.
#pragma once

#include "checks/TargetCode.h"
#include "checks/model/Report.h"

namespace smem {

/// What came of one kernel for one target.
struct KernelOutcome {
  std::string Name;
  Location Where;
  Coverage Covered; ///< It takes no account of `Hidden`.
  bool HasSharedAccess = false;
  bool ExplainedByFinding = false; ///< A finding names the error that it was skipped for.
  HiddenBranches Hidden;
  std::vector<SourceSpan> Code;
  uint64_t Steps = 0; ///< What its analysis cost.

  bool reachesSharedMemory() const { return HasSharedAccess || !Covered.Gaps.empty(); }
};

struct TargetReport {
  std::vector<Finding> Findings;
  std::vector<KernelOutcome> Kernels;
  std::vector<Layout> Layouts;
  std::vector<Note> CompilerErrors;
  std::vector<std::string> MissingIncludes;
};

TargetReport analyzeTarget(const TargetCode &Code, const AnalysisOptions &Options);

} // namespace smem
