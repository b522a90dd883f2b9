// The shared-memory footprints of the tensor-core instructions that one warp runs. Their arithmetic
// is not followed.
#pragma once

#include "checks/simulator/machine/Memory.h"

namespace smem {

/// One lane's share of `ldmatrix`, `stmatrix`, or a `wmma` load or store.
void moveMatrix(Memory &Storage, Thread &Lane, const EffectInfo &Call);

} // namespace smem
