// Turns Clang's source locations into ours.
#pragma once

#include "checks/model/Location.h"
#include "clang/Basic/SourceManager.h"

namespace smem {

/// `Path` as `Location::File` holds it.
std::string absolutePath(const clang::FileManager &Files, llvm::StringRef Path);

/// Ignores `#line`, since an edit needs the real file.
Location locationOf(const clang::SourceManager &Sources, clang::SourceLocation Where);

} // namespace smem
