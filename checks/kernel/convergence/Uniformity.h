// Which values and branches may differ between the threads of a block, or the lanes of a warp.
#pragma once

#include "checks/kernel/KernelCode.h"

namespace smem {

/// The blocks that a kernel is launched with.
struct AdmittedBlocks {
  std::vector<Dim3> Typical; ///< One for each launch that differs.
  std::array<bool, 3> MayExceedOne{};
  bool AreAll = false; ///< No launch leaves its block open.
};

struct Divergence {
  llvm::DenseSet<const llvm::Value *> Values;
  llvm::DenseSet<const llvm::BasicBlock *> Branches;
};

Divergence divergenceInBlock(const KernelCode &Code, const AdmittedBlocks &Blocks);
Divergence divergenceInWarp(const KernelCode &Code, const AdmittedBlocks &Blocks,
                            const Divergence &InBlock);

/// The mask of a warp's collective, or null if `Inst` has none.
const llvm::Value *laneMaskOf(const llvm::Instruction &Inst);
bool namesAllLanes(const llvm::Value *Mask);

} // namespace smem
