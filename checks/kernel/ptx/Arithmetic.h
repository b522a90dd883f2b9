// PTX's arithmetic, as plain IR.
#pragma once

#include "checks/kernel/ptx/Operation.h"

namespace smem {

/// Empty if the instruction is not one whose value we compute.
std::optional<Registers> emitArithmetic(llvm::IRBuilderBase &Builder, const Operation &Op);

} // namespace smem
