// Decides who runs: each warp in turn, and each lane until it has to wait. So a thread that
// waits for a phase sees it end before the next one can, as on a GPU that starves no warp.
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
  // Observers may keep pointers into it until their end.
  Machine Hardware(Code, State, Observers);
  Hardware.runToEnd();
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
  const uint64_t Restarts = Run.Restarts;
  for (bool Again = true; Again && Run.State.End == Ending::Finished;) {
    Again = false;
    Run.forEachLane(Group, Group.Live, [&](Thread &Lane) {
      // Once a barrier opens, the next stretch starts with the first thread again.
      if (Lane.State != Status::Ready || Run.State.End != Ending::Finished ||
          Run.Restarts != Restarts)
        return;
      interpret(Lane);
      Again = true;
    });
    if (!Again && Run.Restarts == Restarts)
      Again = Lanes.releaseConverged(Group, /*IsStuck=*/false);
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

bool Machine::releasePartsOfWarps() {
  return llvm::any_of(Run.Warps,
                      [&](Warp &Group) { return Lanes.releaseConverged(Group, /*IsStuck=*/true); });
}

/// `std::shuffle` differs between standard libraries.
void Machine::reorder(llvm::MutableArrayRef<Warp *> Turns) const {
  for (size_t Index = 1; Index < Turns.size(); ++Index)
    std::swap(Turns[Index], Turns[mix(Run.Progress, Index) % (Index + 1)]);
}

void Machine::runToEnd() {
  RunState &State = Run.State;
  unsigned IdleRounds = 0;
  auto Turns = llvm::to_vector<0>(llvm::make_pointer_range(Run.Warps));
  if (State.Spec.Settings.Order == Schedule::Reversed)
    std::ranges::reverse(Turns);
  while (State.End == Ending::Finished) {
    const uint64_t Progress = Run.Progress;
    const uint64_t Restarts = Run.Restarts;
    bool Ran = false;
    if (State.Spec.Settings.Order == Schedule::Shuffled)
      reorder(Turns);
    for (Warp *Group : Turns)
      Ran |= Run.Restarts == Restarts && runWarp(*Group);
    State.Steps += Run.Threads.size() / 4;
    if (Run.Progress != Progress)
      IdleRounds = 0;
    if (Ran || SharedBarriers.finishUnsizedPhase() || resumeYielded())
      continue;
    if ((++IdleRounds > MaxIdleRounds || !failWaits()) && !releasePartsOfWarps())
      break;
  }

  std::vector<Waiter> Stuck;
  for (const Thread &Self : Run.Threads)
    if (Self.State != Status::Exited)
      Stuck.push_back(Self.asWaiter());
  if (State.End == Ending::OutOfSteps)
    State.approximate(GapKind::OutOfSteps, LastLoop ? LastLoop->Place : nullptr);
  if (State.End != Ending::Finished)
    return;
  if (Stuck.empty())
    return Tmem.noteUnfreedColumns();
  State.End = Ending::Stalled;
  State.approximate(GapKind::Stall, State.Sites[Stuck.front().Site].Inst);
  for (Observer *Listener : Run.Observers)
    Listener->onStall(Stuck);
}

} // namespace smem
