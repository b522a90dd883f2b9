#include "checks/frontend/lowering/PassDependence.h"
#include "checks/frontend/dialect/Conditionals.h"
#include "checks/frontend/dialect/ParsedFile.h"
#include "clang/AST/Attr.h"
#include "clang/AST/Decl.h"

namespace smem {

using namespace clang;

/// The names that a branch at file scope declares: a word before `=`, `(`, `{` or `;` there.
static void addDeclaredNames(llvm::ArrayRef<RawToken> Tokens, llvm::StringSet<> &Names) {
  int Depth = 0;
  for (; Tokens.size() > 1; Tokens = Tokens.drop_front(
                                Tokens.front().startsDirective() ? firstLine(Tokens).size() : 1)) {
    const RawToken &Token = Tokens.front();
    Depth += static_cast<int>(Token.Kind == tok::l_brace || Token.Kind == tok::l_paren);
    Depth -= static_cast<int>(Token.Kind == tok::r_brace || Token.Kind == tok::r_paren);
    if (Depth == 0 && Token.isWord() && !Token.Text.starts_with("__") &&
        llvm::is_contained({tok::equal, tok::l_paren, tok::l_brace, tok::semi}, Tokens[1].Kind))
      Names.insert(Token.Text);
  }
}

PassDependence::PassDependence(ParsedFile &Parsed) : Parsed(Parsed) {
  if (llvm::none_of(Parsed.facts().UserFiles, [&](const std::string &File) {
        return Parsed.text().contentsOf(File).contains("__CUDA_ARCH_");
      }))
    return;
  const Conditionals &All = Parsed.conditionals();
  llvm::StringSet<> Sought = All.macrosOfPass();
  Sought.insert("__CUDA_ARCH__");
  // A conditional inside a declaration is found by its own words.
  const std::vector<TextSpan> Declarations = declarationTexts(Parsed);
  for (const Branch &Guarded : All.branches())
    for (const RawToken &Token : Guarded.Directive)
      if (Token.Text.starts_with("__CUDA_ARCH_") && Token.Text != "__CUDA_ARCH_LIST__")
        Sought.insert(Token.Text);
  llvm::StringSet<> SoughtOnHost = Sought;
  for (const Branch &Guarded : All.branches())
    if (All.dependenceOf(Guarded).OnPass && llvm::none_of(Declarations, [&](const TextSpan &Text) {
          return Text.contains({Guarded.Body.File, Guarded.Directive});
        })) {
      addDeclaredNames(Guarded.Body.Tokens, Sought);
      if (All.mayDifferOnHost(Guarded))
        addDeclaredNames(Guarded.Body.Tokens, SoughtOnHost);
    }
  InHostCode.emplace(Parsed, std::move(SoughtOnHost), /*FromHost=*/true);
  OfPass.emplace(Parsed, std::move(Sought));
}

bool PassDependence::affects(const FoundKernel &Kernel) {
  return OfPass && (!Kernel.Hidden.empty() || llvm::any_of(Kernel.Code, [&](const TextSpan &Text) {
           return OfPass->in(Text.Tokens);
         }));
}

bool PassDependence::affectsLaunches(llvm::ArrayRef<const FunctionDecl *> HostFunctions) {
  if (!OfPass)
    return false;
  llvm::StringSet<> Launchers;
  for (const FunctionDecl *Function : HostFunctions) {
    if (InHostCode->in(Parsed.text().spanOf(Function->getSourceRange()).Tokens))
      return true;
    if (Function->getIdentifier() != nullptr && !Function->hasAttr<CUDADeviceAttr>())
      Launchers.insert(Function->getName());
  }
  const Conditionals &All = Parsed.conditionals();
  return llvm::any_of(All.branches(), [&](const Branch &Guarded) {
    const auto BearsOnLaunch = [&](const RawToken &Token) {
      const llvm::StringRef Word = Token.Text;
      return Word == "<<<" || Launchers.contains(Word) || Word.starts_with("cudaLaunch") ||
             Word.starts_with("cuLaunch") || Word.starts_with("cudaGraph") ||
             (Word.starts_with("cu") && Word.contains("SetAttribute"));
    };
    return Guarded.WasSkipped && llvm::any_of(Guarded.Body.Tokens, BearsOnLaunch) &&
           All.mayDifferOnHost(Guarded) && !All.isForAnotherPlatform(Guarded);
  });
}

} // namespace smem
