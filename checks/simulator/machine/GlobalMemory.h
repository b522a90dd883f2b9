// Global memory: made-up input, under whatever the kernel has stored.
#pragma once

#include "checks/model/Run.h"
#include "checks/simulator/Value.h"
#include "llvm/ADT/DenseMap.h"

namespace smem {

class GlobalMemory {
public:
  explicit GlobalMemory(Fill Input) : Input(Input) {}

  /// `Size` is at most eight.
  Value read(uint64_t Address, unsigned Size, ScalarKind Kind) const;
  /// Makes `Chosen` the input at a place, unless that has been read or written. Once this has been
  /// asked for any place, it has to be asked before each read, so that input stays the same.
  void settleInput(uint64_t Address, unsigned Size, ScalarKind Kind, InputChoice Chosen);
  void write(uint64_t Address, unsigned Size, Value Content);

private:
  struct Word {
    std::array<uint8_t, 4> Bytes{};
    uint8_t Written = 0; ///< A mask of `Bytes`.
    Taints Taint = 0;
    OriginId Origin = 0;
  };

  Fill Input;
  llvm::DenseMap<uint64_t, Word> Words; ///< By address over four.
  bool IsFull = false;
};

} // namespace smem
