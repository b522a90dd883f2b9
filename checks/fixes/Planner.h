// Hands a finding to the kind of fix that suits its check.
#pragma once

#include "checks/fixes/Proposal.h"

namespace smem::fixes {

/// `Source` holds the edits under which `Fault` was reported.
Plan planFor(const Finding &Fault, const Places &Source);

} // namespace smem::fixes
