#include "checks/prover/BlockTerms.h"
#include "checks/model/Architecture.h"
#include "checks/solver/FixedWidth.h"

namespace smem {

/// A variable's address is open, so that no index can be proved to land in another variable. Only
/// its low bits are those of the layout.
static constexpr int64_t PlacementUnit = 1024;
static constexpr int64_t UnitsPerVariable = 4096;

/// Its interval is then that of a legal launch.
Term BlockTerms::bounded(Term Value, int64_t Most) {
  const Interval Legal = Interval::of(1, Most);
  if (Legal.contains(Value->Range) || Value->Range.Max < 1 || Value->Range.Min > Most)
    return Value;
  const Term Own = Table.variable(
      {std::max(Legal.Min, Value->Range.Min), std::min(Legal.Max, Value->Range.Max)});
  Facts.push_back(equal(Own, Value));
  return Own;
}

static bool isSignedAndFits(const HostExpr &Value, unsigned Bits) {
  if (Value.op() == HostOp::Select)
    return isSignedAndFits(Value.operands()[1], Bits) && isSignedAndFits(Value.operands()[2], Bits);
  if (const std::optional<int64_t> Fixed = Value.asConstant())
    return llvm::isIntN(Bits, *Fixed);
  return Value.asUnknown() ? Bits >= 32
                           : Value.type().Kind == NumberType::Signed && Value.type().Bits <= Bits;
}

Word BlockTerms::fieldOf(const ParameterField &Field, const Launch &Source) {
  const Argument *Passed = Source.argumentFor(Field);
  const bool IsFlag = Field.Kind == ScalarKind::Boolean || Field.Kind == ScalarKind::Pointer;
  const unsigned Bits = 8 * Field.Size;
  const Term Open = Table.variable(IsFlag ? Interval::of(0, 1) : Interval::ofSigned(Bits));
  Settings.push_back(Passed || Field.Kind == ScalarKind::Floating ? Term() : Open);
  if (Field.Kind == ScalarKind::Floating)
    return {Open, true};
  const Term Given = Passed ? Host.of(Passed->Given.Value) : Open;
  if (Field.Kind == ScalarKind::Pointer) {
    Conventions.push_back(equal(Open, !isZero(Given)));
    return {Given.isFalse() ? Given : Open * addressOfBuffer(Fields.size()), true};
  }
  if (Passed && IsFlag)
    return {!isZero(Given), true};
  if (!Passed && !Field.Enumerators.empty()) {
    Term IsNamed = Table.constant(0);
    for (const int64_t Enumerator : Field.Enumerators)
      IsNamed = IsNamed || equal(Open, Enumerator);
    Conventions.push_back(IsNamed);
  }
  return {Given, !Passed || isSignedAndFits(Passed->Given.Value, Bits)};
}

BlockTerms::BlockTerms(TermTable &Table, const Kernel &Subject, const Launch &Source,
                       std::array<bool, 3> UsedAxes)
    : Table(Table), Subject(Subject), Host(Table, Source, Signs::AsDeclared) {
  for (const auto [Value, Range] : llvm::zip_equal(Host.Unknowns, Source.Unknowns))
    Conventions.push_back(Value >= Range.Min);
  const bool IsInSight = !Source.Site.empty();
  const Interval Bytes =
      Interval::of(0, static_cast<int64_t>(roomiestArchitecture({}).MaxBytesPerBlock));
  DynamicBytes = IsInSight ? Host.ofSize(Source.DynamicBytes.Value) : Table.variable(Bytes);
  Facts.push_back(isWithin(DynamicBytes, Bytes));
  for (const HostExpr &Guard : Source.Guards)
    Facts.push_back(!isZero(Host.of(Guard)));

  for (size_t Axis = 0; Axis < Shape.size(); ++Axis) {
    const auto Side = [&](const HostValue &Given, bool IsGiven, int64_t Most) {
      return IsGiven ? bounded(Host.ofSize(Given.Value), Most)
                     : Table.variable(Interval::of(1, Most));
    };
    Shape[Axis] =
        Side(Source.Block[Axis],
             IsInSight || Subject.BlockSize || Source.KeptBlock || (Axis != 0 && !UsedAxes[Axis]),
             MaxBlockShape[Axis]);
    Grid[Axis] = Side(Source.Grid[Axis], IsInSight, MaxGridShape[Axis]);
    Index[Axis] = Grid[Axis].is(1) ? Table.constant(0)
                                   : Table.variable({Number(0), Grid[Axis]->Range.Max - 1});
    Facts.push_back(Index[Axis] < Grid[Axis]);
  }
  Facts.push_back(Shape[0] * Shape[1] * Shape[2] <= Subject.MaxThreads.value_or(MaxBlockThreads));

  for (const ParameterField &Field : Subject.Fields)
    Fields.push_back(fieldOf(Field, Source));
  for (int64_t Place = 1; Place <= std::ssize(Subject.Variables) + 1; ++Place)
    Bases.push_back(Table.variable(
        Interval::of(Place * UnitsPerVariable, Place * UnitsPerVariable + UnitsPerVariable / 4)));
  llvm::append_range(Facts, Host.Facts);
}

Term BlockTerms::baseOf(const SharedVariable &Variable) const {
  const Term Placement =
      Variable.IsDynamic ? Bases.back() : Bases[&Variable - Subject.Variables.data()];
  return Placement * PlacementUnit + static_cast<int64_t>(Variable.Offset % PlacementUnit);
}

Term BlockTerms::addressOfBuffer(size_t Index) const {
  constexpr unsigned BufferBits = 36;
  return Table.constant(static_cast<int64_t>(Index + 1) << BufferBits);
}

} // namespace smem
