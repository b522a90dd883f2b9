#include "checks/fixes/source/Places.h"
#include "checks/model/Edits.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Basic/FileManager.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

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

const Places::EditedFile &Places::fileAt(const std::string &Path) const {
  const auto [Entry, IsNew] = Files.try_emplace(Path);
  EditedFile &File = Entry->second;
  const SourceManager &Sources = AST.getSourceManager();
  if (const auto Found = IsNew ? Sources.getFileManager().getOptionalFileRef(Path) : std::nullopt)
    File.Id = Sources.translateFile(*Found);
  if (!IsNew || File.Id.isInvalid())
    return File;
  llvm::copy_if(Applied, std::back_inserter(File.Edits),
                [&](const Edit &Change) { return llvm::sys::fs::equivalent(Change.File, Path); });
  const std::string Text = applyEdits(Sources.getBufferData(File.Id), File.Edits);
  for (const llvm::StringRef Line : llvm::split(Text, '\n'))
    File.LineStarts.push_back(Line.data() - Text.data());
  return File;
}

std::pair<SourceLocation, bool> Places::trace(const Location &Where) const {
  const SourceManager &Sources = AST.getSourceManager();
  const EditedFile &File = fileAt(Where.File);
  if (!Where.isValid() || Where.Line > File.LineStarts.size())
    return {};
  size_t Offset = File.LineStarts[Where.Line - 1] + std::max(Where.Column, 1U) - 1;
  for (const Edit &Change : File.Edits) {
    if (Offset < Change.Offset)
      break;
    if (Offset < Change.Offset + Change.Text.size())
      return {startOf(Change), true};
    Offset = Offset - Change.Text.size() + Change.Length;
  }
  return {Sources.getComposedLoc(File.Id, std::min<size_t>(Offset, Sources.getFileIDSize(File.Id))),
          false};
}

SourceLocation Places::startOf(const Edit &Change) const {
  const FileID File = fileAt(Change.File).Id;
  return File.isValid() ? AST.getSourceManager().getComposedLoc(File, Change.Offset)
                        : SourceLocation();
}

const DeclaratorDecl *Places::declarationAround(SourceLocation Place) const {
  if (!Definitions)
    Definitions = userDefinitions(AST);
  const DeclaratorDecl *Around = nullptr;
  for (const DeclaratorDecl *Definition : *Definitions)
    if (covers(AST.getSourceManager(), Definition->getSourceRange(), Place) &&
        (!Around || Definition->getLocation() == Place))
      Around = Definition;
  return Around;
}

const FunctionDecl *Places::functionAround(SourceLocation Place) const {
  return dyn_cast_if_present<FunctionDecl>(declarationAround(Place));
}

std::vector<const FunctionDecl *> userFunctions(ASTContext &AST) {
  std::vector<const FunctionDecl *> Functions;
  for (const DeclaratorDecl *Definition : userDefinitions(AST))
    if (const auto *Function = dyn_cast<FunctionDecl>(Definition))
      Functions.push_back(Function);
  return Functions;
}

} // namespace smem::fixes
