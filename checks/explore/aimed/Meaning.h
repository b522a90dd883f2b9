// Decides whether the values that show a fault are meant. They are, unless an acceptable assumption
// excludes them all.
#pragma once

#include "checks/explore/aimed/AimedSearch.h"
#include "checks/verdict/Case.h"

namespace smem {

/// For a fault that other guesses avoid, or that only the solver's values show. It makes runs for
/// up to `Steps`. Empty if it finds neither an assumption nor a case in which the fault is sure.
std::optional<Meaning> meaningOf(const Case &Fault, AimedSearch &Search, uint64_t Steps);

} // namespace smem
