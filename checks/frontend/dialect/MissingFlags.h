// Tells from a parse's errors which flag the file's own build must pass.
#pragma once

#include "checks/frontend/dialect/ParseRequest.h"
#include "llvm/ADT/ArrayRef.h"
#include <optional>
#include <string>

namespace smem {

class ParsedFile;

/// One that is not among `Flags` and is likely to mend an error.
std::optional<std::string> findMissingFlag(ParsedFile &Parsed, llvm::ArrayRef<std::string> Flags);

/// Those of `Offered` whose lack hides most of the main file, or else may explain an error.
struct WantedMacros {
  std::vector<BuildMacro> Macros;
  bool HideTheFile = false;
};
WantedMacros findWantedMacros(ParsedFile &Parsed, llvm::ArrayRef<BuildMacro> Offered);

} // namespace smem
