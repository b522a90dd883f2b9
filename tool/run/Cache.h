// Keeps each job's report for as long as nothing that it depends on changes.
#pragma once

#include "tool/project/Job.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/CachePruning.h"

namespace smem::tool {

std::string digestOf(llvm::StringRef Bytes);

/// Trouble with the disk only ever costs a hit: nothing here fails a run.
class Cache {
public:
  /// Under `XDG_CACHE_HOME`, pruned as `SMEM_TIDY_CACHE_POLICY` says. Fails on a bad policy.
  static llvm::Expected<Cache> forUser();

  Cache(std::string Directory, std::string ToolVersion, llvm::CachePruningPolicy Policy = {});

  /// Empty if it could not be made. The precompiled headers lie there too.
  const std::string &directory() const { return Directory; }

  /// The job's serialised report: a stored one, or else that of `Analyze`, which is then stored.
  /// `StillHolds` judges what a stored one took from other files.
  llvm::Expected<std::string>
  reportFor(const Job &Work, llvm::function_ref<llvm::Expected<FileReport>()> Analyze,
            llvm::function_ref<bool(const FileReport &)> StillHolds) const;

  /// Removes the least recently used files while the cache is over its size.
  void prune() const;

private:
  std::string Directory;
  std::string ToolVersion;
  llvm::CachePruningPolicy Policy;
};

} // namespace smem::tool
