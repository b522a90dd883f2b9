// What a warp's request costs in shared memory's banks.
#pragma once

#include "checks/simulator/Events.h"
#include <map>

namespace smem {

/// Each lane's offset, or -1 if it sits out.
using LaneOffsets = std::array<int64_t, WarpSize>;

struct BankCost {
  unsigned Passes = 0;
  unsigned Needed = 0; ///< The passes that the same lanes would take with no conflict.

  unsigned degree() const { return Needed == 0 ? 1 : (Passes + Needed - 1) / Needed; }
};

BankCost bankCost(const LaneOffsets &Offsets, unsigned Width, bool IsWrite);

/// Puts the accesses of single threads back together into the requests of their warps.
class WarpRequests : public Observer {
public:
  struct Request {
    Access First;
    LaneOffsets Offsets;
    BankCost Cost;
  };

  explicit WarpRequests(const RunState &State) : State(State) {}

  void onAccess(const Access &Event) override;
  void onWideAccess(const Access &Event) override { record(Event, Event.Alignment); }
  /// The worst request of each site that has a conflict.
  std::vector<Request> conflicts() const;

private:
  void record(const Access &Event, unsigned Width);

  const RunState &State;
  std::map<std::tuple<SiteId, unsigned, uint8_t, uint8_t>, Request> Requests;
};

} // namespace smem
