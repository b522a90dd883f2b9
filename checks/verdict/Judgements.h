// Picks the best witness of each fault under one launch, and applies the policies to it.
#pragma once

#include "checks/verdict/Policies.h"

namespace smem {

struct Judgement {
  Case Of;
  Ruling Ruled;
  bool IsShown = false;   ///< It is to be reported, unless another fault explains it.
  std::string Assumption; ///< The acceptable one that excuses it, if there is one.
};

/// Judges the launches of one kernel in turn. A fault that one has established needs no runs to
/// confirm it under the next.
class Judge {
public:
  explicit Judge(bool ShowsPossible) : ShowsPossible(ShowsPossible) {}

  /// The first run that a policy is waiting for; empty once all can answer.
  std::optional<Request> nextRequest(const InstanceRecord &Instance, size_t LaunchIndex) const;
  /// The first cause that turns on which values are meant, and that is not among `Asked`.
  std::optional<Case> nextUnexplained(const InstanceRecord &Instance, size_t LaunchIndex,
                                      const std::set<FaultSites> &Asked) const;

  /// One for each check and pair of sites. A policy that still waits leaves its case open.
  std::vector<Judgement> conclude(const InstanceRecord &Instance, size_t LaunchIndex);

private:
  Judgement judge(Judgement Witness) const;

  bool ShowsPossible;
  std::set<FaultKey> Established;
  std::set<FaultKey> Replayed;
  std::set<FaultKey> Discarded;
};

} // namespace smem
