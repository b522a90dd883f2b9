#include "checks/explore/InstanceExplorer.h"
#include "checks/explore/LayoutRecording.h"
#include "checks/explore/Limit.h"
#include "checks/explore/Search.h"
#include "checks/explore/Trace.h"
#include "checks/explore/aimed/ByteCounts.h"
#include "checks/explore/aimed/Meaning.h"
#include "checks/kernel/KernelCode.h"
#include "checks/model/DebugPlaces.h"

namespace smem {

/// Enough for a large tiled product, once the rounds that repeat are skipped.
static constexpr uint64_t StepsPerRun = 40'000'000;
static constexpr uint64_t MaxSearchSteps = 40'000'000;
/// For the runs that policies ask for under one launch.
static constexpr uint64_t MaxVerdictSteps = 60'000'000;
/// Spare runs are made only until the policies have had this part of the kernel's steps.
static constexpr uint64_t SparePart = 4;
/// For the runs that tell whether the values that show one fault are meant.
static constexpr uint64_t MaxMeaningSteps = 80'000'000;
/// To meet the guards of one launch, the solver gets this part of what is left, so that a few hard
/// launches leave some for the easy ones.
static constexpr uint64_t PartForValues = 8;
static constexpr size_t MaxMeaningsPerLaunch = 4;

bool Reserve::covers(const Launch &Source) const {
  return Steps != 0 && Source.DynamicBytesWhere.isValid() &&
         Source.DynamicBytes.Value.asConstant() != 0 &&
         !SitesRun.contains(userLocation(Source.Site));
}

std::vector<size_t> spreadOrder(size_t Count) {
  std::vector<size_t> Order;
  std::vector<bool> Taken(Count);
  for (size_t Parts = 1; Order.size() < Count; Parts *= 2)
    for (size_t Part = 0; Part <= Parts; ++Part)
      if (const size_t Index = (Count - 1) * Part / Parts; !Taken[Index]) {
        Order.push_back(Index);
        Taken[Index] = true;
      }
  return Order;
}

std::optional<Dim3> firstConstantBlock(const Kernel &Subject, llvm::ArrayRef<Launch> Launches) {
  for (const Launch &Source : Launches) {
    Dim3 Block{};
    for (const auto [Side, Given] : llvm::zip(Block, Source.Block))
      Side = std::clamp<int64_t>(Given.Value.asConstant().value_or(0), 0, MaxBlockThreads + 1);
    if (volume(Block) != 0 && volume(Block) <= Subject.MaxThreads.value_or(MaxBlockThreads))
      return Block;
  }
  return std::nullopt;
}

/// An edit adds steps, and a run that only just ended without them should end with them too.
static uint64_t stepsPerRun(const WorkLimits &Limits, unsigned Effort) {
  const uint64_t Usual = std::min(Effort * StepsPerRun, Limits.Kernel);
  return Limits.ConfirmsEdit ? Usual + Usual / 4 : Usual;
}

InstanceExplorer::InstanceExplorer(const std::shared_ptr<const KernelCode> &Code,
                                   const AnalysisOptions &Options, WorkLimits Limits, Ledger &Book,
                                   Judge &InTurn, SolverAllowance &Allowance, Reserve &HeldBack,
                                   Pursuits &Pursued)
    : Code(*Code), Options(Options), Limits(Limits), Book(Book), InTurn(InTurn),
      Allowance(Allowance), HeldBack(HeldBack), Pursued(Pursued),
      Record(Book.Instances.emplace_back(Code->Subject)), Expected(expectationsOf(*Code)),
      Simulation(Code, Options, stepsPerRun(Limits, Options.Effort)), Aims(*Code),
      IsFollowed(SymbolicThread::canFollow(*Code)) {
  for (const Site &Place : Code->Sites)
    Record.Sites.push_back({Place.isSync() || Place.isSharedAccess() ? identityOf(*Place.Inst) : 0,
                            Place.isSharedAccess(), Place.isSync(), Place.MayWriteGlobal,
                            Code->Loops.getLoopFor(Place.Inst->getParent()) != nullptr,
                            Place.Counts});
  Record.NeedsManyWarps = Expected.ManyWarps;
  Record.UsesGroupMma = Code->uses(Effect::GroupMma);
}

void InstanceExplorer::addGap(const Location &Where, std::string Reason) {
  Book.Gaps.push_back(
      {GapKind::NotRun, Where.isValid() ? Where : Code.Subject->Where, std::move(Reason)});
}

Trials *InstanceExplorer::plan(size_t LaunchIndex) {
  LaunchRecord &Launched = Record.Launches[LaunchIndex];
  if (!Launched.IsPlanned) {
    SolverBudget Budget{Allowance.ForValues / PartForValues};
    const LaunchValues Found = planLaunch(Code, Expected, Launched, Budget);
    Allowance.ForValues -= std::min(Allowance.ForValues, Budget.Spent);
    const uint64_t Allowed = std::min(Allowance.ForVariety, Found.Steps);
    Allowance.ForVariety -= Allowed;
    PlanningSteps += Found.Steps - Allowed;
    if (!Launched.Scenarios.empty())
      if (auto OverLimit = checkLimit(Code.Subject, Launched.Source, Found.Assignments, Options))
        Book.StaticFindings.push_back(std::move(*OverLimit));
  }
  if (Launched.Scenarios.empty())
    return nullptr;
  return &TrialsByLaunch.try_emplace(LaunchIndex, Simulation, Aims, Launched).first->second;
}

void InstanceExplorer::answer(size_t LaunchIndex, const Request &Asked, bool IsGranted) {
  if (const auto *Replay = std::get_if<ReplayRequest>(&Asked.What)) {
    Record.Launches[LaunchIndex].Trials[Replay->TrialIndex].Replays.try_emplace(Replay->Settings);
    if (IsGranted)
      plan(LaunchIndex)->replay(Replay->TrialIndex, Replay->Settings);
    return;
  }
  const auto [Index, Key] = std::get<TrialRequest>(Asked.What);
  Record.Launches[Index].Tried.try_emplace(Key);
  if (Trials *Runs = IsGranted ? plan(Index) : nullptr)
    Runs->run(Key, /*IsChallenge=*/true);
}

void InstanceExplorer::answerRequests(size_t LaunchIndex) {
  // Trials and replays are counted apart, lest those for one fault leave none for another.
  std::array<uint64_t, 2> Spent{};
  while (const std::optional<Request> Asked = InTurn.nextRequest(Record, LaunchIndex)) {
    uint64_t &OnKind = Spent[Asked->What.index()];
    const bool IsAffordable =
        Asked->Need == Urgency::Spare
            ? Limits.SpentOnVerdicts + VerdictSteps < Limits.Kernel / SparePart
            : OnKind < std::min(Options.Effort * MaxVerdictSteps, Limits.Kernel);
    const uint64_t Before = Simulation.stepsSpent();
    answer(LaunchIndex, *Asked, IsAffordable || Asked->Need == Urgency::Mandatory);
    OnKind += Simulation.stepsSpent() - Before;
    VerdictSteps += Simulation.stepsSpent() - Before;
  }
}

static std::string firstAssertionOf(const LaunchRecord &Launched) {
  for (const Trial &Made : Launched.Trials)
    for (const Run &Each : Made.Runs)
      if (Each.RejectedAt.isValid())
        return ", such as the one at " + shortPlace(Each.RejectedAt);
  return "";
}

void InstanceExplorer::noteShortfalls(const LaunchRecord &Launched) {
  const Location Where = userLocation(Launched.Source->Site);
  const auto Valid = llvm::find_if(Launched.Trials, std::mem_fn(&Trial::isValid));
  if (Valid == Launched.Trials.end())
    addGap(Where, "it is launched with a block or a cluster that no GPU accepts, or that is too "
                  "large to simulate");
  else if (Valid->Runs.front().Settings.IgnoresAssertions)
    addGap(Where, "no values were found that pass its assertions" + firstAssertionOf(Launched) +
                      "; state them where it is launched");
}

void InstanceExplorer::beyondShare(llvm::function_ref<void()> Work) {
  const uint64_t Before = Simulation.stepsSpent();
  Work();
  AimedSteps += Simulation.stepsSpent() - Before;
}

void InstanceExplorer::searchAndProve(Trials &Runs, std::optional<AimedSearch> &Aimed,
                                      uint64_t Steps) {
  ProofAttempt Attempt;
  if (Aimed)
    Aimed->spend(Allowance.ForProofs, [&] { Attempt = Aimed->Symbolic.prove(); });
  if (!Runs.Record.Source->Incomplete)
    Runs.Record.Proved = Attempt.Proved;
  traceProof(Code, Attempt);
  if (Runs.Record.Proved.isComplete())
    Aims.keepOnlyAccesses();
  // Variety is then only for initialisation, and the first launch has had it.
  const bool IsRepeat = Runs.Record.Proved.isComplete() &&
                        &Runs.Record != &Record.Launches.front() && !Aims.anyMissed(OpenChoices);
  search(Runs, Expected, IsRepeat ? 0 : Steps);
  MutationSearch Mutating(Runs, Expected, Pursued);
  if (!Runs.anyIsValid())
    beyondShare([&] { Mutating.passAssertions(); });
  if (!Runs.anyIsValid()) {
    Runs.ignoreAssertions();
    search(Runs, Expected, IsRepeat ? 0 : Steps);
  }
  beyondShare([&] {
    if (Aimed)
      Aimed->spend(Allowance.ForGoals, [&] { Aimed->reachGoals(Allowance.ForGoals); });
    Mutating.reachGoals();
    if (Aimed)
      Aimed->spend(Allowance.ForProofs, [&] { Aimed->followUp(Attempt.Suspicions); });
    if (Attempt.Proved.contains(Property::Bounds))
      return;
    tryEachGpu(Runs, Expected);
    if (Aimed)
      Aimed->spend(Allowance.ForAssumptions, [&] { tryFullRows(*Aimed); });
  });
}

void InstanceExplorer::findMeanings(size_t LaunchIndex, AimedSearch &Aimed) {
  std::set<FaultSites> Asked;
  while (Asked.size() < MaxMeaningsPerLaunch && Allowance.ForAssumptions != 0) {
    const std::optional<Case> Fault = InTurn.nextUnexplained(Record, LaunchIndex, Asked);
    if (!Fault)
      return;
    Asked.insert(Fault->sites());
    const auto Find = [&] {
      if (const auto Found = meaningOf(
              *Fault, Aimed, std::min(Options.Effort * MaxMeaningSteps, Allowance.ForAssumptions)))
        Record.Launches[LaunchIndex].Meanings[Fault->sites()] = *Found;
    };
    beyondShare([&] { Aimed.spend(Allowance.ForAssumptions, Find); });
    answerRequests(LaunchIndex);
  }
}

/// A caller may tie the bytes to one argument, and pass the size that they are for from another
/// member of its object.
static bool areBytesApartFromAccesses(const Launch &Source, Prover &Symbolic) {
  const std::set<unsigned> InBytes = Source.DynamicBytes.Value.unknowns();
  return !Source.OutsideCalls.empty() && !InBytes.empty() &&
         Source.DynamicBytes.Value.constantChoices() == 0 &&
         llvm::none_of(InBytes, [&](unsigned Index) {
           return threadsOf(Source).unknowns().contains(Index) ||
                  Symbolic.bearsOnAccesses(Symbolic.Block.Host.Unknowns[Index]);
         });
}

bool InstanceExplorer::runLaunch(size_t LaunchIndex, uint64_t SearchSteps,
                                 llvm::ArrayRef<PastLaunch> Past) {
  Trials *Runs = plan(LaunchIndex);
  const LaunchRecord &Launched = Record.Launches[LaunchIndex];
  Record.Launches[LaunchIndex].WasRun = true;
  if (Launched.IsNeverReached)
    return false;
  if (!Runs) {
    const Location Where = userLocation(Launched.Source->Site);
    addGap(Where, "no values were found that give the launch at " + shortPlace(Where) +
                      " a legal block and grid and meet its guards, so it was not run");
    return false;
  }
  HeldBack.SitesRun.insert(userLocation(Launched.Source->Site));
  std::optional<AimedSearch> Aimed;
  if (IsFollowed) {
    Aimed.emplace(*Runs, Expected);
    Runs->Record.BytesAreFree |= areBytesApartFromAccesses(*Launched.Source, Aimed->Symbolic);
  }
  searchAndProve(*Runs, Aimed, std::min(SearchSteps, Options.Effort * MaxSearchSteps));
  const uint64_t Before = Simulation.stepsSpent();
  for (const PastLaunch &Earlier : Past)
    RepeatsPast = RepeatsPast && repeatTrials(Earlier, Expected, *Runs);
  RepeatSteps += Simulation.stepsSpent() - Before;
  answerRequests(LaunchIndex);
  if (Aimed)
    findMeanings(LaunchIndex, *Aimed);
  InTurn.conclude(Record, LaunchIndex);
  Aims.endLaunch();
  noteShortfalls(Launched);
  if (auto Drawn = Options.WantLayouts ? recordLayout(Simulation, Launched) : std::nullopt)
    Layouts.push_back(std::move(*Drawn));
  return true;
}

size_t InstanceExplorer::explore(llvm::ArrayRef<Launch> Launches, llvm::ArrayRef<PastLaunch> Past) {
  const std::vector<size_t> Order = spreadOrder(Launches.size());
  for (const size_t Index : Order)
    Record.Launches.push_back({std::make_shared<const Launch>(Launches[Index])});
  bool HasRun = false;
  std::vector<Launch> Unrun;
  // If an edit has changed the number of ways to the launch, each gets all the past values.
  const auto PastOf = [&](size_t Index) {
    return Past.size() == Record.Launches.size() ? Past.slice(Index, 1) : Past;
  };
  const auto WasRun = [](const PastLaunch &Earlier) { return !Earlier.Trials.empty(); };
  for (const auto [Index, Given] : llvm::enumerate(Order)) {
    const uint64_t Before = stepsSpent();
    if (!HasRun || Before < Limits.Left || llvm::any_of(PastOf(Index), WasRun)) {
      HasRun |= runLaunch(Index, Limits.Search / Launches.size(), PastOf(Index));
    } else if (HeldBack.covers(Launches[Given])) {
      runLaunch(Index, 0, PastOf(Index));
      HeldBack.spend(stepsSpent() - Before);
      ReserveSteps += stepsSpent() - Before;
    } else {
      Unrun.push_back(Launches[Given]);
      if (mayExceedLimit(*Code.Subject, Launches[Given], Options))
        plan(Index);
    }
  }
  if (!Unrun.empty())
    Book.ProvedOfUnrun = proveWithoutRuns(Code, Unrun, provedSoFar(Book), Allowance.ForProofs);
  // With no launch that can be run, all but a constant block is left to guesses.
  if (!HasRun) {
    Record.Launches.push_back({std::make_shared<const Launch>(
        Launch{.KeptBlock = firstConstantBlock(*Code.Subject, Launches)})});
    runLaunch(Launches.size(), Limits.Search, PastOf(Launches.size()));
  }
  Record.Goals = Aims.list();
  Pursued.dropReached(Record.Goals);
  return Launches.size() - Unrun.size();
}

} // namespace smem
