// Finds the barrier that was meant for a place, and only stands elsewhere.
#pragma once

#include "checks/fixes/barriers/Barriers.h"

namespace smem::fixes {

/// The gap before the nearest barrier above or below `Place` in its block, if a barrier at `Place`
/// would leave that one nothing to order.
std::optional<Gap> misplacedBarrierFor(const FixRequest &Request, const Gap &Place, Scope Group);

} // namespace smem::fixes
