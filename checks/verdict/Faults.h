// Lists all that a fix has to answer for.
#pragma once

#include "checks/model/ObservedFault.h"
#include "checks/verdict/Judgements.h"

namespace smem {

/// What no policy dismissed, once for each pair of sites. Each cause comes before its effects.
std::vector<ObservedFault> faultsAmong(llvm::ArrayRef<Judgement> All);

} // namespace smem
