#include "checks/explore/History.h"
#include "checks/explore/values/Assignments.h"
#include "checks/explore/values/Scenario.h"
#include "checks/kernel/KernelCode.h"
#include "llvm/ADT/STLExtras.h"

namespace smem {

/// For the numbers that the kernel itself compares with, after the edges of the host's guards.
static constexpr uint64_t StepsForHints = 100'000'000;

static PastTrial pastOf(const Trial &Made, const Scenario &Given) {
  PastTrial Past{Given, Made.Input, {}, Made.End == Ending::Finished};
  for (const Run *Each : Made.runsAndFullReplays()) {
    Past.Runs.push_back(Each->Settings);
    Past.Overruns |= llvm::any_of(Each->Observations,
                                  [](const Observation &Seen) { return isOverrun(Seen.Id); });
    Past.ShowsLayoutFault |= llvm::any_of(Each->Observations, [](const Observation &Seen) {
      return (Seen.Id == Check::LaunchSize || Seen.Id == Check::Misaligned || isOverlap(Seen.Id)) &&
             !inputDecidesReach(Seen.On);
    });
  }
  return Past;
}

History historyOf(const Ledger &Book) {
  History All;
  for (const InstanceRecord &Instance : Book.Instances) {
    std::vector<PastLaunch> &Launches = All[Instance.Subject->Symbol];
    for (const LaunchRecord &Launched : Instance.Launches) {
      PastLaunch &Past = Launches.emplace_back(Launched.Source->Unknowns);
      for (const auto [Index, Place] : llvm::enumerate(Instance.Sites))
        if (!Place.IsSharedAccess && !Place.Orders)
          Past.OtherSites.push_back(Index);
      for (const Trial &Made : Launched.Trials)
        if (Made.isValid())
          Past.Trials.push_back(pastOf(Made, Launched.Scenarios[Made.ScenarioIndex]));
    }
  }
  return All;
}

/// An edit renumbers the sites that read input, so they are matched in order.
static std::map<SiteId, InputChoices>
carriedOver(const PastLaunch &Past, const ConcreteLaunch &Values, const KernelCode &Code) {
  std::map<SiteId, InputChoices> Words;
  auto Before = Past.OtherSites.begin();
  for (const auto [Index, Place] : llvm::enumerate(Code.Sites))
    if (!Place.isSharedAccess() && !Place.isSync() && Before != Past.OtherSites.end())
      if (const auto Word = Values.InputWords.find(*Before++); Word != Values.InputWords.end())
        Words[Index] = Word->second;
  return Words;
}

static void runEdges(const Scenario &Witness, Fill Input, const BlockExpectations &Expected,
                     Trials &Runs) {
  const Launch &Source = *Runs.Record.Source;
  const auto Try = [&](Assignment Numbers) {
    Runs.challenge(withNumbers(Runs.Simulation.code(), Expected, Source, Witness, Numbers), Input);
  };
  llvm::for_each(edgesAround(Source, Witness.Numbers), Try);
  const uint64_t Limit = Runs.Simulation.stepsSpent() + StepsForHints;
  for (const std::vector<int64_t> &Numbers : hintsAround(Source, Witness.Numbers, Expected.Numbers))
    if (Runs.Simulation.stepsSpent() < Limit)
      Try(Numbers);
}

bool repeatTrials(const PastLaunch &Past, const BlockExpectations &Expected, Trials &Runs) {
  const Launch &Source = *Runs.Record.Source;
  bool HasRunEdges = false;
  for (const PastTrial &Earlier : Past.Trials) {
    const std::vector<int64_t> Numbers =
        numbersByName(Past.Unknowns, Earlier.Given.Numbers, Runs.Record);
    if (!llvm::all_of(Source.Guards, [&](const HostExpr &Guard) { return Guard.holds(Numbers); }))
      continue;
    Scenario Same = withNumbers(Runs.Simulation.code(), Expected, Source, Earlier.Given, Numbers);
    Same.IsAimed = Earlier.Given.IsAimed;
    Same.Values.InputWords = carriedOver(Past, Earlier.Given.Values, Runs.Simulation.code());
    const size_t Index = Runs.challenge(Same, Earlier.Input);
    for (const RunSettings &Settings : Earlier.Runs)
      Runs.extend(Index, Settings);
    // An assertion lets pass what was read out of bounds, and may reject the true value.
    if (const Ending Now = Runs.Record.Trials[Index].End;
        Earlier.HasFinished && Now != Ending::Finished &&
        !(Earlier.Overruns && Now == Ending::Rejected))
      return false;
    if (Earlier.ShowsLayoutFault && !std::exchange(HasRunEdges, true))
      runEdges(Same, Earlier.Input, Expected, Runs);
  }
  return true;
}

} // namespace smem
