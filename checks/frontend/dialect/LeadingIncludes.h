// The directives at the top of a file that are worth precompiling.
#pragma once

#include "llvm/ADT/StringRef.h"
#include <string>

namespace clang {
class HeaderSearchOptions;
} // namespace clang

namespace llvm::vfs {
class FileSystem;
} // namespace llvm::vfs

namespace smem {

struct LeadingIncludes {
  std::string Directives; ///< Without comments, so that files can share a precompiled header.
  unsigned Bytes = 0;     ///< How much of the file they stand for.
};

/// Stops before a header of the user's that holds a kernel, since that is what gets edited.
LeadingIncludes leadingIncludes(llvm::StringRef File, llvm::vfs::FileSystem &Files,
                                const clang::HeaderSearchOptions &Search);

} // namespace smem
