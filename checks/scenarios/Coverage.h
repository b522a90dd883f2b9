// Which shared accesses no run has reached, although other values or input might.
#pragma once

#include "checks/scenarios/Runner.h"
#include "llvm/ADT/DenseMap.h"

namespace smem {

/// Of one instantiation.
class Coverage {
public:
  explicit Coverage(const KernelCode &Code);

  void add(const RunRecord &Run);
  bool isReached(SiteId Place) const { return Reached[Place]; }
  /// The unreached accesses that lie behind a branch on one of `Causes`. The rest are dead under
  /// the launches that were run.
  std::vector<SiteId> missed(Taints Causes) const;

private:
  const KernelCode &Code;
  std::vector<bool> Reached;
  llvm::DenseMap<const llvm::BasicBlock *, Taints> Branches;
};

/// An access to shared memory, as opposed to a barrier or a marker.
bool isSharedAccess(const Site &Place);

} // namespace smem
