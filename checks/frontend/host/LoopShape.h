// What the text of a loop shows: its parts, its counter and how fast it ends.
#pragma once

#include "checks/model/HostArithmetic.h"
#include "clang/AST/Expr.h"

namespace smem::host {

/// The parts that all of C++'s loops have. Any but the whole can be null.
struct Loop {
  const clang::Stmt *Whole = nullptr;
  llvm::SmallVector<const clang::Stmt *, 4> Setup;
  const clang::Stmt *ConditionVariable = nullptr;
  const clang::Expr *Condition = nullptr;
  const clang::Stmt *Element = nullptr; ///< Declares the variable of a range-based loop.
  const clang::Stmt *Body = nullptr;
  const clang::Expr *Increment = nullptr;
};

std::optional<Loop> loopOf(const clang::Stmt &Code);

/// As in `i += 32` or `s <<= 1`.
struct Counter {
  const clang::DeclRefExpr *Variable = nullptr;
  HostOp Op = HostOp::Add;
  int64_t Stride = 1;
};

std::optional<Counter> counterOf(const clang::Expr *Increment, const clang::ASTContext &AST);

/// Whether the loop tests something that it doubles or halves, and so ends within a word's bits.
bool isGeometric(const Loop &Parts);

} // namespace smem::host
