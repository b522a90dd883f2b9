// Words the finding that comes of a judgement.
#pragma once

#include "checks/verdict/Judgements.h"

namespace smem {

Finding findingOf(const Judgement &Judged);
/// For a cause, and what it explains.
Finding findingOf(llvm::ArrayRef<const Judgement *> Group);

} // namespace smem
