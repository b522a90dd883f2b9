// Tells whether a file is still the one that an edit was made for.
#pragma once

#include "checks/frontend/dialect/Chevrons.h"
#include "llvm/Support/xxhash.h"

namespace smem {

/// The same for a file on disk and for the mended text that the parser saw.
inline uint64_t fingerprintOf(llvm::StringRef Text) {
  return llvm::xxh3_64bits(joinChevrons(Text).value_or(Text.str()));
}

} // namespace smem
