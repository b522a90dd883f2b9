#include "checks/explore/Refutation.h"
#include "checks/explore/Verdict.h"
#include "checks/kernel/KernelCode.h"
#include "llvm/ADT/STLExtras.h"

namespace smem {

Claim::Claim(Sighting Witness, const Trial &Source, const Dim3 &Block, const Scenario &Values)
    : Seen(std::move(Witness)), From(&Source), BlockIndex(Block) {
  // A barrier that did not run is as much a cause of a race as the accesses are.
  const Taints Basis = Seen.basis() | (isRace(Seen.Id) ? Source.Result.SyncGuards : 0);
  RestsOnGuess = (Basis & taint::Guess) != 0 || Values.Values.BlockGuessed ||
                 (Seen.Id == Check::LaunchSize && Values.Values.BytesGuessed);
  const bool IsReach = Seen.Id == Check::OutOfBounds || Seen.Id == Check::LaunchSize;
  RestsOnInput = (Basis & (IsReach ? taint::Data : taint::Input)) != 0;
}

unsigned Claim::doubt() const {
  return 16 * (Seen.Needs == Proof::OnlyPossible) + 8 * RestsOnGuess +
         4 * ((Seen.AddressBasis & taint::Guess) != 0) + 2 * RestsOnInput + Seen.AfterAbridging;
}

bool shows(const RunRecord &Run, const Sighting &Seen) {
  const auto IsOverlap = [](Check Id) {
    return Id == Check::ExternAlias || Id == Check::PartitionOverlap;
  };
  return llvm::any_of(Run.Sightings, [&](const Sighting &Other) {
    const bool SharesSite =
        Other.Site == Seen.Site ||
        (Other.OtherSite != NoSite && Other.OtherSite == Seen.OtherSite) ||
        (isRace(Seen.Id) && (Other.Site == Seen.OtherSite || Other.OtherSite == Seen.Site));
    if (isRace(Seen.Id))
      return isRace(Other.Id) && SharesSite;
    return Other.Id == Seen.Id &&
           (SharesSite || Seen.Id == Check::LaunchSize || IsOverlap(Seen.Id));
  });
}

namespace {

class Refuter {
public:
  Refuter(const Claim &Made, const Trials &Runs, const BlockExpectations &Expected)
      : Made(Made), Seen(Made.Seen), Runs(Runs), Expected(Expected) {
    for (const Trial &Other : Runs.Made)
      if (isRace(Seen.Id) && Other.isValid() && shows(Other.Result, Seen))
        for (const auto [Index, Place] : llvm::enumerate(sites()))
          if (const uint16_t Threads = Other.Result.Stats[Place].Threads; Threads != 0)
            FewestThreads[Index] = std::min(FewestThreads[Index], Threads);
  }

  bool refutes(const Trial &Clean) const {
    if (!Clean.isValid() || Clean.Result.Overflowed || shows(Clean.Result, Seen))
      return false;
    if (Seen.Needs == Proof::EveryRun)
      return Seen.Site == NoSite || Clean.Result.Stats[Seen.Site].Executions != 0;
    // Only a difference in what the fault rests on can clear it.
    if ((Clean.ScenarioIndex != Made.From->ScenarioIndex && !Made.RestsOnGuess) ||
        (Clean.Input != Made.From->Input && !inputCanRefute(Clean)))
      return false;
    if (isRace(Seen.Id))
      return refutesRace(Clean);
    const bool WentAsFar =
        Clean.Result.End == Ending::Finished ||
        (Clean.Result.End == Ending::OutOfSteps && Made.From->Result.End == Ending::OutOfSteps);
    return WentAsFar && (Seen.Id == Check::DivergentBarrier
                             ? Clean.Result.Stats[Seen.Site].Threads > 1 && spansWarps(Clean)
                             : llvm::all_of(sites(), [&](SiteId Place) {
                                 return Clean.Result.Stats[Place].Executions != 0;
                               }));
  }

private:
  std::array<SiteId, 2> sites() const {
    return {Seen.Site, Seen.OtherSite == NoSite ? Seen.Site : Seen.OtherSite};
  }

