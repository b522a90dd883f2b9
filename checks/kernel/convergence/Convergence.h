// Which threads reach a place together, for every input: what a new barrier there would need.
#pragma once

#include "checks/kernel/convergence/Uniformity.h"
#include "llvm/ADT/SetVector.h"

namespace smem {

constexpr uint32_t AllLanes = UINT32_MAX;

struct Arrival {
  unsigned Splits = 0;    ///< The branches at which some threads may turn away from the place.
  bool OthersExit = true; ///< Those that do meet no other barrier before the kernel ends.
};

/// A branch that one of the kernel's own barriers stands under is taken to be uniform, since the
/// kernel needs that already.
class Convergence {
public:
  /// `Added` are barriers that show nothing of the kind, since an edit has put them in, and the
  /// branches that a library takes on its way to them.
  Convergence(const KernelCode &Code, AdmittedBlocks Blocks,
              llvm::DenseSet<const llvm::Instruction *> Added = {});

  bool isUniform(const llvm::Value &Number) const { return !InBlock.Values.contains(&Number); }
  Arrival ofBlock(const llvm::BasicBlock &Place) const;
  /// Of the lanes that `Mask` names; null stands for all.
  Arrival ofWarp(const llvm::BasicBlock &Place, const llvm::Value *Mask);
  /// The one mask of every warp that gets there. Empty if it differs from warp to warp or from run
  /// to run, or cannot be told.
  std::optional<uint32_t> lanesAt(const llvm::BasicBlock &Place);

private:
  /// A branch, and the way that it takes.
  using Decision = std::pair<const llvm::BasicBlock *, const llvm::BasicBlock *>;
  using Decisions = llvm::SetVector<Decision>;

  Decisions decisionsFor(const llvm::BasicBlock &Place) const;
  Decisions warpSplitsFor(const llvm::BasicBlock &Place, const llvm::Value *Mask);
  bool othersExit(const Decision &Split) const;
  Arrival arrivalAfter(const Decisions &Splits) const;
  std::optional<std::vector<bool>> threadsThrough(const Decisions &Splits, const Dim3 &Block) const;

  const KernelCode &Code;
  AdmittedBlocks Blocks;
  llvm::DenseSet<const llvm::Instruction *> Added;
  std::vector<const Site *> OwnSites;
  Decisions UnderBarriers;
  Divergence InBlock;
  std::optional<Divergence> InWarp; ///< Worked out on first use.
};

} // namespace smem
