// Skips the middle of a long loop once it repeats itself, so that the code after it is reached.
#pragma once

#include "checks/simulator/machine/Memory.h"
#include <map>

namespace smem {

/// The loop's counters jump ahead by whole periods, so its last rounds still run, and it ends by
/// its own test.
class LoopSkipper {
public:
  LoopSkipper(Context &Run, const Memory &Storage) : Run(Run), Storage(Storage) {}

  /// The `Origin` of a loop's iteration count is set once nothing is left to skip.
  static constexpr OriginId Settled = 1;

  /// Called on the way round, once in each period.
  void checkpoint(const Thread &Self, uint32_t LoopIndex);

private:
  uint64_t plan(const Thread &Self, const LoopRecord &Loop, uint64_t Windows) const;
  void skip(const Thread &Self, const LoopRecord &Loop, uint64_t Windows);

  Context &Run;
  const Memory &Storage;
  /// Threads that go round together must skip alike, so the first of them decides.
  std::map<std::array<uint64_t, 4>, uint64_t> Decisions;
};

} // namespace smem
