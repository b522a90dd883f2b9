// What the rules have to say of one run.
#pragma once

#include "checks/simulator/RunState.h"
#include <map>

namespace smem {

/// For each check and pair of sites, it keeps the observation that rests on least.
class ObservationLog {
public:
  explicit ObservationLog(RunState &State) : State(State) {}

  /// Whether `add` would keep such an observation. Ask first, since wording one is slow.
  bool wants(Check Id, SiteId Site, SiteId OtherSite, const Grounds &On);
  void add(Observation Seen);
  /// Notes two unordered accesses whose order changes nothing in this run.
  void addHarmless(SiteId Site, SiteId OtherSite, Harmless Because, Basis Stored);
  /// Records that a rule could not follow a site in full.
  void approximate(GapKind Kind, SiteId Site) { State.approximate(Kind, Site); }

  std::vector<Observation> Observations; ///< In the order first seen.

private:
  Grounds withLostRounds(Check Id, Grounds On) const;

  RunState &State;
  std::map<std::tuple<Check, SiteId, SiteId>, size_t> Positions;
  llvm::DenseSet<std::pair<SiteId, SiteId>> HarmlessPairs;
};

} // namespace smem
