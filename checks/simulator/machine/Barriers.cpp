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
  if (Self.operand(Call, 0).Bits >= PerBlock)
    Run.breach(Breach::BarrierId, Self, Call.Site, Self.operand(Call, 0));
  else if (Gate.Expected % WarpSize != 0)
    Run.breach(Breach::BarrierCount, Self, Call.Site, Self.operand(Call, 1));
  Gate.Gathering[Self.Warp % WarpsPerBlock] |= 1U << Self.Lane;
  admitWarp(Gate, Self);
}

/// If not, the warp may just as well be counted there, in place of one that was.
bool Barriers::followsLastUse(const Barrier &Gate, const Thread &Member) const {
  const auto Follows = [&](Stamp Earlier) { return Run.State.warpFollows(Earlier, Member.Id); };
  return Follows(Gate.LastOpened) || llvm::all_of(Gate.LastArrivals, Follows);
}

void Barriers::admitWarp(Barrier &Gate, const Thread &Member) {
  const Warp &Group = Run.Warps[Member.Warp];
  uint32_t &Gathered = Gate.Gathering[Member.Warp % WarpsPerBlock];
  if (Gathered == 0 || Gathered != Group.Live)
    return;
  if (const Thread &First = Run.Threads[Group.First + std::countr_zero(Gathered)];
      Gate.Expected != 0) {
    if (!followsLastUse(Gate, First))
      Run.breach(Breach::UnorderedArrival, First, First.WaitingAt->Site,
                 {Gate.Expected, Run.State.SyncGuards});
    Gate.Arrivals.push_back(Run.State.Order.now(First.Id));
  }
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
  Gate.LastArrivals = std::exchange(Gate.Arrivals, {});
  if (Gate.Expected != 0) {
    if (Gate.Engine == 0)
      Gate.Engine = State.Order.newAgent();
    Gate.Published.add(Gate.LastOpened = State.Order.close(Gate.Engine));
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
  Run.Restarts += WholeBlock;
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
  Run.publish(Self, Call, Scope::Cluster, ClusterPublished);
  --ClusterPending;
  tryOpenCluster();
}

void Barriers::tryOpenCluster() {
  if (ClusterPending != 0)
    return;
  ++ClusterPhase;
  ++Run.Progress;
  ++Run.Restarts;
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
