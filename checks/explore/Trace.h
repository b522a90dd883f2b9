// `SMEM_TIDY_TRACE=1` shows each run, the policy that decided each observation, and each edit
// that is tried.
#pragma once

#include "checks/model/Profile.h"
#include "checks/prover/Prover.h"
#include "checks/verdict/Verdict.h"

namespace smem {

void traceRun(const Kernel &Subject, const ConcreteLaunch &Values, const Run &Made,
              llvm::StringRef Prefix = "");
void traceProof(const KernelCode &Code, const ProofAttempt &Attempt);
void traceVerdict(const Verdict &Decided);

} // namespace smem
