// Lowers kernels from Clang's AST to the IR that the simulator runs.
#pragma once

#include "checks/model/Kernel.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace clang {
class ASTContext;
class Decl;
class FunctionDecl;
class Preprocessor;
} // namespace clang

namespace smem {

/// A kernel that is no template, or one instantiation of one that is.
struct KernelInstance {
  const clang::FunctionDecl *Definition = nullptr;
  /// The definitions of every function and non-local variable that it reaches, itself included.
  /// None of them holds an error.
  std::vector<clang::Decl *> Reachable;
  bool GuessedTemplateArguments = false;
};

llvm::Expected<std::shared_ptr<const Kernel>>
lowerKernel(const KernelInstance &Instance, clang::ASTContext &AST, const clang::Preprocessor &PP);

} // namespace smem
