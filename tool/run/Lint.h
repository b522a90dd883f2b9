// A whole run: from the paths that the user named to one merged report.
#pragma once

#include "checks/model/Report.h"
#include "tool/project/Failure.h"
#include "tool/project/Settings.h"
#include "tool/run/Workers.h"
#include <functional>

namespace smem::tool {

struct LintResult;

struct LintRequest {
  std::vector<std::string> Paths; ///< Files and directories, as typed.
  ProjectSettings Project;
  WorkerLimits Workers;
  unsigned Shard = 0; ///< From 0.
  unsigned ShardCount = 1;
  bool UseCache = true;
  /// Takes out the findings of a baseline, before time is spent on vetting their fixes.
  std::function<void(LintResult &)> DropKnown;

  /// The folder of the first path, which stands for the run where one place must.
  std::string firstDirectory() const;
};

struct LintResult {
  FileReport Report; ///< Merged, and with NOLINT applied.
  std::vector<Failure> Failures;
  std::vector<std::string> FilesRead; ///< With those that were looked for in vain.
  size_t FileCount = 0;
  size_t FixedCount = 0;    ///< Findings that `--fix` has mended.
  size_t BaselineCount = 0; ///< Findings that a baseline has taken out of `Report`.
};

/// Failures are printed as well as returned. An error means that the run could not start.
llvm::Expected<LintResult> lint(const LintRequest &Request);

} // namespace smem::tool
