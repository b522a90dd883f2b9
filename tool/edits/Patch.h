// Fixes as files for other tools to apply.
#pragma once

#include "tool/edits/Changes.h"

namespace smem::tool {

/// The folder that a patch's paths start from: the current one, if it holds every file. Neither git
/// nor `patch` follows a path out of the folder that it runs in.
std::string patchBase(const Changes &All);

/// A unified diff, for `git apply` or `patch -p1`.
std::string unifiedDiff(const Changes &All);

/// clang-tidy's YAML, for `clang-apply-replacements`. It lists every finding, and each edit once.
std::string exportedFixes(llvm::ArrayRef<Finding> Findings);

} // namespace smem::tool
