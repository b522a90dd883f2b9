#include "checks/explore/Verdict.h"
#include "checks/explore/Refutation.h"
#include "checks/kernel/KernelCode.h"
#include "checks/kernel/MemoryUse.h"
#include "llvm/ADT/STLExtras.h"

namespace smem {

/// A guessed fault stands only once this many scenarios have had their chance to refute it,
/// whatever they cost.
static constexpr size_t MinScenariosTried = 6;
/// Zero, a large positive number and a large negative one, as integers and as floats alike.
static constexpr uint8_t GarbageBytes[] = {0x00, 0x4F, 0xCF};

namespace {

class Judge {
public:
  Judge(Trials &Runs, const BlockExpectations &Expected, uint64_t Budget, bool WantsPossible,
        KnownFault IsKnown)
      : Runs(Runs), Expected(Expected), Limit(Runs.Machine.stepsSpent() + Budget),
        WantsPossible(WantsPossible), IsKnown(IsKnown) {}

  std::vector<Fault> run() {
    std::vector<Fault> Faults;
    // Uninitialised reads go last, as most follow from another fault and they are dear to confirm.
    for (const bool Reads : {false, true})
      for (const Claim &Next : claims())
        if ((Next.Seen.Id == Check::UninitializedRead) == Reads && !isExplained(Next, Faults))
          if (std::optional<Fault> Found = weigh(Next))
            Faults.push_back(std::move(*Found));
    return Faults;
  }

private:
  bool canAfford() const { return Runs.Machine.stepsSpent() < Limit; }

  /// Values that make the kernel overrun an array are not what it is meant for, so whatever else
  /// they lead to shows nothing.
  bool isSpoiltByGuess(const Trial &Made) const {
    return llvm::any_of(Made.Result.Sightings, [&](const Sighting &Seen) {
      return Seen.Id == Check::OutOfBounds && Seen.Needs != Proof::OnlyPossible &&
             ((Seen.basis() & taint::Guess) != 0 || Runs.scenarioOf(Made).Values.BlockGuessed);
    });
  }

  /// For each check and pair of sites, the witness that rests on least.
  std::vector<Claim> claims() const {
    std::vector<Claim> Claims;
    for (const Trial &Made : Runs.Made) {
      const bool IsSpoilt = isSpoiltByGuess(Made);
      for (const auto [Seen, Block] : llvm::zip(Made.Result.Sightings, Made.SeenInBlock)) {
        if (IsSpoilt && Seen.Id != Check::OutOfBounds)
          continue;
        Claim Next(Seen, Made, Block, Runs.scenarioOf(Made));
        const auto Known = llvm::find_if(Claims, [&](const Claim &Other) {
          return Other.Seen.Id == Seen.Id && Other.Seen.Site == Seen.Site &&
                 Other.Seen.OtherSite == Seen.OtherSite;
        });
        if (Known == Claims.end())
          Claims.push_back(std::move(Next));
        else if (Next.doubt() < Known->doubt())
          *Known = std::move(Next);
      }
    }
    return Claims;
  }

  static bool isExplained(const Claim &Next, llvm::ArrayRef<Fault> Faults) {
    return llvm::any_of(Faults, [&](const Fault &Known) {
      return !Known.IsPossible && Known.Seen.Variable == Next.Seen.Variable &&
             (Next.Seen.Id == Check::UninitializedRead
                  ? infoOf(Known.Seen.Id).OnByDefault
                  : Next.Seen.Id == Check::LaunchSize && Known.Seen.Id == Check::LaunchSize);
    });
  }

  std::optional<Fault> weigh(const Claim &Next) {
    const bool MayBeDefault = mayBeDefault(Next);
    if (!MayBeDefault && !WantsPossible)
      return std::nullopt;
    if (Next.Seen.Id == Check::UninitializedRead ? !changesOutput(Next) : !survivesFullRun(Next))
      return std::nullopt;
    const bool IsDefault =
        MayBeDefault &&
        (IsKnown(Next.Seen) || (survivesRefutation(Next) && !isDiscardedPrefetch(Next)));
    if (!IsDefault && (!WantsPossible || Next.Seen.Needs == Proof::EveryRun))
      return std::nullopt;
    return Fault{Next.Seen, Runs.scenarioOf(*Next.From), Next.BlockIndex, !IsDefault,
                 Next.RestsOnInput};
  }

