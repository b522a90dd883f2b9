#include "checks/explore/mutation/MutationSearch.h"
#include "checks/kernel/KernelCode.h"
#include "checks/model/DebugPlaces.h"
#include "checks/model/Profile.h"

using namespace llvm;

namespace smem {

/// One run gets at most this part of an attempt's steps.
static constexpr uint64_t PartForRun = 4;
/// Most of the ways and rounds that are still missed cannot be taken, so they get less.
static constexpr uint64_t PartForWay = 4;
/// A run is stopped once it is so many times longer than its parent, unless it is still short.
static constexpr uint64_t Growth = 4;
static constexpr uint64_t StepsOfShortRun = 4'000'000;
/// An attempt ends after so many runs in a row that came no nearer.
static constexpr unsigned MaxStaleRuns = 400;
/// A change that fails an assertion may need another that goes with it.
static constexpr unsigned MaxRepairs = 2;
/// Runs of the first warp alone get so many times the steps of those of whole blocks.
static constexpr uint64_t WarpShare = 3;
/// Setting a run up takes time that its steps do not count.
static constexpr uint64_t StepsPerProbe = 10'000;

void MutationSearch::addTrials() {
  for (; TrialsAdded < Runs.Record.Trials.size(); ++TrialsAdded) {
    const Trial &Made = Runs.Record.Trials[TrialsAdded];
    for (const Run &Each : Made.Runs)
      Probes.push_back(
          {{Runs.Record.Scenarios[Made.ScenarioIndex], Made.Input, Each.Settings.BlockIndex},
           {{.End = Each.End, .Stats = Each.Stats, .Steps = Each.Steps},
            Runs.pathsOf(Made, Each)}});
  }
}

const Probe *MutationSearch::probe(Candidate Values, uint64_t MaxSteps, bool IsFirstWarpOnly) {
  RunSettings Settings = Runs.Simulation.usualSettings();
  Settings.BlockIndex = Values.BlockIndex;
  Settings.Input = Values.Input;
  std::optional<TracedRun> Result =
      Runs.Simulation.probe(Values.Given.Values, Settings, MaxSteps, IsFirstWarpOnly);
  if (!Result)
    return nullptr;
  StepsByWidth[IsFirstWarpOnly] += Result->Record.Steps;
  return &Probes.emplace_back(std::move(Values), std::move(*Result));
}

bool MutationSearch::reachesAnything(const Probe &Made) const {
  const auto &[Record, Taken] = Made.Result;
  if (!Runs.anyIsValid())
    return Made.hasEnded();
  return Record.End != Ending::Rejected && any_of(Runs.Aims.missed(), [&](const GoalKey &Aim) {
           return Runs.Aims.isReachedBy(Aim, Record, Taken);
         });
}

const Probe *MutationSearch::tryOut(Candidate Values, uint64_t MaxSteps) {
  const ConcreteLaunch &Given = Values.Given.Values;
  for (auto [Own, Blocks] : zip_equal(Values.BlockIndex, Given.Grid))
    Own = std::min(Own, Blocks - 1);
  Values.Given.IsAimed = true;
  ++ProbesMade;
  if (any_of(Probes, [&](const Probe &Known) {
        return std::tie(Known.Values.BlockIndex, Known.Values.Given.Values) ==
                   std::tie(Values.BlockIndex, Given) &&
               Known.Values.Input == Values.Input;
      }))
    return nullptr;
  // Most tests go the same way for one warp as for all, at a fraction of the cost.
  const bool IsFirstWarpOnly = !Code.HasPhases && volume(Given.Cluster) == 1 &&
                               volume(Given.Block) > WarpSize &&
                               StepsByWidth[true] <= WarpShare * StepsByWidth[false];
  const Probe *Made = probe(Values, MaxSteps, IsFirstWarpOnly);
  if (Made && (IsFirstWarpOnly || !Made->hasEnded()) && reachesAnything(*Made))
    Made = probe(Values, UINT64_MAX, /*IsFirstWarpOnly=*/false);
  if (Made && Made->hasEnded() && reachesAnything(*Made))
    Runs.extend(Runs.run(Values.Given, Values.Input, /*IsChallenge=*/false),
                Made->Result.Record.Settings);
  return Made;
}

void MutationSearch::pursue(const std::optional<GoalKey> &Aim, uint64_t Steps) {
  if (!Changes)
    Changes.emplace(Code, Expected, *Runs.Record.Source, /*Seed=*/1 + Pursued.stepsSpent());
  addTrials();
  Population Nearest(Code, Aim);
  for (const Probe &Made : Probes)
    Nearest.add(Made);
  if (Nearest.empty() || (Nearest.obstacle() && Unpassed.contains(Nearest.obstacle())))
    return;

  const auto IsDone = [&] { return Aim ? !Runs.Aims.isMissed(*Aim) : Runs.anyIsValid(); };
  const auto Spent = [&] {
    return Runs.Simulation.stepsSpent() + Changes->stepsSpent() + ProbesMade * StepsPerProbe;
  };
  const uint64_t Start = Spent();
  const uint64_t ProbesBefore = ProbesMade;
  if (!std::exchange(HasTriedSeeds, true))
    for (const Candidate &Seed : Pursued.seedsFor(Code, Expected, Runs.Record))
      if (const Probe *Made = IsDone() ? nullptr : tryOut(Seed, Steps / PartForRun))
        Nearest.add(*Made);
  for (unsigned Stale = 0; !IsDone() && Stale < MaxStaleRuns && Spent() - Start < Steps; ++Stale) {
    const Population::Member &Picked = Nearest.pick(*Changes);
    const Probe *Made = Picked.Made;
    const Instruction *Test = Picked.Obstacle;
    const uint64_t MaxSteps =
        std::min(Steps / PartForRun, Growth * Made->Result.Record.Steps + StepsOfShortRun);
    for (unsigned Repairs = 0; Repairs <= MaxRepairs; ++Repairs) {
      if (Made = tryOut(Changes->mutate(Made->Values, Test), MaxSteps); !Made)
        break;
      Stale = Nearest.add(*Made) ? 0 : Stale;
      if (Made->Result.Record.End != Ending::Rejected || Made->Result.Taken.FailedAssertion == Test)
        break;
      Test = Made->Result.Taken.FailedAssertion;
    }
  }
  Pursued.spend(Spent() - Start);
  const Instruction *Last = Nearest.obstacle();
  if (!IsDone())
    Unpassed.insert(Last);
  if (isTracing())
    errs() << "  " << ProbesMade - ProbesBefore << " mutations "
           << (IsDone() ? "pass" : "do not pass") << " line "
           << (Last ? userLocation(callStackOf(*Last, *Code.Subject)).Line : 0) << " after "
           << Spent() - Start << " steps\n";
}

void MutationSearch::passAssertions() {
  if (const uint64_t Steps = Pursued.begin(hash_value(Code.Subject->Symbol)))
    pursue(std::nullopt, Steps);
}

void MutationSearch::reachGoals() {
  const std::set<GoalKey> Dead = Runs.Aims.deadGoals();
  for (const GoalKey &Aim : Runs.Aims.missed())
    if (!Dead.contains(Aim) && Runs.Aims.isMissed(Aim))
      if (const uint64_t Steps = Pursued.begin(Runs.Aims.idOf(Aim)))
        pursue(Aim, Aim.Kind == GapKind::UnreachedAccess ? Steps : Steps / PartForWay);
  Pursued.keepSeed(Code, Runs.Record);
}

} // namespace smem
