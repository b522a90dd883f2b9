// The operations at which the lanes of a warp meet.
#pragma once

#include "checks/simulator/machine/TensorMemory.h"

namespace smem {

class WarpOps {
public:
  WarpOps(Context &Run, Memory &Storage, TensorMemory &Tmem)
      : Run(Run), Storage(Storage), Tmem(Tmem) {}

  void arrive(Thread &Lane, const EffectInfo &Call);
  /// Lets through those who waited only for a lane that has now exited.
  void recheck(Warp &Group);
  /// For a warp in which no lane can run: lets through the earliest operation that takes
  /// whichever lanes are there. False if there is none. One that needs the whole warp is held for
  /// lanes that wait on other warps, until the block `IsStuck`.
  bool releaseConverged(Warp &Group, bool IsStuck);

private:
  void tryComplete(Warp &Group, const Thread &Lane);
  void complete(Warp &Group, uint32_t Lanes);
  void shuffle(const Warp &Group, uint32_t Lanes);
  void combine(const Warp &Group, uint32_t Lanes);
  void announce(const Warp &Group, const std::array<uint32_t, WarpSize> &Sources);
  void order(const Warp &Group, uint32_t Lanes);

  Context &Run;
  Memory &Storage;
  TensorMemory &Tmem;
};

} // namespace smem