  bool inputCanRefute(const Trial &Clean) const {
    // Input that is all alike hides races and divergence, and keeps every index in range.
    if (!Made.RestsOnInput || Clean.Input == Fill::Zeros || Seen.Id == Check::DivergentBarrier ||
        Seen.Id == Check::ExitBeforeBarrier)
      return false;
    if (Seen.Id == Check::OutOfBounds || Seen.Id == Check::LaunchSize)
      return (Seen.AddressBasis & taint::Masked) == 0;
    // Bins that are counted into, or picked by a mask, are not meant to be all different. Small
    // input collides most, so if it is clean each thread has bins of its own.
    const bool Collides =
        Clean.Input != Fill::Small &&
        ((Seen.AddressBasis & taint::Masked) != 0 || Runs.Machine.code().Sites[Seen.Site].Counts);
    return !(Seen.Id == Check::WriteRace && (Seen.AddressBasis & taint::Input) != 0 && Collides);
  }

  /// One warp says nothing for a kernel that is written for more.
  bool spansWarps(const Trial &Clean) const {
    return !Expected.ManyWarps || volume(Runs.scenarioOf(Clean).Values.Block) > WarpSize ||
           volume(Runs.scenarioOf(*Made.From).Values.Block) <= WarpSize;
  }

  /// Two stores that rest on nothing open still meet in the same block, unless a new sync parts
  /// them.
  bool storesMerelyAgree(const Trial &Clean) const {
    const Evidence &Facts = Seen.Facts;
    if (Seen.Site == Seen.OtherSite || Facts.First->Kind != AccessKind::Write ||
        Facts.Second->Kind != AccessKind::Write || (Seen.basis() & taint::Uncertain) != 0 ||
        Runs.scenarioOf(Clean).Values.Block != Runs.scenarioOf(*Made.From).Values.Block)
      return false;
    return llvm::none_of(
        llvm::zip(Runs.Machine.code().Sites, Clean.Result.Stats, Made.From->Result.Stats),
        [](const auto &Row) {
          const auto &[Place, Now, Before] = Row;
          return orders(Place.Spec.Kind) && Now.Executions != 0 && Before.Executions == 0;
        });
  }

  /// The clean run must have gone as far as the witness: else one round of a loop, or one thread,
  /// would hide every race.
  bool refutesRace(const Trial &Clean) const {
    if (Clean.Result.Unmodelled != NoSite || !spansWarps(Clean))
      return false;
    const ConcreteLaunch &Values = Runs.scenarioOf(Clean).Values;
    if (storesMerelyAgree(Clean))
      return false;
    // A shape that leaves unwritten what is then read is not the one that is meant.
    if (Values.BlockGuessed && llvm::any_of(Clean.Result.Sightings, [&](const Sighting &Other) {
          return Other.Id == Check::UninitializedRead && llvm::is_contained(sites(), Other.Site);
        }))
      return false;
    const bool OneThreadIsMeant = Seen.Id == Check::WriteRace &&
                                  (Seen.ControlBasis & taint::Input) != 0 &&
                                  Clean.Input != Made.From->Input;
    const bool OneWarpIsMeant =
        Values.BlockGuessed && !Expected.ManyWarps && volume(Values.Block) == WarpSize;
    for (const auto [Index, Place] : llvm::enumerate(sites())) {
      const SiteStats &Stats = Clean.Result.Stats[Place];
      const bool MostlyOverran = Stats.Overruns * 8 > Stats.Executions;
      if (Stats.Executions == 0 || MostlyOverran || Stats.Intervals < Seen.Intervals[Index] ||
          (Stats.Threads < FewestThreads[Index] && !OneThreadIsMeant && !OneWarpIsMeant))
        return false;
    }
    return true;
  }

  const Claim &Made;
  const Sighting &Seen;
  const Trials &Runs;
  const BlockExpectations &Expected;
  /// The fewest threads that ran each site in a run with the race; a warp's worth is always enough.
  std::array<uint16_t, 2> FewestThreads{WarpSize, WarpSize};
};

} // namespace

bool isRefuted(const Claim &Made, const Trials &Runs, const BlockExpectations &Expected) {
  const Refuter Opponent(Made, Runs, Expected);
  return llvm::any_of(Runs.Made, [&](const Trial &Clean) { return Opponent.refutes(Clean); });
}

} // namespace smem
