// Small questions about statements and expressions.
#pragma once

#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace smem::fixes {

/// Whether `Test` holds for `Root` or anything under it. `Root` may be null.
bool anyNode(const clang::Stmt *Root, llvm::function_ref<bool(const clang::Stmt &)> Test);

/// `Root` and everything under it that is a `Node`, parents first.
template <typename Node> std::vector<const Node *> nodesIn(const clang::Stmt *Root) {
  std::vector<const Node *> Found;
  anyNode(Root, [&](const clang::Stmt &Child) {
    if (const auto *Match = llvm::dyn_cast<Node>(&Child))
      Found.push_back(Match);
    return false;
  });
  return Found;
}

/// The variables that `Root` declares.
std::vector<const clang::VarDecl *> variablesIn(const clang::Stmt *Root);
std::vector<const clang::DeclRefExpr *> usesOf(const clang::Decl &Target, const clang::Stmt *Root);

/// `Function` and the user's functions that it calls, directly or not.
std::vector<const clang::FunctionDecl *> reachedFrom(const clang::FunctionDecl &Function);

/// The variable that `Value` names, if it does nothing else.
const clang::VarDecl *namedVariable(const clang::Expr *Value);
/// The `a` of `a[i].x` or `*(a + i)`.
const clang::VarDecl *baseVariable(const clang::Expr *Place);
/// What `Node` assigns to, increments or decrements; null if it is no such operation.
const clang::Expr *modifiedBy(const clang::Stmt &Node);
/// Whether `Root` assigns to `Variable` itself or to a member of it, or takes its address.
bool mayChange(const clang::Stmt *Root, const clang::VarDecl &Variable);

struct BinaryOperation {
  clang::BinaryOperatorKind Opcode;
  const clang::Expr *Left;
  const clang::Expr *Right;
};
/// A template holds an operation as a call if any overload of its operator is in scope.
std::optional<BinaryOperation> asBinary(const clang::Stmt &Node);

/// `Node` as a call, without the clean-ups and casts around it; null if it is none.
const clang::CallExpr *asCall(const clang::Stmt *Node);
/// Unqualified; empty for an operator or a call through a pointer.
llvm::StringRef calleeName(const clang::CallExpr &Call);
/// The name of the class that `Type` is or refers to, without template arguments.
llvm::StringRef className(clang::QualType Type);
/// `threadIdx` and `x` for `threadIdx.x`; empty names for anything but a built-in variable's
/// member.
std::pair<llvm::StringRef, llvm::StringRef> builtinMember(const clang::Stmt &Node);

/// Whether `Node` only computes with local values: it reaches no memory and calls nothing.
bool isInert(const clang::Stmt &Node);
bool isLoop(const clang::Stmt &Node);
/// The condition of an `if`, a loop, a `switch`, a `?:`, a `&&` or a `||`; else null.
const clang::Expr *conditionOf(const clang::Stmt &Node);
std::optional<int64_t> constantValue(const clang::Expr &Value, const clang::ASTContext &AST);

} // namespace smem::fixes
