// Performs jobs in workers and through the cache.
#pragma once

#include "tool/project/Linkage.h"
#include "tool/run/Cache.h"
#include "tool/run/Workers.h"

namespace smem::tool {

class JobRunner {
public:
  /// `Results` is null for no cache.
  JobRunner(const WorkerLimits &Limits, const Cache *Results, Linkage &Links)
      : Limits(Limits), Results(Results), Links(Links) {}

  using ReportDone = llvm::function_ref<void(size_t Index, llvm::Expected<FileReport> Report)>;

  /// Calls `Done` as each one ends.
  void run(llvm::ArrayRef<Job> Jobs, ReportDone Done) const;
  /// The report of each job; empty where one failed.
  std::vector<std::optional<FileReport>> reportsOf(llvm::ArrayRef<Job> Jobs) const;
  /// Null if the file cannot be read. A worker that asks gets a worker of its own.
  const Summary *summaryOf(const Unit &File) const;

private:
  llvm::Expected<std::string> perform(Job Work) const;

  const WorkerLimits &Limits;
  const Cache *Results;
  Linkage &Links;
  mutable std::map<const Unit *, std::optional<Summary>> Summaries;
};

} // namespace smem::tool
