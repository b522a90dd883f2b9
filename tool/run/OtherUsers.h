// Checks each fix against the project's other files, whether or not they were asked for.
#pragma once

#include "tool/project/Project.h"

namespace smem::tool {

/// Gives the report of each job; empty where one failed.
using JobRunner =
    llvm::function_ref<std::vector<std::optional<FileReport>>(llvm::ArrayRef<Job> Jobs)>;

/// Puts a note in place of each fix that edits a library, or that does not suit another file which
/// includes or links to what it edits. `Inputs` are the paths that the user named.
void withdrawUnsuitableFixes(std::vector<Finding> &Findings, llvm::ArrayRef<std::string> Inputs,
                             Project &Sources, JobRunner Run);

} // namespace smem::tool
