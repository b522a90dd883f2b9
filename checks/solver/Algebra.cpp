#include "checks/solver/Algebra.h"
#include "llvm/ADT/STLExtras.h"
#include <numeric>

namespace smem {

using enum TermKind;

/// A product of sums is multiplied out, so that its terms can cancel, unless it has more than
/// these.
static constexpr size_t MaxExpandedTerms = 12;

static bool comesFirst(Term Left, Term Right) { return Left->Id < Right->Id; }

static Term make(TermKind Kind, llvm::ArrayRef<Term> Operands,
                 const Interval &Range = Interval::of(0, 1)) {
  return Operands.front()->Table->intern(
      {.Kind = Kind, .Operands = llvm::SmallVector<Term, 3>(Operands), .Range = Range});
}

namespace {

struct LinearForm {
  explicit LinearForm(TermTable &Table) : Table(Table) {}
  explicit LinearForm(Term Value) : Table(*Value->Table) { add(Value, Number(1)); }

  void add(Term Value, const Number &Times) {
    Offset += Value->Constant * Times;
    if (Value->Kind == Sum)
      for (const auto [Atom, Coefficient] : llvm::zip_equal(Value->Operands, Value->Coefficients))
        addAtom(Atom, Coefficient * Times);
    else if (!Value.isConstant())
      addAtom(Value, Times);
  }

  void addAtom(Term Atom, const Number &Times) {
    auto *Place = llvm::partition_point(
        Summands, [&](const auto &Summand) { return comesFirst(Summand.first, Atom); });
    if (Place == Summands.end() || Place->first != Atom)
      Place = Summands.insert(Place, {Atom, Number(0)});
    Place->second += Times;
    if (Place->second == 0)
      Summands.erase(Place);
  }

  /// The greatest divisor of `Start` and all coefficients.
  Number commonFactor(Number Start = Number(0)) const {
    for (const auto &Summand : Summands)
      Start = gcd(Start, abs(Summand.second));
    return Start;
  }

  /// The constant is rounded down.
  void divide(const Number &Factor) {
    Offset = floorDiv(Offset, Factor);
    for (auto &Summand : Summands)
      Summand.second /= Factor;
  }

  Term build() const {
    if (Summands.size() == 1 && Summands[0].second == 1 && Offset == 0)
      return Summands[0].first;
    TermNode Shape{.Kind = Sum, .Constant = Offset, .Range = {Offset, Offset}};
    for (const auto &[Atom, Times] : Summands) {
      Shape.Operands.push_back(Atom);
      Shape.Coefficients.push_back(Times);
      Shape.Range.Min += Times * (Times > 0 ? Atom->Range.Min : Atom->Range.Max);
      Shape.Range.Max += Times * (Times > 0 ? Atom->Range.Max : Atom->Range.Min);
    }
    return Table.intern(std::move(Shape));
  }

