// Weighs a fault against the other ways in which the program can reach the same launch.
#pragma once

#include "checks/explore/Verdict.h"

namespace smem {

/// Host code often picks a configuration by a value from another file, such as the GPU's
/// generation, and only one pick is meant for the kernel as it was parsed. So an overrun under a
/// guessed block or byte count does not stand if another variant of the launch fits.
bool fitsInAnotherVariant(const Fault &Found, Trials &Runs, const BlockExpectations &Expected,
                          const Launch &Own, llvm::ArrayRef<Launch> All);

} // namespace smem
