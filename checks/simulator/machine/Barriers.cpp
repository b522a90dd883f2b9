#include "checks/simulator/machine/Barriers.h"
#include "llvm/ADT/STLExtras.h"

namespace smem {

using Status = Thread::Status;

Barriers::Barriers(Context &Run)
    : Run(Run), WarpsPerBlock((Run.State.BlockThreads + WarpSize - 1) / WarpSize),
      Gates(size_t{PerBlock} * Run.State.Blocks), LiveWarps(Run.State.Blocks, WarpsPerBlock),
      ClusterPending(Run.State.Threads.size()) {}

void Barriers::arrive(Thread &Runner, const EffectInfo &Call) {
  Barrier &Gate = Gates[Runner.Rank * PerBlock + Runner.operand(Call, 0).Bits % PerBlock];
  Run.tally(Runner, Call.Site);
  Runner.State = Status::AtBarrier;
  Runner.WaitingAt = &Call;
  Runner.WaitOperand = Gate.Expected = Runner.operand(Call, 1).Bits;
  const Taints Basis = Runner.operand(Call, 0).Taint | Runner.operand(Call, 1).Taint;
  Run.State.SyncGuards |= Basis;
  Run.State.Consulted |= Basis;
  Gate.Gathering[Runner.Warp % WarpsPerBlock] |= 1U << Runner.Lane;
  admitWarp(Gate, Runner);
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
  Value Ayes;
  uint64_t Voters = 0;
  for (const Waiter &Member : Gate.Arrived) {
    if (Member.Site == NoSite)
      continue;
    const Thread &Voter = Run.Threads[Member.Thread];
    const Value Vote = Voter.operand(*Voter.WaitingAt, 2);
    Ayes = {Ayes.Bits + (Vote.Bits != 0), Ayes.Taint | Vote.Taint};
    ++Voters;
  }
  for (const Waiter &Member : Gate.Arrived) {
    if (Member.Site == NoSite)
      continue;
    const Thread &Voter = Run.Threads[Member.Thread];
    const Mode Variant = Voter.WaitingAt->Spec.Variant;
    const bool Carried = Variant == Mode::And ? Ayes.Bits == Voters : Ayes.Bits != 0;
    Voter.setResult(*Voter.WaitingAt, 0,
                    {Variant == Mode::Count ? Ayes.Bits : Carried, Ayes.Taint});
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
    Passing.State = Status::Ready;
  }
  if (WholeBlock)
    State.Settled[Rank] = State.Order.close(0).When;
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

void Barriers::arriveAtCluster(Thread &Runner, const EffectInfo &Call) {
  Run.tally(Runner, Call.Site);
  uint32_t &Arrivals = Run.State.Threads[Runner.Id].ClusterArrivals;
  if (Arrivals != ClusterPhase)
    return;
  ++Arrivals;
  if (!Call.Spec.has(flag::Relaxed)) {
    Run.State.Order.release(Runner.Id, ClusterPublished);
  } else if (Runner.FencedClock) {
    ClusterPublished.add(Runner.FencedClock);
    ClusterPublished.add(Runner.FencedAt);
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

void Barriers::waitForCluster(Thread &Runner, const EffectInfo &Call) {
  ThreadState &Own = Run.State.Threads[Runner.Id];
  if (Own.ClusterWaits == ClusterPhase) {
    Runner.State = Status::AtCluster;
    Runner.WaitingAt = &Call;
    --Runner.Next;
    return;
  }
  ++Own.ClusterWaits;
  Run.tally(Runner, Call.Site);
  Run.State.Order.acquire(Runner.Id, ClusterCompleted);
  Run.passSync(Runner, Call.Site);
  Own.LastBarrier = Call.Site;
}

} // namespace smem
