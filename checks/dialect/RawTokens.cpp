#include "checks/dialect/RawTokens.h"
#include "clang/Basic/LangOptions.h"
#include "clang/Lex/Lexer.h"

namespace smem {

std::vector<RawToken> rawTokens(llvm::StringRef Text) {
  clang::LangOptions Language;
  Language.CPlusPlus = Language.CPlusPlus11 = Language.CPlusPlus14 = true;
  Language.LineComment = Language.RawStringLiterals = Language.CUDA = true;
  clang::Lexer Lexer({}, Language, Text.begin(), Text.begin(), Text.end());
  std::vector<RawToken> Tokens;
  clang::Token Next;
  for (Lexer.LexFromRawLexer(Next); Next.isNot(clang::tok::eof); Lexer.LexFromRawLexer(Next)) {
    const unsigned Offset = Lexer.getCurrentBufferOffset() - Next.getLength();
    Tokens.push_back(
        {Next.getKind(), Text.substr(Offset, Next.getLength()), Offset, Next.isAtStartOfLine()});
  }
  return Tokens;
}

} // namespace smem
