#include "checks/frontend/lowering/Symbols.h"
#include "checks/frontend/dialect/SourcePlaces.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/Mangle.h"

namespace smem {

using namespace clang;

std::string kernelSymbol(const FunctionDecl &Kernel) {
  return ASTNameGenerator(Kernel.getASTContext()).getName(&Kernel);
}

Symbol symbolOf(const FunctionDecl &Function) {
  const auto WordOf = [](const NamedDecl &Named) {
    return Named.getIdentifier() ? Named.getName().str() : "";
  };
  const auto *Method = dyn_cast<CXXMethodDecl>(&Function);
  const std::string Class = Method ? WordOf(*Method->getParent()) : "";
  return {kernelSymbol(Function), isa<CXXConstructorDecl>(Function) ? Class : WordOf(Function),
          Class, mainFileOf(Function.getASTContext().getSourceManager()),
          Function.hasAttr<CUDAGlobalAttr>()};
}

bool isOfferedToOtherFiles(const FunctionDecl &Function) {
  const GVALinkage Linkage = Function.getASTContext().GetGVALinkageForFunction(&Function);
  return Linkage == GVA_StrongExternal || Linkage == GVA_StrongODR;
}

} // namespace smem
