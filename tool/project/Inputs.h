// Turns the paths that the user named into the files worth a look.
#pragma once

#include "tool/project/Failure.h"
#include "tool/project/Linkage.h"

namespace smem::tool {

struct Input {
  std::string File;
  bool IsHeader = false;
  bool WasNamed = false; ///< By the user, and not found under a directory.
};

struct Inputs {
  std::vector<Input> Files; ///< Sorted, each once.
  /// Found under a directory, in a library's folder. They count only as far as the project uses
  /// them.
  std::vector<std::string> Vendored;
  std::vector<std::string> Callers; ///< Named C++ files with no device code, which lead to some.
  std::vector<Failure> Failures;
};

/// No path means the current directory.
llvm::Expected<Inputs> collectInputs(llvm::ArrayRef<std::string> Paths, Project &Sources,
                                     Linkage &Links);

} // namespace smem::tool
