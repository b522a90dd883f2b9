#include "checks/explore/Search.h"
#include "checks/explore/values/Scenario.h"
#include "checks/kernel/KernelCode.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/Instructions.h"
#include <set>

namespace smem {

/// The first scenarios differ in kind: typical, tiny, large, and not round.
static constexpr size_t VariedScenarios = 9;
/// Steps that are spent on variety alone, with every goal reached: about 20 ms.
static constexpr uint64_t VarietyBudget = 2'000'000;
/// Steps that are spent on further blocks of one trial's grid.
static constexpr uint64_t GridBudget = 10'000'000;
/// Enough for each of a few sizes to be the large one.
static constexpr size_t MaxLongScenarios = 4;
/// Until some run is sound, this many scenarios are tried whatever the budget.
static constexpr size_t MandatoryScenarios = 4;
/// If neither other input nor tiny values let a run end, the other guesses will not.
static constexpr ptrdiff_t MaxEndlessTrials = 3;
/// Most races of a kernel show in one trial, and the others in a path or two of their own.
static constexpr size_t MaxWidenedTrials = 4;

namespace {
class Search {
public:
  Search(Trials &Runs, const BlockExpectations &Expected, uint64_t Budget)
      : Runs(Runs), Record(Runs.Record), Expected(Expected), Budget(Budget), Start(spent()) {}

  void run() {
    for (size_t Index = 0; Index < Record.Scenarios.size() && isWorthRunning(Index); ++Index)
      runScenario(Index);
    lengthenLoops();
    runLostRounds();
    tryNotANumber();
    shrinkGuessedBlock();
    widenWarpRaces();
  }

private:
  uint64_t spent() const { return Runs.Simulation.stepsSpent(); }
  bool isWithin(uint64_t Steps) const { return spent() - Start < std::min(Steps, Budget); }
  bool misses(Basis Causes) const { return isWithin(Budget) && Runs.Aims.anyMissed(Causes); }

  static const Observation *overrunOf(const Trial &Made) {
    for (const Run &Each : Made.Runs)
      for (const Observation &Seen : Each.Observations)
        if (Seen.Id == Check::OutOfBounds && !inputDecidesReach(Seen.On))
          return &Seen;
    return nullptr;
  }

  Trial &attempt(size_t ScenarioIndex, Fill Input) {
    Trial &Made = Runs.run({ScenarioIndex, Input});
    HasSoundTrial |= Made.End == Ending::Finished && !overrunOf(Made);
    return Made;
  }

  bool isWorthRunning(size_t Index) const {
    if (Index == 0 || (Index < VariedScenarios && isWithin(VarietyBudget)))
      return true;
    if (HasSoundTrial)
      return misses(OpenChoices & ~basis::Block);
    return isWithin(Budget) ||
           (Index < MandatoryScenarios &&
            std::ranges::count(Record.Trials, Ending::OutOfSteps, &Trial::End) < MaxEndlessTrials);
  }

  void runScenario(size_t Index) {
    Trial &Usual = attempt(Index, Fill::Small);
    // If the typical values do not end, the whole budget goes to the smaller ones.
    if (Index == 0 && Usual.End == Ending::OutOfSteps)
      Start = spent();
    if (Usual.isValid() && Index < VariedScenarios && Runs.Aims.anyMissed(basis::Block))
      Runs.coverGrid(Usual, Expected.Numbers, std::min(spent() + GridBudget, Start + Budget));
    if ((Usual.Consulted & basis::Input) == 0)
      return;
    for (const Fill Input : {Fill::Medium, Fill::Ascending, Fill::Large, Fill::Zeros})
      if ((!HasTriedFills && isWithin(4 * VarietyBudget)) || (!HasSoundTrial && isWithin(Budget)) ||
          misses(basis::Input))
        attempt(Index, Input);
    // These may be all that enters a loop, so the typical scenario gets them whatever they cost.
    for (const Fill Input : {Fill::Offsets, Fill::OffsetsReversed})
      if ((!HasTriedFills || isWithin(Budget)) && Usual.isValid() &&
          Runs.Aims.lacksSecondRound(basis::Input))
        attempt(Index, Input);
    HasTriedFills = HasSoundTrial;
  }

  /// A tile can be larger than all the usual guesses, which then never fill it twice.
  void lengthenLoops() {
    std::vector<std::pair<int64_t, size_t>> LargestFirst;
    for (const auto [Index, Values] : llvm::enumerate(Record.Scenarios))
      if (!Values.Guesses.empty())
        LargestFirst.emplace_back(-*llvm::max_element(llvm::make_second_range(Values.Guesses)),
                                  Index);
    llvm::sort(LargestFirst);
    for (const auto &Next : llvm::ArrayRef(LargestFirst).take_front(MaxLongScenarios))
      if (isWithin(Budget) && Runs.Aims.lacksSecondRound(basis::Guess))
        attempt(Next.second, Fill::Small);
  }

