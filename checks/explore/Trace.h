// `SMEM_TIDY_TRACE=1` shows each run, and the policy that decided each observation.
#pragma once

#include "checks/verdict/Verdict.h"

namespace smem {

void traceRun(const Kernel &Subject, const ConcreteLaunch &Values, const Run &Made, uint64_t Steps);
void traceVerdict(const Verdict &Decided);

} // namespace smem
