// One simulated thread.
#pragma once

#include "checks/simulator/Events.h"
#include "checks/simulator/Program.h"
#include <bit>

namespace smem {

/// A thread's asynchronous operations of one kind, which complete group by group.
struct WorkQueue {
  std::vector<TransferId> Issued;
  std::vector<uint32_t> GroupEnds;
  uint32_t GroupsDone = 0;
  uint32_t Tracked = 0; ///< How many of `Issued` an mbarrier follows.
};

struct Thread {
  enum class Status : uint8_t {
    Ready,
    Yielded,
    AtWarpOp,
    AtBarrier,
    AtMbarrier,
    AtCluster,
    Exited
  };

  /// A branch on an uncertain value, whose paths have not met again.
  struct Decision {
    uint32_t Join;
    Taints Outer;      ///< `Control` before it.
    Taints OuterLocal; ///< `LocalControl` before it.
    Taints Own;
  };

  Value *Registers = nullptr;
  uint32_t Next = 0; ///< Index of its next op.
  Status State = Status::Ready;
  uint8_t Rank = 0;
  uint8_t Lane = 0;
  bool HasPolled = false;
  bool WaitMayFail = false; ///< Nothing else can run, so its next mbarrier test is to fail.
  Agent Id = 0;
  uint16_t Warp = 0;  ///< Counted over the cluster.
  uint64_t Frame = 0; ///< Where its locals start.

  Taints Control = 0;      ///< What its being here rests on.
  Taints LocalControl = 0; ///< The same, without early returns.
  llvm::SmallVector<Decision, 4> Decisions;

  const EffectInfo *WaitingAt = nullptr;
  uint32_t WaitOperand = 0; ///< Its mask or count there.

  std::array<WorkQueue, 3> Queues; ///< By `Mode`, from `Mode::Copies`.
  llvm::SmallVector<Stamp, 0> TrackedCopies;
  Clock FencedClock; ///< With `FencedAt`, what its last fence lets a flag publish.
  Stamp FencedAt;
  llvm::SmallVector<Clock, 0> Observed; ///< Read from flags, to be acquired at its next fence.

  Value operand(const EffectInfo &Call, unsigned Index) const {
    return Registers[Call.Operands[Index]];
  }
  void setResult(const EffectInfo &Call, unsigned Index, Value Result) const {
    if (Index >= Call.ResultWidths.size())
      return;
    Result.Bits &= ~uint64_t{0} >> (64 - Call.ResultWidths[Index]);
    Registers[Call.Results + Index] = Result;
  }
  WorkQueue &queue(Mode Kind) {
    return Queues[static_cast<unsigned>(Kind) - static_cast<unsigned>(Mode::Copies)];
  }
  Waiter asWaiter() const;
};

struct Warp {
  Agent First = 0;
  uint32_t Live = 0;
  uint32_t AtWarpOp = 0;
};

/// What the parts of the machine share.
struct Context {
  const Program &Code;
  RunState &State;
  llvm::ArrayRef<Observer *> Observers;
  std::vector<Thread> Threads;
  std::vector<Warp> Warps;
  uint64_t Progress = 0;       ///< Grows whenever a wait is satisfied.
  bool WarpsMeetApart = false; ///< Threads have met from different places in the code.

  /// Counts one execution of a site, and returns the thread's count since its last sync.
  uint8_t tally(const Thread &Self, SiteId Place);
  /// Starts the thread's next stretch between syncs.
  void passSync(const Thread &Self, SiteId Place);
  void passWarpSync(const Thread &Self, SiteId Place);
  /// For an instruction that is not modelled, and may wait or use shared memory.
  void noteUnknown(const Thread &Self, SiteId Place);
  /// Ends the run, since the kernel is not meant for its values.
  void reject(Basis Cause);
  /// Gives every result a made-up value, of the kind that arithmetic on input would give.
  static void setMadeUpResults(const Thread &Self, const EffectInfo &Call, uint64_t Seed,
                               Taints Also = 0);

  template <typename Action> void forEachLane(const Warp &Group, uint32_t Mask, Action Do) {
    for (; Mask != 0; Mask &= Mask - 1)
      Do(Threads[Group.First + std::countr_zero(Mask)]);
  }
};

} // namespace smem
