#include "checks/explore/KernelAnalysis.h"
#include "checks/explore/InstanceExplorer.h"
#include "checks/explore/Limit.h"
#include "checks/explore/Trace.h"
#include "checks/explore/values/Gpus.h"
#include "checks/kernel/KernelCode.h"
#include "checks/rules/Rules.h"
#include "checks/verdict/Faults.h"
#include "llvm/Support/FormatVariadic.h"

namespace smem {

// Work is counted in steps of the simulator, of which a core does about 100 million a second.

/// Shared by a file's kernels, so that a file with hundreds of instantiations takes seconds.
static constexpr uint64_t StepsPerFile = 300'000'000;
/// Each kernel gets this much however many there are, so that cost grows in step with their number.
static constexpr uint64_t MinStepsPerKernel = 20'000'000;
/// An instantiation that needs more than so many even shares is cut short, to leave the others
/// some.
static constexpr uint64_t MaxShares = 3;
/// The reserve comes on top of a kernel's steps, and is this part of them.
static constexpr uint64_t ReservePart = 2;
/// Most kernels take a hundredth of these.
static constexpr SolverAllowance SolverStepsPerKernel{.ForValues = 150'000'000,
                                                      .ForVariety = 100'000'000,
                                                      .ForGoals = 100'000'000,
                                                      .ForProofs = 200'000'000,
                                                      .ForAssumptions = 150'000'000};
/// Only a kernel with goals that the solver could not reach takes any.
static constexpr uint64_t MutationStepsPerKernel = 300'000'000;
/// What lowering and compiling one instruction costs.
static constexpr uint64_t StepsPerInstruction = 1'000;

/// A kernel that is built on a library of templates reaches thousands of definitions.
static constexpr uint64_t DefinitionsOfSmallKernel = 500;
static constexpr uint64_t StepsPerDefinition = 20'000;
/// Two or three minutes' worth, so that the largest files end before they are taken for hung.
static constexpr uint64_t MaxDefinitionsLowered = 1'500'000;

static std::vector<Launch> onRealGpus(std::vector<Launch> Launches,
                                      const AnalysisOptions &Options) {
  std::erase_if(Launches,
                [&](Launch &Source) { return !narrowToRealGpus(Source, Options.Targets); });
  return Launches;
}

/// What took the compiler long to instantiate may take long to run.
static uint64_t stepsForSize(const KernelFamily &Family) {
  const uint64_t Small = Family.Instances * DefinitionsOfSmallKernel;
  return (std::max(Family.Definitions, Small) - Small) * StepsPerDefinition;
}

/// Each instantiation of a large kernel has guards of its own to meet.
static SolverAllowance allowanceFor(const KernelFamily &Family, const AnalysisOptions &Options) {
  SolverAllowance Allowance = SolverStepsPerKernel;
  Allowance.ForValues += stepsForSize(Family);
  return Allowance.times(Options.Effort);
}

static bool dependsOnValues(const Ledger &Book, const Verdict &Decided) {
  const Coverage &Covered = Decided.Owed.Covered;
  return !Decided.Judgements.empty() || !Book.StaticFindings.empty() ||
         llvm::any_of(Covered.Gaps,
                      [](const Gap &Open) { return Open.Kind != GapKind::CutShort; }) ||
         llvm::any_of(Book.Instances, [](const InstanceRecord &Instance) {
           return llvm::any_of(Instance.Launches, [](const LaunchRecord &Launched) {
             return Launched.BlockIsFree || Launched.BytesAreFree;
           });
         });
}

namespace {
class FamilyAnalysis {
public:
  FamilyAnalysis(const KernelFamily &Family, const AnalysisOptions &Options, uint64_t Budget)
      : Family(Family), Options(Options), Budget(Budget), HeldBack{Budget / ReservePart},
        InTurn(Options.Possible) {
    Book.Gaps = Family.Unseen;
  }

