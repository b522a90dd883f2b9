// Runs the instantiations of one kernel under their launches, and judges what the runs prove.
#pragma once

#include "checks/model/Launch.h"
#include "checks/model/Report.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace smem {

struct KernelResult {
  std::vector<Finding> Findings; ///< Only of enabled checks, and one for each fault.
  KernelStatus Status = KernelStatus::Checked;
  std::string Reason;
  std::vector<Layout> Layouts;
  bool ReachesSharedMemory = true; ///< False if every use of it turns out to be dead code.
  uint64_t Steps = 0;
};

/// One kernel as it is written.
struct KernelFamily {
  size_t Instances = 0;
  /// Called at most once for each index, and not for instances beyond the limits on work.
  llvm::function_ref<llvm::Expected<std::shared_ptr<const Kernel>>(size_t)> Lower;
  llvm::function_ref<std::vector<Launch>(size_t)> LaunchesOf;
};

/// `FamiliesInFile` divides the file's work limit.
KernelResult analyzeKernel(const KernelFamily &Family, const AnalysisOptions &Options,
                           size_t FamiliesInFile);

} // namespace smem
