// Records what a block touches between its syncs, and which copies each mbarrier waits for.
#pragma once

#include "checks/model/Layout.h"
#include "checks/rules/Rule.h"

namespace smem {

/// It is a rule only for the names that rules give to things, and observes no fault.
class PhaseRecorder : public Rule {
public:
  struct Stretch {
    SiteId From = NoSite;
    SiteId To = NoSite;
    std::set<std::pair<OriginId, bool>> Touched; ///< With whether it is written.
  };

  PhaseRecorder(const RunState &State, ObservationLog &Log);

  void onAccess(const Access &Event) override;
  void onTile(const Access &Event, const Tile & /*Whole*/) override { touch(Event); }
  void onMbarrier(const MbarrierEvent &Event, const MbarrierState &Barrier) override;
  void onBarrier(llvm::ArrayRef<Waiter> Arrived, bool WholeBlock) override;
  void onEnd() override;

  std::vector<Stage> stages() const { return Stages; }

  std::vector<Stretch> Stretches;

private:
  Stretch &stretchOf(Agent Thread);
  void touch(const Access &Event);
  void close(Stretch &Open, SiteId Sync);
  void findStages();

  /// One for each thread where they go their own ways, as in a pipeline; else one for the block.
  std::vector<Stretch> Current;
  std::map<std::pair<int64_t, uint32_t>, TransferId> Copies; ///< The first to each offset and size.
  std::vector<Stage> Stages;
};

} // namespace smem
