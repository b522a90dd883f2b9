// What can be told of host code without running it: which functions matter, and where to start.
#pragma once

#include "clang/AST/Decl.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"
#include <map>

namespace smem::host {

/// The definition of a function if there is one, so that each function has one name.
const clang::FunctionDecl *definitionOf(const clang::FunctionDecl *Function);
bool isDeviceOnly(const clang::FunctionDecl &Function);

/// A lambda's call operator, or each instantiation of a generic one.
llvm::SmallVector<const clang::FunctionDecl *> callOperatorsOf(const clang::CXXRecordDecl &Closure);

struct CodeSummary {
  unsigned Size = 0; ///< In AST nodes.
  unsigned Loops = 0;
  bool Launches = false; ///< Itself, and not through a call.
  bool OptsIn = false;
  llvm::SetVector<const clang::NamedDecl *> Mentions; ///< Functions and global variables.
};

class CallGraph {
public:
  /// Of `PlainKernels`, which use no shared memory, only launches with dynamic bytes are wanted.
  CallGraph(clang::ASTContext &AST, llvm::ArrayRef<const clang::FunctionDecl *> Kernels,
            llvm::ArrayRef<const clang::FunctionDecl *> PlainKernels);
  /// Wants the kernels that other files define. A call of any function of theirs counts as a
  /// launch.
  explicit CallGraph(clang::ASTContext &AST);

  llvm::ArrayRef<const clang::FunctionDecl *> kernels() const { return Kernels.getArrayRef(); }
  bool isWanted(const clang::FunctionDecl *Kernel, bool WithBytes) const;
  bool isWantedOutside(const clang::FunctionDecl &Function) const;
  const CodeSummary &summaryOf(const clang::Stmt *Code);
  /// Whether a launch of a wanted kernel, or an opt-in, can be reached from there.
  bool reachesLaunch(const clang::FunctionDecl *Function) const;
  bool reachesLaunch(const clang::Stmt *Code);
  /// `main`, and each function that reaches a launch with values that this file does not give.
  std::vector<const clang::FunctionDecl *> entries() const;

  bool isOverridden(const clang::FunctionDecl *Method) const { return Overridden.contains(Method); }
  /// Whether code in this file does anything with a global but read it.
  bool isModified(const clang::VarDecl *Global) const { return Modified.contains(Global); }
  /// The user's globals that are not constant, and that code here names.
  llvm::ArrayRef<const clang::VarDecl *> mutableGlobals() const { return Mutable.getArrayRef(); }

private:
  void build(clang::ASTContext &AST);
  void scan(const clang::Stmt *Code, bool IsRead, CodeSummary &Summary);
  void noteCall(const clang::CallExpr &Call, CodeSummary &Summary);
  void add(const clang::NamedDecl *Declaration);
  llvm::DenseSet<const clang::NamedDecl *> reachedFrom(const clang::NamedDecl *Start) const;

  llvm::SetVector<const clang::FunctionDecl *> Kernels;
  llvm::DenseSet<const clang::FunctionDecl *> PlainKernels;
  bool WantsOutside = false;
  llvm::SetVector<const clang::NamedDecl *> Declarations; ///< In source order, then as mentioned.
  llvm::DenseMap<const clang::NamedDecl *, std::vector<const clang::NamedDecl *>> Callers;
  llvm::DenseMap<const clang::NamedDecl *, std::vector<const clang::NamedDecl *>> Callees;
  llvm::SetVector<const clang::NamedDecl *> Launching;
  llvm::DenseSet<const clang::FunctionDecl *> Overridden;
  llvm::DenseSet<const clang::VarDecl *> Modified;
  llvm::SetVector<const clang::VarDecl *> Mutable;
  std::map<const clang::Stmt *, CodeSummary> Summaries;
};

} // namespace smem::host
