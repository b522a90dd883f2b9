#include "checks/verdict/Refutation.h"
#include "llvm/ADT/STLExtras.h"

namespace smem {

/// A fault that rests on a guess stands only once this many scenarios have had their chance to
/// clear it, whatever they cost.
static constexpr size_t MandatoryScenarios = 6;
/// Each variant of a launch costs a run, and there are about this many generations of GPU.
static constexpr unsigned MaxVariants = 8;

static bool anyObservation(const Trial &Made, llvm::function_ref<bool(const Observation &)> Test) {
  return llvm::any_of(Made.Runs, [&](const Run &Each) {
    return Each.End != Ending::Rejected && llvm::any_of(Each.Observations, Test);
  });
}

bool shows(const Trial &Made, const Observation &Seen) {
  return anyObservation(Made, [&](const Observation &Other) {
    const bool SharesSite =
        Other.Site == Seen.Site ||
        (Other.OtherSite != NoSite && Other.OtherSite == Seen.OtherSite) ||
        (isRace(Seen.Id) && (Other.Site == Seen.OtherSite || Other.OtherSite == Seen.Site));
    if (isRace(Seen.Id))
      return isRace(Other.Id) && Other.Race.Because == Harmless::No && SharesSite;
    if (Other.Phases != PhaseFault::None && Seen.Phases != PhaseFault::None)
      return Other.Phases != PhaseFault::Missed || Seen.Phases == PhaseFault::Missed;
    return Other.Id == Seen.Id &&
           (SharesSite || Seen.Id == Check::LaunchSize || isOverlap(Seen.Id));
  });
}

namespace {
class Refuter {
public:
  explicit Refuter(const Case &Given) : Given(Given), Seen(*Given.Seen), Witness(Given.trial()) {
    for (const Trial &Other : Given.launch().Trials)
      if (isRace(Seen.Id) && shows(Other, Seen))
        for (const auto [Index, Site] : llvm::enumerate(sites()))
          if (const uint16_t Threads = Other.Stats[Site].Threads; Threads != 0)
            FewestThreads[Index] = std::min(FewestThreads[Index], Threads);
  }

  bool isRefutedBy(const Trial &Clean) const {
    if (!Clean.isValid() || mayHaveMissedIt(Clean) || shows(Clean, Seen))
      return false;
    if (claimsAbsence(Seen.Id))
      return Seen.Site == NoSite || Clean.ran(Seen.Site);
    // Only a difference in what the fault rests on can clear it.
    if ((Clean.ScenarioIndex != Witness.ScenarioIndex && !Given.restsOnGuess()) ||
        (Clean.Input != Witness.Input && !inputCanRefute(Clean.Input)))
      return false;
    if (!llvm::any_of(Clean.Runs, [&](const Run &Each) { return isLikeWitness(Each); }))
      return false;
    if (isRace(Seen.Id))
      return refutesRace(Clean);
    // Shorter input or a larger block may merely leave a lone tile half empty.
    if (isOverrunOfTile(Seen) && Clean.Stats[Seen.Site].Intervals < 2 &&
        (Clean.Input != Witness.Input || Given.valuesOf(Clean).Block != Given.values().Block))
      return false;
    const bool WentAsFar = Clean.End == Ending::Finished ||
                           (Clean.End == Ending::OutOfSteps && Witness.End == Ending::OutOfSteps);
    if (Seen.Id == Check::DivergentBarrier)
      return WentAsFar && Clean.Stats[Seen.Site].Threads > 1 && spansWarps(Clean);
    return WentAsFar && llvm::all_of(sites(), [&](SiteId Site) { return Clean.ran(Site); });
  }

private:
  std::array<SiteId, 2> sites() const {
    return {Seen.Site, Seen.OtherSite == NoSite ? Seen.Site : Seen.OtherSite};
  }

  /// A fault of a pipeline may need its schedule, a ring that has gone round, or a second tile.
  bool isLikeWitness(const Run &Clean) const {
    if (Clean.Settings.Order != Given.From->Settings.Order)
      return false;
    // Blocks of other sizes make other numbers of steps.
    if (Seen.LoopEntries.empty() || Given.values().BlockGuessed ||
        !(isRace(Seen.Id) || Seen.Phases != PhaseFault::None))
      return true;
    return Clean.Stats[Seen.Site].Executions >=
               Seen.Executions + (Seen.Phases == PhaseFault::Stall) &&
           std::ranges::equal(Clean.LoopEntries, Seen.LoopEntries, std::greater_equal());
  }

