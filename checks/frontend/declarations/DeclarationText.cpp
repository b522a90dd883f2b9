#include "checks/frontend/declarations/DeclarationText.h"
#include "checks/frontend/dialect/ParsedFile.h"
#include "clang/AST/Decl.h"

namespace smem {

namespace tok = clang::tok;

std::optional<DeclarationText> DeclarationText::of(ParsedFile &Parsed,
                                                   const clang::VarDecl &Variable) {
  const TextSpan Named = Parsed.text().spanOf(Variable.getLocation());
  if (Variable.getLocation().isMacroID() || Named.Tokens.empty())
    return std::nullopt;
  const llvm::ArrayRef<RawToken> File = Parsed.text().wholeOf(Named.File).Tokens;
  const TextSpan Start = Parsed.text().spanOf(Variable.getBeginLoc());
  const RawToken *End = std::find_if(Named.Tokens.begin(), File.end(),
                                     [](const RawToken &Token) { return Token.Kind == tok::semi; });
  if (End == File.end() || Start.File != Named.File || Start.Tokens.empty())
    return std::nullopt;
  // Clang's range leaves out leading attributes.
  const RawToken *Begin = Start.Tokens.begin();
  while (Begin != File.begin() && std::prev(Begin)->Text == "__shared__")
    --Begin;
  DeclarationText Text;
  Text.Whole = {Named.File, {Begin, std::next(End)}};
  Text.Name = Named.Tokens.begin();
  Text.Contents = Parsed.text().contentsOf(Named.File);
  return Text;
}

const RawToken *DeclarationText::find(llvm::StringRef Word) const {
  const RawToken *Found =
      llvm::find_if(tokens(), [&](const RawToken &Token) { return Token.Text == Word; });
  return Found != tokens().end() ? Found : nullptr;
}

bool DeclarationText::declaresOthers() const {
  int Depth = 0;
  return llvm::any_of(tokens(), [&](const RawToken &Token) {
    // After the name, `<` and `>` are likelier to compare than to enclose.
    const llvm::StringRef Opening = &Token < Name ? "([{<" : "([{";
    const llvm::StringRef Closing = &Token < Name ? ")]}>" : ")]}";
    if (Opening.contains(Token.Text.front()))
      ++Depth;
    else if (Closing.contains(Token.Text.front()))
      Depth -= static_cast<int>(Token.Text.size());
    return Depth == 0 && Token.Kind == tok::comma;
  });
}

std::string DeclarationText::newLine() const {
  const llvm::StringRef Before = Contents.take_front(tokens().front().Offset);
  const llvm::StringRef Line = Before.substr(Before.rfind('\n') + 1);
  return (Contents.detectEOL() + Line.take_front(Line.find_first_not_of(" \t"))).str();
}

} // namespace smem
