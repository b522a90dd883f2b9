// Asynchronous copies and matrix products, and the groups that threads wait for them in. Bytes
// move at once; what is late is only the moment from which they count as moved.
#pragma once

#include "checks/simulator/machine/Mbarriers.h"
#include "checks/simulator/machine/Tiles.h"

namespace smem {

class AsyncWork {
public:
  AsyncWork(Context &Run, Memory &Storage, Mbarriers &Barriers, Tiles &Tiled)
      : Run(Run), Storage(Storage), Barriers(Barriers), Tiled(Tiled) {}

  void execute(Thread &Self, const EffectInfo &Call);

private:
  /// The four warps that run `wgmma` together. Whichever thread gets to one first issues it.
  struct WarpGroup {
    Agent Engine = 0;
    std::vector<TransferId> Products;
    std::vector<uint8_t> Absent; ///< For each product, the threads that have yet to come to it.
    std::vector<Agent> Waiting;
  };

  TransferId enqueue(Thread &Self, Mode Queue, MissingOrder Wait);
  Value bulkSize(Thread &Self, const EffectInfo &Call);
  /// The size is empty if it is not known.
  std::pair<TensorMapId, std::optional<uint32_t>> boxOf(const Thread &Self, const EffectInfo &Call);
  void copyIntoShared(Thread &Self, const EffectInfo &Call);
  void loadBox(Thread &Self, const EffectInfo &Call);
  void storeBox(Thread &Self, const EffectInfo &Call);
  void storeAsync(Thread &Self, const EffectInfo &Call);
  void fill(Thread &Self, const EffectInfo &Call);
  void cancelLaunch(Thread &Self, const EffectInfo &Call);
  void copyOutOfShared(Thread &Self, const EffectInfo &Call);
  void multiply(Thread &Self, const EffectInfo &Call);
  void wait(Thread &Self, const EffectInfo &Call);
  WarpGroup &groupOf(const Thread &Self);

  Context &Run;
  Memory &Storage;
  Mbarriers &Barriers;
  Tiles &Tiled;
  std::map<Agent, WarpGroup> WarpGroups;
  uint32_t CancelledClusters = 0;
};

} // namespace smem
