// Records how far each partition of shared memory is touched.
#pragma once

#include "checks/explore/sizes/Footprint.h"
#include "checks/simulator/Events.h"

namespace smem {

class ExtentRecorder : public Observer {
public:
  explicit ExtentRecorder(const RunState &State) : State(State) {}

  void onAccess(const Access &Event) override;
  void onWideAccess(const Access &Event) override { extend(Event); }

  /// Call once the run has ended, when it is known which partitions stayed in one place.
  Footprint footprint() const;
  /// The index in `footprint().Extents` of the extent that holds an origin's accesses.
  size_t extentOf(OriginId Origin) const;

private:
  struct Range {
    OriginId Origin;
    int64_t Begin;
    int64_t End;
    unsigned Alignment;
  };

  void extend(const Access &Event);
  std::vector<OriginId> settledOrigins() const;

  const RunState &State;
  std::vector<Range> Ranges; ///< In the order first touched.
  std::vector<bool> DynamicBytes;
};

} // namespace smem
