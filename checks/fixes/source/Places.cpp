#include "checks/fixes/source/Places.h"
#include "checks/model/Edits.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Basic/FileManager.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace smem::fixes {
namespace {

/// Collects functions with bodies and variables, without looking inside them.
class DefinitionCollector : public DynamicRecursiveASTVisitor {
public:
  std::vector<const DeclaratorDecl *> Found;

  bool TraverseDecl(Decl *Node) override {
    const auto *Function = dyn_cast_if_present<FunctionDecl>(Node);
    if (!Function && !isa_and_present<VarDecl>(Node))
      return DynamicRecursiveASTVisitor::TraverseDecl(Node);
    if (!Function || Function->doesThisDeclarationHaveABody())
      Found.push_back(cast<DeclaratorDecl>(Node));
    return true;
  }
};

} // namespace

static std::vector<const DeclaratorDecl *> userDefinitions(ASTContext &AST) {
  DefinitionCollector Collector;
  Collector.TraverseAST(AST);
  return std::move(Collector.Found);
}

static size_t offsetOf(llvm::StringRef Text, const Location &Where) {
  size_t LineStart = 0;
  for (unsigned Line = 1; Line < Where.Line && LineStart < Text.size(); ++Line)
    LineStart = std::min(Text.find('\n', LineStart), Text.size() - 1) + 1;
  return std::min(LineStart + std::max(Where.Column, 1U) - 1, Text.size());
}

SourceLocation Places::find(const Location &Where) const {
  const SourceManager &Sources = AST.getSourceManager();
  const OptionalFileEntryRef Entry =
      Where.isValid() ? Sources.getFileManager().getOptionalFileRef(Where.File) : std::nullopt;
  const FileID File = Entry ? Sources.translateFile(*Entry) : FileID();
  if (File.isInvalid())
    return {};
  std::vector<Edit> Own = Applied;
  std::erase_if(Own, [&](const Edit &Change) { return Change.File != Where.File; });

  size_t Offset = offsetOf(applyEdits(Sources.getBufferData(File), Own), Where);
  for (const Edit &Change : Own) {
    if (Offset < Change.Offset + Change.Text.size()) {
      Offset = std::min<size_t>(Offset, Change.Offset);
      break;
    }
    Offset = Offset - Change.Text.size() + Change.Length;
  }
  return Sources.getComposedLoc(File, Offset);
}

bool Places::isRewritten(const Location &Where) const {
  const unsigned Offset = AST.getSourceManager().getFileOffset(find(Where));
  return llvm::any_of(Applied, [&](const Edit &Change) {
    return Change.File == Where.File && Change.Offset == Offset && Change.Length > 0;
  });
}

const DeclaratorDecl *Places::declarationAround(const Location &Where) const {
  const SourceLocation Place = find(Where);
  const DeclaratorDecl *Around = nullptr;
  for (const DeclaratorDecl *Definition : userDefinitions(AST))
    if (covers(AST.getSourceManager(), Definition->getSourceRange(), Place) &&
        (!Around || Definition->getLocation() == Place))
      Around = Definition;
  return Around;
}

const FunctionDecl *Places::functionAround(const Location &Where) const {
  return dyn_cast_if_present<FunctionDecl>(declarationAround(Where));
}

std::vector<const FunctionDecl *> userFunctions(ASTContext &AST) {
  std::vector<const FunctionDecl *> Functions;
  for (const DeclaratorDecl *Definition : userDefinitions(AST))
    if (const auto *Function = dyn_cast<FunctionDecl>(Definition))
      Functions.push_back(Function);
  return Functions;
}

} // namespace smem::fixes
