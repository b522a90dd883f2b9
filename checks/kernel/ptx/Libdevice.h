// The functions of NVIDIA's math library, which Clang leaves as `__nv_*` calls.
#pragma once

#include "llvm/ADT/StringRef.h"

namespace llvm {
class CallInst;
class Value;
} // namespace llvm

namespace smem {

/// `Name` is without its prefix. Emits before `Call` what stands for it: the exact value for
/// functions that indices are computed with, and an opaque one for the rest.
llvm::Value *expandLibdevice(llvm::CallInst &Call, llvm::StringRef Name);

} // namespace smem
