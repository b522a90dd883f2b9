#include "checks/frontend/lowering/SharedMentions.h"
#include "checks/frontend/dialect/ParsedFile.h"
#include "checks/frontend/dialect/SourcePlaces.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Lex/Preprocessor.h"

namespace smem {

using namespace clang;

namespace {

constexpr llvm::StringLiteral SharedKeyword = "__shared__";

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
    const auto *Owner = dyn_cast<RecordDecl>(Declaration->getDeclContext());
    const NamedDecl *Named = Owner != nullptr ? Owner : cast<NamedDecl>(Declaration);
    if (Named->getIdentifier() != nullptr && !Named->hasAttr<CUDAGlobalAttr>())
      Found.emplace_back(Named->getName(), Declaration->getSourceRange());
    return true;
  }

  std::vector<std::pair<llvm::StringRef, SourceRange>> Found;
};

} // namespace

void SharedMentions::addWord(llvm::StringRef Word, llvm::StringSet<> &Words) const {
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

llvm::StringSet<> SharedMentions::wordsOf(llvm::ArrayRef<RawToken> Tokens) const {
  llvm::StringSet<> Words;
  for (const RawToken &Token : Tokens) {
    if (Token.isWord())
      addWord(Token.Text, Words);
    else if (Token.Kind == tok::string_literal && isSharedPtx(Token.Text))
      Words.insert(SharedKeyword);
  }
  return Words;
}

bool SharedMentions::anyLeadsToShared(const llvm::StringSet<> &Words) const {
  return llvm::any_of(Words.keys(), [&](llvm::StringRef Word) { return Names.contains(Word); });
}

void SharedMentions::findNames() {
  NamedTexts Declarations;
  Declarations.TraverseAST(Parsed.ast());
  llvm::StringMap<std::vector<llvm::StringRef>> Users;
  for (const auto &[Name, Range] : Declarations.Found)
    for (const auto &Word : wordsOf(Parsed.text().spanOf(Range).Tokens))
      Users[Word.getKey()].push_back(Name);
  for (std::vector<llvm::StringRef> Pending = {SharedKeyword}; !Pending.empty();) {
    const llvm::StringRef Name = Pending.back();
    Pending.pop_back();
    if (Names.insert(Name).second)
      llvm::append_range(Pending, Users[Name]);
  }
}

bool SharedMentions::in(llvm::ArrayRef<RawToken> Tokens) {
  const llvm::StringSet<> Words = wordsOf(Tokens);
  if (Words.contains(SharedKeyword))
    return true;
  if (Names.empty())
    findNames();
  return anyLeadsToShared(Words);
}

} // namespace smem
