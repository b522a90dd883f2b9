// Chooses the runs that reach a kernel's code under one launch.
#pragma once

#include "checks/explore/Trials.h"
#include "checks/explore/values/BlockShapes.h"

namespace smem {

/// Runs the typical scenario, a few more while they are cheap, and the rest only while some goal is
/// missed and `Budget` steps last.
void search(Trials &Runs, const BlockExpectations &Expected, uint64_t Budget);

} // namespace smem
