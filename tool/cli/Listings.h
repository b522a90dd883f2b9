// Says what a run would do, and does not lint: `--list-checks` and `--dry-run`.
#pragma once

#include "tool/cli/CommandLine.h"

namespace smem::tool {

llvm::Expected<ExitStatus> listChecks(const LintRequest &Request);
llvm::Expected<ExitStatus> listJobs(const LintRequest &Request);

} // namespace smem::tool
