// Which shared accesses no run has reached, although other values or input might.
#pragma once

#include "checks/explore/Runner.h"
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
  /// Whether a guess has kept a loop with a sync in it from going round twice. A race between one
  /// round and the next is then still unseen.
  bool lacksSecondRound() const;

private:
  const KernelCode &Code;
  std::vector<bool> Reached;
  llvm::DenseMap<const llvm::BasicBlock *, Taints> Branches;
};

/// An access to shared memory, as opposed to a barrier or a marker.
bool isSharedAccess(const Site &Place);

} // namespace smem
