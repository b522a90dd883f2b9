// Follows a kernel's calls into the device functions of other files, as the device linker does.
#pragma once

#include "checks/frontend/lowering/DefinitionGraph.h"
#include "checks/frontend/lowering/Lowering.h"
#include "checks/model/Summary.h"
#include "llvm/ADT/StringMap.h"

namespace smem {

struct OutsideDefinition {
  ParsedFile *File = nullptr;
  Reach Reached;
};

/// The functions that one file offers to others.
class HelperFile {
public:
  explicit HelperFile(ParsedFile &Parsed);

  /// Null unless the file defines it.
  const clang::FunctionDecl *definitionOf(const Symbol &Called) const {
    return Offered.lookup(Called.Mangled);
  }
  /// Empty unless the file defines it as a device function, and it compiles.
  std::optional<OutsideDefinition> find(const Symbol &Called);

private:
  ParsedFile &Parsed;
  DefinitionGraph Graph;
  llvm::StringMap<const clang::FunctionDecl *> Offered; ///< By symbol.
};

using HelperFinder = llvm::function_ref<std::optional<OutsideDefinition>(const Symbol &)>;

struct LinkedHelpers {
  std::vector<LinkedCode> Code; ///< One for each file.
  bool UseSharedMemory = false;
};

/// Leaves in `Kernel.Undefined` those that are found nowhere, whichever file calls them.
LinkedHelpers linkHelpers(Reach &Kernel, HelperFinder Find);

} // namespace smem
