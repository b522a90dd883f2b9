// Words the finding that comes of a judgement.
#pragma once

#include "checks/verdict/Judgements.h"

namespace smem {

Finding findingOf(const Judgement &Judged);

} // namespace smem
