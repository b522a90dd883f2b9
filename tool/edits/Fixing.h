// --fix: writes the fixes, and lints again to tell what remains.
#pragma once

#include "tool/run/Lint.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace smem::tool {

/// Replaces `Result` with that of the fixed files. `LintAgain` repeats the run that gave it.
llvm::Error applyFixes(LintResult &Result,
                       llvm::function_ref<llvm::Expected<LintResult>()> LintAgain);

} // namespace smem::tool
