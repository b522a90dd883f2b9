#include "checks/link/Path.h"
#include "llvm/ADT/STLExtras.h"
#include <algorithm>

namespace smem {

/// The disjunctions of joined paths can double with each join. One this large says little.
static constexpr unsigned MaxConditionSize = 4000;
/// Large expressions repeat their parts. A smaller part is quicker to redo than to look up.
static constexpr unsigned MinSizeRemembered = 6;

void Path::assume(const HostExpr &Condition) {
  if (Condition.asConstant() || Condition.size() > MaxConditionSize)
    return;
  Conditions.push_back(Condition);
  learn(Condition);
}

/// Whether the order of the held bits is the order of the numbers.
static bool ordersAsSigned(const HostExpr &Comparison) {
  return isComparison(Comparison.op()) && Comparison.type().Kind == NumberType::Signed;
}

void Path::learn(const HostExpr &Condition) {
  const llvm::ArrayRef<HostExpr> Parts = Condition.operands();
  if (Condition.op() == HostOp::And) {
    learn(Parts[0]);
    learn(Parts[1]);
    return;
  }
  const auto Add = [&](const HostExpr &Subject, int64_t Low, int64_t High) {
    Facts.push_back({Subject.hash(), Low, High, Conditions.size() - 1});
  };
  Add(Condition, 1, 1);
  Add(Condition.isZero(), 0, 0);
  if (!ordersAsSigned(Condition) || Condition.op() == HostOp::NotEqual)
    return;
  const int64_t Gap = Condition.op() == HostOp::Less ? 1 : 0;
  if (const std::optional<int64_t> Bound = Parts[1].asConstant(); Bound && *Bound != INT64_MIN)
    Add(Parts[0], Condition.op() == HostOp::Equal ? *Bound : INT64_MIN, *Bound - Gap);
  else if (const std::optional<int64_t> Floor = Parts[0].asConstant(); Floor && *Floor != INT64_MAX)
    Add(Parts[1], *Floor + Gap, INT64_MAX);
}

Path::Fact Path::rangeOf(const HostExpr &Expression) const {
  if (const std::optional<int64_t> Known = Expression.asConstant())
    return {.Low = *Known, .High = *Known};
  Fact Range{Expression.hash()};
  for (const Fact &Known : Facts) {
    if (Known.Subject != Range.Subject)
      continue;
    Range.Low = std::max(Range.Low, Known.Low);
    Range.High = std::min(Range.High, Known.High);
  }
  return Range;
}

std::optional<bool> Path::decide(const HostExpr &Comparison) const {
  const Fact Left = rangeOf(Comparison.operands()[0]);
  const Fact Right = rangeOf(Comparison.operands()[1]);
  const HostOp Op = Comparison.op();
  if (Left.High < Right.Low)
    return Op != HostOp::Equal;
  if (Left.Low > Right.High)
    return Op == HostOp::NotEqual;
  if (Op == HostOp::LessEqual && Left.High == Right.Low)
    return true;
  if (Op == HostOp::Less && Left.Low == Right.High)
    return false;
  return std::nullopt;
}

HostExpr Path::simplify(const HostExpr &Expression) const {
  Simplified Done;
  return Facts.empty() ? Expression : simplify(Expression, Done);
}

HostExpr Path::simplify(const HostExpr &Expression, Simplified &Done) const {
  if (Expression.size() < MinSizeRemembered)
    return simplifyAnew(Expression, Done);
  const uint64_t Key = Expression.hash() >> 1; // `DenseMap` reserves the two highest keys.
  if (const auto Known = Done.find(Key); Known != Done.end())
    return Known->second;
  HostExpr Simpler = simplifyAnew(Expression, Done);
  Done[Key] = Simpler;
  return Simpler;
}

HostExpr Path::simplifyAnew(const HostExpr &Expression, Simplified &Done) const {
  if (Expression.asConstant())
    return Expression;
  if (const Fact Range = rangeOf(Expression); Range.Low == Range.High)
    return HostExpr::constant(Range.Low);
  const HostExpr Simpler =
      Expression.mapOperands([&](const HostExpr &Part) { return simplify(Part, Done); });
  if (Simpler != Expression)
    if (const Fact Range = rangeOf(Simpler); Range.Low == Range.High)
      return HostExpr::constant(Range.Low);
  const std::optional<bool> Decided = ordersAsSigned(Simpler) ? decide(Simpler) : std::nullopt;
  return Decided ? HostExpr::constant(*Decided ? 1 : 0) : Simpler;
}

size_t Path::sharedLength(const Path &Other) const {
  return std::ranges::mismatch(Conditions, Other.Conditions).in1 - Conditions.begin();
}

HostExpr Path::conjunctionFrom(size_t First) const {
  HostExpr All = HostExpr::constant(1);
  for (const HostExpr &Condition : llvm::drop_begin(Conditions, First))
    All = HostExpr::both(All, Condition);
  return All;
}

HostExpr Path::join(const Path &Other) {
  const size_t Shared = sharedLength(Other);
  HostExpr Mine = conjunctionFrom(Shared);
  const HostExpr Theirs = Other.conjunctionFrom(Shared);
  HostExpr Either = HostExpr::either(Mine, Theirs);
  if (Shared == Conditions.size()) {
    Mine = Theirs.isZero();
  } else if (Shared < Other.Conditions.size() &&
             Conditions[Shared].isZero() == Other.Conditions[Shared]) {
    Mine = Conditions[Shared];
    Either = HostExpr::select(Mine, conjunctionFrom(Shared + 1), Other.conjunctionFrom(Shared + 1));
  }
  Conditions.resize(Shared);
  llvm::erase_if(Facts, [&](const Fact &Known) { return Known.Condition >= Shared; });
  assume(Either);
  return Mine;
}

} // namespace smem
