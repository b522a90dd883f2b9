#include "checks/explore/KernelAnalysis.h"
#include "checks/explore/FaultList.h"
#include "checks/explore/Gaps.h"
#include "checks/explore/Limit.h"
#include "checks/explore/Search.h"
#include "checks/explore/Survey.h"
#include "checks/explore/Variants.h"
#include "checks/kernel/KernelCode.h"
#include "checks/rules/Rules.h"
#include "llvm/Support/FormatVariadic.h"

namespace smem {

// Work is counted in steps of the simulator, of which a core does about 100 million a second.

/// Shared by a file's kernels, so that a file with hundreds of instantiations takes seconds.
static constexpr uint64_t StepsPerFile = 300'000'000;
/// Each kernel gets this much however many there are, so that cost grows in step with their number.
static constexpr uint64_t MinStepsPerKernel = 20'000'000;
/// Enough for a large tiled product, once the middle of its loop is skipped.
static constexpr uint64_t StepsPerRun = 40'000'000;
static constexpr uint64_t MaxSearchSteps = 40'000'000;
/// Spent only where there is a fault to confirm.
static constexpr uint64_t VerdictSteps = 80'000'000;
/// What lowering and compiling one instruction costs.
static constexpr uint64_t StepsPerInstruction = 1'000;
/// Planning a launch evaluates host expressions, whose nodes are cheaper than steps.
static constexpr uint64_t NodesPerStep = 5;

/// First, last, middle and so on, so that the first few differ as much as they can.
static std::vector<size_t> spreadOrder(size_t Count) {
  std::vector<size_t> Order;
  std::vector<bool> Taken(Count);
  const auto Take = [&](size_t Index) {
    if (!Taken[Index])
      Order.push_back(Index);
    Taken[Index] = true;
  };
  for (size_t Parts = 1; Order.size() < Count; Parts *= 2)
    for (size_t Part = 0; Part <= Parts; ++Part)
      Take((Count - 1) * Part / Parts);
  return Order;
}

namespace {

class FamilyAnalysis {
public:
  FamilyAnalysis(const KernelFamily &Family, const AnalysisOptions &Options, uint64_t Budget)
      : Family(Family), Options(Options), Budget(Budget) {}

  KernelResult run() {
    for (const auto [Done, Index] : llvm::enumerate(spreadOrder(Family.Instances))) {
      if (Spent >= Budget) {
        Missing.add(
            llvm::formatv("only {0} of its {1} instantiations were run within the limit on work",
                          Done, Family.Instances));
        break;
      }
      auto Subject = Family.Lower(Index);
      if (Subject)
        analyze(*Subject, Index, (Budget - Spent) / (Family.Instances - Done));
      else
        Missing.add(llvm::toString(Subject.takeError()));
    }
    Missing.setStatus(Result);
    Result.Steps = Spent;
    Result.Findings = Faults.findings(Options, Result.Status == KernelStatus::Checked);
    return std::move(Result);
  }

private:
  void analyze(const std::shared_ptr<const Kernel> &Subject, size_t Index, uint64_t Share) {
    Spent += Subject->Body->getInstructionCount() * StepsPerInstruction;
    if (auto Strict = Options.StrictAlias ? checkStrictAlias(Subject) : std::nullopt)
      Faults.add(std::move(*Strict));
    auto Code = KernelCode::create(Subject);
    if (!Code) {
      if (auto OverLimit = checkLimit(Subject, std::make_shared<const Launch>(), {}, Options))
        Faults.add(std::move(*OverLimit));
      Missing.add(llvm::toString(Code.takeError()));
      return;
    }
    if (llvm::none_of((*Code)->Sites, isSharedAccess) &&
        (Subject->Variables.empty() || !(*Code)->uses(Effect::Unmodelled)))
      return;

    Runner Machine(*Code, Options);
    Coverage Reached(**Code);
    runLaunches(Family.LaunchesOf(Index), Machine, Reached, Share);
    Spent += Machine.stepsSpent();
    Missing.addInstance(**Code, Reached);
    if (Subject->GuessedTemplateArguments)
      Faults.countGuessedInstance();
  }

