// A project's files on disk: where it starts, and what belongs to it.
#pragma once

#include "tool/project/Failure.h"
#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <optional>
#include <vector>

namespace smem::tool {

enum class FileKind : uint8_t { CudaSource, CudaHeader, OtherSource, OtherHeader, Unrelated };

/// Goes by the extension.
FileKind kindOf(llvm::StringRef File);

/// The nearest folder at or above `Directory` that is a git work tree's top.
std::optional<std::string> repositoryOf(llvm::StringRef Directory);

/// The repository that `Directory` belongs to; with none, the outermost folder with a build file.
std::string projectRootOf(llvm::StringRef Directory);

bool hasBuildFile(llvm::StringRef Directory);
/// Whether it is a repository's top, or has a build file.
bool isProjectRoot(llvm::StringRef Directory);

struct Listing {
  std::vector<std::string> Files; ///< Sorted.
  std::vector<Failure> Unreadable;
};

/// The files under `Directory`, less build trees and what git ignores. A link to a folder
/// elsewhere is followed. Stops after looking at `MaxEntries` names.
Listing listFiles(llvm::StringRef Directory, size_t MaxEntries = SIZE_MAX);

} // namespace smem::tool
