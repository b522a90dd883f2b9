// Chooses values for a launch's unknowns.
#pragma once

#include "checks/explore/values/AdmittedValues.h"

namespace smem {

struct Preferences {
  llvm::ArrayRef<int64_t> Hints;   ///< Numbers that the kernel mentions.
  llvm::ArrayRef<HostExpr> Likely; ///< What the first assignment meets if it can, in this order.
  uint64_t *Steps = nullptr;       ///< Receives the work done besides the solver's.
  SolverBudget *ForSolver = nullptr;
};

/// Up to `Count` distinct assignments that meet the guards and give a legal grid and block. The
/// same arguments give the same result, and a larger `Count` only extends it. With no unknowns
/// there is one, empty, assignment; if the guards cannot be met there is none.
///
/// The first is typical: round sizes that fill the block and take a tiled loop a few times round.
/// The rest differ as much as they can, since their job is to refute a fault that rests on a
/// guess and to reach code that the first did not.
std::vector<std::vector<int64_t>> chooseAssignments(const Launch &Source, const Preferences &Asked,
                                                    unsigned Count);

// Each of these gives admitted assignments that differ little from `From`.

/// One unknown at a time goes to its least value, and to either side of where a guard flips.
std::vector<std::vector<int64_t>> edgesAround(const Launch &Source, Assignment From);
/// One unknown at a time goes to small, odd and large values, and to either side of each hint.
std::vector<std::vector<int64_t>> hintsAround(const Launch &Source, Assignment From,
                                              llvm::ArrayRef<int64_t> Hints);
/// The block gets two warps, twice its threads, rows longer than a warp, and the most threads.
std::vector<std::vector<int64_t>> largerBlocksAround(const Launch &Source, Assignment From);

} // namespace smem
