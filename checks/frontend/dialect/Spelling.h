// Expressions in the program's own words.
#pragma once

#include "clang/AST/Expr.h"
#include <string>

namespace smem {

/// As written, on one line. Empty if it is not written, or is one element of a parameter pack.
std::string spell(const clang::ASTContext &AST, const clang::Expr *Written);
/// The object that a pointer expression points to: `x` for `(void *)&x`, `(*p)` for `p`.
std::string spellPointee(const clang::ASTContext &AST, const clang::Expr *Pointer);
/// `Whole` followed by a path such as `.rows`; empty if `Whole` is.
std::string spellMember(const std::string &Whole, llvm::StringRef Path);
/// One side of a `dim3`: `block.y` for `block`, `h` for `dim3(w, h)`.
std::string spellSide(const clang::ASTContext &AST, const clang::Expr *Shape, unsigned Side);

} // namespace smem
