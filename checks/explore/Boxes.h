// Infers the size of a tensor copy whose map is not in sight, from what a run does around it.
#pragma once

#include "checks/simulator/Events.h"
#include <set>

namespace smem {

/// Bytes that the kernel reads and nothing else writes come from the load that starts before them,
/// and the loads of one phase add up to what its mbarrier expects. Bytes that it writes and nothing
/// else reads are for the store that starts before them.
class BoxInference : public Observer {
public:
  explicit BoxInference(const RunState &State) : State(State), Blocks(State.Blocks) {}

  void onAccess(const Access &Event) override;
  void onTensorCopy(const TensorCopy &Copy) override;
  void onMbarrier(const MbarrierEvent &Event, const MbarrierState &Barrier) override;
  void onUnsizedPhase(const MbarrierState &Barrier) override;

  /// Adds what the run showed. False if that changes nothing.
  bool refine(BoxSizes &Sizes) const;
  /// Whether other values may give other sizes.
  bool restsOnGuess() const { return (On & (basis::Guess | basis::HostCase)) != 0; }

private:
  enum Use : uint8_t {
    Written = 1,
    Unread = 2,      ///< Since it was last written.
    Overwritten = 4, ///< While it was unread.
    Read = 8,        ///< Before anything wrote it.
    Needed = 16,     ///< The same, and not as padding.
  };
  struct Copy {
    TensorMapId Map;
    uint8_t Owner;
    int64_t Offset;
  };
  struct Phase {
    std::vector<Copy> Copies;
    int64_t Bytes = 0;
  };
  /// What is known of a load's size.
  struct Bounds {
    int64_t Needed = 0;
    int64_t Read = 0;
    int64_t ToNextTile = INT32_MAX; ///< Which may be of another time, and so no limit.
    int64_t Limit = INT32_MAX;
  };
  /// By map, the offsets at which its copies start, with the end of their variable.
  using Starts = std::map<TensorMapId, std::map<int64_t, int64_t>>;

  uint8_t useOf(int64_t Offset) const;
  int64_t toNextStart(const Starts &Among, int64_t Offset, int64_t End) const;
  Bounds boundsOf(TensorMapId Map, const Phase &Among) const;
  bool solve(const Phase &Filled, BoxSizes &Sizes) const;
  int64_t sizeOfStore(TensorMapId Map, const BoxSizes &Sizes) const;

  const RunState &State;
  std::vector<std::vector<uint8_t>> Blocks; ///< A set of `Use`s for each word.
  Starts Loads, Stores;
  std::set<int64_t> Mbarriers;
  std::map<const MbarrierState *, std::vector<Copy>> InFlight; ///< The unsized ones.
  std::map<std::vector<TensorMapId>, Phase> Phases;            ///< The first of each kind.
  bool HasMatrixReads = false;
  Basis On = 0;
};

} // namespace smem
