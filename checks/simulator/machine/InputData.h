// Made-up values, for what a kernel reads and for what we do not compute.
#pragma once

#include "checks/simulator/RunState.h"

namespace smem {

/// Depends on the address alone, so data that a whole block reads from one place is uniform.
Value inputAt(uint64_t Address, unsigned Size, ScalarKind Kind, Fill Pattern);
Value inputAt(uint64_t Address, unsigned Size, ScalarKind Kind, InputChoice Chosen);

/// Bits that are an ordinary number whether read as a float or as a pair of halves.
uint64_t standInBits(uint64_t Hash);

} // namespace smem
