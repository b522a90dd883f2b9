#include "checks/explore/Search.h"
#include "llvm/ADT/STLExtras.h"

namespace smem {

/// The first scenarios differ in kind: typical, tiny, large, and not round.
static constexpr size_t VariedScenarios = 9;
/// Steps that are spent on variety alone, with all code reached: about 20 ms.
static constexpr uint64_t VarietyBudget = 2'000'000;
/// Enough for each of a few sizes to be the large one.
static constexpr size_t MaxLongScenarios = 4;

/// If neither other input nor tiny values let a run end, the other guesses will not.
static constexpr ptrdiff_t MaxEndlessRuns = 3;

static constexpr Fill OtherFills[] = {Fill::Medium, Fill::Ascending, Fill::Large, Fill::Zeros};

static bool overran(const Trial &Made) {
  return llvm::any_of(Made.Result.Sightings, [](const Sighting &Seen) {
    return Seen.Id == Check::OutOfBounds && Seen.Needs != Proof::OnlyPossible;
  });
}

static bool isSound(const Trial &Made) {
  return Made.Result.End == Ending::Finished && !overran(Made);
}

static bool isEndless(const Trial &Made) { return Made.Result.End == Ending::OutOfSteps; }

static void search(Trials &Runs, uint64_t Budget) {
  uint64_t Start = Runs.Machine.stepsSpent();
  const auto Within = [&](uint64_t Steps) {
    return Runs.Machine.stepsSpent() - Start < std::min(Steps, Budget);
  };
  const auto Misses = [&](Taints Causes) { return !Runs.Reached.missed(Causes).empty(); };
  bool HasSoundRun = false;
  bool HasTriedFills = false;
  for (size_t Index = 0; Index < Runs.Plan.Scenarios.size(); ++Index) {
    const bool ForVariety = Index < VariedScenarios && Within(VarietyBudget);
    if (Index > 0 && !ForVariety && !((!HasSoundRun || Misses(OpenChoices)) && Within(Budget)) &&
        (HasSoundRun || Index > 3 || llvm::count_if(Runs.Made, isEndless) >= MaxEndlessRuns))
      return;
    const Trial &Usual = Runs.run(Index, Fill::Small);
    HasSoundRun |= isSound(Usual);
    // Typical values that are too dear leave all the more for the smaller ones to do.
    if (Index == 0 && isEndless(Usual))
      Start = Runs.Machine.stepsSpent();
    if (Usual.isValid() && Misses(taint::Block) && Index < VariedScenarios && Within(Budget))
      Runs.runInnerBlocks(Index);
    if ((Usual.Result.Consulted & taint::Input) == 0)
      continue;
    for (const Fill Input : OtherFills)
      if ((!HasTriedFills && Within(4 * VarietyBudget)) ||
          ((!HasSoundRun || Misses(taint::Input)) && Within(Budget)))
        HasSoundRun |= isSound(Runs.run(Index, Input));
    HasTriedFills = HasSoundRun;
  }
}

/// A tile can be larger than all the usual guesses, which then never fill it twice.
static void lengthenLoops(Trials &Runs, uint64_t Limit) {
  std::vector<std::pair<int64_t, size_t>> LargestFirst;
  for (const auto [Index, Values] : llvm::enumerate(Runs.Plan.Scenarios))
    if (!Values.Guesses.empty())
      LargestFirst.emplace_back(-*llvm::max_element(llvm::make_second_range(Values.Guesses)),
                                Index);
  llvm::sort(LargestFirst);
  for (const auto &Next : llvm::ArrayRef(LargestFirst).take_front(MaxLongScenarios))
    if (Runs.Machine.stepsSpent() < Limit && Runs.Reached.lacksSecondRound())
      Runs.run(Next.second, Fill::Small);
}

void explore(Trials &Runs, uint64_t Budget) {
  const uint64_t Limit = Runs.Machine.stepsSpent() + Budget;
  search(Runs, Budget);
  lengthenLoops(Runs, Limit);
  if (llvm::any_of(Runs.Made, [](const Trial &Made) { return Made.isValid(); }))
    return;
  Runs.Made.clear();
  Runs.IgnoreAssumptions = true;
  search(Runs, Budget);
}

} // namespace smem
