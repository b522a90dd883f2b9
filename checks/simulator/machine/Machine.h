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
  void start(Thread &Self);
  Value specialRegister(const Thread &Self, EffectSpec Spec) const;
  void passArguments();

  // Scheduler.cpp
  bool runWarp(Warp &Group);
  bool resumeYielded();
  bool failWaits();
  bool releasePartsOfWarps();
  void reorder(llvm::MutableArrayRef<Warp *> Turns) const;
  void exit(Thread &Self);

  // Interpreter.cpp
  /// Until the thread waits, yields or exits, or the run ends.
  void interpret(Thread &Self);
  uint32_t decide(Thread &Self, const Op &Inst, uint32_t Target);
  void divide(Thread &Self, const Op &Inst);
  void repeatLoop(Thread &Self, uint32_t LoopIndex);

  // Effects.cpp
  void perform(Thread &Self, const EffectInfo &Call);
  void carve(Thread &Self, const EffectInfo &Call);
  void call(Thread &Self, const EffectInfo &Call);
  void assume(Value Condition, const llvm::Instruction *At = nullptr);
  void giveUpOn(Thread &Self, const EffectInfo &Call);

  Context Run;
  Memory Storage;
  Barriers Gates;
  Mbarriers SharedBarriers;
  Tiles Tiled;
  AsyncWork Async;
  TensorMemory Tmem;
  WarpOps Lanes;
  LoopSkipper Skipper;
  std::vector<Value> Registers;
  const LoopRecord *LastLoop = nullptr; ///< Where a run that does not end is said to stop.
  llvm::DenseMap<const EffectInfo *, OriginId> Carvings;
};

} // namespace smem
