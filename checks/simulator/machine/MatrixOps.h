// The shared-memory footprints of tensor-core instructions. Their arithmetic is not followed.
#pragma once

#include "checks/simulator/machine/Memory.h"

namespace smem {

/// One lane's share of `ldmatrix`, `stmatrix`, or a `wmma` load or store.
void moveMatrix(Memory &Storage, Thread &Lane, const EffectInfo &Call);

/// The reads that one `wgmma` makes through its descriptors: all, or the first and the last.
void readGroupOperands(Memory &Storage, Thread &Issuer, const EffectInfo &Call, TransferId Transfer,
                       bool EndsOnly);

} // namespace smem
