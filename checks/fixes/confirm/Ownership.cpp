#include "checks/fixes/confirm/Ownership.h"
#include "checks/fixes/source/Syntax.h"
#include "checks/model/Libraries.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace smem::fixes {

std::vector<const FunctionDecl *> linkableFunctionsOf(llvm::ArrayRef<Edit> Edits,
                                                      const Places &Source, bool MovesPartitions) {
  const std::vector<const FunctionDecl *> All = userFunctions(Source.ast());
  llvm::SetVector<const FunctionDecl *, std::vector<const FunctionDecl *>> Changed;
  for (const Edit &Change : Edits)
    if (const FunctionDecl *Around = Source.functionAround(Source.startOf(Change)))
      Changed.insert(Around);
  for (size_t Next = 0; Next != Changed.size(); ++Next) {
    const FunctionDecl &Callee = *Changed[Next];
    const auto Calls = [&](const Stmt &Node) {
      return isa<CallExpr>(Node) && calleeName(cast<CallExpr>(Node)) == Callee.getName();
    };
    if (Callee.hasAttr<CUDADeviceAttr>() && Callee.getIdentifier())
      Changed.insert_range(llvm::make_filter_range(
          All, [&](const FunctionDecl *Caller) { return anyNode(Caller->getBody(), Calls); }));
  }
  Changed.remove_if([&](const FunctionDecl *Function) {
    const bool Counts = Function->hasAttr<CUDADeviceAttr>() ||
                        (MovesPartitions && Function->hasAttr<CUDAGlobalAttr>());
    return !Counts || !Function->isExternallyVisible() || Function->isInlined() ||
           Function->isTemplated();
  });
  return Changed.takeVector();
}

bool mayEdit(llvm::ArrayRef<Edit> Edits, const Places &Source, Ownership Rights,
             bool MovesPartitions) {
  const SourceManager &Sources = Source.ast().getSourceManager();
  const std::string Main = mainFileOf(Sources);
  if (!Rights.IsAlone)
    return llvm::none_of(Edits,
                         [&](const Edit &Change) { return isLibraryFile(Change.File, Main); });
  return Main.ends_with(".cu") &&
         llvm::all_of(Edits, [&](const Edit &Change) { return Change.File == Main; }) &&
         llvm::none_of(linkableFunctionsOf(Edits, Source, MovesPartitions),
                       [&](const FunctionDecl *Function) {
                         return (Rights.IsRelocatable && Function->hasAttr<CUDADeviceAttr>()) ||
                                !Sources.isInMainFile(Function->getFirstDecl()->getLocation());
                       });
}

} // namespace smem::fixes
