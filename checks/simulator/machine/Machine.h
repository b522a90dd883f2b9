// The simulated hardware: its threads, and the units that they call on.
#pragma once

#include "checks/simulator/machine/AsyncWork.h"
#include "checks/simulator/machine/Barriers.h"
#include "checks/simulator/machine/LoopSkipper.h"
#include "checks/simulator/machine/WarpOps.h"

namespace smem {

class Machine {
public:
  Machine(const Program &Code, RunState &State, llvm::ArrayRef<Observer *> Observers);

  void runToEnd();

private:
  // Startup.cpp
  void start(Thread &Runner);
  Value specialRegister(const Thread &Runner, EffectSpec Spec) const;
  void passArguments();

  // Scheduler.cpp
  bool runWarp(Warp &Group);
  bool resumeYielded();
  bool failWaits();
  void exit(Thread &Runner);

  // Interpreter.cpp
  /// Until the thread waits, yields or exits, or the run ends.
  void interpret(Thread &Runner);
  uint32_t decide(Thread &Runner, const Op &Step, uint32_t Target);
  void divide(Thread &Runner, const Op &Step);
  void repeatLoop(Thread &Runner, uint32_t LoopIndex);

  // Effects.cpp
  void perform(Thread &Runner, const EffectInfo &Call);
  void carve(Thread &Runner, const EffectInfo &Call);
  void call(Thread &Runner, const EffectInfo &Call);
  void assume(Value Condition);
  void giveUpOn(Thread &Runner, const EffectInfo &Call);

  Context Run;
  Memory Storage;
  WarpOps Lanes;
  Barriers Gates;
  Mbarriers SharedBarriers;
  AsyncWork Async;
  LoopSkipper Skipper;
  std::vector<Value> Registers;
  llvm::DenseMap<const EffectInfo *, OriginId> Carvings;
};

} // namespace smem
