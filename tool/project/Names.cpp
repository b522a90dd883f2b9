#include "tool/project/Names.h"
#include "tool/project/Outline.h"
#include "llvm/ADT/STLExtras.h"

namespace smem::tool {

using llvm::StringRef;
namespace tok = clang::tok;

namespace {

class NameReader {
public:
  void read(const clang::Token &Token, StringRef Word) {
    if (Token.isAtStartOfLine())
      Directive = Token.is(tok::hash) ? std::optional(StringRef()) : std::nullopt;
    if (Directive)
      readDirective(Word);
    else if (Now.Braces > 0)
      readBody(Token, Word);
    else
      readDeclaration(Token, Word);
  }

  Names Found;

private:
  /// The declaration that is being read, at the level of a namespace or a class.
  struct Declaration {
    std::vector<StringRef> Functions; ///< A macro before the true name looks the same.
    StringRef Candidate;              ///< The name that a parenthesis would now follow.
    unsigned Braces = 0;
    unsigned Parentheses = 0;
    unsigned Angles = 0;
    bool InInitializer = false;
    bool IsOnDevice = false;
    bool IsLocal = false;
  };

  void use(StringRef Word) {
    if (!Word.empty())
      ++Found[Word].Uses;
  }

  /// Each arm of a conditional may open the same brace.
  void readDirective(StringRef Word) {
    if (*Directive == "define")
      use(Word);
    if (!Directive->empty() || Word.empty())
      return;
    Directive = Word;
    if (Word.starts_with("if"))
      AtConditionals.push_back(Now);
    else if (Word.starts_with("el") && !AtConditionals.empty())
      Now = AtConditionals.back();
    else if (Word == "endif" && !AtConditionals.empty())
      AtConditionals.pop_back();
  }

  void readBody(const clang::Token &Token, StringRef Word) {
    use(Word);
    if (Token.is(tok::l_brace))
      ++Now.Braces;
    else if (Token.is(tok::r_brace) && --Now.Braces == 0)
      Now = {};
  }

  void readDeclaration(const clang::Token &Token, StringRef Word) {
    if (Now.Parentheses > 0 || Now.InInitializer)
      use(Word);
    if (Token.is(tok::l_paren) && Now.Parentheses++ == 0 && !Now.InInitializer &&
        !Now.Candidate.empty())
      Now.Functions.push_back(std::exchange(Now.Candidate, {}));
    if (Token.is(tok::r_paren) && Now.Parentheses > 0)
      --Now.Parentheses;
    if (Now.Parentheses > 0)
      return;
    if (Token.isOneOf(tok::semi, tok::l_brace, tok::r_brace))
      endDeclaration(Token.is(tok::l_brace));
    else if (Token.is(tok::less))
      ++Now.Angles;
    else if (Token.isOneOf(tok::greater, tok::greatergreater))
      Now.Angles -= std::min(Now.Angles, Token.getLength());
    else if (Now.Angles == 0)
      readSpecifier(Token, Word);
  }

  void readSpecifier(const clang::Token &Token, StringRef Word) {
    Now.InInitializer |= Token.is(tok::equal);
    Now.IsOnDevice |= Word == "__device__" || Word == "__global__";
    Now.IsLocal |= Word == "static" || Word.contains("inline");
    if (Word == "namespace" || Word == "extern" || Word == "class" || Word == "struct")
      Now.Functions.clear();
    Now.Candidate = Word.ends_with("__") || Word == "alignas" ? "" : Word;
  }

  void endDeclaration(bool OpensBrace) {
    for (const StringRef Name : Now.Functions) {
      NameRoles &Roles = Found[Name];
      (OpensBrace ? Roles.HasBody : Roles.HasPrototype) = true;
      Roles.IsOnDevice |= Now.IsOnDevice;
      Roles.IsOffered |= OpensBrace && !Now.IsLocal;
    }
    const bool OpensCode = OpensBrace && (!Now.Functions.empty() || Now.InInitializer);
    Now = {.Braces = OpensCode ? 1U : 0U};
  }

  Declaration Now;
  std::vector<Declaration> AtConditionals;
  std::optional<StringRef> Directive; ///< The name of the one on this line, once it is read.
};

} // namespace

Names namesIn(StringRef Text) {
  NameReader Reader;
  forEachToken(Text, [&](const clang::Token &Token, StringRef Word) { Reader.read(Token, Word); });
  return std::move(Reader.Found);
}

} // namespace smem::tool
