// Blackwell's tensor memory, and the `tcgen05` instructions that use it. It holds no values.
#pragma once

#include "checks/simulator/machine/Mbarriers.h"
#include "checks/simulator/machine/Tiles.h"

namespace smem {

class TensorMemory {
public:
  TensorMemory(Context &Run, Memory &Storage, Mbarriers &Barriers, Tiles &Tiled)
      : Run(Run), Storage(Storage), Barriers(Barriers), Tiled(Tiled),
        Allocations(Run.State.Blocks) {}

  /// An instruction that one thread issues.
  void execute(Thread &Self, const EffectInfo &Call);
  /// One that these lanes of a warp run together.
  void execute(const Warp &Group, uint32_t Lanes);
  /// For a run that has ended.
  void noteUnfreedColumns();

private:
  /// Work that completes in the order of its issue.
  struct Queue {
    Agent Engine = 0;
    Stamp Last;
  };
  struct Allocation {
    uint32_t Columns;
    Agent Thread;
    SiteId Site;
  };

  /// A thread has one for products and copies. A warp has one for loads and one for stores.
  Queue &queueOf(const Thread &Self, const EffectInfo &Call);
  TransferId issue(const Thread &Self, const EffectInfo &Call);
  llvm::SmallVector<unsigned, 2> ranksOf(const Thread &Self, const EffectInfo &Call) const;
  /// `Shape` lacks what the thread, the site and the address give.
  void access(const Thread &Self, const EffectInfo &Call, Value Address, TmemAccess Shape);
  void allocate(Thread &Self, const EffectInfo &Call);
  void free(const Thread &Self, const EffectInfo &Call);
  void move(const Thread &Self, const EffectInfo &Call);
  void copy(Thread &Self, const EffectInfo &Call);
  void multiply(Thread &Self, const EffectInfo &Call);

  Context &Run;
  Memory &Storage;
  Mbarriers &Barriers;
  Tiles &Tiled;
  std::vector<std::map<uint32_t, Allocation>> Allocations; ///< By block, then by first column.
  std::map<std::pair<Agent, uint8_t>, Queue> Queues;
};

} // namespace smem
