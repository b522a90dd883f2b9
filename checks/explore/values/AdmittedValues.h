// The values that a launch admits, and the nearest of them to any that are wanted.
#pragma once

#include "checks/solver/LaunchTerms.h"

namespace smem {

HostExpr atMost(const HostExpr &Value, int64_t Limit);
HostExpr atLeast(const HostExpr &Value, int64_t Limit);
HostExpr equalTo(const HostExpr &Value, int64_t Other);
HostExpr multipleOf(const HostExpr &Value, int64_t Factor);

/// Whether the solver shows that no values, even negative ones, get past the guards.
bool isNeverReached(const Launch &Source, SolverBudget &Budget);

/// Copies share their terms and their budget.
class AdmittedValues {
public:
  /// Those that meet the guards, and what CUDA asks of every launch.
  AdmittedValues(const Launch &Source, SolverBudget &Budget);

  void require(const HostExpr &Condition);
  AdmittedValues where(const HostExpr &Condition) const;
  bool allows(Assignment Values) const;
  /// Whether the solver shows that there are none.
  bool areNone() const;
  /// With one unknown at a time moved to a round value. The result need not be allowed.
  std::vector<int64_t> rounded(std::vector<int64_t> Wanted) const;
  /// Empty if there are none, or if the solver could not tell.
  std::optional<std::vector<int64_t>> nearest(std::vector<int64_t> Wanted) const;
  /// Values of one unknown on either side of where a comparison flips, with the others held.
  std::vector<int64_t> edges(unsigned Index, std::vector<int64_t> Values) const;
  /// The work that took no solver, in steps of the simulator.
  uint64_t stepsOnEvaluation() const;

private:
  struct Shared;

  LaunchTerms &terms() const;
  size_t failures(Assignment Values) const;
  void roundOff(const HostExpr &Condition, std::vector<int64_t> &Values) const;

  const Launch *Source;
  SolverBudget *Budget;
  std::vector<HostExpr> Conditions;
  std::shared_ptr<Shared> Common;
};

} // namespace smem
