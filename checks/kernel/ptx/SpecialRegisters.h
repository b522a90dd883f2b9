// PTX's special registers.
#pragma once

#include "checks/kernel/ptx/Operation.h"

namespace smem {

/// Takes `tid.x`, `laneid` and so on. One that is not modelled, such as the clock, is input.
llvm::Value *emitSpecialRegister(llvm::IRBuilderBase &Builder, llvm::StringRef Name);

} // namespace smem
