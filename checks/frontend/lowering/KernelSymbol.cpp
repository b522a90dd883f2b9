#include "checks/frontend/lowering/KernelSymbol.h"
#include "clang/AST/Decl.h"
#include "clang/AST/Mangle.h"

namespace smem {

std::string kernelSymbol(const clang::FunctionDecl &Kernel) {
  return clang::ASTNameGenerator(Kernel.getASTContext()).getName(&Kernel);
}

} // namespace smem
