// Asynchronous copies and matrix products, and the groups that threads wait for them in. Bytes
// move at once; what is late is only the moment from which they count as moved.
#pragma once

#include "checks/simulator/machine/Mbarriers.h"

namespace smem {

class AsyncWork {
public:
  AsyncWork(Context &Run, Memory &Storage, Mbarriers &Barriers)
      : Run(Run), Storage(Storage), Barriers(Barriers) {}

  void execute(Thread &Self, const EffectInfo &Call);

private:
  /// The four warps that run `wgmma` together. Whichever thread gets to one first issues it.
  struct WarpGroup {
    Agent Engine = 0;
    std::vector<TransferId> Products;
    std::map<TransferId, Clock> Completions;
  };

  TransferId begin(MissingOrder Wait, uint32_t Group = 0);
  TransferId enqueue(Thread &Self, Mode Queue, MissingOrder Wait);
  void copyIntoShared(Thread &Self, const EffectInfo &Call);
  void copyOutOfShared(Thread &Self, const EffectInfo &Call);
  void multiply(Thread &Self, const EffectInfo &Call);
  void wait(Thread &Self, const EffectInfo &Call);
  WarpGroup &groupOf(const Thread &Self);

  Context &Run;
  Memory &Storage;
  Mbarriers &Barriers;
  std::map<Agent, WarpGroup> WarpGroups;
};

} // namespace smem
