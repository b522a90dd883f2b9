// Tells the faults that have one cause from those that are unrelated.
#pragma once

#include "checks/verdict/Judgements.h"

namespace smem {

/// Of the judgements that are shown, the first of each group that one repair would mend.
std::vector<const Judgement *> causesAmong(llvm::ArrayRef<Judgement> All);

} // namespace smem
