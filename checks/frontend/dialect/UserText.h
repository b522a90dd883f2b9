// The user's files as tokens, for what errors and conditionals keep out of the AST.
#pragma once

#include "checks/frontend/dialect/RawTokens.h"
#include "checks/model/Finding.h"
#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/MemoryBuffer.h"

namespace smem {

/// Tokens of one file, which is named as in `Location::File`.
struct TextSpan {
  std::string File;
  llvm::ArrayRef<RawToken> Tokens;

  bool contains(const TextSpan &Inner) const;
  bool holds(const Edit &Change) const;
  bool mentions(llvm::StringRef Word) const;
};

class UserText {
public:
  explicit UserText(const clang::SourceManager &Sources) : Sources(Sources) {}

  llvm::StringRef contentsOf(const std::string &File);
  TextSpan wholeOf(const std::string &File);
  /// A macro counts as the text that uses it. Empty if `Range` is not within one file.
  TextSpan spanOf(clang::SourceRange Range);
  Location locationOf(const std::string &File, const RawToken &Token);

private:
  struct Entry {
    std::unique_ptr<llvm::MemoryBuffer> Buffer;
    std::vector<RawToken> Tokens;
  };

  const clang::SourceManager &Sources;
  llvm::StringMap<Entry> Files;
};

} // namespace smem