  /// Empty if the launch's guards cannot be met.
  std::optional<LaunchPlan> planAndCheckLimit(const KernelCode &Code,
                                              const BlockExpectations &Expected,
                                              const Launch *Given) {
    LaunchPlan Plan = planLaunch(Code, Expected, Given);
    Spent += Plan.Effort / NodesPerStep;
    if (Given && Plan.Scenarios.empty())
      return std::nullopt;
    if (auto OverLimit = checkLimit(Code.Subject, Plan.Source, Plan.Assignments, Options))
      Faults.add(std::move(*OverLimit));
    return Plan;
  }

  /// A launch whose guards cannot be met says nothing. With no other, the kernel is left to
  /// guesses.
  void runLaunches(llvm::ArrayRef<Launch> Own, Runner &Machine, Coverage &Reached, uint64_t Share) {
    const KernelCode &Code = Machine.code();
    const BlockExpectations Expected = expectationsOf(Code);
    const auto Run = [&](const Launch *Given, uint64_t Steps) {
      const std::optional<LaunchPlan> Plan = planAndCheckLimit(Code, Expected, Given);
      if (!Plan)
        return false;
      Trials Runs(Machine, Reached, *Plan, std::min(StepsPerRun, Budget));
      explore(Runs, std::min(Steps, MaxSearchSteps));
      conclude(Runs, Expected, Given, Own);
      return true;
    };
    bool HasRun = false;
    for (const auto [Done, Index] : llvm::enumerate(spreadOrder(Own.size()))) {
      if (!HasRun || Spent + Machine.stepsSpent() < Budget) {
        HasRun |= Run(&Own[Index], Share / Own.size());
        continue;
      }
      Missing.add(llvm::formatv("only {0} of its {1} launches were run within the limit on work",
                                Done, Own.size()));
      if (mayExceedLimit(*Code.Subject, Own[Index], Options))
        planAndCheckLimit(Code, Expected, &Own[Index]);
    }
    if (!HasRun)
      Run(nullptr, Share);
  }

  void conclude(Trials &Runs, const BlockExpectations &Expected, const Launch *Given,
                llvm::ArrayRef<Launch> All) {
    std::vector<Fault> Found =
        judge(Runs, Expected, std::min(VerdictSteps, Budget), Options.Possible,
              [&](const Sighting &Seen) { return Faults.hasProved(Seen); });
    for (Fault &Next : Found)
      Next.IsPossible =
          Next.IsPossible || (Given && !Faults.hasProved(Next.Seen) &&
                              fitsInAnotherVariant(Next, Runs, Expected, *Given, All));
    Missing.addLaunch(Runs,
                      llvm::any_of(Found, [](const Fault &Next) { return !Next.IsPossible; }));
    for (Fault &Next : Found)
      Faults.add(std::move(Next), Runs.Machine.code(), Runs.Plan.Source);
    if (auto Drawn = Options.WantLayouts ? surveyLayout(Runs) : std::nullopt)
      if (llvm::none_of(Result.Layouts, [&](const Layout &Known) {
            return std::tie(Known.Kernel, Known.LaunchedAt, Known.Block, Known.DynamicBytes) ==
                   std::tie(Drawn->Kernel, Drawn->LaunchedAt, Drawn->Block, Drawn->DynamicBytes);
          }))
        Result.Layouts.push_back(std::move(*Drawn));
  }

  const KernelFamily &Family;
  const AnalysisOptions &Options;
  uint64_t Budget;
  uint64_t Spent = 0;
  FaultList Faults;
  Gaps Missing;
  KernelResult Result;
};

} // namespace

KernelResult analyzeKernel(const KernelFamily &Family, const AnalysisOptions &Options,
                           size_t FamiliesInFile) {
  const uint64_t Budget =
      std::max(StepsPerFile / std::max<size_t>(FamiliesInFile, 1), MinStepsPerKernel);
  return FamilyAnalysis(Family, Options, Budget).run();
}

} // namespace smem
