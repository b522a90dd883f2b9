// `SMEM_TIDY_PROFILE=1` shows where a file's time and memory go.
#pragma once

#include "llvm/ADT/StringRef.h"

namespace smem {

/// Prints the CPU time and the peak memory of the process so far.
void profileEndOf(llvm::StringRef Phase);

} // namespace smem
