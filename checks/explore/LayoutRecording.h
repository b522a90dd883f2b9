// Runs a kernel once more, to record the picture that `smem-tidy map` draws.
#pragma once

#include "checks/explore/Runner.h"
#include "checks/model/Layout.h"

namespace smem {

/// Of the first scenario that ran. Empty if none did.
std::optional<Layout> recordLayout(Runner &Simulation, const LaunchRecord &Launched);

} // namespace smem
