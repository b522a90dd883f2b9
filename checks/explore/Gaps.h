// What the runs of a kernel left out, and the status that this gives it.
#pragma once

#include "checks/explore/KernelAnalysis.h"
#include "checks/explore/Trials.h"

namespace smem {

class Gaps {
public:
  /// The first reason given is the one that is shown.
  void add(std::string Reason);
  void addLaunch(const Trials &Runs, bool HasFault);
  /// An access counts as reached if any instantiation reaches it.
  void addInstance(const KernelCode &Code, const Coverage &Reached);

  void setStatus(KernelResult &Result) const;

private:
  using Key =
      std::pair<Location, Location>; ///< An access, and the kernel's statement that leads to it.

  std::string FirstReason;
  std::set<Key> ReachedAccesses;
  std::set<Key> MissedAccesses;
  bool HasAccesses = false;
};

} // namespace smem
