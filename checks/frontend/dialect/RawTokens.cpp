#include "checks/frontend/dialect/RawTokens.h"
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

llvm::ArrayRef<RawToken> firstLine(llvm::ArrayRef<RawToken> Tokens) {
  const auto StartsLine = [](const RawToken &Token) { return Token.StartsLine; };
  return Tokens.take_front(1 + Tokens.drop_front().take_until(StartsLine).size());
}

} // namespace smem
