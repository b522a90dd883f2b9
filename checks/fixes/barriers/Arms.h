// Puts a barrier in the arm of an `if` that needs it, so that other instantiations and other rounds
// of a loop pay nothing.
#pragma once

#include "checks/fixes/barriers/Barriers.h"
#include "checks/fixes/barriers/Separation.h"

namespace smem::fixes {

/// Whether `Gaps` lie in an arm that one round of a loop takes, or that a template's arguments
/// select. Instantiations that do not take it are seen to have no such race or will be run to tell.
bool isArmOfItsOwn(const FixRequest &Request, const Stretch &Gaps);

/// Of an `if constexpr` among `Gaps` that picks the barrier for each instantiation, the end of this
/// one's arm if it has none; and the gap before the `if`.
std::optional<std::pair<Gap, Gap>> bareArmIn(const FixRequest &Request, const Stretch &Gaps);

} // namespace smem::fixes
