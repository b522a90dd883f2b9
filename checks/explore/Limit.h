// smem-limit: a launch asks for more shared memory than it may have. It needs no run.
#pragma once

#include "checks/model/Evidence.h"
#include "checks/model/Report.h"

namespace smem {

/// `Assignments` are values of the launch's unknowns that meet its guards. `Source->Site` is
/// empty if no launch is in sight; only the static size can then be at fault.
std::optional<Finding> checkLimit(const std::shared_ptr<const Kernel> &Subject,
                                  const std::shared_ptr<const Launch> &Source,
                                  llvm::ArrayRef<std::vector<int64_t>> Assignments,
                                  const AnalysisOptions &Options);

/// For a kernel that is not run, since it uses no shared memory itself.
std::vector<Finding> checkLimits(const std::shared_ptr<const Kernel> &Subject,
                                 llvm::ArrayRef<Launch> Launches, const AnalysisOptions &Options);

/// Whether `Source` asks for a constant number of bytes that it may not be granted. That takes no
/// values for its unknowns, which are costly to find.
bool mayExceedLimit(const Kernel &Subject, const Launch &Source, const AnalysisOptions &Options);

} // namespace smem
