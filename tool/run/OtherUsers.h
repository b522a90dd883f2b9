// Checks each fix against the project's other files, whether or not they were asked for.
#pragma once

#include "tool/run/JobRunner.h"

namespace smem::tool {

/// Puts a note in place of each fix that edits a library, or that does not suit another file which
/// includes or links to what it edits. `Inputs` are the paths that the user named.
void withdrawUnsuitableFixes(std::vector<Finding> &Findings, llvm::ArrayRef<std::string> Inputs,
                             Project &Sources, Linkage &Links, const JobRunner &Workers);

} // namespace smem::tool