  KernelResult run() {
    const std::vector<size_t> Order = spreadOrder(Family.Instances);
    std::vector<size_t> Unrun;
    for (const auto [Done, Index] : llvm::enumerate(Order)) {
      const uint64_t Before = Result.Steps;
      const bool IsBeyondLimit =
          Before >= std::max(Budget, Family.StepsInFull) ||
          Done * (Family.Definitions / Family.Instances) > Options.Effort * MaxDefinitionsLowered;
      if (IsBeyondLimit && !isDueAllTheSame(Index))
        Unrun.push_back(Index);
      else if (auto Subject = Family.Lower(Index))
        analyze(*Subject, Index, Family.Instances - Done);
      else
        addGap(llvm::toString(Subject.takeError()));
      HeldBack.spend(IsBeyondLimit ? Result.Steps - Before : 0);
    }
    if (!Unrun.empty()) {
      proveInstances(Unrun);
      addGap(llvm::formatv("only {0} of its {1} instantiations were run within the limit on work",
                           Family.Instances - Unrun.size(), Family.Instances),
             GapKind::CutShort);
      Result.IsCutShort = true;
    }
    Result.IsCutShort |= LaunchesRun < LaunchesFound;
    if (LaunchesRun < LaunchesFound)
      addGap(llvm::formatv("only {0} of its {1} launches were run within the limit on work",
                           LaunchesRun, LaunchesFound),
             GapKind::CutShort);
    for (const auto &[Subject, Launches] : Family.Plain)
      llvm::append_range(Book.StaticFindings,
                         checkLimits(Subject, onRealGpus(Launches, Options), Options));
    Result.Steps += SpentOnVerdicts + Granted.total() - Allowance.total() + Pursued.stepsSpent();
    Verdict Decided = decide(Book, Options);
    traceVerdict(Decided);
    Result.DependsOnValues = dependsOnValues(Book, Decided);
    Result.HasSharedAccess = !Book.Instances.empty();
    Result.Covered = std::move(Decided.Owed.Covered);
    Result.Findings = std::move(Decided.Findings);
    if (Options.WantFixes || Family.Past)
      Result.Faults = faultsAmong(Decided.Judgements);
    if (Options.WantFixes)
      Result.Runs = historyOf(Book);
    return std::move(Result);
  }

private:
  void addGap(std::string Reason, GapKind Kind = GapKind::NotRun) {
    Book.Gaps.push_back({Kind, Family.Where, std::move(Reason)});
  }

  void addFinding(std::optional<Finding> Found) {
    if (Found)
      Book.StaticFindings.push_back(std::move(*Found));
  }

  /// It was run before the edit that is being confirmed, or the reserve is for one of its launches.
  bool isDueAllTheSame(size_t Index) const {
    const bool IsPastLeft = Family.Past && PastInstances < Family.Past->size();
    if (!IsPastLeft && HeldBack.Steps == 0)
      return false;
    const std::vector<Launch> Launches = Family.LaunchesOf(Index);
    if (IsPastLeft && (Launches.empty() || Family.Past->contains(Launches.front().KernelSymbol)))
      return true;
    return llvm::any_of(Launches, [&](const Launch &Source) { return HeldBack.covers(Source); });
  }

  /// A proof costs less than runs do, so it may cover those that were not run.
  void proveInstances(llvm::ArrayRef<size_t> Unrun) {
    for (const size_t Index : Unrun) {
      const PropertySet Wanted = provedSoFar(Book);
      Book.ProvedOfUnrun = {};
      if (Family.Past || Allowance.ForProofs == 0 || !Wanted.contains(Property::Bounds))
        return;
      const auto Subject = llvm::expectedToOptional(Family.Lower(Index));
      const auto Code =
          Subject ? llvm::expectedToOptional(KernelCode::create(*Subject)) : std::nullopt;
      if (!Code)
        return;
      Allowance.ForProofs -= std::min<uint64_t>(
          Allowance.ForProofs, (*Subject)->Body->getInstructionCount() * StepsPerInstruction);
      const std::vector<Launch> Launches = onRealGpus(Family.LaunchesOf(Index), Options);
      Book.ProvedOfUnrun =
          proveWithoutRuns(**Code, Launches.empty() ? std::vector<Launch>(1) : Launches, Wanted,
                           Allowance.ForProofs);
    }
  }