  static bool mayHaveMissedIt(const Trial &Clean) {
    return llvm::any_of(Clean.Runs,
                        [](const Run &Each) { return Each.has(GapKind::TooManyObservations); });
  }

  bool inputCanRefute(Fill Input) const {
    // Input that is all alike hides races and divergence, and keeps every index in range. Offsets
    // are out of range for an index, and so meet nowhere.
    if (!Given.restsOnInput() || Input >= Fill::Zeros || Seen.Id == Check::DivergentBarrier ||
        Seen.Id == Check::ExitBeforeBarrier)
      return false;
    if (isOverrun(Seen.Id))
      return (Seen.On.Address & basis::Masked) == 0;
    // Bins that are counted into, or picked by a mask, are not meant to be all different. Small
    // input collides most, so if it is clean each thread has bins of its own.
    const bool IsHistogram =
        Seen.Id == Check::WriteRace && (Seen.On.Address & basis::Input) != 0 &&
        ((Seen.On.Address & basis::Masked) != 0 || Given.Instance->Sites[Seen.Site].Counts);
    return !IsHistogram || Input == Fill::Small;
  }

  bool isStated(const Dim3 &Block) const {
    return Given.subject().MaxThreads == volume(Block) ||
           llvm::is_contained(Given.subject().TemplateIntegers,
                              static_cast<int64_t>(volume(Block)));
  }

  /// One warp says nothing for a kernel that is written for more.
  bool spansWarps(const Trial &Clean) const {
    return !Given.Instance->NeedsManyWarps || volume(Given.valuesOf(Clean).Block) > WarpSize ||
           volume(Given.values().Block) <= WarpSize;
  }

  /// The accesses still meet with nothing between them, and only their values happen to agree.
  /// At one site under other guesses, that agreement may be just what the kernel relies on.
  bool valuesMerelyAgree(const Trial &Clean) const {
    if (Given.valuesOf(Clean).Block != Given.values().Block ||
        (Seen.Site == Seen.OtherSite && Clean.ScenarioIndex != Witness.ScenarioIndex))
      return false;
    return anyObservation(Clean, [&](const Observation &Other) {
      return isRace(Other.Id) && Other.Site == Seen.Site && Other.OtherSite == Seen.OtherSite;
    });
  }

  /// Input may be meant to be in range, distinct or ascending, but not to enter a loop or a branch
  /// whose sync the kernel needs either way.
  bool inputSkipsSync(const Trial &Clean) const {
    return Clean.Input != Witness.Input && (Seen.On.Address & basis::Input) == 0 &&
           llvm::any_of(llvm::seq<SiteId>(std::min(Seen.Site, Seen.OtherSite),
                                          std::max(Seen.Site, Seen.OtherSite)),
                        [&](SiteId Site) {
                          return Given.Instance->Sites[Site].Orders && Clean.ran(Site) &&
                                 Given.From->Stats[Site].Executions == 0;
                        });
  }

  /// The clean run must have gone as far as the witness: else one round of a loop, or one thread,
  /// would hide every race.
  bool refutesRace(const Trial &Clean) const {
    if (!spansWarps(Clean) || valuesMerelyAgree(Clean) || inputSkipsSync(Clean))
      return false;
    const ConcreteLaunch &Values = Given.valuesOf(Clean);
    // A shape that leaves unwritten what is then read is not the one that is meant, unless the
    // kernel states it.
    if (Values.BlockGuessed && !(isStated(Values.Block) && !isStated(Given.values().Block)) &&
        anyObservation(Clean, [&](const Observation &Other) {
          return Other.Id == Check::UninitializedRead && llvm::is_contained(sites(), Other.Site);
        }))
      return false;
    const bool OneThreadIsMeant = Seen.Id == Check::WriteRace &&
                                  (Seen.On.Control & basis::Input) != 0 &&
                                  Clean.Input != Witness.Input;
    const bool OneWarpIsMeant =
        Values.BlockGuessed && !Given.Instance->NeedsManyWarps && volume(Values.Block) == WarpSize;
    for (const auto [Index, Site] : llvm::enumerate(sites())) {
      const SiteStats &Stats = Clean.Stats[Site];
      const bool MostlyOverran = Stats.Overruns * 8 > Stats.Executions;
      if (Stats.Executions == 0 || MostlyOverran || Stats.Intervals < Seen.Race.Intervals[Index] ||
          (Stats.Threads < FewestThreads[Index] && !OneThreadIsMeant && !OneWarpIsMeant))
        return false;
    }
    return true;
  }

