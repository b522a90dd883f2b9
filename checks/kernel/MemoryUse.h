// How an instruction reads and writes memory, whatever its form.
#pragma once

#include "llvm/ADT/SmallVector.h"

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

} // namespace smem
