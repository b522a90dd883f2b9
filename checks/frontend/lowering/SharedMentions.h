// Judges from its words whether code might use shared memory, where there is no sound AST to ask.
#pragma once

#include "checks/frontend/dialect/RawTokens.h"
#include "llvm/ADT/StringSet.h"

namespace smem {

class ParsedFile;

class SharedMentions {
public:
  explicit SharedMentions(ParsedFile &Parsed) : Parsed(Parsed) {}

  /// Whether `Tokens` hold `__shared__` or PTX for shared memory, or name a macro, function, class
  /// or variable that leads to either.
  bool in(llvm::ArrayRef<RawToken> Tokens);

  /// The words of `Tokens`, and those of the user's macros among them.
  llvm::StringSet<> wordsOf(llvm::ArrayRef<RawToken> Tokens) const;

private:
  void addWord(llvm::StringRef Word, llvm::StringSet<> &Words) const;
  bool anyLeadsToShared(const llvm::StringSet<> &Words) const;
  void findNames();

  ParsedFile &Parsed;
  llvm::StringSet<> Names; ///< That lead to shared memory. Empty until first needed.
};

} // namespace smem
