// Reaches what the solver could not, as a fuzzer would: it changes the values and the input of the
// runs that came nearest. The solver knows nothing of real numbers, or of what memory holds.
#pragma once

#include "checks/explore/Trials.h"
#include "checks/explore/mutation/Population.h"
#include "checks/explore/mutation/Pursuits.h"

namespace smem {

/// For one launch. Only a run that passes its assertions and reaches a goal becomes a trial.
class MutationSearch {
public:
  MutationSearch(Trials &Runs, const BlockExpectations &Expected, Pursuits &Pursued)
      : Runs(Runs), Code(Runs.Simulation.code()), Expected(Expected), Pursued(Pursued) {}

  void passAssertions();
  void reachGoals();

private:
  void addTrials();
  void pursue(const std::optional<GoalKey> &Aim, uint64_t Steps);
  /// Null if no GPU would run it.
  const Probe *probe(Candidate Values, uint64_t MaxSteps, bool IsFirstWarpOnly);
  bool reachesAnything(const Probe &Made) const;
  /// Probes, and makes a trial of what reaches a goal. Null if those values have been run.
  const Probe *tryOut(Candidate Values, uint64_t MaxSteps);

  Trials &Runs;
  const KernelCode &Code;
  const BlockExpectations &Expected;
  Pursuits &Pursued;
  std::optional<Mutator> Changes;
  std::deque<Probe> Probes;
  llvm::DenseSet<const llvm::Instruction *> Unpassed; ///< The tests at which attempts have failed.
  size_t TrialsAdded = 0;
  uint64_t ProbesMade = 0;
  std::array<uint64_t, 2> StepsByWidth{}; ///< On whole blocks, and on first warps.
  bool HasTriedSeeds = false;
};

} // namespace smem
