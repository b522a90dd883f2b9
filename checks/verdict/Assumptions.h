// Turns the faults that an acceptable assumption excuses into statements of that assumption.
#pragma once

#include "checks/model/Ledger.h"

namespace smem {

/// Adds a finding of `smem-unstated-assumption` for each launch, and each condition to `Stated`.
/// The faults themselves go, unless `KeepsFaults`.
void stateAssumptions(const Ledger &Book, std::vector<Finding> &Findings,
                      std::vector<std::string> &Stated, bool KeepsFaults);

} // namespace smem
