// Tells from the ranges of values that a branch never goes one way, whatever the launch.
#pragma once

#include "checks/kernel/KernelCode.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetLibraryInfo.h"

namespace smem {

/// It needs no solver, and so also serves the kernels that the prover cannot follow.
class DeadWays {
public:
  explicit DeadWays(const KernelCode &Code);

  bool isNeverTaken(const llvm::BasicBlock &Block, unsigned Way);
  /// The most back edges that the loop with this header takes in a row, if that is known.
  std::optional<uint64_t> mostRepeats(const llvm::BasicBlock &Header);

private:
  llvm::Function &Body;
  llvm::TargetLibraryInfoImpl Library;
  llvm::TargetLibraryInfo Functions;
  llvm::AssumptionCache Assumptions;
  llvm::DominatorTree Dominators;
  llvm::LoopInfo Loops;
  llvm::ScalarEvolution Evolution;
};

} // namespace smem
