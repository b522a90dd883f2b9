// Tells a library's files from the user's own.
#pragma once

#include "llvm/ADT/StringRef.h"

namespace smem {

/// The nearest folder at or above `Path` that is a repository's top or holds libraries; or empty.
std::string homeOf(llvm::StringRef Path);

/// Whether `File` belongs to another repository than `Own` does, or lies in a folder for other
/// people's code that `Own` is not in. Both are absolute, and `Own` may be a folder.
bool isLibraryFile(llvm::StringRef File, llvm::StringRef Own);

} // namespace smem
