#include "checks/model/Report.h"
#include "llvm/Support/FormatVariadic.h"

namespace smem {

Finding coverageFinding(const KernelReport &Kernel) {
  const bool IsSkipped = Kernel.Status == KernelStatus::Skipped;
  Finding Result{IsSkipped ? Check::NotAnalyzed : Check::PartlyAnalyzed, Kernel.Where,
                 llvm::formatv("kernel '{0}' was {1} analysed: {2}", Kernel.Name,
                               Kernel.Status == KernelStatus::Partial ? "only partly" : "not",
                               Kernel.Reasons.front().Message),
                 Kernel.Name};
  Result.Notes.assign(Kernel.Reasons.begin() + (IsSkipped ? 1 : 0), Kernel.Reasons.end());
  return Result;
}

std::string solverWarning(const FileReport &Report) {
  return Report.SolverFailure + ", so kernels were run on fewer values and nothing is proved; put "
                                "a working 'z3' on the path, or name one in SMEM_TIDY_Z3";
}

} // namespace smem
