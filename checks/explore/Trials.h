// Makes the runs of one launch, and writes them into the ledger.
#pragma once

#include "checks/explore/Runner.h"

namespace smem {

class Trials {
public:
  Trials(Runner &Simulation, Goals &Aims, LaunchRecord &Record)
      : Simulation(Simulation), Aims(Aims), Record(Record) {}

  /// Runs the first block and, if that could differ, the last; unless that trial, or one that must
  /// come out the same, has been made.
  Trial &run(TrialKey Key, bool IsChallenge = false);
  /// The same for a scenario that may be new. Gives the trial's index.
  size_t run(const Scenario &Given, Fill Input, bool IsChallenge);
  size_t challenge(const Scenario &Given, Fill Input) { return run(Given, Input, true); }
  /// Runs the block that `Settings` names, skipping as they say, unless the trial has such a run.
  void extend(size_t TrialIndex, const RunSettings &Settings);
  /// Adds blocks to a trial while some goal lies behind the block's index, until `StepLimit` steps
  /// have been spent in all. `Numbers` are those that the kernel compares with.
  void coverGrid(Trial &Made, llvm::ArrayRef<int64_t> Numbers, uint64_t StepLimit);
  void replay(size_t TrialIndex, const RunSettings &Settings);
  const Paths &pathsOf(const Trial &Made, const Run &Each) const {
    return BlocksRun.at(&Made).at(Each.Settings.BlockIndex);
  }
  bool anyIsValid() const { return llvm::any_of(Record.Trials, std::mem_fn(&Trial::isValid)); }
  /// From now on, runs go on past assertions that fail.
  void ignoreAssertions();

  Runner &Simulation;
  Goals &Aims;
  LaunchRecord &Record;

private:
  std::optional<size_t> findEquivalent(TrialKey Key) const;
  void addBlock(Trial &Made, const Dim3 &BlockIndex, Schedule Order = Schedule::InOrder);
  void addSchedules(Trial &Made, uint64_t StepsOfRun);
  const ConcreteLaunch &valuesOf(const Trial &Made) const {
    return Record.Scenarios[Made.ScenarioIndex].Values;
  }

  bool IgnoresAssertions = false;
  size_t FirstComparable = 0; ///< The trials before it heeded assertions that are now ignored.
  std::map<const Trial *, std::map<Dim3, Paths>> BlocksRun;
};

} // namespace smem
