// The shared-memory footprints of tensor-core instructions. Their arithmetic is not followed.
#pragma once

#include "checks/simulator/machine/Memory.h"

namespace smem {

/// One lane's share of `ldmatrix`, `stmatrix`, or a `wmma` load or store.
void moveMatrix(Memory &Storage, Thread &Lane, const EffectInfo &Call);

/// Every read that one `wgmma` makes through its descriptors.
void readGroupOperands(Memory &Storage, Thread &Issuer, const EffectInfo &Call,
                       TransferId Transfer);

} // namespace smem
