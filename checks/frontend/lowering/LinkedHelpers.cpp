#include "checks/frontend/lowering/LinkedHelpers.h"
#include "checks/frontend/dialect/ParsedFile.h"
#include "checks/frontend/lowering/Symbols.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "llvm/ADT/StringSet.h"

namespace smem {

using namespace clang;

namespace {
class OfferedHelpers : public DynamicRecursiveASTVisitor {
public:
  explicit OfferedHelpers(llvm::StringMap<const FunctionDecl *> &Found) : Found(Found) {
    ShouldVisitTemplateInstantiations = true;
  }

  bool TraverseStmt(Stmt * /*Body*/) override { return true; }
  bool VisitFunctionDecl(FunctionDecl *Function) override {
    if (Function->doesThisDeclarationHaveABody() && !Function->isTemplated() &&
        !Function->isInvalidDecl() && isOfferedToOtherFiles(*Function))
      Found[symbolOf(*Function).Mangled] = Function;
    return true;
  }

private:
  llvm::StringMap<const FunctionDecl *> &Found;
};
} // namespace

HelperFile::HelperFile(ParsedFile &Parsed) : Parsed(Parsed), Graph(Parsed) {
  OfferedHelpers(Offered).TraverseAST(Parsed.ast());
}

std::optional<OutsideDefinition> HelperFile::find(const Symbol &Called) {
  const FunctionDecl *Definition = definitionOf(Called);
  if (Definition == nullptr || !Definition->hasAttr<CUDADeviceAttr>())
    return std::nullopt;
  Reach Reached = Graph.reachOf(*Definition);
  if (Reached.Broken)
    return std::nullopt;
  return OutsideDefinition{&Parsed, std::move(Reached)};
}

LinkedHelpers linkHelpers(Reach &Kernel, HelperFinder Find) {
  LinkedHelpers Linked;
  llvm::StringSet<> Met;
  std::vector<const FunctionDecl *> Called = std::exchange(Kernel.Undefined, {});
  for (size_t Next = 0; Next != Called.size(); ++Next) {
    const Symbol Name = symbolOf(*Called[Next]);
    if (!Met.insert(Name.Mangled).second)
      continue;
    const std::optional<OutsideDefinition> Found = Find(Name);
    if (!Found) {
      Kernel.Undefined.push_back(Called[Next]);
      continue;
    }
    ASTContext &AST = Found->File->ast();
    auto Code = std::ranges::find(Linked.Code, &AST, &LinkedCode::AST);
    if (Code == Linked.Code.end())
      Code = Linked.Code.insert(Code, {&AST, &Found->File->preprocessor()});
    for (Decl *Definition : Found->Reached.Definitions)
      if (!llvm::is_contained(Code->Definitions, Definition))
        Code->Definitions.push_back(Definition);
    Linked.UseSharedMemory |=
        !Found->Reached.SharedVariables.empty() || Found->Reached.IndirectCall.isValid();
    llvm::append_range(Called, Found->Reached.Undefined);
  }
  return Linked;
}

} // namespace smem
