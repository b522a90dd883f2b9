// Decides who runs: each warp in turn, and each lane until it has to wait.
#include "checks/simulator/Simulator.h"
#include "checks/simulator/machine/Machine.h"
#include "llvm/ADT/STLExtras.h"

namespace smem {

/// 128 MB of registers and 100 MB of locals for one run, at the very most.
static constexpr uint64_t MaxRegisters = uint64_t{1} << 23;
static constexpr uint64_t MaxLocalBytes = uint64_t{1} << 25;
/// A thread that tests an mbarrier this often with nothing else going on is stuck.
static constexpr unsigned MaxIdleRounds = 4;

using Status = Thread::Status;

bool canRun(const Program &Code, const ConcreteLaunch &Values) {
  const auto Fits = [](const Dim3 &Shape, uint64_t Limit) {
    return llvm::all_of(Shape, [&](uint32_t Extent) { return Extent >= 1 && Extent <= Limit; }) &&
           volume(Shape) <= Limit;
  };
  if (!Fits(Values.Block, MaxBlockThreads) || !Fits(Values.Cluster, address::MaxRanks) ||
      llvm::is_contained(Values.Grid, 0))
    return false;
  const uint64_t Threads = volume(Values.Block) * volume(Values.Cluster);
  return Threads * Code.Registers <= MaxRegisters && Threads * Code.FrameBytes <= MaxLocalBytes;
}

void simulate(const Program &Code, RunState &State, llvm::ArrayRef<Observer *> Observers) {
  Machine(Code, State, Observers).runToEnd();
  if (State.RejectedOn)
    State.End = Ending::Rejected;
  for (const BranchStats &Branch : State.Branches)
    State.Consulted |= Branch.Taint;
  for (Observer *Listener : Observers)
    Listener->onEnd();
}

void Machine::exit(Thread &Self) {
  Warp &Group = Run.Warps[Self.Warp];
  Self.State = Status::Exited;
  Group.Live &= ~(1U << Self.Lane);
  Lanes.recheck(Group);
  Gates.leave(Self);
}

/// False if none of its lanes could run.
bool Machine::runWarp(Warp &Group) {
  bool Ran = false;
  const uint64_t Progress = Run.Progress;
  for (bool Again = true; Again && Run.State.End == Ending::Finished;) {
    Again = false;
    Run.forEachLane(Group, Group.Live, [&](Thread &Lane) {
      // Once a barrier opens, the next stretch starts with the first thread again.
      if (Lane.State != Status::Ready || Run.State.End != Ending::Finished ||
          Run.Progress != Progress)
        return;
      interpret(Lane);
      Again = true;
    });
    if (!Again && Run.Progress == Progress)
      Again = Lanes.releaseConverged(Group);
    Ran |= Again;
  }
  return Ran;
}

bool Machine::resumeYielded() {
  bool Resumed = false;
  for (Thread &Self : Run.Threads)
    if (Self.State == Status::Yielded) {
      Self.State = Status::Ready;
      Resumed = true;
    }
  return Resumed;
}

/// A test of an mbarrier is held until it succeeds, unless the thread may have other work to do.
bool Machine::failWaits() {
  bool Failed = false;
  for (Thread &Self : Run.Threads)
    if (Self.State == Status::AtMbarrier && !Self.WaitingAt->Spec.has(flag::Blocking)) {
      Self.State = Status::Ready;
      Self.WaitMayFail = Failed = true;
    }
  return Failed;
}

void Machine::runToEnd() {
  RunState &State = Run.State;
  unsigned IdleRounds = 0;
  while (State.End == Ending::Finished) {
    const uint64_t Progress = Run.Progress;
    bool Ran = false;
    for (Warp &Group : Run.Warps)
      Ran |= Run.Progress == Progress && runWarp(Group);
    State.Steps += Run.Threads.size() / 4;
    if (Run.Progress != Progress)
      IdleRounds = 0;
    if (Ran || SharedBarriers.finishTensorPhase() || resumeYielded())
      continue;
    if (++IdleRounds > MaxIdleRounds || !failWaits())
      break;
  }

  std::vector<Waiter> Stuck;
  for (const Thread &Self : Run.Threads)
    if (Self.State != Status::Exited)
      Stuck.push_back(Self.asWaiter());
  if (State.End == Ending::OutOfSteps)
    State.approximate(GapKind::OutOfSteps, LastLoop ? LastLoop->Place : nullptr);
  if (State.End != Ending::Finished || Stuck.empty())
    return;
  State.End = Ending::Stalled;
  State.approximate(GapKind::Stall, State.Sites[Stuck.front().Site].Inst);
  for (Observer *Listener : Run.Observers)
    Listener->onStall(Stuck);
}

} // namespace smem
