// Names the races whose order cannot change a result.
#pragma once

#include "checks/rules/AccessHistory.h"

namespace smem {

/// `ReachedWriter` says that values which the earlier thread held after its access have reached the
/// later one through the warp's exchanges. Empty if it depends on a value that the run left out.
std::optional<Harmless> whyHarmless(const PastAccess &Earlier, const PastAccess &Later,
                                    llvm::ArrayRef<Site> Sites, bool ReachedWriter);

/// Follows which lanes' values have reached which, through shuffles and votes.
class LaneExchanges {
public:
  explicit LaneExchanges(const RunState &State);

  void add(Agent First, const std::array<uint32_t, WarpSize> &Sources);
  bool hasReached(const PastAccess &Past, Agent Thread) const;

private:
  using LaneTimes = std::array<Time, WarpSize>;

  const RunState &State;
  /// For each thread, up to when each lane's values have reached it. Empty if no store could care.
  std::vector<LaneTimes> Heard;
};

} // namespace smem
