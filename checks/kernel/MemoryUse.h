// How an instruction reads and writes memory, whatever its form.
#pragma once

#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/MathExtras.h"

namespace llvm {
class Instruction;
class Value;
} // namespace llvm

namespace smem {

struct MemoryUse {
  const llvm::Value *Reads = nullptr;
  const llvm::Value *Writes = nullptr;
  /// Further operands that decide which bytes are touched or how the access orders.
  llvm::SmallVector<const llvm::Value *, 2> Extent;
  bool IsAlwaysShared = false; ///< The instruction itself says so.

  explicit operator bool() const { return Reads || Writes; }
};

MemoryUse memoryUseOf(const llvm::Instruction &Inst);

/// No instruction needs more.
constexpr uint64_t LargestAlignment = 16;
/// The bytes and the alignment of a row of `ldmatrix`, `stmatrix` or `wgmma`.
constexpr uint32_t RowBytes = 16;
/// What `wmma` asks of the start of a tile, unless its elements are bytes.
constexpr uint32_t TileAlignment = 32;

/// Of a load or a store of so many bytes, whose IR states an alignment.
constexpr uint64_t neededAlignment(uint64_t Stated, uint64_t Bytes) {
  return llvm::MinAlign(llvm::MinAlign(Stated, Bytes), LargestAlignment);
}

} // namespace smem
