// Writes the folder that the runner works on: each program before and after its fixes.
#pragma once

#include "tool/run/Lint.h"

namespace smem::tool {

/// Lints each of `Request.Paths`, or each bundled sample if there is none, and never changes it.
/// `Folder` must be new, empty or an earlier export.
llvm::Error exportPrograms(LintRequest Request, const std::string &Folder);

/// Where the runner is in such a folder.
inline std::string runnerIn(const std::string &Folder) { return Folder + "/run"; }

} // namespace smem::tool
