// The conditions that hold on the way to a place in host code, and what follows from them.
#pragma once

#include "checks/model/HostExpr.h"
#include "llvm/ADT/DenseMap.h"
#include <vector>

namespace smem {

class Path {
public:
  void assume(const HostExpr &Condition);
  /// `Expression` without what the conditions settle: decided tests and pinned values.
  HostExpr simplify(const HostExpr &Expression) const;
  llvm::ArrayRef<HostExpr> conditions() const { return Conditions; }

  size_t sharedLength(const Path &Other) const;
  /// Makes this the path of either. Returns a condition that tells this one from `Other`.
  HostExpr join(const Path &Other);

private:
  /// `Subject` lies from `Low` to `High`.
  struct Fact {
    uint64_t Subject = 0; ///< An expression's hash.
    int64_t Low = INT64_MIN;
    int64_t High = INT64_MAX;
    size_t Condition = 0; ///< The one that it follows from.
  };

  using Simplified = llvm::SmallDenseMap<uint64_t, HostExpr>; ///< By hash.

  HostExpr simplify(const HostExpr &Expression, Simplified &Done) const;
  HostExpr simplifyAnew(const HostExpr &Expression, Simplified &Done) const;
  void learn(const HostExpr &Condition);
  Fact rangeOf(const HostExpr &Expression) const;
  std::optional<bool> decide(const HostExpr &Comparison) const;
  HostExpr conjunctionFrom(size_t First) const;

  std::vector<HostExpr> Conditions;
  std::vector<Fact> Facts;
};

} // namespace smem
