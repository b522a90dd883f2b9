#include "checks/explore/mutation/Pursuits.h"
#include "checks/explore/values/Scenario.h"
#include "checks/kernel/KernelCode.h"
#include "checks/model/DebugPlaces.h"

using namespace llvm;

namespace smem {

/// A goal that two launches or instantiations have missed is mostly dead code.
static constexpr unsigned MaxAttempts = 2;
/// One attempt gets this part of the steps that are left.
static constexpr uint64_t PartForAttempt = 4;
static constexpr size_t MaxSeeds = 6;

uint64_t Pursuits::begin(GoalId Aim) {
  return Attempts[Aim]++ < MaxAttempts ? (Granted - std::min(Granted, Spent)) / PartForAttempt : 0;
}

void Pursuits::dropReached(ArrayRef<Goal> OfInstance) {
  for (const Goal &Aim : OfInstance)
    if (Aim.IsReached)
      Attempts[Aim.Id] = MaxAttempts;
}

void Pursuits::keepSeed(const KernelCode &Code, const LaunchRecord &Launched) {
  Seed Best{.Source = Launched.Source};
  for (const Trial &Made : Launched.Trials)
    for (const Run &Each : Made.Runs)
      if (const size_t Sites = count_if(Each.Stats, std::mem_fn(&SiteStats::Executions));
          Each.End == Ending::Finished && Sites > Best.Sites) {
        Best.Sites = Sites;
        Best.Values = {Launched.Scenarios[Made.ScenarioIndex], Made.Input,
                       Each.Settings.BlockIndex};
      }
  if (Best.Sites == 0)
    return;
  for (const auto &[Place, Words] : std::exchange(Best.Values.Given.Values.InputWords, {}))
    Best.InputWords[identityOf(*Code.Sites[Place].Inst)] = Words;
  const auto Place = std::ranges::upper_bound(Seeds, Best.Sites, std::greater(), &Seed::Sites);
  Seeds.insert(Place, std::move(Best));
  Seeds.resize(std::min(Seeds.size(), MaxSeeds));
}

std::vector<Candidate> Pursuits::seedsFor(const KernelCode &Code, const BlockExpectations &Expected,
                                          const LaunchRecord &Launched) const {
  SolverBudget NoSolver;
  const AdmittedValues Admitted(*Launched.Source, NoSolver);
  std::vector<Candidate> All;
  for (const Seed &Kept : Seeds) {
    const std::vector<int64_t> Numbers =
        Admitted.rounded(numbersByName(Kept.Source->Unknowns, Kept.Values.Given.Numbers, Launched));
    if (!Admitted.allows(Numbers))
      continue;
    Candidate &Own = All.emplace_back(Kept.Values);
    Own.Given.Values.Block = Launched.Scenarios.front().Values.Block;
    Own.Given = withNumbers(Code, Expected, *Launched.Source, Own.Given, Numbers);
    for (const auto [Index, Place] : enumerate(Code.Sites))
      if (const auto Words = Kept.InputWords.find(identityOf(*Place.Inst));
          Words != Kept.InputWords.end())
        Own.Given.Values.InputWords[Index] = Words->second;
  }
  return All;
}

} // namespace smem
