#include "checks/explore/Runner.h"
#include "checks/explore/Boxes.h"
#include "checks/explore/Trace.h"
#include "checks/kernel/KernelCode.h"
#include "checks/model/DebugPlaces.h"
#include "checks/rules/Rules.h"
#include "checks/simulator/Simulator.h"
#include <cstdlib>

namespace smem {

/// A run with the right sizes may go further, and meet more tensor maps.
static constexpr unsigned MaxRepeatsForBoxes = 2;

/// `SMEM_TIDY_DISABLE=skipping,slicing` lets the tests show that neither changes a verdict.
static bool isDisabled(llvm::StringRef Shortcut) {
  return llvm::StringRef(std::getenv("SMEM_TIDY_DISABLE")).contains(Shortcut);
}

Runner::Runner(std::shared_ptr<const KernelCode> Code, const AnalysisOptions &Options,
               uint64_t StepsPerRun)
    : Code(std::move(Code)), Options(Options), StepsPerRun(StepsPerRun) {
  if (Options.Enabled.contains(Check::RedundantBarrier))
    needDetail(Detail::Outputs);
  if (isDisabled("slicing"))
    needDetail(Detail::Unsliced);
  if (isDisabled("skipping"))
    Usual.Skips = Skipping::None;
}

const Program &Runner::program(Detail Level) {
  return Programs.try_emplace(Level, Code, Level).first->second;
}

uint64_t Runner::variablesBehind(SiteId Place) {
  const auto [Entry, IsNew] = VariablesBehind.try_emplace(Place);
  if (IsNew && Place != NoSite)
    Entry->second = smem::variablesBehind(*Code, Place);
  return Entry->second;
}

static Paths pathsOf(const Program &Compiled, const RunState &State) {
  Paths Taken;
  Taken.FailedAssertion = State.RejectedAt;
  for (const auto [Branch, Stats] : llvm::zip_equal(Compiled.Branches, State.Branches))
    if (Stats.Ways != 0)
      Taken.Branches[Branch.Block] = {basisOf(Stats.Taint), Stats.Ways};
  for (const auto [Loop, Repeats] : llvm::zip_equal(Compiled.Loops, State.MostRepeats))
    Taken.MostRepeats[Loop.Header] = Repeats;
  return Taken;
}

std::optional<TracedRun> Runner::run(const ConcreteLaunch &Values, const RunSettings &Settings) {
  const Program &Compiled = program(Settings.Level);
  if (!canRun(Compiled, Values))
    return std::nullopt;
  if (BoxesAreFor && BoxesAreFor != Values)
    Boxes.clear();
  for (unsigned Repeats = 0;; ++Repeats)
    if (auto Result = runOnce(Compiled, specFor(Values, Settings), Repeats < MaxRepeatsForBoxes))
      return Result;
}

std::optional<TracedRun> Runner::probe(const ConcreteLaunch &Values, const RunSettings &Settings,
                                       uint64_t MaxSteps, bool IsFirstWarpOnly) {
  const Program &Compiled = program(Settings.Level);
  if (!canRun(Compiled, Values))
    return std::nullopt;
  RunSpec Spec = specFor(Values, Settings);
  Spec.MaxSteps = std::min(MaxSteps, StepsPerRun);
  Spec.MayFinishTile = false;
  Spec.IsFirstWarpOnly = IsFirstWarpOnly;
  RunState State(*Code, Spec);
  simulate(Compiled, State, {});
  Steps += State.Steps;
  Run Made{.Settings = Settings,
           .End = State.End,
           .Stats = std::move(State.Stats),
           .Steps = State.Steps};
  traceRun(*Code->Subject, Values, Made, IsFirstWarpOnly ? "probe of a warp of " : "probe of ");
  return TracedRun{std::move(Made), pathsOf(Compiled, State)};
}

RunSpec Runner::specFor(const ConcreteLaunch &Values, const RunSettings &Settings) const {
  return {Values, Settings, StepsPerRun, BoxesAreFor && BoxesAreFor != Values ? BoxSizes() : Boxes,
          !HasRunLong};
}

std::optional<TracedRun> Runner::runOnce(const Program &Compiled, const RunSpec &Spec,
                                         bool MayRepeat) {
  const RunSettings &Settings = Spec.Settings;
  RunState State(*Code, Spec);
  ObservationLog Log(State);
  const std::vector<RulePointer> Rules = makeRules(State, Log, Options, Code->OrdersPartOfBlock);
  std::vector<Observer *> Observers;
  for (const RulePointer &Watcher : Rules)
    Observers.push_back(Watcher.get());
  BoxInference Inference(State);
  if (Code->uses(Effect::TensorLoad) || Code->uses(Effect::TensorStore))
    Observers.push_back(&Inference);
  simulate(Compiled, State, Observers);
  // One long run leaves the other launches their steps.
  const bool IsFree = State.StepLimit != Spec.MaxSteps && !std::exchange(HasRunLong, true);
  Steps += IsFree ? Spec.MaxSteps : State.Steps;
  if (Inference.refine(Boxes)) {
    if (Inference.restsOnGuess())
      BoxesAreFor = Spec.Values;
    if (MayRepeat)
      return std::nullopt;
  }

  for (Observation &Seen : Log.Observations)
    if ((Seen.On.all() & basis::Loaded) != 0 && Log.Observations.size() > 1)
      Seen.LoadedFrom = variablesBehind(Seen.Site) | variablesBehind(Seen.OtherSite);
  TracedRun Result{{Settings, State.End, std::move(Log.Observations),
                    std::move(State.Approximations), std::move(State.Stats),
                    std::move(State.LoopEntries), basisOf(State.Consulted),
                    basisOf(State.SyncGuards), State.RejectedOn.value_or(0),
                    (labelsOf(State.Consulted) & label::Watched) != 0,
                    State.StepsLost == 0 ? 0 : State.Steps + State.StepsLost,
                    Code->IsPipeline && State.End == Ending::OutOfSteps && State.WentInCircles},
                   pathsOf(Compiled, State)};
  Result.Record.Steps = State.Steps;
  if (State.RejectedAt)
    Result.Record.RejectedAt = userLocation(callStackOf(*State.RejectedAt, *Code->Subject));
  traceRun(*Code->Subject, Spec.Values, Result.Record);
  return Result;
}

} // namespace smem
