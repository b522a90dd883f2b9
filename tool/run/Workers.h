// Runs tasks in processes of their own, so that a crash or a hang costs one task.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace smem::tool {

/// These limits only stop a fault in Clang or in the tool from taking the machine with it. The
/// analysis has budgets of its own, counted in work, and stays far below them.
struct WorkerLimits {
  unsigned Processes = 1;
  unsigned CpuSeconds = 300;                ///< Parsing PyTorch's headers takes about 20.
  uint64_t MemoryBytes = uint64_t{8} << 30; ///< And about 1 GB.
  bool InProcess = false; ///< No workers and no limits, for a debugger or profiler.
};

using Task = llvm::function_ref<llvm::Expected<std::string>(size_t Index)>;
using TaskDone = llvm::function_ref<void(size_t Index, llvm::Expected<std::string> Result)>;

/// Calls `Run` in a worker for each index below `Count`, and `Done` here as each one ends.
void runInWorkers(size_t Count, const WorkerLimits &Limits, Task Run, TaskDone Done);

} // namespace smem::tool
