// The floating functions of libdevice and of PTX that have no instruction in LLVM's IR.
#pragma once

#include "checks/kernel/Effect.h"
#include "llvm/ADT/StringRef.h"

namespace smem {

/// `Name` is as in C, for `double`. Null if there is no such function of these operands.
llvm::Value *emitMathFunction(llvm::IRBuilderBase &Builder, llvm::StringRef Name,
                              llvm::ArrayRef<llvm::Value *> Operands);

/// `Index` is the immediate of an `Effect::Math`.
double computeMathFunction(uint32_t Index, double First, double Second);

} // namespace smem
