// Turns a launch, or the lack of one, into the concrete values to run a kernel with.
#pragma once

#include "checks/explore/values/BlockShapes.h"
#include "checks/kernel/convergence/Uniformity.h"
#include "checks/model/Ledger.h"
#include "checks/solver/Solver.h"

namespace smem {

struct LaunchValues {
  std::vector<std::vector<int64_t>> Assignments; ///< Of the launch's unknowns.
  uint64_t Steps = 0;                            ///< What the planning took, besides the solver.
};

/// `Source` with an unknown for each open argument, and with what the kernel asks of its block.
Launch completed(const Kernel &Subject, const BlockExpectations &Expected, const Launch &Source);

/// Fills in the scenarios of `Launched`, and completes its source.
LaunchValues planLaunch(const KernelCode &Code, const BlockExpectations &Expected,
                        LaunchRecord &Launched, SolverBudget &Budget);

/// With no launch, the block is guessed.
AdmittedBlocks blocksOf(const KernelCode &Code, llvm::ArrayRef<Launch> Launches);

/// `Like` with other numbers for the unknowns of `Source`, which has been planned.
Scenario withNumbers(const KernelCode &Code, const BlockExpectations &Expected,
                     const Launch &Source, const Scenario &Like, Assignment Numbers);
/// The typical numbers of `Launched`, but for the unknowns that another launch, or the same before
/// an edit, has too. Those are matched by name, in order.
std::vector<int64_t> numbersByName(llvm::ArrayRef<Unknown> Unknowns, Assignment Numbers,
                                   const LaunchRecord &Launched);
/// `Like` under blocks of more warps, as far as `Source` admits any.
std::vector<Scenario> withLargerBlocks(const KernelCode &Code, const BlockExpectations &Expected,
                                       const Launch &Source, const Scenario &Like);

} // namespace smem
