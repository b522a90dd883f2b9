// Replaces an inline-PTX statement by IR that does the same.
#pragma once

namespace llvm {
class CallInst;
class Value;
} // namespace llvm

namespace smem {

/// Emits before `Statement`, and returns the value that stands for it; null if it has none.
llvm::Value *expandInlinePtx(llvm::CallInst &Statement);

} // namespace smem
