// The table of what each PTX instruction and NVVM intrinsic does.
#pragma once

#include "checks/kernel/ptx/Operation.h"

namespace smem {

/// Emits the operation as plain IR or as an effect, and returns its `Op.Outputs` registers. One
/// that is not known, and that might wait or touch shared memory, becomes `Effect::Unmodelled`.
Registers emitOperation(llvm::IRBuilderBase &Builder, const Operation &Op);

} // namespace smem
