// What a thread's syncs have done by each point of the kernel, as values of its own.
#pragma once

#include "checks/prover/SymbolicThread.h"

namespace smem {

/// Each is merged at a join and carried round a loop like any other value, which covers loops of
/// no rounds, conditional barriers and the way back to a loop's start.
class SyncState {
public:
  enum class Quantity : uint8_t {
    LastBarrier, ///< Part zero names its site, and each further part the round of a loop around it.
    LastWarpSync, ///< The same of the last barrier or sync of the whole warp.
    Barriers,
    Commits,    ///< Of groups of `cp.async`.
    GroupsDone, ///< At least.
    GroupsDoneAtBarrier,
    CommitsAtBarrier,
  };

  explicit SyncState(SymbolicThread &Thread);

  /// In the rounds that the loops' counters name.
  Term before(const llvm::Instruction &Inst, Quantity What, unsigned Part = 0);
  /// All parts of `LastBarrier` or `LastWarpSync`. Two threads that pass the same syncs are between
  /// the same two of them just if these are equal.
  llvm::SmallVector<Term> intervalOf(const llvm::Instruction &Inst, Quantity What);
  bool syncsWholeWarp(const Site &Place);

private:
  using Key = std::pair<Quantity, unsigned>;

  bool changes(const Site &Place, Quantity What);
  Term after(const Site &Place, Key What);
  Term upTo(const llvm::BasicBlock &Block, const llvm::Instruction *End, Key What);
  Term atStart(const llvm::BasicBlock &Block, Key What);

  SymbolicThread &Thread;
  const KernelCode &Code;
  std::vector<const Site *> Syncs;
  llvm::DenseMap<const llvm::BasicBlock *, llvm::SmallVector<const Site *, 1>> SyncsIn;
  std::map<std::pair<const llvm::BasicBlock *, Key>, Term> Known;
};

} // namespace smem
