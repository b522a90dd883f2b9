// Tells from a parse's errors which flag the file's own build must pass.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include <optional>
#include <string>

namespace smem {

class ParsedFile;

/// One that is not among `Flags` and is likely to mend an error.
std::optional<std::string> findMissingFlag(ParsedFile &Parsed, llvm::ArrayRef<std::string> Flags);

} // namespace smem
