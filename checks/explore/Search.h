// Chooses which scenarios to run in order to reach a kernel's code.
#pragma once

#include "checks/explore/Trials.h"

namespace smem {

/// What may keep a run from an access that another run would reach.
constexpr Taints OpenChoices = taint::Input | taint::Guess | taint::Opaque | taint::Shape;

/// Runs the typical scenario, a few more while they are cheap, and the rest only while code is
/// unreached, or a loop has not gone round twice, and `Budget` steps last.
void explore(Trials &Runs, uint64_t Budget);

} // namespace smem
