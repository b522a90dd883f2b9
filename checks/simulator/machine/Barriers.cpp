#include "checks/simulator/machine/Barriers.h"
#include "llvm/ADT/STLExtras.h"

namespace smem {

using Status = Thread::Status;

Barriers::Barriers(Context &Run)
    : Run(Run), WarpsPerBlock((Run.State.BlockThreads + WarpSize - 1) / WarpSize),
      Gates(size_t{PerBlock} * Run.State.Blocks), LiveWarps(Run.State.Blocks, WarpsPerBlock),
      ClusterPending(Run.State.Threads.size()) {}

void Barriers::arrive(Thread &Self, const EffectInfo &Call) {
  Barrier &Gate = Gates[Self.Rank * PerBlock + Self.operand(Call, 0).Bits % PerBlock];
  Run.tally(Self, Call.Site);
  Self.State = Status::AtBarrier;
  Self.WaitingAt = &Call;
  Self.WaitOperand = Gate.Expected = Self.operand(Call, 1).Bits;
  const Taints Deciding = Self.operand(Call, 0).Taint | Self.operand(Call, 1).Taint;
  Run.State.SyncGuards |= Deciding;
  Run.State.Consulted |= Deciding;
  Gate.Gathering[Self.Warp % WarpsPerBlock] |= 1U << Self.Lane;
  admitWarp(Gate, Self);
}

void Barriers::admitWarp(Barrier &Gate, const Thread &Member) {
  const Warp &Group = Run.Warps[Member.Warp];
  uint32_t &Gathered = Gate.Gathering[Member.Warp % WarpsPerBlock];
  if (Gathered == 0 || Gathered != Group.Live)
    return;
  Run.forEachLane(Group, std::exchange(Gathered, 0), [&](Thread &Lane) {
    Run.State.Order.release(Lane.Id, Gate.Published);
    if (Lane.WaitingAt->Spec.has(flag::ArriveOnly))
      Lane.State = Status::Ready;
    else
      Gate.Arrived.push_back(Lane.asWaiter());
  });
  ++Gate.Warps;
  tryOpen(Gate, Member.Rank);
}

void Barriers::reduce(const Barrier &Gate) {
  Value Votes;
  uint64_t Voters = 0;
  for (const Waiter &Member : Gate.Arrived) {
    if (Member.Site == NoSite)
      continue;
    const Thread &Voter = Run.Threads[Member.Thread];
    const Value Vote = Voter.operand(*Voter.WaitingAt, 2);
    Votes = {Votes.Bits + (Vote.Bits != 0), Votes.Taint | Vote.Taint};
    ++Voters;
  }
  for (const Waiter &Member : Gate.Arrived) {
    if (Member.Site == NoSite)
      continue;
    const Thread &Voter = Run.Threads[Member.Thread];
    const Mode Variant = Voter.WaitingAt->Spec.Variant;
    const bool Carried = Variant == Mode::And ? Votes.Bits == Voters : Votes.Bits != 0;
    Voter.setResult(*Voter.WaitingAt, 0,
                    {Variant == Mode::Count ? Votes.Bits : Carried, Votes.Taint});
  }
}

void Barriers::tryOpen(Barrier &Gate, unsigned Rank) {
  RunState &State = Run.State;
  if (Gate.Warps == 0 ||
      (Gate.Expected == 0 ? Gate.Warps < LiveWarps[Rank] : Gate.Warps * WarpSize < Gate.Expected))
    return;
  const bool WholeBlock = Gate.Expected == 0 || Gate.Arrived.size() == State.BlockThreads;
  if (Gate.Expected == 0 && Gate.Arrived.size() != State.BlockThreads)
    for (const Thread &Other :
         llvm::ArrayRef(Run.Threads).slice(size_t{Rank} * State.BlockThreads, State.BlockThreads))
      if (Other.State == Status::Exited) {
        State.Order.release(Other.Id, Gate.Published);
        Gate.Arrived.push_back(Other.asWaiter());
      }
  for (Observer *Listener : Run.Observers)
    Listener->onBarrier(Gate.Arrived, WholeBlock);
  if (!Gate.Arrived.empty() &&
      !Run.Threads[Gate.Arrived.front().Thread].WaitingAt->ResultWidths.empty())
    reduce(Gate);
  for (const Waiter &Member : Gate.Arrived) {
    if (Member.Site == NoSite)
      continue;
    Thread &Passing = Run.Threads[Member.Thread];
    State.Order.adopt(Passing.Id, Gate.Published.sealed());
    Run.passSync(Passing, Member.Site);
    State.Threads[Passing.Id].LastBarrier = Member.Site;
    State.Threads[Passing.Id].RanUnknown &= !WholeBlock;
    Run.WarpsMeetApart |= Gate.Expected == 0 && Member.Site != Gate.Arrived.front().Site;
    Passing.State = Status::Ready;
  }
  if (WholeBlock) {
    State.Settled[Rank] = State.Order.close(0).When;
    ++State.BarriersPassed;
    if (State.RejectedOn)
      State.End = Ending::Rejected;
  }
  State.Steps += 4 * Gate.Arrived.size();
  Gate.Warps = 0;
  Gate.Arrived.clear();
  Gate.Published = {};
  ++Run.Progress;
}

void Barriers::leave(const Thread &Gone) {
  const bool WarpIsGone = Run.Warps[Gone.Warp].Live == 0;
  LiveWarps[Gone.Rank] -= WarpIsGone;
  for (Barrier &Gate : llvm::MutableArrayRef(Gates).slice(size_t{Gone.Rank} * PerBlock, PerBlock)) {
    if (WarpIsGone)
      tryOpen(Gate, Gone.Rank);
    else
      admitWarp(Gate, Gone);
  }
  if (Run.State.Threads[Gone.Id].ClusterArrivals == ClusterPhase) {
    Run.State.Order.release(Gone.Id, ClusterPublished);
    --ClusterPending;
    tryOpenCluster();
  }
}

void Barriers::arriveAtCluster(Thread &Self, const EffectInfo &Call) {
  Run.tally(Self, Call.Site);
  uint32_t &Arrivals = Run.State.Threads[Self.Id].ClusterArrivals;
  if (Arrivals != ClusterPhase)
    return;
  ++Arrivals;
  if (!Call.Spec.has(flag::Relaxed)) {
    Run.State.Order.release(Self.Id, ClusterPublished);
  } else if (Self.FencedClock) {
    ClusterPublished.add(Self.FencedClock);
    ClusterPublished.add(Self.FencedAt);
  }
  --ClusterPending;
  tryOpenCluster();
}

void Barriers::tryOpenCluster() {
  if (ClusterPending != 0)
    return;
  ++ClusterPhase;
  ++Run.Progress;
  ClusterCompleted = ClusterPublished.sealed();
  for (Thread &Member : Run.Threads) {
    ClusterPending += Member.State != Status::Exited;
    if (Member.State == Status::AtCluster)
      Member.State = Status::Ready;
  }
}

void Barriers::waitForCluster(Thread &Self, const EffectInfo &Call) {
  ThreadState &Own = Run.State.Threads[Self.Id];
  if (Own.ClusterWaits == ClusterPhase) {
    Self.State = Status::AtCluster;
    Self.WaitingAt = &Call;
    --Self.Next;
    return;
  }
  ++Own.ClusterWaits;
  Run.tally(Self, Call.Site);
  Run.State.Order.acquire(Self.Id, ClusterCompleted);
  Run.passSync(Self, Call.Site);
  Own.LastBarrier = Call.Site;
}

} // namespace smem