  bool mayBeDefault(const Claim &Next) const {
    const Sighting &Seen = Next.Seen;
    const LaunchPlan &Plan = Runs.Plan;
    if (Seen.Needs == Proof::OnlyPossible || Runs.IgnoreAssumptions)
      return false;
    if (Plan.BlockIsFree &&
        (Seen.Id == Check::UninitializedRead ||
         ((Seen.AddressBasis & taint::Guess) != 0 && Seen.Needs != Proof::SomeValues)))
      return false;
    if (Seen.Id == Check::LaunchSize && Plan.BytesAreFree)
      return false;
    // Indices that the kernel works out from input stay apart only for input that it is meant for,
    // and such input would have ended its loops.
    if (isRace(Seen.Id) && Next.From->Result.Abridged && (Seen.AddressBasis & taint::Data) != 0 &&
        (Seen.AddressBasis & taint::Loaded) != 0)
      return false;
    if (Plan.Source->ForOtherTarget && !isRace(Seen.Id))
      return false;
    if (Seen.Needs == Proof::SomeValues && (!Plan.hasLaunch() || Plan.Source->Incomplete))
      return false;
    // Guessed template arguments need not fit together, which can upset any size or index.
    if (Runs.Machine.code().Subject->GuessedTemplateArguments)
      return Seen.Id == Check::ExternAlias || Seen.Id == Check::Escape ||
             (isRace(Seen.Id) && Seen.Site != Seen.OtherSite);
    return true;
  }

  /// What shows only after rounds of a loop were skipped may be an effect of the skipping.
  bool survivesFullRun(const Claim &Next) {
    if (!Next.Seen.AfterAbridging || Next.Seen.Needs == Proof::EveryRun)
      return true;
    // Warps may skip different rounds, or leave a loop on input early, and so part ways.
    const bool NeedsProof = Next.Seen.Id == Check::DivergentBarrier;
    if (!canAfford())
      return !NeedsProof;
    RunSpec Spec = Runs.specFor(Next.From->ScenarioIndex, Next.From->Input, Next.BlockIndex);
    Spec.SkipRepeats = false;
    const auto [Entry, IsNew] = FullRuns.try_emplace({Next.From, Next.BlockIndex});
    if (IsNew)
      Entry->second = Runs.Machine.run(Spec);
    const std::optional<RunRecord> &Full = Entry->second;
    if (NeedsProof)
      return Full && !Full->Abridged && shows(*Full, Next.Seen);
    return !Full || Full->End == Ending::OutOfSteps || shows(*Full, Next.Seen);
  }

  /// A kernel that has no output yet uses nothing, and its races are still worth knowing.
  bool writesOutput(const RunRecord &Record) const {
    return llvm::any_of(llvm::zip(Runs.Machine.code().Sites, Record.Stats), [](const auto &Pair) {
      const auto &[Place, Stats] = Pair;
      return Stats.Executions != 0 && !Place.MayBeShared && memoryUseOf(*Place.Inst).Writes;
    });
  }

  /// A pipelined loop reads one round ahead, and drops what it read after the last. Nothing is
  /// lost if that read is overtaken.
  bool isDiscardedPrefetch(const Claim &Next) {
    const KernelCode &Code = Runs.Machine.code();
    const std::optional<SiteRound> &Read = Next.Seen.SpoiltRead;
    if (!Read || Code.uses(Effect::GroupMma) || StretchesWithLoss.contains(Next.Seen.OpenedBy))
      return false;
    const llvm::Loop *Around = Code.Loops.getLoopFor(Code.Sites[Read->Site].Inst->getParent());
    if (!Around)
      return false;
    RunSpec Spec = Runs.specFor(Next.From->ScenarioIndex, Next.From->Input, Next.BlockIndex);
    Spec.Watched = *Read;
    const auto [Entry, IsNew] = DiscardedReads.try_emplace(Read->Site);
    if (IsNew) {
      const std::optional<RunRecord> Record = Runs.Machine.run(Spec, Detail::Everything);
      Entry->second = Record && Record->End == Ending::Finished &&
                      (Record->Consulted & taint::Watched) == 0 &&
                      Record->Stats[Read->Site].Intervals >= Read->Round && writesOutput(*Record);
    }
    if (!Entry->second)
      StretchesWithLoss.insert(Next.Seen.OpenedBy);
    return Entry->second;
  }

