// Tells the faults that have one cause from those that are unrelated.
#pragma once

#include "checks/verdict/Judgements.h"

namespace smem {

/// Whether some place lies between the two accesses of both races, which are of one instantiation.
bool spansOverlap(const Observation &A, const Observation &B);

/// The groups that one repair would mend, of the judgements that `Counts`. The cause leads each.
std::vector<std::vector<const Judgement *>>
groupByCause(llvm::ArrayRef<Judgement> All, llvm::function_ref<bool(const Judgement &)> Counts);

} // namespace smem
