#include "checks/explore/aimed/AimedSearch.h"
#include "checks/explore/values/AdmittedValues.h"
#include "checks/explore/values/Scenario.h"
#include "checks/solver/Algebra.h"

namespace smem {

/// About a second for one aim under one launch.
static constexpr uint64_t MaxStepsPerAim = 120'000'000;
static constexpr uint64_t StepsPerTerm = 100;
/// A solution that does not reach its goal rests on a value that the terms leave open, and so will
/// most of those that follow.
static constexpr unsigned MaxMisses = 3;
static constexpr size_t MaxScenariosTried = 32;
/// Nearly every kernel fails at the limit of `int`, and such a run does not end.
static constexpr int64_t LargestSize = 1 << 26;

PropertySet proveWithoutRuns(const KernelCode &Code, llvm::ArrayRef<Launch> Launches,
                             PropertySet Wanted, uint64_t &Allowance) {
  if (!SymbolicThread::canFollow(Code))
    return {};
  const BlockExpectations Expected = expectationsOf(Code);
  for (const Launch &Source : Launches) {
    if (Source.Incomplete || Allowance == 0 || !Wanted.contains(Property::Bounds))
      return {};
    SolverBudget Budget{std::min(Allowance, MaxStepsPerAim)};
    Prover Symbolic(Code, completed(*Code.Subject, Expected, Source), Expected.UsesAxis, Budget);
    Wanted &= Symbolic.prove().Proved;
    Allowance -= std::min(Allowance, Budget.Spent + Symbolic.Table.size() * StepsPerTerm);
  }
  return Wanted;
}

AimedSearch::AimedSearch(Trials &Runs, const BlockExpectations &Expected)
    : Runs(Runs), Expected(Expected),
      Symbolic(Runs.Simulation.code(), *Runs.Record.Source, Expected.UsesAxis, Budget) {
  Symbolic.Decider.Typical = Symbolic.Searcher.Typical =
      Symbolic.Block.Host.are(Runs.Record.Scenarios.front().Numbers);
}

void AimedSearch::spend(uint64_t &Allowance, llvm::function_ref<void()> Work) {
  if (Allowance == 0)
    return;
  Budget = {std::min(Allowance, MaxStepsPerAim)};
  const size_t Terms = Symbolic.Table.size();
  const uint64_t Steps = Runs.Simulation.stepsSpent();
  Work();
  Allowance -= std::min(Allowance, Budget.Spent + (Symbolic.Table.size() - Terms) * StepsPerTerm +
                                       Runs.Simulation.stepsSpent() - Steps);
}

Solution AimedSearch::solveNear(Term Condition, const Scenario &Like, Nearness Wanted) {
  const BlockTerms &Block = Symbolic.Block;
  std::vector<PreferredValue> Preferred;
  // With no launch in sight, some block always breaks the kernel. Only those that were guessed
  // count.
  for (size_t Axis = 0; Runs.Record.Source->Site.empty() && Axis < Block.Shape.size(); ++Axis) {
    Condition = Condition && equal(Block.Shape[Axis], Like.Values.Block[Axis]);
    Preferred.push_back({Block.Grid[Axis], Like.Values.Grid[Axis]});
  }
  for (const auto [Unknown, Usual] : llvm::zip_equal(Block.Host.Unknowns, Like.Numbers))
    if (std::abs(Usual) <= LargestSize && Condition.dependsOn(Unknown))
      Condition = Condition && isWithin(Unknown, Interval::of(-LargestSize, LargestSize));
  llvm::append_range(Preferred, Block.Host.near(Like.Numbers));
  return Symbolic.Searcher.solveNear(Symbolic.withStoresBehind(Condition), Preferred, Wanted);
}

const Trial *AimedSearch::run(const Solution &Found, const Scenario &Like, Fill Input,
                              bool IsChallenge) {
  const Launch &Source = *Runs.Record.Source;
  const BlockTerms &Block = Symbolic.Block;
  const KernelCode &Code = Runs.Simulation.code();
  const std::vector<int64_t> Numbers = Block.Host.numbersOf(Found, Like.Numbers);
  if (!Found.exists() || !AdmittedValues(Source, Budget).allows(Numbers))
    return nullptr;
  Scenario Next = withNumbers(Code, Expected, Source, Like, Numbers);
  ConcreteLaunch &Values = Next.Values;
  for (auto [Field, Setting] : llvm::zip_equal(Values.Fields, Block.Settings))
    Field.Bits = Found.valueOf(Setting).value_or(Field.Bits);
  RunSettings Settings = Runs.Simulation.usualSettings();
  for (size_t Axis = 0; Axis < Block.Shape.size(); ++Axis) {
    if (Source.Site.empty())
      Values.Grid[Axis] = Found.valueOf(Block.Grid[Axis]).value_or(Values.Grid[Axis]);
    Settings.BlockIndex[Axis] =
        std::min<int64_t>(Found.valueOf(Block.Index[Axis]).value_or(0), Values.Grid[Axis] - 1);
  }
  for (const auto &[Unknown, Value] : llvm::reverse(Found.Values))
    if (const llvm::Instruction *Read = Symbolic.Thread.readBehind(Unknown);
        Read && Read->getType()->isIntegerTy())
      if (const SiteId Place = Code.siteOf(*Read);
          Place != NoSite && !Code.Sites[Place].MayBeShared)
        Values.InputWords[Place] = {Value};
  Next.IsAimed = true;
  const size_t Index = Runs.run(Next, Input, IsChallenge);
  Runs.extend(Index, Settings);
  return &Runs.Record.Trials[Index];
}

Term AimedSearch::conditionOf(const GoalKey &Aim) {
  Flow &Paths = Symbolic.Thread.Paths;
  const llvm::BasicBlock &At = *Aim.At;
  const Term Runs = Paths.runs(At);
  if (Aim.Kind == GapKind::UntakenBranch)
    return Runs &&
           Paths.inSomeRound(Paths.edge(At, *At.getTerminator()->getSuccessor(Aim.Way)), At);
  if (Aim.Kind == GapKind::UnreachedAccess)
    return Runs;
  const llvm::Loop &Around = *Symbolic.Thread.Code.Loops.getLoopFor(&At);
  return Runs && equal(Paths.modelOf(Around).counter(), repeatsForTwoRounds(Around));
}

/// Values near those of a run that did not end would mostly not end either.
Scenario AimedSearch::firstThatEnds() const {
  const auto Ended = std::ranges::find(Runs.Record.Trials, Ending::Finished, &Trial::End);
  return Runs.Record.Scenarios[Ended == Runs.Record.Trials.end() ? 0 : Ended->ScenarioIndex];
}

/// Where the launch is too intricate for the solver, the numbers of a planned scenario may do, with
/// other input or in another block.
std::pair<Solution, Scenario> AimedSearch::solveFromAnyScenario(Term Condition) {
  const std::vector<Scenario> &Planned = Runs.Record.Scenarios;
  if (Symbolic.Searcher.solve(Condition).exists())
    if (Solution Found = solveNear(Condition, firstThatEnds()); Found.exists())
      return {Found, firstThatEnds()};
  for (const Scenario &Each : llvm::ArrayRef(Planned).take_front(MaxScenariosTried))
    if (Solution Found = solveNear(Condition && Symbolic.Block.Host.are(Each.Numbers), Each);
        Found.exists())
      return {Found, Each};
  return {Solution(), Planned.front()};
}

void AimedSearch::reachGoals(uint64_t Steps) {
  const uint64_t Limit = Runs.Simulation.stepsSpent() + Steps;
  unsigned Misses = 0;
  for (const GoalKey &Aim : Runs.Aims.missed()) {
    if (Budget.isSpent())
      return;
    if (!Runs.Aims.isMissed(Aim))
      continue;
    const Term Condition = conditionOf(Aim);
    if (Symbolic.Searcher.isImpossible(Condition)) {
      Runs.Aims.ruleOut(Aim);
    } else if (Misses < MaxMisses && Runs.Simulation.stepsSpent() < Limit) {
      const auto [Found, Like] = solveFromAnyScenario(Condition);
      run(Found, Like, Fill::Small, /*IsChallenge=*/false);
      // The solver says nothing of real numbers in the input.
      for (const Fill Input : {Fill::Large, Fill::Medium, Fill::Ascending, Fill::Zeros})
        if (Runs.Aims.isMissed(Aim, basis::Input) && Runs.Simulation.stepsSpent() < Limit)
          run(Found, Like, Input, /*IsChallenge=*/false);
      Misses += Runs.Aims.isMissed(Aim) ? 1 : 0;
    }
  }
}

bool AimedSearch::hasShown(const Suspicion &Fault) const {
  const auto IsLike = [&](const Observation &Seen) {
    return canBeRuledOut(Seen.Id) && propertyOf(Seen.Id) == Fault.Against &&
           Seen.Race.Because == Harmless::No &&
           (Fault.Site == NoSite || Seen.Id == Check::LaunchSize ||
            llvm::is_contained({Seen.Site, Seen.OtherSite}, Fault.Site));
  };
  return llvm::any_of(Runs.Record.Trials, [&](const Trial &Made) {
    return llvm::any_of(Made.Runs,
                        [&](const Run &Each) { return llvm::any_of(Each.Observations, IsLike); });
  });
}

/// Larger input makes an address wrap round, and so meet any other.
static Term withModestInput(Term Condition, const SymbolicThread &Thread) {
  Term Modest = Condition;
  anyPart(Condition, [&](Term Part) {
    if (const llvm::Instruction *Read = Thread.readBehind(Part);
        Read && Read->getType()->isIntegerTy())
      Modest = Modest && isWithin(Part, Interval::of(-LargestSize, LargestSize));
    return false;
  });
  return Modest;
}

void AimedSearch::followUp(llvm::ArrayRef<Suspicion> Suspicions) {
  const Scenario Typical = firstThatEnds();
  for (const Suspicion &Fault : Suspicions)
    if (!hasShown(Fault))
      run(solveNear(withModestInput(Fault.Condition, Symbolic.Thread), Typical), Typical,
          Fill::Small, /*IsChallenge=*/true);
}

} // namespace smem
