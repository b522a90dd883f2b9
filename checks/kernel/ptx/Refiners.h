// What a row of the instruction table needs beyond the order of its operands.
#pragma once

#include "checks/kernel/ptx/Operation.h"

namespace smem {

/// Adjusts the spec and the operands of a row. False if the form is not modelled.
using Refiner = bool(llvm::IRBuilderBase &, const Operation &, EffectSpec &, Registers &);

Refiner refineBarrier, refineFence, refineArrive, refineWait;
Refiner refineCopy, refineBulk, refineStoreAsync;
Refiner refineRows, refineTile, refineGroupMma;
Refiner refineTmemMove, refineTmemWait, refineTmemShift, refineTmemCopy, refineTmemMma;

} // namespace smem
