// From the ledger to findings and a status. Nothing here runs a kernel or reads a file.
#pragma once

#include "checks/model/Report.h"
#include "checks/verdict/Obligations.h"

namespace smem {

struct Verdict {
  std::vector<Judgement> Judgements; ///< They point into the ledger.
  Obligations Owed;
  std::vector<Finding> Findings; ///< Only of enabled checks, and one for each cause.
};

Verdict decide(const Ledger &Book, const AnalysisOptions &Options);

/// `checked` if nothing is open.
KernelStatus statusOf(const Coverage &Covered);

} // namespace smem
