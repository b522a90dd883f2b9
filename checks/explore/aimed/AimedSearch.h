// Has the solver choose runs: those that reach what is missed, and those that show a fault.
#pragma once

#include "checks/explore/Trials.h"
#include "checks/explore/values/BlockShapes.h"
#include "checks/prover/Prover.h"

namespace smem {

/// What is left of one kernel's limits on the solver and its runs. They are apart, lest one aim
/// starve another.
struct SolverAllowance {
  uint64_t ForValues = 0;  ///< That meet the guards.
  uint64_t ForVariety = 0; ///< Found by evaluation. Beyond this, it takes from the runs.
  uint64_t ForGoals = 0;
  uint64_t ForProofs = 0;
  uint64_t ForAssumptions = 0;

  uint64_t total() const { return ForValues + ForVariety + ForGoals + ForProofs + ForAssumptions; }
  SolverAllowance times(uint64_t Factor) const {
    return {Factor * ForValues, Factor * ForVariety, Factor * ForGoals, Factor * ForProofs,
            Factor * ForAssumptions};
  }
};

/// What holds under all of `Launches`, with no run. It gives up once the bounds are not among it.
PropertySet proveWithoutRuns(const KernelCode &Code, llvm::ArrayRef<Launch> Launches,
                             PropertySet Wanted, uint64_t &Allowance);

/// For one launch. A solution is only ever a scenario: what counts is what its run shows.
class AimedSearch {
public:
  AimedSearch(Trials &Runs, const BlockExpectations &Expected);

  /// Does `Work` within a part of `Allowance`, and takes what the solver and the runs spent off
  /// that.
  void spend(uint64_t &Allowance, llvm::function_ref<void()> Work);
  /// Runs for each goal that is missed, or rules it out.
  void reachGoals(uint64_t Steps);
  void followUp(llvm::ArrayRef<Suspicion> Suspicions);

  /// The values nearest to `Like` under which some thread meets `Condition`.
  Solution solveNear(Term Condition, const Scenario &Like, Nearness Wanted = Nearness::Close);
  /// Null if there is no solution, or if the launch does not admit it after all.
  const Trial *run(const Solution &Found, const Scenario &Like, Fill Input, bool IsChallenge);

  Trials &Runs;
  const BlockExpectations &Expected;
  SolverBudget Budget;
  Prover Symbolic;

private:
  Term conditionOf(const GoalKey &Aim);
  Scenario firstThatEnds() const;
  std::pair<Solution, Scenario> solveFromAnyScenario(Term Condition);
  bool hasShown(const Suspicion &Fault) const;
};

} // namespace smem
