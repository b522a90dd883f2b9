// A file of the repository that is compiled into the binary (see checks/Embed.cmake).
#pragma once

#include "llvm/ADT/StringRef.h"

namespace smem {

struct EmbeddedFile {
  llvm::StringRef Path;     ///< Relative to the embedded folder.
  llvm::StringRef Contents; ///< Followed by a null byte.
};

} // namespace smem
