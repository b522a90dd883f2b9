// Reads launches, with their guards and opt-ins, out of host code.
#pragma once

#include "checks/model/Launch.h"
#include "llvm/ADT/ArrayRef.h"

namespace clang {
class ASTContext;
class FunctionDecl;
class SourceLocation;
} // namespace clang

namespace smem {

/// The distinct launches of `Kernels`, which are definitions and no templates, in program order.
std::vector<Launch> findLaunches(clang::ASTContext &AST,
                                 llvm::ArrayRef<const clang::FunctionDecl *> Kernels,
                                 llvm::ArrayRef<clang::SourceLocation> ParseErrors);

} // namespace smem