  /// Garbage that is masked or overwritten before it is used does no harm.
  bool changesOutput(const Claim &Next) {
    const auto [Entry, IsNew] = GarbageRuns.try_emplace({Next.From, Next.BlockIndex});
    std::vector<RunRecord> &Records = Entry->second;
    RunSpec Spec = Runs.specFor(Next.From->ScenarioIndex, Next.From->Input, Next.BlockIndex);
    Spec.SkipRepeats = false;
    for (const uint8_t Garbage : IsNew ? llvm::ArrayRef(GarbageBytes) : llvm::ArrayRef<uint8_t>()) {
      Spec.GarbageByte = Garbage;
      std::optional<RunRecord> Record =
          canAfford() ? Runs.Machine.run(Spec, Detail::Everything) : std::nullopt;
      if (!Record || Record->End != Ending::Finished || Record->Abridged)
        break;
      Records.push_back(std::move(*Record));
    }
    std::set<std::optional<uint64_t>> Outputs;
    for (const RunRecord &Record : Records)
      for (const Sighting &Seen : Record.Sightings)
        if (Seen.Id == Check::UninitializedRead && Seen.Site == Next.Seen.Site)
          Outputs.insert(Seen.Output);
    return Outputs.size() > 1;
  }

  bool survivesRefutation(const Claim &Next) {
    if (Next.Seen.Needs == Proof::SomeValues)
      return true;
    const auto IsRefuted = [&] { return isRefuted(Next, Runs, Expected); };
    const bool EveryRun = Next.Seen.Needs == Proof::EveryRun;
    if (Next.RestsOnInput || EveryRun)
      for (const Fill Input : {Fill::Ascending, Fill::Small, Fill::Medium, Fill::Large})
        if (!IsRefuted())
          Runs.run(Next.From->ScenarioIndex, Input);
    if (!Next.RestsOnGuess && !EveryRun)
      return !IsRefuted();

    const size_t Scenarios = Runs.Plan.Scenarios.size();
    size_t Tried = 0;
    for (; Tried < Scenarios && (Tried < MinScenariosTried || canAfford()) && !IsRefuted(); ++Tried)
      Runs.run(Tried, Next.From->Input);
    return !IsRefuted() && holdsForSmallValues(Next);
  }

  /// A fixed array that is indexed by a size assumes that the size is small enough. Garbage that
  /// matters for one odd size may be masked for the sizes that are meant.
  bool holdsForSmallValues(const Claim &Next) {
    if (Next.Seen.Id == Check::UninitializedRead) {
      size_t Confirmed = 0;
      for (const Trial &Made : Runs.Made)
        for (const auto [Seen, Block] : llvm::zip(Made.Result.Sightings, Made.SeenInBlock))
          if (Seen.Id == Next.Seen.Id && Seen.Site == Next.Seen.Site && Confirmed++ < 3 &&
              !changesOutput(Claim(Seen, Made, Block, Runs.scenarioOf(Made))))
            return false;
      return true;
    }
    if (Next.Seen.Id != Check::OutOfBounds || (Next.Seen.AddressBasis & taint::Guess) == 0)
      return true;
    return llvm::any_of(Runs.Made, [&](const Trial &Made) {
      return Runs.scenarioOf(Made).isSmall() && shows(Made.Result, Next.Seen);
    });
  }

  Trials &Runs;
  const BlockExpectations &Expected;
  uint64_t Limit;
  bool WantsPossible;
  KnownFault IsKnown;
  std::map<SiteId, bool> DiscardedReads;
  std::set<SiteId> StretchesWithLoss; ///< By the barrier before them. One finding stands for each.
  std::map<std::pair<const Trial *, Dim3>, std::optional<RunRecord>> FullRuns;
  std::map<std::pair<const Trial *, Dim3>, std::vector<RunRecord>> GarbageRuns;
};

} // namespace

std::vector<Fault> judge(Trials &Runs, const BlockExpectations &Expected, uint64_t Budget,
                         bool WantsPossible, KnownFault IsKnown) {
  return Judge(Runs, Expected, Budget, WantsPossible, IsKnown).run();
}

} // namespace smem