  TermTable &Table;
  llvm::SmallVector<std::pair<Term, Number>> Summands; ///< In the order of their terms.
  Number Offset;
};

} // namespace

Term operator+(Term Left, Term Right) {
  LinearForm Total(Left);
  Total.add(Right, Number(1));
  return Total.build();
}

Term operator*(Term Left, const Number &Right) {
  LinearForm Scaled(*Left->Table);
  Scaled.add(Left, Right);
  return Scaled.build();
}

static Term monomial(Term Left, Term Right) {
  if (Left->isLogical() || Right->isLogical())
    return Left->isLogical() ? select(Left, Right, Right * 0) : monomial(Right, Left);
  llvm::SmallVector<Term> Factors;
  for (const Term &Side : {Left, Right})
    llvm::append_range(Factors,
                       Side->Kind == Product ? llvm::ArrayRef<Term>(Side->Operands) : Side);
  llvm::sort(Factors, comesFirst);
  const auto [Min, Max] =
      std::minmax({Left->Range.Min * Right->Range.Min, Left->Range.Min * Right->Range.Max,
                   Left->Range.Max * Right->Range.Min, Left->Range.Max * Right->Range.Max});
  return make(Product, Factors, {Min, Max});
}

Term operator*(Term Left, Term Right) {
  const LinearForm First(Left);
  const LinearForm Second(Right);
  if (First.Summands.size() * Second.Summands.size() > MaxExpandedTerms)
    return monomial(Left, Right);
  LinearForm Total(Right * First.Offset);
  for (const auto &[Atom, Times] : First.Summands) {
    Total.addAtom(Atom, Times * Second.Offset);
    for (const auto &[Other, OtherTimes] : Second.Summands)
      Total.add(monomial(Atom, Other), Times * OtherTimes);
  }
  return Total.build();
}

static Interval quotientsOf(const Interval &Range, const Number &Divisor) {
  return {floorDiv(Range.Min, Divisor), floorDiv(Range.Max, Divisor)};
}

static Term quotientByConstant(Term Dividend, const Number &Divisor) {
  TermTable &Table = *Dividend->Table;
  if (const Interval All = quotientsOf(Dividend->Range, Divisor); All.Min == All.Max)
    return Table.constant(All.Min);
  LinearForm Whole(Table);
  LinearForm Rest(Dividend);
  llvm::erase_if(Rest.Summands, [&](const auto &Summand) {
    if (Summand.second % Divisor == 0)
      Whole.addAtom(Summand.first, Summand.second / Divisor);
    return Summand.second % Divisor == 0;
  });
  Whole.Offset = floorDiv(Rest.Offset, Divisor);
  Rest.Offset = mod(Rest.Offset, Divisor);
  const Number Common = Rest.commonFactor(Divisor);
  Rest.divide(Common);
  Term Left = Rest.build();
  Number By = Divisor / Common;
  if (Left->Kind == Quotient && Left->Operands[1].isConstant() && !Left->Operands[1].is(0)) {
    By *= Left->Operands[1]->Constant;
    Left = Left->Operands[0];
  }
  return Whole.build() + make(Quotient, {Left, Table.constant(By)}, quotientsOf(Left->Range, By));
}

Term quotient(Term Dividend, Term Divisor) {
  if (Divisor.isConstant() && !Divisor.is(0))
    return Divisor->Constant > 0 ? quotientByConstant(Dividend, Divisor->Constant)
                                 : -quotient(Dividend, -Divisor);
  const Interval &Range = Dividend->Range;
  const Number Most = std::max(abs(Range.Min), abs(Range.Max));
  if (Divisor->Range.Min < 0)
    return make(Quotient, {Dividend, Divisor}, {-Most, Most});
  const Interval ByLeast = quotientsOf(Range, std::max(Divisor->Range.Min, Number(1)));
  return make(Quotient, {Dividend, Divisor},
              ByLeast.hull(quotientsOf(Range, std::max(Divisor->Range.Max, Number(1)))));
}

static Term remainderByConstant(Term Dividend, const Number &Divisor) {
  if (const Interval All = quotientsOf(Dividend->Range, Divisor); All.Min == All.Max)
    return Dividend + -All.Min * Divisor;
  const LinearForm Given(Dividend);
  LinearForm Rest(Given.Table);
  Rest.Offset = Given.Offset;
  for (const auto &[Atom, Times] : Given.Summands)
    if (Times % Divisor != 0) {
      const bool IsAbsorbed = Atom->Kind == Remainder && Atom->Operands[1].isConstant() &&
                              !Atom->Operands[1].is(0) &&
                              Times * Atom->Operands[1]->Constant % Divisor == 0;
      Rest.add(IsAbsorbed ? Atom->Operands[0] : Atom, Times);
    }
  Rest.Offset = mod(Rest.Offset, Divisor);
  if (Rest.build() != Dividend)
    return remainderByConstant(Rest.build(), Divisor);
  const Number Common = Rest.commonFactor(Divisor);
  const Number Below = mod(Rest.Offset, Common);
  Rest.divide(Common);
  const Number By = Divisor / Common;
  return make(Remainder, {Rest.build(), Given.Table.constant(By)}, {Number(0), By - 1}) * Common +
         Below;
}

Term remainder(Term Dividend, Term Divisor) {
  if (Divisor.isConstant() && !Divisor.is(0))
    return remainderByConstant(Dividend, abs(Divisor->Constant));
  const Interval &Range = Dividend->Range;
  if (Range.Min >= 0 && Range.Max < Divisor->Range.Min)
    return Dividend;
  const Number Most = std::max({abs(Divisor->Range.Min), abs(Divisor->Range.Max), Number(2)}) - 1;
  return make(Remainder, {Dividend, Divisor},
              {Number(0), Range.Min >= 0 ? std::min(Most, Range.Max) : Most});
}

/// Each run of ones in the mask takes a field of the value.
static Term masked(Term Value, Number Mask) {
  Term Fields = Value * 0;
  for (Number Weight(1); Mask != 0;) {
    for (; mod(Mask, Number(2)) == 0; Mask /= 2)
      Weight *= 2;
    if (Mask == -1)
      return Fields + quotient(Value, Weight) * Weight;
    Number Span(1);
    for (; mod(Mask, Number(2)) == 1; Mask = floorDiv(Mask, Number(2)))
      Span *= 2;
    Fields = Fields + remainder(quotient(Value, Weight), Span) * Weight;
    Weight *= Span;
  }
  return Fields;
}

/// Whether all bits of `Low` lie below those of `High`.
static bool liesBelow(Term Low, Term High) {
  const LinearForm Form(High);
  return Low->Range.Min >= 0 &&
         Form.commonFactor(abs(Form.Offset)) % powerOfTwo(Low->Range.magnitudeBits()) == 0;
}

Term bitwise(TermKind Kind, Term Left, Term Right) {
  if (Left.isConstant() || (!Right.isConstant() && comesFirst(Right, Left)))
    std::swap(Left, Right);
  const Interval Both = Left->Range.hull(Right->Range);
  if (Interval::of(0, 1).contains(Both))
    return Kind == BitAnd  ? Left && Right
           : Kind == BitOr ? Left || Right
                           : select(Left, !Right, Right);
  if (Right.isConstant() && (Kind == BitAnd || Left.isConstant() || Right.is(-1))) {
    const Term Common = masked(Left, Right->Constant);
    return Kind == BitAnd ? Common : Left + Right - Common * (Kind == BitOr ? 1 : 2);
  }
  if (liesBelow(Left, Right) || liesBelow(Right, Left))
    return (Left + Right) * (Kind == BitAnd ? 0 : 1);
  const Number Span = powerOfTwo(Both.magnitudeBits());
  Interval Range{Both.Min < 0 ? -Span : Number(0), Span - 1};
  for (const auto &[Small, Large] : {std::pair(Left, Right), {Right, Left}}) {
    if (Small->Range.Min < 0)
      continue;
    // Only the low bits of the other side can change.
    const Number Low = powerOfTwo(Small->Range.magnitudeBits());
    const Interval Rows = quotientsOf(Large->Range, Low);
    const Interval Own = Kind == BitAnd ? Interval{Number(0), Small->Range.Max}
                                        : Interval{Rows.Min * Low, (Rows.Max + 1) * Low - 1};
    Range = {std::max(Range.Min, Own.Min), std::min(Range.Max, Own.Max)};
  }
  return make(Kind, {Left, Right}, Range);
}

Term select(Term Condition, Term Then, Term Else) {
  if (Condition.isConstant() || Then == Else)
    return Condition.isFalse() ? Else : Then;
  if (Condition->Kind == Not)
    return select(Condition->Operands[0], Else, Then);
  Interval Range = Then->Range.hull(Else->Range);
  if (Interval::of(0, 1).contains(Range))
    return (Condition && Then) || (!Condition && Else);
  // Comparing a chain of choices makes a choice for each link, each of which would compare again.
  const auto IsChain = [](Term Arm) {
    return Arm->Kind == Select &&
           (Arm->Operands[1]->Kind == Select || Arm->Operands[2]->Kind == Select);
  };
  if (Condition->Kind == IsZero || IsChain(Then) || IsChain(Else))
    return make(Select, {Condition, Then, Else}, Range);
  if (Condition == (Then <= Else) || Condition == (Then < Else))
    Range.Max = std::min(Then->Range.Max, Else->Range.Max);
  else if (Condition == (Else <= Then) || Condition == (Else < Then))
    Range.Min = std::max(Then->Range.Min, Else->Range.Min);
  return make(Select, {Condition, Then, Else}, Range);
}

/// A test of a condition, or of a choice among constants, is a test of what decides that.
static std::optional<Term> testOfArms(const LinearForm &Form, Term (*Test)(Term)) {
  if (Form.Summands.size() != 1)
    return std::nullopt;
  const auto &[Atom, Times] = Form.Summands[0];
  const auto On = [&](Term Arm) { return Test(Arm * Times + Form.Offset); };
  if (Interval::of(0, 1).contains(Atom->Range))
    return select(Atom, On(Form.Table.constant(1)), On(Form.Table.constant(0)));
  if (Atom->Kind == Select && (Atom->Operands[1].isConstant() || Atom->Operands[2].isConstant()))
    return select(Atom->Operands[0], On(Atom->Operands[1]), On(Atom->Operands[2]));
  return std::nullopt;
}

Term isNonNegative(Term Value) {
  if (Value->Range.Min >= 0 || Value->Range.Max < 0)
    return Value->Table->constant(Value->Range.Min >= 0);
  LinearForm Form(Value);
  if (Form.Summands[0].second < 0)
    return !isNonNegative(-Value - 1);
  Form.divide(Form.commonFactor());
  const std::optional<Term> OfArms = testOfArms(Form, isNonNegative);
  return OfArms ? *OfArms : make(IsNonNegative, Form.build());
}

Term isZero(Term Value) {
  LinearForm Form(Value);
  if (Value.isConstant() || Value->Range.Min > 0 || Value->Range.Max < 0 ||
      Form.Offset % Form.commonFactor() != 0)
    return Value->Table->constant(Value.is(0));
  Form.divide(Form.commonFactor() * (Form.Summands[0].second < 0 ? -1 : 1));
  const std::optional<Term> OfArms = testOfArms(Form, isZero);
  return OfArms ? *OfArms : make(IsZero, Form.build());
}

Term operator!(Term Condition) {
  if (Condition.isConstant())
    return Condition->Table->constant(Condition.isFalse());
  return Condition->Kind == Not ? Condition->Operands[0] : make(Not, Condition);
}

Term allOf(TermTable &Table, llvm::ArrayRef<Term> Conditions) {
  llvm::SmallVector<Term> Parts;
  for (const Term &Condition : Conditions) {
    if (Condition.isFalse())
      return Condition;
    if (!Condition.isTrue())
      llvm::append_range(Parts, conjunctsOf(Condition));
  }
  llvm::sort(Parts, comesFirst);
  Parts.erase(llvm::unique(Parts), Parts.end());
  for (const Term Part : Parts)
    if (Part->Kind == Not && std::ranges::binary_search(Parts, Part->Operands[0], comesFirst))
      return Table.constant(0);
  if (Parts.size() < 2)
    return Parts.empty() ? Table.constant(1) : Parts[0];
  return make(And, Parts);
}

Term application(Term Function, llvm::ArrayRef<Term> Arguments, Term Fact) {
  llvm::SmallVector<Term> Operands{Function, Fact.isNull() ? Function->Table->constant(1) : Fact};
  llvm::append_range(Operands, Arguments);
  return make(Application, Operands, Function->Range);
}

Term rebuilt(Term Like, llvm::ArrayRef<Term> Operands) {
  switch (Like->Kind) {
  case Constant:
  case Variable:
    return Like;
  case Application:
    return make(Application, Operands, Like->Range);
  case Sum: {
    LinearForm Total(Like->Table->constant(Like->Constant));
    for (const auto [Operand, Times] : llvm::zip_equal(Operands, Like->Coefficients))
      Total.add(Operand, Times);
    return Total.build();
  }
  case Product:
    return std::accumulate(Operands.begin() + 1, Operands.end(), Operands[0], std::multiplies());
  case Quotient:
    return quotient(Operands[0], Operands[1]);
  case Remainder:
    return remainder(Operands[0], Operands[1]);
  case Select:
    return select(Operands[0], Operands[1], Operands[2]);
  case IsNonNegative:
    return isNonNegative(Operands[0]);
  case IsZero:
    return isZero(Operands[0]);
  case Not:
    return !Operands[0];
  case And:
    return allOf(*Like->Table, Operands);
  default:
    return bitwise(Like->Kind, Operands[0], Operands[1]);
  }
}

} // namespace smem
