// Lowers kernels from Clang's AST to the IR that the simulator runs.
#pragma once

#include "checks/model/Kernel.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/Error.h"

namespace clang {
class ASTContext;
class Decl;
class FunctionDecl;
class Preprocessor;
class VarDecl;
} // namespace clang

namespace smem {

/// How the kernels of a file use its shared variables, which bears on where nvcc puts them.
struct SharedUse {
  using Users = llvm::DenseSet<const clang::FunctionDecl *>;
  llvm::MapVector<const clang::VarDecl *, Users> Kernels; ///< The instances that reach each.
};

/// What a kernel reaches in another file.
struct LinkedCode {
  clang::ASTContext *AST = nullptr;
  const clang::Preprocessor *PP = nullptr;
  std::vector<clang::Decl *> Definitions;
};

/// A kernel that is no template, or one instantiation of one that is.
struct KernelInstance {
  const clang::FunctionDecl *Definition = nullptr;
  /// The definitions of every function and non-local variable that it reaches, itself included.
  /// None of them holds an error.
  std::vector<clang::Decl *> Reachable;
  bool GuessedTemplateArguments = false;
  std::shared_ptr<const SharedUse> InFile;
  std::vector<LinkedCode> Linked;
};

llvm::Expected<std::shared_ptr<const Kernel>> lowerKernel(const KernelInstance &Instance,
                                                          clang::ASTContext &AST,
                                                          const clang::Preprocessor &PP,
                                                          unsigned Effort);

} // namespace smem
