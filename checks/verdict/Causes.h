// Tells the faults that have one cause from those that are unrelated.
#pragma once

#include "checks/verdict/Judgements.h"

namespace smem {

/// Whether some place lies between the two accesses of both races, which are of one instantiation.
bool spansOverlap(const Observation &A, const Observation &B);

/// Of the judgements that are shown, the first of each group that one repair would mend.
std::vector<const Judgement *> causesAmong(llvm::ArrayRef<Judgement> All);

} // namespace smem
