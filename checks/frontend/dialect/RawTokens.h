// Lexes text with no preprocessing, for code that the AST does not hold.
#pragma once

#include "clang/Basic/TokenKinds.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <vector>

namespace smem {

struct RawToken {
  clang::tok::TokenKind Kind; ///< A keyword is a `raw_identifier`.
  llvm::StringRef Text;
  unsigned Offset;
  bool StartsLine;

  unsigned end() const { return Offset + Text.size(); }
  bool isWord() const { return Kind == clang::tok::raw_identifier; }
  bool startsDirective() const { return StartsLine && Kind == clang::tok::hash; }
};

/// A null byte must follow `Text`. Comments are left out.
std::vector<RawToken> rawTokens(llvm::StringRef Text);

/// The tokens up to the end of the first logical line.
llvm::ArrayRef<RawToken> firstLine(llvm::ArrayRef<RawToken> Tokens);

/// `include` for an `#include` line.
inline llvm::StringRef directiveName(llvm::ArrayRef<RawToken> Line) {
  return Line.size() > 1 ? Line[1].Text : "";
}

} // namespace smem
