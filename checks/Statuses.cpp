#include "checks/Statuses.h"
#include "checks/frontend/dialect/Flags.h"
#include "checks/solver/Z3Process.h"
#include "checks/verdict/Verdict.h"
#include "llvm/Support/FormatVariadic.h"

namespace smem {

static void mergeKernel(KernelOutcome &Kernel, const KernelOutcome &Other, llvm::StringRef Target) {
  std::erase_if(Kernel.Hidden,
                [&](const auto &Branch) { return !Other.Hidden.contains(Branch.first); });
  if (!Kernel.reachesSharedMemory()) {
    HiddenBranches Hidden = std::move(Kernel.Hidden);
    Kernel = Other;
    Kernel.Hidden = std::move(Hidden);
    return;
  }
  if (Other.reachesSharedMemory())
    joinProofs(Kernel.Covered, Other.Covered);
  Kernel.Covered.AnyExercised |= Other.Covered.AnyExercised;
  Kernel.Covered.IsGuessed &= Other.Covered.IsGuessed || !Other.reachesSharedMemory();
  for (const Gap &Found : Other.Covered.Gaps)
    if (!llvm::is_contained(Kernel.Covered.Gaps, Found))
      Kernel.Covered.Gaps.push_back(
          {Found.Kind, Found.Where, "for " + Target.str() + ", " + Found.Reason});
}

void merge(TargetReport &Report, TargetReport Other, llvm::StringRef OtherTarget) {
  for (Finding &Found : Other.Findings) {
    if (llvm::any_of(Report.Findings, [&](const Finding &Known) {
          return Known.Id == Found.Id && Known.Where == Found.Where;
        }))
      continue;
    Found.Notes.push_back({Found.Where, "in the code for " + OtherTarget.str()});
    Report.Findings.push_back(std::move(Found));
  }
  for (Layout &Drawn : Other.Layouts)
    if (llvm::none_of(Report.Layouts, [&](const Layout &Known) {
          return Known.Kernel == Drawn.Kernel && Known.LaunchedAt == Drawn.LaunchedAt &&
                 Known.StaticBytes == Drawn.StaticBytes;
        }))
      Report.Layouts.push_back(std::move(Drawn));
  for (const KernelOutcome &Kernel : Other.Kernels) {
    auto Known = llvm::find_if(Report.Kernels, [&](const KernelOutcome &Own) {
      return Own.Name == Kernel.Name && Own.Where == Kernel.Where;
    });
    if (Known == Report.Kernels.end())
      Known = llvm::find_if(Report.Kernels, [&](const KernelOutcome &Own) {
        return Own.Name == Kernel.Name && !Own.Hidden.empty();
      });
    if (Known != Report.Kernels.end())
      mergeKernel(*Known, Kernel, OtherTarget);
    else
      Report.Kernels.push_back(Kernel);
  }
}

static const Gap *parseErrorOf(const KernelOutcome &Kernel) {
  const auto Found = std::ranges::find(Kernel.Covered.Gaps, GapKind::ParseError, &Gap::Kind);
  return Found == Kernel.Covered.Gaps.end() ? nullptr : &*Found;
}

static bool isBroken(const KernelOutcome &Kernel) {
  return parseErrorOf(Kernel) && !Kernel.ExplainedByFinding &&
         statusOf(Kernel.Covered) == KernelStatus::Skipped;
}

std::set<std::string> brokenKernelsOf(const TargetReport &Report) {
  std::set<std::string> Names;
  for (const KernelOutcome &Kernel : llvm::make_filter_range(Report.Kernels, isBroken))
    Names.insert(Kernel.Name);
  return Names;
}

void mergeSalvaged(TargetReport &Report, TargetReport Salvaged) {
  std::set<std::string> Taken;
  for (KernelOutcome &Kernel : Salvaged.Kernels) {
    const auto Known = llvm::find_if(Report.Kernels, [&](const KernelOutcome &Own) {
      return Own.Name == Kernel.Name && Own.Where == Kernel.Where && isBroken(Own);
    });
    const bool NeedsHeader = (Kernel.DeclaresSharedMemory && !Kernel.Covered.AnyExercised) ||
                             statusOf(Kernel.Covered) == KernelStatus::Uninstantiated;
    if (Known == Report.Kernels.end() || parseErrorOf(Kernel) || NeedsHeader)
      continue;
    if (const Gap &Error = *parseErrorOf(*Known); Kernel.reachesSharedMemory())
      Kernel.Covered.Gaps.insert(Kernel.Covered.Gaps.begin(),
                                 {GapKind::UnseenHelper, Error.Where,
                                  "it was run with unknown values, since " + Error.Reason});
    Kernel.Covered.Proved = {};
    Kernel.Covered.Assumptions.clear();
    Taken.insert(Kernel.Name);
    *Known = std::move(Kernel);
  }
  for (Finding &Found : Salvaged.Findings)
    if (Found.Witness && Taken.contains(Found.Kernel)) {
      Found.withdrawFix("a fix cannot be confirmed while the kernel does not compile");
      Report.Findings.push_back(std::move(Found));
    }
}

static std::string reasonFor(const Location &Where, const Hiding &How,
                             llvm::ArrayRef<std::string> MissingIncludes) {
  if (How.Cause == Hiding::Architecture)
    return llvm::formatv(
        "__CUDA_ARCH__ hides shared-memory code at {0}; lint again with {1}", shortPlace(Where),
        How.Name.empty() ? "--arch set to a target that compiles it" : "--arch=" + How.Name);
  if (How.Name.empty())
    return llvm::formatv("an #error stands in for the shared-memory code at {0}; pass the flags "
                         "that the file is built with after '--'",
                         shortPlace(Where));
  return llvm::formatv(
      "'{0}' is not defined, which hides shared-memory code at {1}; {2}lint again with '-- -D{0}', "
      "or with '-- -U{0}' if it is never built",
      How.Name, shortPlace(Where),
      MissingIncludes.empty()
          ? ""
          : "'" + MissingIncludes.front() + "' could not be found and may define it, or else ");
}

/// Beside kernels that are built, one that a macro switches off is an option of the build. Where
/// all are switched off, the flags are missing.
static bool buildsAnyKernel(const TargetReport &Report) {
  return llvm::any_of(Report.Kernels, [](const KernelOutcome &Kernel) {
    return Kernel.reachesSharedMemory() || Kernel.Hidden.empty();
  });
}

std::map<std::string, std::set<std::string>>
optionalKernelsOf(const TargetReport &Report, llvm::function_ref<bool(llvm::StringRef)> IsInBuild) {
  std::map<std::string, std::set<std::string>> ByMacro;
  for (const KernelOutcome &Kernel : Report.Kernels)
    for (const Hiding &How : llvm::make_second_range(Kernel.Hidden))
      if (How.Cause == Hiding::Macro && !How.Name.empty() &&
          (IsInBuild(How.Name) || (!Kernel.reachesSharedMemory() && buildsAnyKernel(Report))))
        ByMacro[How.Name].insert(Kernel.Name);
  return ByMacro;
}

/// Code for a GPU that the build does not target is no part of a kernel that has other code.
static void dropCodeForOtherGpus(KernelOutcome &Kernel, llvm::ArrayRef<std::string> Targets) {
  if (Targets.empty())
    return;
  // Nor does a header's version of a helper for another GPU make a kernel one with shared memory.
  std::erase_if(Kernel.Hidden, [&](const auto &Branch) {
    return Branch.second.Cause == Hiding::Architecture && Branch.first.File != Kernel.Where.File;
  });
  if (!Kernel.Covered.AnyExercised)
    return;
  for (Hiding &How : llvm::make_second_range(Kernel.Hidden))
    if (!How.AlsoByMacro.empty())
      How = {Hiding::Macro, How.AlsoByMacro};
  std::erase_if(Kernel.Hidden, [&](const auto &Branch) {
    return Branch.second.Cause == Hiding::Architecture ||
           namesOtherGpu(Branch.second.Name, Targets);
  });
}

FileReport finish(TargetReport Analysed, const AnalysisOptions &Options) {
  FileReport Report;
  Report.Findings = std::move(Analysed.Findings);
  Report.Layouts = std::move(Analysed.Layouts);
  Report.CompilerErrors = std::move(Analysed.CompilerErrors);
  Report.SolverFailure = Z3Process::get().failure();
  const bool AnyIsBuilt = buildsAnyKernel(Analysed);
  for (KernelOutcome &Kernel : Analysed.Kernels) {
    const bool IsSeen = Kernel.reachesSharedMemory();
    dropCodeForOtherGpus(Kernel, Options.compiledTargets());
    for (const auto &[Where, How] : Kernel.Hidden)
      Kernel.Covered.Gaps.push_back({How.Cause == Hiding::Macro && AnyIsBuilt && !IsSeen
                                         ? GapKind::NotCompiled
                                         : GapKind::HiddenCode,
                                     Where, reasonFor(Where, How, Analysed.MissingIncludes)});
    KernelReport Entry{Kernel.Name, Kernel.Where, statusOf(Kernel.Covered)};
    if (Kernel.Hidden.empty() && Report.SolverFailure.empty())
      Entry.Proved = Kernel.Covered.Proved;
    Entry.IsLaunched = Kernel.Covered.IsLaunched || !Kernel.Covered.AnyExercised;
    Entry.Block = Kernel.Covered.Block;
    Entry.Entries = Kernel.Entries;
    Entry.IsGuessed = Kernel.Covered.IsGuessed;
    Entry.Goals = std::move(Kernel.Covered.Goals);
    Entry.Assumptions = Kernel.Covered.Assumptions;
    for (const Gap &Found : Kernel.Covered.Gaps)
      Entry.Reasons.push_back({Found.Where, Found.Reason});
    if (Entry.Status != KernelStatus::Checked)
      if (Finding Found = coverageFinding(Entry);
          Options.Enabled.contains(Found.Id) &&
          !(Found.Id == Check::NotAnalyzed && Kernel.ExplainedByFinding))
        Report.Findings.push_back(std::move(Found));
    (Kernel.reachesSharedMemory() ? Report.Kernels : Report.KernelsWithoutSharedMemory)
        .push_back(std::move(Entry));
  }
  return Report;
}

} // namespace smem
