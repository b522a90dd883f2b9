// The runs that were made before an edit, and that have to be made again to confirm it.
#pragma once

#include "checks/explore/Trials.h"
#include "checks/explore/values/BlockShapes.h"

namespace smem {

struct PastTrial {
  Scenario Given;
  Fill Input = Fill::Small;
  std::vector<RunSettings> Runs; ///< With the replays that skip fewer rounds.
  bool HasFinished = false;
  bool Overruns = false;
  bool ShowsLayoutFault = false;
};

struct PastLaunch {
  std::vector<Unknown> Unknowns;
  std::vector<PastTrial> Trials;
  std::vector<SiteId> OtherSites; ///< Neither syncs nor shared accesses, so edits seldom add any.
};

/// The launches that were run of each instantiation, by its symbol.
using History = std::map<std::string, std::vector<PastLaunch>>;

History historyOf(const Ledger &Book);

/// Makes the past trials that the launch still admits. A layout that was at fault is also tried at
/// the edges of the guards. False if a trial no longer runs to its end.
bool repeatTrials(const PastLaunch &Past, const BlockExpectations &Expected, Trials &Runs);

} // namespace smem