  /// The runs that look for variety skip what is dear. One for each size and block then skips only
  /// what repeats, if the budget allows. After a proof one is enough, to test initialisation.
  void runLostRounds() {
    std::set<std::pair<decltype(Scenario::Guesses), Dim3>> Done;
    for (const auto [Index, Made] : llvm::enumerate(Record.Trials))
      for (const Run &Short : Made.Runs)
        if (Short.End == Ending::Finished && Short.StepsInFull != 0 &&
            !Short.Approximations.empty() && spent() - Start + Short.StepsInFull < Budget &&
            (Done.empty() || !Record.Proved.isComplete()) &&
            Done.emplace(Record.Scenarios[Made.ScenarioIndex].Guesses, Short.Settings.BlockIndex)
                .second) {
          RunSettings InFull = Short.Settings;
          InFull.Skips = Skipping::Repeats;
          Runs.replay(Index, InFull);
        }
  }

  /// A NaN fails every comparison, and so may skip stores that all other input leaves to some
  /// thread.
  void tryNotANumber() {
    const KernelCode &Code = Runs.Simulation.code();
    const auto ComparesReals = [](const llvm::BasicBlock *Guard) {
      return llvm::isa<llvm::FCmpInst>(Guard->getTerminator()->getOperand(0));
    };
    const auto SitesRun = [](const Trial &Made) {
      return Made.End == Ending::Finished
                 ? llvm::count_if(Made.Stats, std::mem_fn(&SiteStats::Executions))
                 : 0;
    };
    if (isWithin(Budget) && llvm::any_of(Code.GuardsOfWrites, ComparesReals))
      Runs.run(
          {std::ranges::max_element(Record.Trials, {}, SitesRun)->ScenarioIndex, Fill::NotANumber},
          /*IsChallenge=*/true);
  }

  /// With no launch in sight, an overrun may only mean that every guessed block is too large for
  /// the array. The smallest block that still reaches the access tells.
  void shrinkGuessedBlock() {
    const auto Overran = llvm::find_if(Record.Trials, overrunOf);
    if (!Record.Source->Site.empty() || Overran == Record.Trials.end() || !Overran->isValid() ||
        !Record.Scenarios[Overran->ScenarioIndex].Values.BlockGuessed ||
        Runs.Simulation.code().Subject->CubBlock)
      return;
    Scenario Smallest = Record.Scenarios[Overran->ScenarioIndex];
    const uint32_t First = Overran->Stats[overrunOf(*Overran)->Site].FirstThread;
    const auto [X, Y, Z] = coordinatesOf(First, Smallest.Values.Block);
    Smallest.Values.Block = {X + 1, Y + 1, Z + 1};
    Record.Scenarios.push_back(std::move(Smallest));
    Runs.run({Record.Scenarios.size() - 1, Overran->Input}, /*IsChallenge=*/true);
  }

  /// A race within a warp may stay there only because the block that reached it was small.
  void widenWarpRaces() {
    std::map<std::pair<SiteId, SiteId>, const Trial *> Narrow;
    for (const Check Id : {Check::WarpSync, Check::MissingSync})
      for (const Trial &Made : Record.Trials)
        for (const Run &Each : Made.Runs)
          for (const Observation &Seen : Each.Observations) {
            if (Seen.Id != Id || Seen.Race.Because != Harmless::No || Each.End == Ending::Rejected)
              continue;
            if (Id == Check::WarpSync)
              Narrow.try_emplace({Seen.Site, Seen.OtherSite}, &Made);
            else
              Narrow.erase({Seen.Site, Seen.OtherSite});
          }
    std::set<const Trial *> Done;
    for (const Trial *Made : llvm::make_second_range(Narrow))
      if (Done.size() < MaxWidenedTrials && Done.insert(Made).second)
        for (const Scenario &Wider :
             withLargerBlocks(Runs.Simulation.code(), Expected, *Record.Source,
                              Record.Scenarios[Made->ScenarioIndex]))
          Runs.challenge(Wider, Made->Input);
  }

  Trials &Runs;
  LaunchRecord &Record;
  const BlockExpectations &Expected;
  uint64_t Budget;
  uint64_t Start;
  bool HasSoundTrial = false; ///< One has ended, with no overrun.
  bool HasTriedFills = false;
};
} // namespace

void search(Trials &Runs, const BlockExpectations &Expected, uint64_t Budget) {
  Search(Runs, Expected, Budget).run();
}

} // namespace smem
