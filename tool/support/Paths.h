// Paths as the tool compares them and as it shows them.
#pragma once

#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace smem::tool {

const std::string &currentDirectory();

/// `Path` from `Base`, with no `.` or `..` parts. Symbolic links stay.
std::string absoluteFrom(llvm::StringRef Base, llvm::StringRef Path);

/// One name for a file however it was reached; `Path` itself if there is no such file.
std::string realPath(llvm::StringRef Path);

/// Whether `Path` is `Directory` or lies under it, going by their names alone.
bool isUnder(llvm::StringRef Path, llvm::StringRef Directory);

/// `Path` relative to `Directory` if it lies under it, through links or not; else unchanged.
std::string relativeTo(llvm::StringRef Path, llvm::StringRef Directory);

inline std::string displayPath(llvm::StringRef Path) {
  return relativeTo(Path, currentDirectory());
}

/// `Directory` and each directory above it, nearest first.
std::vector<llvm::StringRef> ancestorsOf(llvm::StringRef Directory);

/// Orders files by how closely they belong with `File`: by the folders between, then by its name.
bool isNearer(llvm::StringRef File, llvm::StringRef Left, llvm::StringRef Right);

/// What a folder holds, sorted. Nothing if it cannot be read.
std::vector<std::string> entriesOf(llvm::StringRef Directory);

} // namespace smem::tool
