// What a run is given, and what can be seen of it while it goes and afterwards.
#pragma once

#include "checks/kernel/Site.h"
#include "checks/model/Run.h"
#include "checks/simulator/Ordering.h"
#include "checks/simulator/Value.h"
#include "llvm/ADT/DenseSet.h"

namespace smem {

class KernelCode;
struct MbarrierState;

/// Tells tensor maps apart: a place in a parameter, an address, or else the site that uses one.
using TensorMapId = uint64_t;
/// The bytes that a copy through each tensor map moves.
using BoxSizes = std::map<TensorMapId, uint32_t>;

struct RunSpec {
  ConcreteLaunch Values;
  RunSettings Settings;
  uint64_t MaxSteps = 0;
  BoxSizes InferredBoxes;       ///< Of the maps that `Values` does not describe.
  bool MayFinishTile = false;   ///< A pipeline may take more steps to get past its first tile.
  bool IsFirstWarpOnly = false; ///< As if the other threads had returned at once.
};

struct OriginInfo {
  unsigned Variable = 0;
  std::optional<unsigned> Carving; ///< Empty for the variable itself.
  OriginId Parent = 0;
  int64_t Start = 0;  ///< From the start of the block's shared memory.
  bool Moves = false; ///< It was carved at more than one place, and so names no fixed part.
};

struct NamedObject {
  const CarvingLocal *Local = nullptr;
  int64_t Start = 0;
};

/// An asynchronous operation. It is done for whoever is ordered after either stamp.
struct Transfer {
  MissingOrder Wait = MissingOrder::None;
  uint32_t Group = 0;                     ///< How many groups its thread had committed before it.
  Stamp Waited;                           ///< When its own thread saw it complete.
  Stamp Tracked;                          ///< As an mbarrier or a warpgroup knows it.
  const MbarrierState *Barrier = nullptr; ///< That mbarrier.
  uint64_t Phase = 0;                     ///< The phase that it counts in.
};

/// Zero for an access that is synchronous.
using TransferId = uint32_t;

struct BranchStats {
  Taints Taint = 0;
  uint64_t Ways = 0; ///< The successors that were taken, as `bitOfWay` gives them.
};

/// The 64th successor stands for all later ones.
constexpr uint64_t bitOfWay(size_t Way) { return uint64_t{1} << std::min<size_t>(Way, 63); }

struct ThreadState {
  uint16_t Interval = 1; ///< Counts its syncs of any kind.
  uint16_t Turns = 0;    ///< Counts the sites that it has come to since then.
  SiteId LastSync = NoSite;
  SiteId LastSyncAcrossWarps = NoSite;
  SiteId LastBarrier = NoSite;
  Time LastProxyFence = 0;
  Time LastSyncTime = 0; ///< Of `LastSyncAcrossWarps`.
  Agent SetUp = 0; ///< Stands for its `mbarrier.init`s once they are fenced, and its allocations.
  uint32_t ClusterArrivals = 0;
  uint32_t ClusterWaits = 0;
  uint32_t CopyGroupsDone = 0;
  std::array<uint32_t, 3> Commits{}; ///< Of copies, bulk copies and matrix products.
  /// Counts the syncs that skipped rounds, made-up values or unknown calls may have cost it.
  uint8_t LostSyncs = 0;
  bool RanUnknown = false; ///< It has run an unknown instruction since the block's last barrier.

  uint32_t groupsCommitted(MissingOrder Wait) const {
    return Commits[Wait == MissingOrder::BulkWait ? 1 : Wait == MissingOrder::MatrixWait ? 2 : 0];
  }
};

/// How often one thread ran one site.
struct Tally {
  uint16_t Interval = 0;
  uint8_t InInterval = 0;
  uint8_t Intervals = 0;
  uint16_t Turn = 0; ///< How many other sites it had come to since its last sync.
};

struct RunState {
  RunState(const KernelCode &Code, const RunSpec &Spec);

  unsigned rankOf(Agent Thread) const { return Thread / BlockThreads; }
  unsigned indexInBlock(Agent Thread) const { return Thread % BlockThreads; }
  bool inSameWarp(Agent Left, Agent Right) const {
    return rankOf(Left) == rankOf(Right) &&
           indexInBlock(Left) / WarpSize == indexInBlock(Right) / WarpSize;
  }
  /// Whether some lane of the thread's warp is ordered after it.
  bool warpFollows(Stamp Earlier, Agent Thread) const;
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
  /// The largest object that a local reference names, of those that hold this byte.
  std::optional<NamedObject> objectAt(int64_t Offset) const;
  const SharedVariable &variableOf(OriginId Origin) const {
    return Subject.Variables[Origins[Origin].Variable];
  }

  /// Ends the run, unless it is a pipeline that deserves more steps.
  void reachStepLimit();

  /// Records that the run does less than the GPU would. `Only` is the site concerned, if one is.
  void approximate(GapKind Kind, const llvm::Instruction *At, SiteId Only = NoSite);
  void approximate(GapKind Kind, SiteId Place) { approximate(Kind, Sites[Place].Inst, Place); }
  bool has(GapKind Kind) const {
    return (ApproximationKinds >> llvm::to_underlying(Kind) & 1) != 0;
  }

  const KernelCode &Code;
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
  std::map<unsigned, int64_t> References; ///< Where each of `Kernel::Carvings` that is one starts.
  std::vector<Transfer> Transfers;
  /// Of each block: plain accesses up to this time precede all that its threads do from now on.
  std::vector<Time> Settled;

  Ending End = Ending::Finished;
  uint64_t Steps = 0;
  uint64_t StepLimit; ///< `RunSpec::MaxSteps`, unless the run has been given more.
  bool WentInCircles =
      false; ///< It has reached a limit on steps with no new ground in its second half.
  uint64_t LastNewGround = 0;    ///< When a site last ran for the first time, or reached further.
  std::vector<int64_t> Furthest; ///< The highest shared offset of each site.
  uint32_t BarriersPassed = 0;   ///< Of the whole block.
  Taints Consulted = 0;   ///< What any branch, address, assertion or watched store depended on.
  Taints SyncGuards = 0;  ///< What decided whether a barrier ran.
  Taints WriteGuards = 0; ///< What decided whether, or where, shared memory was written.
  std::optional<Basis> RejectedOn;               ///< Set by the first assertion that fails.
  const llvm::Instruction *RejectedAt = nullptr; ///< That assertion, if the source has it.
  std::vector<BranchStats> Branches;             ///< One for each of `Program::Branches`.
  std::vector<uint64_t>
      MostRepeats; ///< For each of `Program::Loops`, the most back edges in a row.

  std::vector<uint32_t> LoopEntries; ///< As in `Run`.
  std::vector<bool> HasRepeated;     ///< For the same loops.

  std::vector<Approximation> Approximations;
  Time LastUnknown = 0;    ///< When an unknown instruction last ran.
  Labels Untraced = 0;     ///< The reads whose values went into an operation that is not computed.
  uint64_t StepsLost = 0;  ///< About what the skipped rounds that may differ would have taken.
  bool HasSkipped = false; ///< Rounds of a loop have been skipped, exactly or not.
  bool HasStaleState = false; ///< Lost rounds would have written local or global memory.

private:
  uint32_t ApproximationKinds = 0;
  llvm::DenseSet<std::pair<const llvm::Instruction *, uint8_t>> Approximated;
};

} // namespace smem
