// `SMEM_TIDY_PROFILE=1` shows where a file's time and memory go, and `SMEM_TIDY_TRACE=1` each step.
#pragma once

#include "llvm/ADT/StringRef.h"

namespace smem {

bool isTracing();

/// Prints the CPU time and the peak memory of the process so far.
void profileEndOf(llvm::StringRef Phase);

} // namespace smem
