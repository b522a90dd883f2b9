// Fills the ledger of one kernel from its instantiations and launches, and has it judged.
#pragma once

#include "checks/explore/History.h"
#include "checks/model/ObservedFault.h"
#include "checks/model/Report.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace smem {

/// One kernel as it is written.
struct KernelFamily {
  Location Where;
  std::vector<Gap> Unseen; ///< What the front end could not supply.
  /// The instantiations that use no shared memory, with no body, and their launches that ask for
  /// some.
  std::vector<std::pair<std::shared_ptr<const Kernel>, std::vector<Launch>>> Plain;
  size_t Instances = 0; ///< The others.

  /// Called at most once for each index, and not for instances beyond the limits on work.
  llvm::function_ref<llvm::Expected<std::shared_ptr<const Kernel>>(size_t)> Lower;
  llvm::function_ref<std::vector<Launch>(size_t)> LaunchesOf;
  /// Only to confirm an edit: what was run before it.
  const History *Past = nullptr;
  uint64_t StepsInFull = 0; ///< Instantiations and launches go on beyond the limit, up to these.
  uint64_t Definitions = 0; ///< That its instantiations reach, summed. It tells how large they are.
};

struct KernelResult {
  std::vector<Finding> Findings; ///< Only of enabled checks, and one for each cause.
  Coverage Covered;
  bool HasSharedAccess = false; ///< False if every use of shared memory turns out to be dead code.
  std::vector<Layout> Layouts;
  uint64_t Steps = 0;
  bool IsCutShort = false;      ///< The limit on work left instantiations or launches out.
  bool DependsOnValues = false; ///< Knowing more of its launches' values may change the verdict.

  // Only if fixes are wanted or being confirmed.
  std::vector<ObservedFault> Faults;
  History Runs;
  bool RepeatsPast = true; ///< Each past trial that had run to its end has done so again.
};

/// `FamiliesInFile` divides the file's limit on work.
KernelResult analyzeKernel(const KernelFamily &Family, const AnalysisOptions &Options,
                           size_t FamiliesInFile);

} // namespace smem
