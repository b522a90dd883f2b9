// Moves values of unknowns as little as it can until they meet a set of guards.
#pragma once

#include "checks/model/Launch.h"

namespace smem {

/// A seeded local search. It can miss a solution, but what it finds is one.
class GuardSolver {
public:
  /// `Effort` counts the nodes that it and its copies evaluate, roughly.
  GuardSolver(llvm::ArrayRef<Unknown> Unknowns, uint64_t &Effort);

  void require(const HostExpr &Guard);
  bool allows(Assignment Values) const;
  /// Values near `Wanted` that are in range and meet every guard.
  std::optional<std::vector<int64_t>> solve(std::vector<int64_t> Wanted) const;
  /// Values of one unknown on either side of where a guard flips, with the others held.
  std::vector<int64_t> boundaries(unsigned Index, std::vector<int64_t> Values) const;

private:
  struct Constraint {
    HostExpr Test;
    std::vector<unsigned> Unknowns;
    std::vector<HostExpr> Comparisons;
    std::vector<HostExpr> Divisors;
  };

  struct Search;

  static Constraint constraintOf(const HostExpr &Test);
  void addBoundaries(const Constraint &Guard, unsigned Index, std::vector<int64_t> &Values,
                     std::vector<int64_t> &Found) const;
  std::vector<int64_t> candidates(const Constraint &Guard, unsigned Index,
                                  std::vector<int64_t> &Values) const;
  int failuresOf(unsigned Index, Assignment Values) const;
  std::vector<std::vector<int64_t>> onEachGpu(const std::vector<int64_t> &Wanted) const;
  const Constraint *solveFrom(Search &State) const;
  bool moveOne(const Constraint &Guard, Search &State) const;
  void repair(const Constraint &Guard, Search &State) const;

  llvm::ArrayRef<Unknown> Unknowns;
  uint64_t *Effort;
  std::vector<Constraint> Constraints;
  std::vector<std::vector<size_t>> ConstraintsOf; ///< By unknown.
  size_t Gpus = 1;                                ///< How many rows the device's properties have.
  bool Impossible = false;
};

} // namespace smem
