// Turns a kernel and all that it calls into one function in SSA form.
#pragma once

#include "llvm/Support/Error.h"

namespace llvm {
class Function;
} // namespace llvm

namespace smem {

/// Inlines every call that is not recursive and promotes locals to registers. Runs nothing that
/// merges, moves or drops a shared access, since an optimiser may assume that there is no race.
llvm::Error flatten(llvm::Function &Kernel, unsigned Effort);

} // namespace smem
