// PTX's loads, stores and atomics, as plain IR.
#pragma once

#include "checks/kernel/ptx/Operation.h"

namespace smem {

/// Empty if the instruction is none of `ld`, `ldu`, `st`, `atom`, `red` and `tensormap`, or a form
/// of one that IR cannot say.
std::optional<Registers> emitMemoryInstruction(llvm::IRBuilderBase &Builder, const Operation &Op);

} // namespace smem
