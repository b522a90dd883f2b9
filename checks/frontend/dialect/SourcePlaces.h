// Turns Clang's source locations into ours.
#pragma once

#include "checks/model/Location.h"
#include "clang/Basic/SourceManager.h"

namespace smem {

/// `Path` as `Location::File` holds it.
std::string absolutePath(const clang::FileManager &Files, llvm::StringRef Path);

/// Ignores `#line`, since an edit needs the real file.
Location locationOf(const clang::SourceManager &Sources, clang::SourceLocation Where);

/// As `Location::File` holds it.
std::string mainFileOf(const clang::SourceManager &Sources);

/// Whether `Where` is in a file that is no system or toolkit header.
bool isUserCode(const clang::SourceManager &Sources, clang::SourceLocation Where);

/// Whether `Where` lies in `Range`, once macros are taken back to where they are used.
bool covers(const clang::SourceManager &Sources, clang::SourceRange Range,
            clang::SourceLocation Where);

} // namespace smem
