// Makes Clang's IR state the alignment that nvcc assumes behind a cast.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include <utility>
#include <vector>

namespace clang {
class ASTContext;
class CastExpr;
class Decl;
class Expr;
} // namespace clang

namespace smem {

/// Clang sees through `(float4 *)(array + 1)` and copies with the array's alignment, while nvcc
/// issues one 16-byte access. While this object lives, the casts in the user's functions are
/// opaque to Clang, which then takes the alignment of the type that is cast to.
class TrustedCasts {
public:
  TrustedCasts(llvm::ArrayRef<clang::Decl *> Definitions, clang::ASTContext &AST);
  TrustedCasts(const TrustedCasts &) = delete;
  TrustedCasts &operator=(const TrustedCasts &) = delete;
  ~TrustedCasts();

private:
  std::vector<std::pair<clang::CastExpr *, clang::Expr *>> Originals;
};

} // namespace smem
