// Rewrites a lowered kernel into the few forms that the simulator knows.
#pragma once

#include "checks/model/Kernel.h"

namespace smem {

/// Afterwards every call is an effect or one of LLVM's own intrinsics, and a branch to a failed
/// assertion is an assumption. A second run changes nothing.
void normalize(const Kernel &Subject);

} // namespace smem
