// Finds the stores to global memory that a later load may read back.
#pragma once

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include <vector>

namespace llvm {
class BasicBlock;
class Instruction;
class Value;
} // namespace llvm

namespace smem {

class KernelCode;

/// Takes each pointer argument for a buffer of its own, as the simulator does.
class GlobalStores {
public:
  explicit GlobalStores(const KernelCode &Code);

  /// Each store is given once, for the first load that may read it.
  std::vector<const llvm::Instruction *> takeThoseReadBy(const llvm::Instruction &Load);

private:
  /// An argument or a variable, and the offset in it of the pointer that leads on, if one does.
  using Buffer = std::pair<const llvm::Value *, int64_t>;
  using Buffers = llvm::SmallVector<Buffer, 1>; ///< Empty if they cannot be told.

  static Buffers buffersOf(const llvm::Value *Pointer, unsigned Depth = 0);
  bool mayPrecede(const llvm::Instruction &Store, const llvm::Instruction &Load) const;

  const KernelCode &Code;
  std::vector<std::pair<const llvm::Instruction *, Buffers>> Stores;
  llvm::DenseMap<const llvm::BasicBlock *, unsigned> Order; ///< Reverse post-order.
};

} // namespace smem
