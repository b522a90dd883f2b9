// The source text behind findings, read once, for snippets, fingerprints and NOLINT.
#pragma once

#include "checks/model/Location.h"
#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/StringMap.h"
#include <memory>

namespace clang {
class SourceManagerForFile;
} // namespace clang

namespace smem::tool {

class SourceFiles {
public:
  SourceFiles();
  ~SourceFiles();

  clang::SourceManager &manager();

  /// Invalid if the file cannot be read. The manager knows the file by its display path.
  clang::SourceLocation locate(const Location &Where);

  /// Empty if the file cannot be read.
  llvm::StringRef text(llvm::StringRef File);

  /// The whole line that holds `Where`, with no line end.
  llvm::StringRef line(const Location &Where);

  Location locationAt(llvm::StringRef File, unsigned Offset);

  /// The column of `Where` in characters, as SARIF and GitHub count.
  unsigned characterColumn(const Location &Where);

private:
  clang::FileID load(llvm::StringRef File);

  std::unique_ptr<clang::SourceManagerForFile> Owner;
  llvm::StringMap<clang::FileID> Loaded;
};

} // namespace smem::tool
