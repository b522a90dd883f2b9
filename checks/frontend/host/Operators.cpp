// The built-in operators and arithmetic conversions.
#include "checks/frontend/host/Interpreter.h"

namespace smem::host {

using namespace clang;

/// Zeroed bytes are the real zero too.
static std::optional<HostExpr> realOf(const Value &Held) {
  if (const auto *Number = Held.as<Real>())
    return Number->Bits;
  return Held.asConstant() == 0 ? std::optional(HostExpr()) : std::nullopt;
}

/// Whether every value that `Number` can have is one of type `To`.
static bool fits(const HostExpr &Number, NumberType From, NumberType To) {
  if (Number.isCondition() || (Number.asUnknown() && To.Bits >= 32) || To.Bits == 64)
    return true;
  if (Number.op() == HostOp::Select)
    return fits(Number.operands()[1], From, To) && fits(Number.operands()[2], From, To);
  if (const std::optional<int64_t> Known = Number.asConstant())
    return applyUnary(HostOp::Convert, To, *Known) == Known;
  return From == To ||
         (From.Bits < To.Bits && (To.Kind == NumberType::Signed || From.Kind == To.Kind));
}

Value Interpreter::convert(const Value &Held, QualType From, QualType To) {
  const NumberType Source = numberTypeOf(AST, From);
  const NumberType Target = numberTypeOf(AST, To);
  if (const auto *Integer = Held.as<HostExpr>(); Integer && isInteger(From)) {
    if (To->isBooleanType())
      return Integer->isNonzero();
    if (isReal(To))
      return Real{HostExpr::unary(HostOp::ToReal, *Integer, Target)};
    return fits(*Integer, Source, Target) ? *Integer
                                          : HostExpr::unary(HostOp::Convert, *Integer, Target);
  }
  const std::optional<HostExpr> Number = isReal(From) ? realOf(Held) : std::nullopt;
  if (!Number)
    return Value::derivedFrom(Held.hash(), Target.Bits, Target.Kind);
  if (To->isBooleanType())
    return HostExpr::binary(HostOp::NotEqual, *Number, {}, Source);
  if (!isReal(To))
    return HostExpr::unary(HostOp::ToInteger, *Number, Target);
  return Real{Target.Bits >= Source.Bits ? *Number
                                         : HostExpr::unary(HostOp::Convert, *Number, Target)};
}

static std::optional<HostExpr> applyOperator(BinaryOperatorKind Kind, const HostExpr &Left,
                                             const HostExpr &Right, NumberType Type) {
  static constexpr std::pair<BinaryOperatorKind, HostOp> Operations[] = {
      {BO_Add, HostOp::Add},        {BO_Sub, HostOp::Subtract},  {BO_Mul, HostOp::Multiply},
      {BO_Div, HostOp::Divide},     {BO_Rem, HostOp::Remainder}, {BO_Shl, HostOp::ShiftLeft},
      {BO_Shr, HostOp::ShiftRight}, {BO_And, HostOp::BitAnd},    {BO_Or, HostOp::BitOr},
      {BO_Xor, HostOp::BitXor},     {BO_EQ, HostOp::Equal},      {BO_NE, HostOp::NotEqual},
      {BO_LT, HostOp::Less},        {BO_LE, HostOp::LessEqual}};
  if (Kind == BO_GT || Kind == BO_GE)
    return applyOperator(BinaryOperator::reverseComparisonOp(Kind), Right, Left, Type);
  for (const auto &[Operator, Op] : Operations)
    if (Operator == Kind)
      return HostExpr::binary(Op, Left, Right, Type);
  return std::nullopt;
}

Value Interpreter::comparePointers(BinaryOperatorKind Kind, const Value &Left, const Value &Right,
                                   const BinaryOperator &Code) {
  const auto Compare = [&](const Value &First, const Value &Second) {
    return integerOf(comparePointers(Kind, First, Second, Code), Code);
  };
  if (const Choice *Either = Left.asChoice(); Either && !Right.asChoice())
    return HostExpr::select(Either->Condition, Compare(Either->Then, Right),
                            Compare(Either->Else, Right));
  if (const Choice *Either = Right.asChoice(); Either && !Left.asChoice())
    return HostExpr::select(Either->Condition, Compare(Left, Either->Then),
                            Compare(Left, Either->Else));
  std::optional<HostExpr> Known;
  const auto *First = Left.as<Address>();
  const auto *Second = Right.as<Address>();
  if (First && Second && First->Extent.Object == Second->Extent.Object)
    Known = applyOperator(Kind, First->Offset, Second->Offset, {});
  else if (Left == Right)
    Known = applyOperator(Kind, {}, {}, {});
  else if (Left.asConstant() == 0 || Right.asConstant() == 0)
    Known =
        applyOperator(Kind, integerOf(Left, *Code.getLHS()), integerOf(Right, *Code.getRHS()), {});
  else if (Left.as<Callable>() && Right.as<Callable>())
    Known = applyOperator(Kind, {}, HostExpr::constant(1), {});
  return Known ? *Known : Value::derivedFrom(Kind, Left.hash(), Right.hash());
}

/// Evaluates the right operand, and applies the operator or that of a compound assignment.
Value Interpreter::operate(const BinaryOperator &Code, const Value &Left, QualType LeftType) {
  const BinaryOperatorKind Kind = Code.isCompoundAssignmentOp()
                                      ? BinaryOperator::getOpForCompoundAssignment(Code.getOpcode())
                                      : Code.getOpcode();
  const Value Right = evaluate(Code.getRHS());
  const QualType RightType = Code.getRHS()->getType();
  const NumberType Type = numberTypeOf(AST, LeftType);
  if (LeftType->isPointerType() && isInteger(RightType)) {
    const int64_t Stride = size(LeftType->getPointeeType()) * (Kind == BO_Sub ? -1 : 1);
    return Heap.advance(Left, HostExpr::binary(HostOp::Multiply, integerOf(Right, *Code.getRHS()),
                                               HostExpr::constant(Stride)));
  }
  if (LeftType->isPointerType() && Code.isComparisonOp())
    return comparePointers(Kind, Left, Right, Code);

  std::optional<HostExpr> Known;
  if (isInteger(LeftType) && isInteger(RightType)) {
    Known = applyOperator(Kind, integerOf(Left, *Code.getLHS()), integerOf(Right, *Code.getRHS()),
                          Type);
    // That a size is positive says nothing of which kernel suits it.
    if (Known && Code.isComparisonOp() && Right.asConstant() != 0)
      Result.Unknowns.noteTested(*Known);
  } else if (const std::optional<HostExpr> First = realOf(Left), Second = realOf(Right);
             isReal(LeftType) && First && Second) {
    Known = applyOperator(Kind, *First, *Second, Type);
    if (Known && !Code.isComparisonOp())
      return Real{*Known};
    if (Known)
      Result.Unknowns.noteTested(*Known);
  }
  return Known ? *Known : Value::derivedFrom(Kind, Left.hash(), Right.hash());
}

Value Interpreter::evaluateAssignment(const BinaryOperator &Code) {
  const Expr &Left = *Code.getLHS();
  const QualType Type = Left.getType();
  const auto *Compound = dyn_cast<CompoundAssignOperator>(&Code);
  Value Stored = Compound ? Value() : evaluate(Code.getRHS());
  const Value Place = evaluate(&Left);
  if (Compound) {
    Stored = read(Place, Left);
    if (isInteger(Type))
      Stored = integerOf(Stored, Left);
    const QualType Wide = Compound->getComputationLHSType();
    Stored = Type->isPointerType()
                 ? operate(Code, Stored, Type)
                 : convert(operate(Code, convert(Stored, Type, Wide), Wide), Wide, Type);
  }
  Heap.store(Place, size(Type), Stored);
  if (isa<MemberExpr>(Left))
    Assignments[Place.hash()] = Code.getRHS();
  return Place;
}

Value Interpreter::evaluateBinary(const BinaryOperator &Code) {
  if (Code.isAssignmentOp())
    return evaluateAssignment(Code);
  if (Code.isLogicalOp()) {
    const bool IsOr = Code.getOpcode() == BO_LOr;
    const auto Settled = [&] { return Value(HostExpr::constant(IsOr ? 1 : 0)); };
    const auto Rest = [&] { return Value(truthOf(Code.getRHS())); };
    const HostExpr First = truthOf(Code.getLHS());
    return IsOr ? branch(First, Settled, Rest) : branch(First, Rest, Settled);
  }
  const Value Left = evaluate(Code.getLHS());
  return Code.isCommaOp() ? evaluate(Code.getRHS()) : operate(Code, Left, Code.getLHS()->getType());
}

Value Interpreter::evaluateUnary(const UnaryOperator &Code) {
  const Expr &Operand = *Code.getSubExpr();
  const QualType Type = Operand.getType();
  const NumberType Number = numberTypeOf(AST, Type);
  Value Held = evaluate(&Operand);
  if (Code.isIncrementDecrementOp()) {
    const int64_t Stride = Code.isIncrementOp() ? 1 : -1;
    Value Before = read(Held, Operand);
    Value After = Heap.fresh();
    if (Type->isPointerType()) {
      After = Heap.advance(Before, HostExpr::constant(Stride * size(Type->getPointeeType())));
    } else if (isInteger(Type)) {
      After = HostExpr::binary(Stride > 0 ? HostOp::Add : HostOp::Subtract,
                               integerOf(Before, Operand), HostExpr::constant(1), Number);
    }
    Heap.store(Held, size(Type), After);
    return Code.isPrefix() ? Held : Before;
  }
  switch (Code.getOpcode()) {
  case UO_AddrOf:
    Takings[Held.hash()] = {&Operand, frame().Function};
    return Held;
  case UO_Deref:
  case UO_Plus:
    return Held;
  case UO_LNot:
    return integerOf(Held, Operand).isZero();
  case UO_Minus:
    if (const std::optional<HostExpr> Bits = isReal(Type) ? realOf(Held) : std::nullopt)
      return Real{HostExpr::binary(HostOp::Subtract, {}, *Bits, Number)};
    if (isInteger(Type))
      return HostExpr::binary(HostOp::Subtract, {}, integerOf(Held, Operand), Number);
    break;
  case UO_Not:
    if (isInteger(Type))
      return HostExpr::binary(HostOp::BitXor, integerOf(Held, Operand), HostExpr::constant(-1),
                              Number);
    break;
  default:
    break;
  }
  return Value::derivedFrom(Code.getOpcode(), Held.hash());
}

} // namespace smem::host
