// What speaks against an assumption: a case that the source provides for, and that it excludes.
#pragma once

#include "checks/explore/aimed/Vocabulary.h"
#include "checks/prover/Prover.h"

namespace smem {

struct Objection {
  Term Case; ///< The launches, or the threads, that the source provides for.
  Note Shown;
};

/// None if the assumption is acceptable, or if the solver cannot tell. `Faulty` and `Clean` are
/// values that have been run.
std::vector<Objection> objectionsTo(const Assumption &Assumed, const Assignments &Faulty,
                                    const Assignments &Clean, const Launch &Source,
                                    Prover &Symbolic);

/// The greatest value that a guard states for an unknown, unless that only keeps it within a type.
std::optional<int64_t> statedMaximum(const Launch &Source, unsigned Index);

} // namespace smem
