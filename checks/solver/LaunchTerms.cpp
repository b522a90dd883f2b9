#include "checks/solver/LaunchTerms.h"
#include "checks/solver/FixedWidth.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include <bit>
#include <cmath>

namespace smem {

/// The quotient of integers up to this is never rounded to a whole number, even as a `float`.
static constexpr int64_t LargestExact = 1 << 23;

/// Guards against constants tighten the intervals, which then decide most questions without Z3.
static void narrow(const HostExpr &Guard, std::vector<Unknown> &Ranges) {
  const llvm::ArrayRef<HostExpr> Sides = Guard.operands();
  if (Guard.op() == HostOp::And)
    llvm::for_each(Sides, [&](const HostExpr &Part) { narrow(Part, Ranges); });
  if ((Guard.op() != HostOp::Less && Guard.op() != HostOp::LessEqual) ||
      Guard.type().Kind != NumberType::Signed)
    return;
  const int64_t Gap = Guard.op() == HostOp::Less ? 1 : 0;
  for (const size_t Side : {0, 1}) {
    const std::optional<unsigned> Index = Sides[Side].asUnknown();
    const std::optional<int64_t> Bound = Sides[1 - Side].asConstant();
    if (!Index || !Bound || !llvm::isInt<48>(*Bound))
      continue;
    Unknown &Range = Ranges[*Index];
    if (Side == 0)
      Range.Max = std::clamp(*Bound - Gap, Range.Min, Range.Max);
    else
      Range.Min = std::clamp(*Bound + Gap, Range.Min, Range.Max);
  }
}

LaunchTerms::LaunchTerms(TermTable &Table, const Launch &Source, Signs Taken) : Table(Table) {
  std::vector<Unknown> Ranges = Source.Unknowns;
  for (Unknown &Range : Ranges)
    if (Range.MayBeNegative && Taken == Signs::AsDeclared)
      Range.Min = -Range.Max - 1;
  for (const HostExpr &Guard : Source.Guards)
    narrow(Guard, Ranges);
  std::vector<Term> OnGpu;
  for (const Unknown &Range : Ranges) {
    const Term Own = Unknowns.emplace_back(Table.variable(Interval::of(Range.Min, Range.Max)));
    OnGpu.resize(std::max(OnGpu.size(), Range.ByGpu.size()), Table.constant(1));
    for (auto [Holds, Property] : llvm::zip(OnGpu, Range.ByGpu))
      Holds = Holds && equal(Own, Property);
  }
  if (!OnGpu.empty())
    Facts.push_back(!allOf(Table, llvm::map_to_vector(OnGpu, [](Term Holds) { return !Holds; })));
}

static Term wrapped(Term Value, NumberType Type) {
  return Type.Kind == NumberType::Signed ? wrapSigned(Value, Type.Bits)
                                         : wrapUnsigned(Value, Type.Bits);
}

static Interval rangeOf(NumberType Type) {
  return Type.Kind == NumberType::Unsigned ? Interval{Number(0), powerOfTwo(Type.Bits) - 1}
                                           : Interval::ofSigned(Type.Bits);
}

Term LaunchTerms::opaque(const HostExpr &Value) {
  const bool IsWhole = Value.type().Kind != NumberType::Real;
  return Table.variable(Value.isCondition() ? Interval::of(0, 1)
                                            : rangeOf(IsWhole ? Value.type() : NumberType()));
}

Term LaunchTerms::arithmetic(const HostExpr &Value, Term Left, Term Right) {
  const NumberType Type = Value.type();
  const bool IsSigned = Type.Kind == NumberType::Signed;
  const auto Result = [&](Term Exact) { return IsSigned ? Exact : wrapped(Exact, Type); };
  switch (Value.op()) {
  case HostOp::Add:
    return Result(Left + Right);
  case HostOp::Subtract:
    return Result(Left - Right);
  case HostOp::Multiply:
    return Result(Left * Right);
  case HostOp::Divide:
    return truncatedQuotient(Left, Right);
  case HostOp::Remainder:
    return truncatedRemainder(Left, Right);
  case HostOp::ShiftLeft:
  case HostOp::ShiftRight: {
    const bool Leftwards = Value.op() == HostOp::ShiftLeft;
    const Term Moved = shifted(Left, Right, Type.Bits, Leftwards, opaque(Value));
    return Leftwards ? wrapped(Moved, Type) : Moved;
  }
  case HostOp::BitAnd:
    return bitwise(TermKind::BitAnd, Left, Right);
  case HostOp::BitOr:
    return bitwise(TermKind::BitOr, Left, Right);
  case HostOp::BitXor:
    return bitwise(TermKind::BitXor, Left, Right);
  default:
    return opaque(Value);
  }
}

std::optional<std::pair<Term, Term>> LaunchTerms::asFraction(const HostExpr &Real, Term &IsExact) {
  const Term One = Table.constant(1);
  if (const auto Bits = Real.asConstant()) {
    const auto Given = std::bit_cast<double>(*Bits);
    if (Given < 0 || Given > LargestExact || Given != std::floor(Given))
      return std::nullopt;
    return std::pair(Table.constant(static_cast<int64_t>(Given)), One);
  }
  const llvm::ArrayRef<HostExpr> Sides = Real.operands();
  if (Real.op() == HostOp::Convert)
    return asFraction(Sides[0], IsExact);
  if (Real.op() == HostOp::ToReal) {
    IsExact = IsExact && isWithin(of(Sides[0]), Interval::of(0, LargestExact));
    return std::pair(of(Sides[0]), One);
  }
  const bool Rounds = Real.op() == HostOp::Ceil || Real.op() == HostOp::Floor;
  const auto First =
      Rounds || Real.op() == HostOp::Divide ? asFraction(Sides[0], IsExact) : std::nullopt;
  if (!First)
    return std::nullopt;
  const auto [Above, Below] = *First;
  if (Rounds)
    return std::pair(quotient(Real.op() == HostOp::Ceil ? Above + Below - 1 : Above, Below), One);
  const auto Second = asFraction(Sides[1], IsExact);
  if (!Second || Below != One || Second->second != One)
    return std::nullopt;
  return std::pair(Above, Second->first);
}

/// Grids and blocks are often written as `ceil(n / 32.f)`.
Term LaunchTerms::fromReal(const HostExpr &Value) {
  Term IsExact = Table.constant(1);
  const auto Fraction = asFraction(Value.operands()[0], IsExact);
  return Fraction ? select(IsExact, quotient(Fraction->first, Fraction->second), opaque(Value))
                  : opaque(Value);
}

Term LaunchTerms::translate(const HostExpr &Value) {
  const llvm::ArrayRef<HostExpr> Sides = Value.operands();
  const NumberType Type = Value.type();
  if (Type.Kind == NumberType::Real || Value.op() == HostOp::Guess)
    return opaque(Value);
  // An expression holds an unsigned number of 64 bits as its bit pattern.
  const auto Operand = [&](size_t Index) {
    const bool MayBePattern = Type.Kind == NumberType::Unsigned && Type.Bits == 64;
    return MayBePattern && Sides[Index].constantChoices() != 0 ? wrapped(of(Sides[Index]), Type)
                                                               : of(Sides[Index]);
  };
  switch (Value.op()) {
  case HostOp::Select:
    return select(of(Sides[0]), of(Sides[1]), of(Sides[2]));
  case HostOp::And:
    return of(Sides[0]) && of(Sides[1]);
  case HostOp::Or:
    return of(Sides[0]) || of(Sides[1]);
  case HostOp::Equal:
  case HostOp::NotEqual: {
    const Term Difference = of(Sides[0]) - of(Sides[1]);
    const bool MayBePattern =
        llvm::any_of(Sides, [](const HostExpr &Side) { return Side.asConstant().value_or(0) < 0; });
    const Term Same = isZero(MayBePattern ? wrapUnsigned(Difference, 64) : Difference);
    return Value.op() == HostOp::Equal ? Same : !Same;
  }
  case HostOp::Less:
    return Operand(0) < Operand(1);
  case HostOp::LessEqual:
    return Operand(0) <= Operand(1);
  case HostOp::Convert:
    return wrapped(of(Sides[0]), Type);
  case HostOp::ToInteger:
    return fromReal(Value);
  case HostOp::BitWidth:
    return bitWidth(wrapUnsigned(of(Sides[0]), 64));
  case HostOp::PopCount:
    return populationCount(wrapUnsigned(of(Sides[0]), 64));
  case HostOp::FillBelow: {
    const Term One = Table.constant(1);
    return select(of(Sides[0]) >= 0,
                  shifted(One, bitWidth(of(Sides[0])), 2 * Type.Bits, true, One) - 1, -One);
  }
  default:
    return Sides.size() == 2 ? arithmetic(Value, Operand(0), Operand(1)) : opaque(Value);
  }
}

Term LaunchTerms::of(const HostExpr &Value) {
  if (const std::optional<int64_t> Fixed = Value.asConstant())
    return Table.constant(*Fixed);
  if (const std::optional<unsigned> Index = Value.asUnknown())
    return Unknowns[*Index];
  if (const auto Done = Known.find(Value); Done != Known.end())
    return Done->second;
  const Term Result = translate(Value);
  return Known[Value] = Result;
}

Term LaunchTerms::ofSize(const HostExpr &Value) {
  const llvm::ArrayRef<HostExpr> Sides = Value.operands();
  const NumberType Type = Value.type();
  const HostOp Op = Value.op();
  if (Type.Kind == NumberType::Real || Type.Bits < 32 ||
      !llvm::is_contained({HostOp::Convert, HostOp::Add, HostOp::Subtract, HostOp::Multiply}, Op))
    return of(Value);
  // An unsigned constant wraps round on purpose, as in `n + -1u`.
  const auto Operand = [&](size_t Index) {
    return Sides[Index].asConstant() ? wrapSigned(of(Sides[Index]), Type.Bits)
                                     : ofSize(Sides[Index]);
  };
  const Term Exact = Op == HostOp::Convert ? Operand(0)
                     : Op == HostOp::Multiply
                         ? Operand(0) * Operand(1)
                         : Operand(0) + Operand(1) * (Op == HostOp::Add ? 1 : -1);
  if (Type.Kind == NumberType::Signed || Exact->Range.Min >= 0)
    Known[Value] = Exact;
  return Exact;
}

Term LaunchTerms::are(Assignment Values) const {
  llvm::SmallVector<Term> Each;
  for (const auto [Variable, Value] : llvm::zip_equal(Unknowns, Values))
    Each.push_back(equal(Variable, Value));
  return allOf(Table, Each);
}

std::vector<PreferredValue> LaunchTerms::near(Assignment Wanted) const {
  std::vector<PreferredValue> Preferred;
  for (const auto [Variable, Value] : llvm::zip_equal(Unknowns, Wanted))
    Preferred.push_back({Variable, Value});
  return Preferred;
}

std::vector<int64_t> LaunchTerms::numbersOf(const Solution &Found, Assignment Rest) const {
  std::vector<int64_t> Numbers;
  for (const auto [Variable, Value] : llvm::zip_equal(Unknowns, Rest))
    Numbers.push_back(Found.valueOf(Variable).value_or(Value));
  return Numbers;
}

} // namespace smem
