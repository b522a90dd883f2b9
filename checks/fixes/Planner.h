// Picks the kind of fix for a finding.
#pragma once

#include "checks/fixes/Proposal.h"

namespace smem::fixes {

/// `Related` are other faults that one edit should mend too, if it can.
Plan planFor(const Finding &Fault, llvm::ArrayRef<Finding> Related, const Places &Source);

} // namespace smem::fixes
