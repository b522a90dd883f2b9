// Analyses one parse of a file: finds its kernels, applies the rules, and says what is left open.
#pragma once

#include "checks/TargetCode.h"
#include "checks/explore/History.h"
#include "checks/model/ObservedFault.h"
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
  uint64_t Steps = 0;              ///< What its analysis cost.
  bool IsCutShort = false;         ///< The limit on work left instantiations or launches out.
  History Runs;                    ///< Only if fixes are wanted.
  Callers From = Callers::Unknown; ///< What its launches were made with.
  std::vector<std::string> Entries;
  bool DeclaresSharedMemory = false; ///< In code that it reaches.

  bool reachesSharedMemory() const { return HasSharedAccess || !Covered.Gaps.empty(); }
};

struct TargetReport {
  std::vector<Finding> Findings;
  std::vector<KernelOutcome> Kernels;
  std::vector<Layout> Layouts;
  std::vector<Note> CompilerErrors;
  std::vector<std::string> MissingIncludes;
  std::vector<ObservedFault> Faults; ///< Only if fixes are wanted or being confirmed.
  bool RepeatsPast = true;
};

/// For an analysis that confirms an edit.
struct Repetition {
  std::set<std::string> Kernels;         ///< By name. The others are left out.
  llvm::ArrayRef<KernelOutcome> Earlier; ///< Their runs are made again.
  /// If given, every instantiation and launch is run with little search, as far as these last.
  uint64_t StepsInFull = 0;
};

TargetReport analyzeTarget(const TargetCode &Code, const AnalysisOptions &Options,
                           const Repetition *Repeated = nullptr);

} // namespace smem
