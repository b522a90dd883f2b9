// Splits an update such as `s[t] += s[t - 1]` into its reads, a barrier, and its write.
#pragma once

#include "checks/fixes/Proposal.h"
#include "checks/fixes/barriers/Barriers.h"

namespace smem::fixes {

/// `Place` is the gap before the update. Like updates that directly follow are split with it.
void addSplitUpdate(Plan &Fixes, const FixRequest &Request, const Gap &Place, Scope Group);

} // namespace smem::fixes
