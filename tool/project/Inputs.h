// Turns the paths that the user named into the files worth a look.
#pragma once

#include "tool/project/Failure.h"
#include "tool/project/Project.h"

namespace smem::tool {

struct Input {
  std::string File;
  bool IsHeader = false;
  bool WasNamed = false; ///< By the user, and not found under a directory.
};

struct Inputs {
  std::vector<Input> Files; ///< Sorted, each once.
  std::vector<Failure> Failures;
};

/// No path means the current directory.
llvm::Expected<Inputs> collectInputs(llvm::ArrayRef<std::string> Paths, Project &Sources);

} // namespace smem::tool
