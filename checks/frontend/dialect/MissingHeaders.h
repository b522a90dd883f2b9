// What the headers that a parse lacked mean for its errors.
#pragma once

#include "checks/frontend/dialect/PreprocessorFacts.h"
#include "llvm/ADT/StringRef.h"

namespace smem {

/// What the user can do about the message `Error`.
std::string cureFor(llvm::StringRef Error, const PreprocessorFacts &Facts, bool HasToolkit);

/// Whether a header is missing or stood in for, and installing the toolkit would not be the cure.
bool lacksOthersHeaders(const PreprocessorFacts &Facts, bool HasToolkit);

} // namespace smem