  const Case &Given;
  const Observation &Seen;
  const Trial &Witness;
  /// The fewest threads that ran each site in a run with the race; a warp's worth is always enough.
  std::array<uint16_t, 2> FewestThreads{WarpSize, WarpSize};
};
} // namespace

/// The next trial that could clear the fault, if any is left.
static Answer nextChallenge(const Case &Given) {
  const LaunchRecord &Launched = Given.launch();
  const Trial &Witness = Given.trial();
  const bool EveryRunCounts = claimsAbsence(Given.Seen->Id);
  if (Given.restsOnInput() || EveryRunCounts)
    for (const Fill Input : {Fill::Ascending, Fill::Small, Fill::Medium, Fill::Large})
      if (const TrialKey Key{Witness.ScenarioIndex, Input}; !Launched.Tried.contains(Key))
        return Request{TrialRequest{Given.LaunchIndex, Key}, Urgency::Mandatory};
  if (Given.restsOnGuess() || EveryRunCounts)
    for (size_t Index = 0; Index < Launched.Scenarios.size(); ++Index)
      if (const TrialKey Key{Index, Witness.Input}; !Launched.Tried.contains(Key))
        return Request{TrialRequest{Given.LaunchIndex, Key},
                       Index < MandatoryScenarios ? Urgency::Mandatory : Urgency::Usual};
  return false;
}

bool refutes(const Case &Given, const Trial &Clean) { return Refuter(Given).isRefutedBy(Clean); }

Answer isClearedByAnotherTrial(const Case &Given) {
  const Refuter Opponent(Given);
  if (llvm::any_of(Given.launch().Trials,
                   [&](const Trial &Clean) { return Opponent.isRefutedBy(Clean); }))
    return true;
  return nextChallenge(Given);
}

Answer isClearedByAnotherVariant(const Case &Given) {
  const Observation &Seen = *Given.Seen;
  const CallStack &Site = Given.launch().Source->Site;
  const auto Overruns = [](const Observation &Other) { return isOverrun(Other.Id); };
  if (!anyObservation(Given.trial(), Overruns) || Site.empty() || Given.isWhollyMeant() ||
      (!Given.values().BlockGuessed && !Given.values().BytesGuessed))
    return false;
  constexpr TrialKey Typical{0, Fill::Small};
  unsigned Variants = 0;
  for (const auto [Index, Other] : llvm::enumerate(Given.Instance->Launches)) {
    if (Index == Given.LaunchIndex || Other.Source->Site != Site || ++Variants > MaxVariants)
      continue;
    const auto Tried = Other.Tried.find(Typical);
    if (Tried == Other.Tried.end())
      return Request{TrialRequest{Index, Typical}, Urgency::Mandatory};
    if (Tried->second && Other.Trials[*Tried->second].ran(Seen.Site) &&
        !shows(Other.Trials[*Tried->second], Seen))
      return true;
  }
  return false;
}

bool overrunsByGuess(const LaunchRecord &Launched, const Trial &Made) {
  const bool BlockGuessed = Launched.Scenarios[Made.ScenarioIndex].Values.BlockGuessed;
  return anyObservation(Made, [&](const Observation &Seen) {
    return isOverrun(Seen.Id) && (Seen.On.Address & basis::Data) == 0 &&
           ((Seen.On.all() & basis::Guess) != 0 || BlockGuessed) &&
           llvm::any_of(Launched.Trials, [&](const Trial &Other) {
             // Where input may be to blame, only the guesses may differ.
             const bool IsFair =
                 !inputDecidesReach(Seen.On) || (Other.Input == Made.Input && Other.ran(Seen.Site));
             return Other.End == Ending::Finished && IsFair && !shows(Other, Seen);
           });
  });
}

bool followsOverrunByBlock(const Case &Given) {
  const auto Overruns = [](const Observation &Seen) { return isOverrun(Seen.Id); };
  const auto HasSameBlock = [&](const Trial &Made) {
    return Given.valuesOf(Made).Block == Given.values().Block;
  };
  const auto IsAvoided = [&](const Observation &Earlier) {
    return Overruns(Earlier) && Earlier.Site < Given.Seen->Site &&
           (Earlier.On.Address & (basis::Input | basis::Guess)) == 0 &&
           !inputDecidesReach(Earlier.On) &&
           llvm::any_of(
               Given.launch().Trials,
               [&](const Trial &Other) {
                 return Other.End == Ending::Finished && Other.ran(Earlier.Site) &&
                        !HasSameBlock(Other) && !anyObservation(Other, Overruns);
               });
  };
  return Given.values().BlockGuessed && llvm::any_of(Given.launch().Trials, [&](const Trial &Made) {
           return HasSameBlock(Made) && anyObservation(Made, IsAvoided);
         });
}

} // namespace smem
