// What a run is given, and what can be seen of it while it goes and afterwards.
#pragma once

#include "checks/kernel/Site.h"
#include "checks/model/Evidence.h"
#include "checks/simulator/Ordering.h"
#include "checks/simulator/Value.h"

namespace smem {

/// What global memory holds. Each value is a function of its address.
enum class Fill : uint8_t {
  Small,     ///< Random and below eight, so fit for most indices.
  Ascending, ///< The element's index plus one: distinct and sorted, but never a thread's own index.
  Medium,    ///< Random, up to a few hundred.
  Large,     ///< Random in all bits, with some `-1`.
  Zeros,
};

/// A site in one of the stretches between syncs in which a thread runs it, counted from one.
struct SiteRound {
  SiteId Site = NoSite;
  uint8_t Round = 0;

  auto operator<=>(const SiteRound &) const = default;
};

struct RunSpec {
  ConcreteLaunch Values;
  Dim3 BlockIndex{0, 0, 0}; ///< Any block of the cluster to run.
  Fill Input = Fill::Small;
  uint8_t GarbageByte = 0; ///< What shared memory holds at the start.
  uint64_t MaxSteps = 0;
  bool SkipRepeats = true;
  bool IgnoreAssumptions = false;
  SiteRound Watched; ///< A read whose value is followed, as `taint::Watched`.
};

enum class Ending : uint8_t {
  Finished,
  Rejected, ///< An assertion failed, so these are not values that the kernel is meant for.
  OutOfSteps,
  Stalled, ///< Every thread that is left waits for another.
};

struct OriginInfo {
  unsigned Variable = 0;
  std::optional<unsigned> Carving; ///< Empty for the variable itself.
  OriginId Parent = 0;
  int64_t Start = 0;  ///< From the start of the block's shared memory.
  bool Moves = false; ///< It was carved at more than one place, and so names no fixed part.
};

/// An asynchronous operation. It is done for whoever is ordered after either stamp.
struct Transfer {
  MissingOrder Wait = MissingOrder::None;
  uint32_t Group = 0; ///< How many groups its thread had committed before it.
  Stamp Waited;       ///< When its own thread saw it complete.
  Stamp Tracked;      ///< As an mbarrier or a warpgroup knows it.
};

/// Zero for an access that is synchronous.
using TransferId = uint32_t;

struct SiteStats {
  uint32_t Executions = 0;
  uint32_t Overruns = 0;
  uint16_t Threads = 0;
  uint8_t Intervals = 0; ///< The most stretches between syncs in which one thread ran it.
};

struct ThreadState {
  uint16_t Interval = 1; ///< Counts its syncs of any kind.
  uint16_t Turns = 0;    ///< Counts the sites that it has come to since then.
  SiteId LastSync = NoSite;
  SiteId LastSyncAcrossWarps = NoSite;
  SiteId LastBarrier = NoSite;
  Time LastProxyFence = 0;
  uint32_t ClusterArrivals = 0;
  uint32_t ClusterWaits = 0;
  uint32_t CopyGroupsDone = 0;
};

/// How often one thread ran one site.
struct Tally {
  uint16_t Interval = 0;
  uint8_t InInterval = 0;
  uint8_t Intervals = 0;
  uint16_t Turn = 0; ///< How many other sites it had come to since its last sync.
};

struct RunState {
  RunState(const Kernel &Subject, llvm::ArrayRef<Site> Sites, const RunSpec &Spec);

  unsigned rankOf(Agent Thread) const { return Thread / BlockThreads; }
  unsigned indexInBlock(Agent Thread) const { return Thread % BlockThreads; }
  bool inSameWarp(Agent Left, Agent Right) const {
    return rankOf(Left) == rankOf(Right) &&
           indexInBlock(Left) / WarpSize == indexInBlock(Right) / WarpSize;
  }
  const Tally &tallyOf(Agent Thread, SiteId Place) const {
    return Tallies[Thread * Sites.size() + Place];
  }
  /// Whether the thread has run the site since its last sync.
  bool hasJustRun(Agent Thread, SiteId Place) const {
    return tallyOf(Thread, Place).Interval == Threads[Thread].Interval;
  }
  /// The nearest partition, from `Origin` up, that stayed in one place. A second name for the
  /// start of a carved partition is that partition.
  OriginId settled(OriginId Origin) const;
  Partition partitionOf(OriginId Origin) const;
  const SharedVariable &variableOf(OriginId Origin) const {
    return Subject.Variables[Origins[Origin].Variable];
  }

  const Kernel &Subject;
  llvm::ArrayRef<Site> Sites;
  const RunSpec &Spec;
  unsigned BlockThreads;
  unsigned Blocks;

  Ordering Order;
  std::vector<ThreadState> Threads;
  std::vector<Tally> Tallies; ///< By thread, then by site.
  std::vector<SiteStats> Stats;
  std::vector<OriginInfo> Origins;
  std::vector<Transfer> Transfers;
  /// Of each block: plain accesses up to this time precede all that its threads do from now on.
  std::vector<Time> Settled;

  Ending End = Ending::Finished;
  uint64_t Steps = 0;
  Taints Consulted = 0;   ///< What any branch, address, assumption or watched store rested on.
  Taints SyncGuards = 0;  ///< What decided whether a barrier ran.
  Taints WriteGuards = 0; ///< What decided whether, or where, shared memory was written.
  std::vector<Taints> BranchTaints; ///< One for each of `Program::Branches`.
  SiteId Unmodelled = NoSite;       ///< After it, nothing is known to be unordered or unwritten.
  SiteId OpaqueAddress = NoSite;    ///< A shared access whose address is not known.
  bool Abridged = false;            ///< Rounds of a loop have been skipped.
  bool SizesInferred = false;       ///< A tensor copy ran, whose size only the host knows.
};

} // namespace smem
