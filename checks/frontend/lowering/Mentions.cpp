#include "checks/frontend/lowering/Mentions.h"
#include "checks/frontend/dialect/ParsedFile.h"
#include "checks/frontend/dialect/SourcePlaces.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Lex/Preprocessor.h"

namespace smem {

using namespace clang;

namespace {

bool isSharedPtx(llvm::StringRef Literal) {
  return Literal.contains(".shared") || Literal.contains("mbarrier.") ||
         Literal.contains("wgmma.mma");
}

/// The declarations at namespace scope that a kernel can name. A member counts as its class.
class NamedTexts : public DynamicRecursiveASTVisitor {
public:
  bool TraverseDecl(Decl *Declaration) override {
    if (!isa_and_nonnull<FunctionDecl, RecordDecl, VarDecl, TypedefNameDecl>(Declaration))
      return DynamicRecursiveASTVisitor::TraverseDecl(Declaration);
    if (isLeftOut(*Declaration))
      return true;
    const auto *Owner = dyn_cast<RecordDecl>(Declaration->getDeclContext());
    const NamedDecl *Named = Owner != nullptr ? Owner : cast<NamedDecl>(Declaration);
    if (Named->getIdentifier() != nullptr && !Named->hasAttr<CUDAGlobalAttr>())
      Found.emplace_back(Named->getName(), Declaration->getSourceRange());
    else
      Unnamed.push_back(Declaration->getSourceRange());
    // A template may call a method of an object whose class it never names.
    if (const auto *Class = dyn_cast<CXXRecordDecl>(Declaration);
        Class && Class->isThisDeclarationADefinition())
      for (const Decl *Member : Class->decls())
        if (const FunctionDecl *Method = Member->getAsFunction();
            Method && Method->getIdentifier() && !isLeftOut(*Method))
          Found.emplace_back("." + Method->getName().str(), Member->getSourceRange());
    return true;
  }

  bool isLeftOut(const Decl &Declaration) const {
    return FromHost && isa<FunctionDecl>(Declaration) && Declaration.hasAttr<CUDADeviceAttr>() &&
           !Declaration.hasAttr<CUDAHostAttr>();
  }

  bool FromHost = false;
  std::vector<std::pair<std::string, SourceRange>> Found;
  std::vector<SourceRange> Unnamed; ///< Kernels and operators.
};

} // namespace

void Mentions::addWord(llvm::StringRef Word, llvm::StringSet<> &Words) const {
  if (!Words.insert(Word).second)
    return;
  const Preprocessor &PP = Parsed.preprocessor();
  // Every definition counts, since a macro may be undefined again after its use.
  for (const MacroDirective *Directive =
           PP.getLocalMacroDirectiveHistory(PP.getIdentifierInfo(Word));
       Directive != nullptr; Directive = Directive->getPrevious()) {
    const auto *Definition = dyn_cast<DefMacroDirective>(Directive);
    if (Definition == nullptr || !isUserCode(Parsed.sources(), Definition->getLocation()))
      continue;
    for (const Token &Part : Definition->getInfo()->tokens()) {
      if (Part.is(tok::string_literal) && isSharedPtx(PP.getSpelling(Part)))
        Words.insert(SharedKeyword);
      else if (const IdentifierInfo *Name = Part.getIdentifierInfo())
        addWord(Name->getName(), Words);
    }
  }
}

llvm::StringSet<> Mentions::wordsOf(llvm::ArrayRef<RawToken> Tokens) const {
  llvm::StringSet<> Words;
  bool IsMember = false;
  for (const RawToken &Token : Tokens) {
    const bool FollowsDot =
        std::exchange(IsMember, Token.Kind == tok::period || Token.Kind == tok::arrow ||
                                    (IsMember && Token.Text == "template"));
    if (Token.isWord() && FollowsDot)
      Words.insert(("." + Token.Text).str());
    else if (Token.isWord())
      addWord(Token.Text, Words);
    else if (Token.Kind == tok::string_literal && isSharedPtx(Token.Text))
      Words.insert(SharedKeyword);
  }
  return Words;
}

void Mentions::findNames() {
  NamedTexts Declarations;
  Declarations.FromHost = FromHost;
  Declarations.TraverseAST(Parsed.ast());
  llvm::StringMap<std::vector<llvm::StringRef>> Users;
  for (const auto &[Name, Range] : Declarations.Found)
    for (const auto &Word : wordsOf(Parsed.text().spanOf(Range).Tokens))
      Users[Word.getKey()].push_back(Name);
  for (std::vector<llvm::StringRef> Pending(Sought.keys().begin(), Sought.keys().end());
       !Pending.empty();) {
    const llvm::StringRef Name = Pending.back();
    Pending.pop_back();
    if (Names.insert(Name).second)
      llvm::append_range(Pending, Users[Name]);
  }
}

bool Mentions::in(llvm::ArrayRef<RawToken> Tokens) {
  const llvm::StringSet<> Words = wordsOf(Tokens);
  const auto AnyIn = [&](const llvm::StringSet<> &Set) {
    return llvm::any_of(Words.keys(), [&](llvm::StringRef Word) { return Set.contains(Word); });
  };
  if (AnyIn(Sought))
    return true;
  if (Names.empty())
    findNames();
  return AnyIn(Names);
}

std::vector<TextSpan> declarationTexts(ParsedFile &Parsed) {
  NamedTexts Declarations;
  Declarations.TraverseAST(Parsed.ast());
  std::vector<TextSpan> Texts;
  for (const SourceRange Range :
       llvm::concat<SourceRange>(llvm::make_second_range(Declarations.Found), Declarations.Unnamed))
    Texts.push_back(Parsed.text().spanOf(Range));
  return Texts;
}

} // namespace smem
