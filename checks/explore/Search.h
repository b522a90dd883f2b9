// Chooses the runs that reach a kernel's code under one launch.
#pragma once

#include "checks/explore/Trials.h"

namespace smem {

/// Runs the typical scenario, a few more while they are cheap, and the rest only while some goal is
/// missed and `Budget` steps last. `Numbers` are those that the kernel compares with.
void search(Trials &Runs, llvm::ArrayRef<int64_t> Numbers, uint64_t Budget);

} // namespace smem
