#include "checks/frontend/lowering/UnparsedKernels.h"

namespace smem {
namespace {

namespace tok = clang::tok;

/// The word before the parameters. An attribute such as `__launch_bounds__(256)` is not it.
const RawToken *nameIn(llvm::ArrayRef<RawToken> Head) {
  const RawToken *Name = Head.begin();
  int Depth = 0;
  for (const RawToken &Token : Head.drop_back()) {
    Depth += static_cast<int>(Token.Kind == tok::l_paren || Token.Kind == tok::less);
    Depth -= static_cast<int>(Token.Kind == tok::r_paren || Token.Kind == tok::greater);
    const tok::TokenKind Next = std::next(&Token)->Kind;
    if (Depth == 0 && Token.isWord() && !Token.Text.ends_with("__") &&
        (Next == tok::l_paren || Next == tok::less))
      Name = &Token;
  }
  return Name;
}

/// `Tokens` start at the opening brace. An unbalanced body ends where the next kernel starts.
const RawToken *endOfBody(llvm::ArrayRef<RawToken> Tokens) {
  int Depth = 0;
  for (const RawToken &Token : Tokens) {
    if (Token.Text == "__global__")
      return &Token;
    Depth += static_cast<int>(Token.Kind == tok::l_brace);
    Depth -= static_cast<int>(Token.Kind == tok::r_brace);
    if (Depth == 0)
      return std::next(&Token);
  }
  return Tokens.end();
}

} // namespace

std::vector<KernelText> kernelsInText(const TextSpan &Text) {
  std::vector<KernelText> Kernels;
  for (llvm::ArrayRef<RawToken> Rest = Text.Tokens; !Rest.empty();
       Rest = Rest.drop_front(Rest.front().startsDirective() ? firstLine(Rest).size() : 1)) {
    if (Rest.front().Text != "__global__")
      continue;
    const llvm::ArrayRef<RawToken> Head = Rest.take_until([](const RawToken &Token) {
      return Token.Kind == tok::l_brace || Token.Kind == tok::semi;
    });
    const llvm::ArrayRef<RawToken> Body = Rest.drop_front(Head.size());
    if (!Body.empty() && Body.front().Kind == tok::l_brace)
      Kernels.push_back({nameIn(Head), {Text.File, {Head.begin(), endOfBody(Body)}}});
  }
  return Kernels;
}

} // namespace smem