  void analyze(const std::shared_ptr<const Kernel> &Subject, size_t Index, size_t InstancesLeft) {
    const auto LeftOf = [&](uint64_t Limit) { return Limit - std::min(Result.Steps, Limit); };
    const uint64_t Share = LeftOf(Budget) / InstancesLeft;
    const bool WasRun = Family.Past && Family.Past->contains(Subject->Symbol);
    PastInstances += WasRun ? 1 : 0;
    Result.Steps += Subject->Body->getInstructionCount() * StepsPerInstruction;
    if (Options.StrictAlias)
      addFinding(checkStrictAlias(Subject));
    auto Code = KernelCode::create(Subject);
    if (!Code) {
      addFinding(checkLimit(Subject, std::make_shared<const Launch>(), {}, Options));
      addGap(llvm::toString(Code.takeError()));
      return;
    }
    const std::vector<Launch> OnAnyGpu = Family.LaunchesOf(Index);
    std::vector<Launch> Launches = onRealGpus(OnAnyGpu, Options);
    if (llvm::none_of((*Code)->Sites, std::mem_fn(&Site::isSharedAccess)) &&
        !(*Code)->uses(Effect::Unmodelled)) {
      llvm::append_range(Book.StaticFindings, checkLimits(Subject, Launches, Options));
      return;
    }
    // A launch for another GPU still tells the block.
    if (const auto Block = Launches.empty() ? firstConstantBlock(*Subject, OnAnyGpu) : std::nullopt)
      Launches.push_back({.KeptBlock = Block});
    const uint64_t ForLaunches =
        std::max(std::min(LeftOf(Budget), MaxShares * Share), LeftOf(Family.StepsInFull));
    InstanceExplorer Explorer(*Code, Options, {Budget, ForLaunches, Share, SpentOnVerdicts, WasRun},
                              Book, InTurn, Allowance, HeldBack, Pursued);
    LaunchesRun +=
        Explorer.explore(Launches, WasRun ? llvm::ArrayRef(Family.Past->at(Subject->Symbol))
                                          : llvm::ArrayRef<PastLaunch>());
    Result.RepeatsPast &= Explorer.RepeatsPast;
    LaunchesFound += Launches.size();
    Result.Steps += Explorer.stepsSpent();
    SpentOnVerdicts += Explorer.VerdictSteps;
    for (Layout &Drawn : Explorer.Layouts)
      if (llvm::none_of(Result.Layouts, [&](const Layout &Known) {
            return std::tie(Known.Kernel, Known.LaunchedAt, Known.Block, Known.DynamicBytes) ==
                   std::tie(Drawn.Kernel, Drawn.LaunchedAt, Drawn.Block, Drawn.DynamicBytes);
          }))
        Result.Layouts.push_back(std::move(Drawn));
  }

  const KernelFamily &Family;
  const AnalysisOptions &Options;
  uint64_t Budget;
  Reserve HeldBack;
  uint64_t SpentOnVerdicts = 0;
  size_t LaunchesFound = 0;
  size_t LaunchesRun = 0;
  size_t PastInstances = 0; ///< Those of `Family.Past` that have been run again.
  Ledger Book;
  Judge InTurn;
  SolverAllowance Granted = allowanceFor(Family, Options);
  SolverAllowance Allowance = Granted;
  Pursuits Pursued{Options.Effort * MutationStepsPerKernel};
  KernelResult Result;
};
} // namespace

KernelResult analyzeKernel(const KernelFamily &Family, const AnalysisOptions &Options,
                           size_t FamiliesInFile) {
  const uint64_t Budget = std::max({StepsPerFile / std::max<size_t>(FamiliesInFile, 1),
                                    MinStepsPerKernel, stepsForSize(Family)});
  return FamilyAnalysis(Family, Options, Budget * Options.Effort).run();
}

} // namespace smem
