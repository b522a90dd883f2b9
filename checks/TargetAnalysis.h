// Analyses one parse of a file: finds its kernels, applies the rules, and gives each a status.
#pragma once

#include "checks/frontend/host/Launches.h"
#include "checks/frontend/lowering/KernelFinder.h"
#include "checks/model/Report.h"
#include <set>

namespace smem {

/// What came of one kernel for one target.
struct KernelOutcome {
  KernelReport Entry; ///< Its status takes no account of `Hidden`.
  bool ReachesSharedMemory = false;
  bool ExplainedByFinding = false; ///< A finding names the error that it was skipped for.
  HiddenBranches Hidden;
  std::vector<SourceSpan> Code;
  uint64_t Steps = 0; ///< What its analysis cost.
};

struct TargetReport {
  std::vector<Finding> Findings;
  std::vector<KernelOutcome> Kernels;
  std::vector<Layout> Layouts;
  std::vector<Note> CompilerErrors;
};

struct TargetRequest {
  std::string Target;
  bool HasToolkit = true;
  std::set<std::string> OnlyKernels; ///< By name; empty for all.
};

/// The kernels and launches of one parse, which can be analysed under several sets of options.
struct TargetCode {
  TargetCode(ParsedFile &Parsed, TargetRequest Asked);

  ParsedFile &Parsed;
  TargetRequest Request;
  std::vector<FoundKernel> Kernels; ///< Those that were asked for.
  size_t Families = 0;              ///< Kernels that can be run, asked for or not.
  std::optional<HostCode> Host;
};

TargetReport analyzeTarget(const TargetCode &Code, const AnalysisOptions &Options);

} // namespace smem
