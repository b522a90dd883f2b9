// Finds the loops that walk along a row of a global array, as far as a length that is input says.
#pragma once

#include "checks/kernel/KernelCode.h"
#include "checks/model/Evidence.h"

namespace smem {

/// As in `for (i = 0; i < lengths[b]; ++i) use(keys[b * maxLength + i])`.
struct RowWalk {
  const llvm::Loop *Around = nullptr;
  const llvm::Value *Length = nullptr;       ///< What the loop's counter stays below.
  size_t Capacity = 0;                       ///< The field that gives the length of a whole row.
  const llvm::Instruction *Access = nullptr; ///< To the global array.
};

/// Those of loops that also access shared memory. `Under` has the kernel and its launch.
std::vector<RowWalk> findRowWalks(const KernelCode &Code, const Evidence &Under);

} // namespace smem
