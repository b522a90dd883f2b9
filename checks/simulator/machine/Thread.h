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
    AtWarpGroup,
    Exited
  };

  /// A branch on an uncertain value, whose paths have not met again.
  struct Decision {
    uint32_t Join;
    Taints Outer;      ///< `Control` before it.
    Taints OuterLocal; ///< `LocalControl` before it.
    Taints Own;
  };

  struct Fence {
    Clock Known;
    Stamp At;

    void publishTo(Release &Flag) const {
      if (!Known)
        return;
      Flag.add(Known);
      Flag.add(At);
    }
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
  const MbarrierState *WaitingOn = nullptr;
  llvm::SmallVector<const MbarrierState *, 0> FailedTests; ///< Since it last passed each.

  std::array<WorkQueue, 3> Queues; ///< By `Mode`, from `Mode::Copies`.
  llvm::SmallVector<Stamp, 0> TrackedCopies;
  /// By `Scope`: what its last fence that is at least so wide lets a relaxed write publish.
  std::array<Fence, 2> Fences;
  /// By `Scope`: what it has read from flags, for its next such fence to acquire.
  std::array<llvm::SmallVector<Clock, 0>, 2> Observed;

  Value operand(const EffectInfo &Call, unsigned Index) const {
    return Registers[Call.Operands[Index]];
  }
  void setResult(const EffectInfo &Call, unsigned Index, Value Result) const {
    if (Index >= Call.ResultWidths.size())
      return;
    Result.Bits &= ~uint64_t{0} >> (64 - Call.ResultWidths[Index]);
    Registers[Call.Results + Index] = Result;
  }
  Fence &lastFence(Scope Width) { return Fences[llvm::to_underlying(Width)]; }
  auto &observed(Scope Width) { return Observed[llvm::to_underlying(Width)]; }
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
  uint64_t Progress = 0; ///< Grows whenever a wait is satisfied.
  /// Grows whenever the first thread is to run next, as when the block has met at a barrier.
  uint64_t Restarts = 0;
  bool WarpsMeetApart = false; ///< Threads have met from different places in the code.

  /// Counts one execution of a site, and returns the thread's count since its last sync.
  uint8_t tally(const Thread &Self, SiteId Place);
  /// Starts the thread's next stretch between syncs.
  void passSync(const Thread &Self, SiteId Place);
  void passWarpSync(const Thread &Self, SiteId Place);
  /// For an instruction that is not modelled, and may wait or use shared memory.
  void noteUnknown(const Thread &Self, SiteId Place);
  /// What an arrival gives to those who wait for it.
  void publish(Thread &Self, const EffectInfo &Call, Scope Width, Release &To);
  void beginSetUp(const Thread &Self);
  /// Lets a relaxed sync pass on the thread's `mbarrier.init`s and allocations so far.
  void completeSetUp(const Thread &Self);
  TransferId beginTransfer(MissingOrder Wait, uint32_t Group = 0);
  void breach(Breach Rule, const Thread &Self, SiteId Place, Value Operand);
  /// Ends the run, since the kernel is not meant for its values.
  void reject(Basis Cause, const llvm::Instruction *At);
  /// Gives every result a made-up value, of the kind that arithmetic on input would give.
  static void setMadeUpResults(const Thread &Self, const EffectInfo &Call, uint64_t Seed,
                               Taints Also = 0);

  /// Calls `Do` for each block that a multicast reaches, with a function that gives an address in
  /// that block. `Mask` is the operand that names them; without one it reaches all.
  template <typename Action>
  void forEachReceiver(const Thread &Self, const EffectInfo &Call, std::optional<unsigned> Mask,
                       Action Do) {
    const bool IsMulticast = Call.Spec.has(flag::Multicast);
    const uint64_t Ranks = !IsMulticast ? 1 : Mask ? Self.operand(Call, *Mask).Bits : UINT64_MAX;
    for (unsigned Rank = 0; Rank < State.Blocks; ++Rank)
      if ((Ranks >> Rank & 1) != 0)
        Do([&](Value Address) {
          if (IsMulticast)
            Address.Bits = address::ofShared(Rank, Address.Bits & address::OffsetMask);
          return Address;
        });
  }

  template <typename Action> void forEachLane(const Warp &Group, uint32_t Mask, Action Do) {
    for (; Mask != 0; Mask &= Mask - 1)
      Do(Threads[Group.First + std::countr_zero(Mask)]);
  }
};

} // namespace smem
