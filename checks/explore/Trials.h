// The runs made so far under one launch.
#pragma once

#include "checks/explore/Coverage.h"
#include "checks/explore/values/Scenario.h"
#include <deque>

namespace smem {

/// One scenario with one fill, run for the first block and, if that could differ, the last.
struct Trial {
  size_t ScenarioIndex = 0;
  Fill Input = Fill::Small;
  RunRecord Result;
  std::vector<Dim3> SeenInBlock; ///< For each sighting.

  /// False if the kernel rejected the values, or could not be run with them.
  bool isValid() const { return Result.End != Ending::Rejected; }
};

class Trials {
public:
  Trials(Runner &Machine, Coverage &Reached, const LaunchPlan &Plan, uint64_t StepsPerRun)
      : Machine(Machine), Reached(Reached), Plan(Plan), StepsPerRun(StepsPerRun) {}

  /// Runs it unless it, or one that must come out the same, has been run.
  const Trial &run(size_t ScenarioIndex, Fill Input);
  /// Adds a few blocks from the middle of the grid to a trial.
  void runInnerBlocks(size_t ScenarioIndex);
  RunSpec specFor(size_t ScenarioIndex, Fill Input, const Dim3 &BlockIndex) const;
  const Scenario &scenarioOf(const Trial &Made) const { return Plan.Scenarios[Made.ScenarioIndex]; }

  Runner &Machine;
  Coverage &Reached;
  const LaunchPlan &Plan;
  uint64_t StepsPerRun;
  std::deque<Trial> Made;
  bool IgnoreAssumptions = false;

private:
  Trial *findEquivalent(size_t ScenarioIndex, Fill Input);
  void addBlock(Trial &Current, const Dim3 &BlockIndex);
};

} // namespace smem
