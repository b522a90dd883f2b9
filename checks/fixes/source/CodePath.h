// The way from a function's body down to one place, through statements and calls.
#pragma once

#include "checks/fixes/source/Places.h"
#include "clang/AST/Stmt.h"

namespace smem::fixes {

struct PathNode {
  const clang::Stmt *Node = nullptr;
  const clang::FunctionDecl *Function = nullptr;

  bool operator==(const PathNode &) const = default;
};

/// Each step is a child of the one before, or the body of the function that it calls.
using CodePath = std::vector<PathNode>;

/// Follows `Stack` from `Kernel` as far as it stays in direct calls of the user's functions.
CodePath pathTo(const Places &Source, const clang::FunctionDecl &Kernel, const CallStack &Stack);
/// Empty if `Target` is not in `Function`.
CodePath pathTo(const clang::FunctionDecl &Function, const clang::Stmt &Target);

/// Whether the last step holds statements: a `{}` block, or a branch or loop body with no braces.
bool endsInBlock(llvm::ArrayRef<PathNode> Path);
/// Whether the last step is a function's body.
bool endsInBody(llvm::ArrayRef<PathNode> Path);
/// What the call before the body at the end of `Path` passes for `Parameter`; null if unknown.
const clang::Expr *argumentFor(llvm::ArrayRef<PathNode> Path, const clang::ParmVarDecl &Parameter);

} // namespace smem::fixes
