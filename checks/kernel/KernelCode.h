// What is worked out about a kernel once, for all of its runs.
#pragma once

#include "checks/kernel/LoopShape.h"
#include "checks/kernel/MemoryUse.h"
#include "checks/kernel/PointsTo.h"
#include "checks/kernel/Site.h"
#include "checks/model/Kernel.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/Support/Error.h"
#include <map>

namespace smem {

class KernelCode {
public:
  /// Normalises the kernel's IR. Fails if the kernel is too large to run.
  static llvm::Expected<std::shared_ptr<const KernelCode>>
  create(std::shared_ptr<const Kernel> Subject);
  explicit KernelCode(std::shared_ptr<const Kernel> Normalized);

  SiteId siteOf(const llvm::Instruction &Inst) const { return SiteIds.lookup_or(&Inst, NoSite); }
  /// The blocks whose branches decide directly whether `Block` runs.
  llvm::ArrayRef<const llvm::BasicBlock *> controllersOf(const llvm::BasicBlock &Block) const;
  /// Adds those, and the blocks that decide it indirectly.
  void addGuards(const llvm::BasicBlock &Block,
                 llvm::DenseSet<const llvm::BasicBlock *> &Guards) const;
  /// Where the paths from `Block` meet again; null if only at the kernel's end.
  const llvm::BasicBlock *joinOf(const llvm::BasicBlock &Block) const;
  bool uses(Effect Kind) const;
  /// Those of the access's pointers that may lead to shared memory.
  llvm::SmallVector<const llvm::Value *, 2> sharedPointersOf(const MemoryUse &Use) const;
  /// Worked out on first use, since most kernels need only the least.
  const Slice &sliceAt(Detail Level) const;
  /// Worked out on first use, since most loops are in no slice.
  const LoopShape &shapeOf(const llvm::Loop &Around) const;
  /// Whether its branch ends a loop over tiles, or guards the last tile.
  bool testsTile(const llvm::BasicBlock &Block) const;
  /// Whether its place moves on with the rounds of such a loop.
  bool sweeps(const llvm::Instruction &Access) const;

  std::shared_ptr<const Kernel> Subject;
  llvm::DominatorTree Dominators;
  llvm::PostDominatorTree PostDominators;
  llvm::LoopInfo Loops;
  PointsTo Pointers;
  std::vector<Site> Sites;
  /// Blocks whose branches decide, at any remove, whether a barrier or a shared write runs.
  llvm::DenseSet<const llvm::BasicBlock *> GuardsOfSync;
  llvm::DenseSet<const llvm::BasicBlock *> GuardsOfWrites;
  std::vector<const llvm::Loop *> LoopsWithSync; ///< In preorder.
  bool UsesFlags = false; ///< It has a fence, or an atomic that releases or acquires.
  /// It has flags, mbarriers or counted barriers, which order some warps and not others.
  bool OrdersPartOfBlock = false;
  bool HasPhases = false; ///< It has mbarriers or counted barriers.
  bool HasTiles = false;  ///< It has tensor copies, or matrix products that read shared memory.
  /// Threads signal each other in shared memory, so which comes first can change what they do.
  bool DependsOnSchedule = false;
  /// It goes round a ring of stages, in loops that can seldom be skipped.
  bool IsPipeline = false;

private:
  void findControllers();
  void findSites();

  llvm::DenseMap<const llvm::Instruction *, SiteId> SiteIds;
  mutable std::map<const llvm::Loop *, LoopShape> Shapes;
  mutable std::map<Detail, Slice> Slices;
  llvm::DenseMap<const llvm::BasicBlock *, llvm::SmallVector<const llvm::BasicBlock *, 2>>
      Controllers;
};

} // namespace smem
