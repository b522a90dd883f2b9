// The sixteen barriers of each block, and the one of the cluster.
#pragma once

#include "checks/simulator/machine/Thread.h"

namespace smem {

class Barriers {
public:
  explicit Barriers(Context &Run);

  void arrive(Thread &Self, const EffectInfo &Call);
  void arriveAtCluster(Thread &Self, const EffectInfo &Call);
  void waitForCluster(Thread &Self, const EffectInfo &Call);
  /// A thread that has exited holds nobody up.
  void leave(const Thread &Gone);

private:
  static constexpr unsigned PerBlock = 16;

  /// Hardware counts whole warps, so lanes first gather in theirs.
  struct Barrier {
    std::array<uint32_t, WarpSize> Gathering{}; ///< By warp of the block.
    uint32_t Warps = 0;                         ///< How many have arrived.
    uint32_t Expected = 0;                      ///< Threads; zero for the whole block.
    std::vector<Waiter> Arrived;
    Release Published;
    Agent Engine = 0;
    Stamp LastOpened;
    std::vector<Stamp> Arrivals, LastArrivals; ///< One for each warp, of this use and the last.
  };

  void admitWarp(Barrier &Gate, const Thread &Member);
  bool followsLastUse(const Barrier &Gate, const Thread &Member) const;
  void tryOpen(Barrier &Gate, unsigned Rank);
  void reduce(const Barrier &Gate);
  void tryOpenCluster();

  Context &Run;
  unsigned WarpsPerBlock;
  std::vector<Barrier> Gates;
  std::vector<uint32_t> LiveWarps; ///< Of each block.

  uint32_t ClusterPhase = 0;
  uint32_t ClusterPending; ///< Live threads that have yet to arrive.
  Release ClusterPublished;
  Clock ClusterCompleted;
};

} // namespace smem
