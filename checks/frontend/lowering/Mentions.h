// Judges from its words what code might lead to, where the AST does not say.
#pragma once

#include "checks/frontend/dialect/UserText.h"
#include "llvm/ADT/StringSet.h"

namespace smem {

class ParsedFile;

/// PTX for shared memory counts as this word too.
constexpr llvm::StringLiteral SharedKeyword = "__shared__";

class Mentions {
public:
  /// `FromHost` leaves out the functions that only the device can call.
  Mentions(ParsedFile &Parsed, llvm::StringSet<> Sought, bool FromHost = false)
      : Parsed(Parsed), Sought(std::move(Sought)), FromHost(FromHost) {}

  /// Whether `Tokens` hold one of the words that are sought, or name a macro, function, class or
  /// variable that leads to one.
  bool in(llvm::ArrayRef<RawToken> Tokens);
  /// The words of `Tokens`, and those of the user's macros among them. A word that follows `.` or
  /// `->` is given with a dot before it.
  llvm::StringSet<> wordsOf(llvm::ArrayRef<RawToken> Tokens) const;

private:
  void addWord(llvm::StringRef Word, llvm::StringSet<> &Words) const;
  void findNames();

  ParsedFile &Parsed;
  llvm::StringSet<> Sought;
  bool FromHost;
  llvm::StringSet<> Names; ///< That lead to one of `Sought`. Empty until first needed.
};

/// The text of each function, class and variable at namespace scope.
std::vector<TextSpan> declarationTexts(ParsedFile &Parsed);

} // namespace smem
