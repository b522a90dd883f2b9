#include "checks/explore/sizes/IndexBounds.h"
#include "checks/explore/values/BlockShapes.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace smem {

/// For one access. An index of four variables with three guards each needs about a hundred.
static constexpr unsigned MaxSteps = 500;

IndexBounds::IndexBounds(const KernelCode &Code, Atoms &Known) : Code(Code), Known(Known) {
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    Known.blockSide(Axis); // So that products come out as `x * y`.
  for (size_t Field = 0; Field < Code.Subject->Fields.size(); ++Field)
    Known.field(Field);
}

/// The constant that `Inst` divides by, or zero.
static int64_t divisorOf(const Value &Inst) {
  uint64_t Number = 0;
  if (match(&Inst, m_Shr(m_Value(), m_ConstantInt(Number))))
    return Number < 31 ? int64_t{1} << Number : 0;
  return match(&Inst, m_IDiv(m_Value(), m_ConstantInt(Number))) && isUInt<31>(Number)
             ? static_cast<int64_t>(Number)
             : 0;
}

Polynomial IndexBounds::expand(const Instruction &Inst) {
  const auto Operand = [&](unsigned Index) { return polynomialOf(*Inst.getOperand(Index)); };
  const EffectSpec Spec = effectOf(Inst).value_or(EffectSpec());
  if (Spec.Variant == Mode::BlockShape)
    return Known.blockSide(Spec.Immediate);
  if (Spec.Variant == Mode::ThreadIndex) {
    const Value *&First = ThreadIndices[Spec.Immediate];
    return Known.variable(*(First = First ? First : &Inst));
  }
  if (uint64_t Shift = 0; match(&Inst, m_Shl(m_Value(), m_ConstantInt(Shift))) && Shift < 31)
    return Operand(0) * (int64_t{1} << Shift);
  if (divisorOf(Inst) != 0 && !Known.lastVariableIn(Operand(0)).first)
    return Known.quotient(Operand(0), divisorOf(Inst));
  switch (Inst.getOpcode()) {
  case Instruction::Add:
    return Operand(0) + Operand(1);
  case Instruction::Sub:
    return Operand(0) - Operand(1);
  case Instruction::Mul:
    return Operand(0) * Operand(1);
  default:
    const bool KeepsValue = isa<ZExtInst, SExtInst, TruncInst>(Inst) &&
                            std::min(Inst.getType()->getScalarSizeInBits(),
                                     Inst.getOperand(0)->getType()->getScalarSizeInBits()) >= 32;
    return KeepsValue ? Operand(0) : Known.variable(Inst);
  }
}

Polynomial IndexBounds::polynomialOf(const Value &Number) {
  if (const auto *Fixed = dyn_cast<ConstantInt>(&Number); Fixed && Fixed->getBitWidth() <= 64)
    return Fixed->getSExtValue();
  if (const std::optional<size_t> Field = fieldOf(&Number, *Code.Subject))
    return Known.field(*Field);
  if (!Expanded.contains(&Number)) {
    Polynomial Result =
        isa<Instruction>(Number) ? expand(cast<Instruction>(Number)) : Known.variable(Number);
    Expanded[&Number] = std::move(Result);
  }
  return Expanded[&Number];
}

std::optional<Polynomial> IndexBounds::offsetOf(const GEPOperator &Element,
                                                const DataLayout &Layout) {
  APInt Fixed(Layout.getIndexTypeSizeInBits(Element.getType()), 0);
  SmallMapVector<Value *, APInt, 4> Scaled;
  if (!Element.collectOffset(Layout, Fixed.getBitWidth(), Scaled, Fixed))
    return std::nullopt;
  Polynomial Sum = Fixed.getSExtValue();
  for (const auto &[Index, Scale] : Scaled)
    Sum = Sum + polynomialOf(*Index) * Scale.getSExtValue();
  return Sum;
}

void IndexBounds::addFacts(const Value &Condition, bool Holds, Facts &Given) {
  const auto *Test = dyn_cast<ICmpInst>(&Condition);
  if (!Test || !Test->getOperand(0)->getType()->isIntegerTy())
    return;
  const CmpInst::Predicate Relation = Holds ? Test->getPredicate() : Test->getInversePredicate();
  const Polynomial Margin = polynomialOf(*Test->getOperand(1)) - polynomialOf(*Test->getOperand(0));
  const int64_t Least = CmpInst::isStrictPredicate(Relation) ? 1 : 0;
  if (ICmpInst::isLT(Relation) || ICmpInst::isLE(Relation) || Relation == CmpInst::ICMP_EQ)
    Given.push_back(Margin - Least);
  if (ICmpInst::isGT(Relation) || ICmpInst::isGE(Relation) || Relation == CmpInst::ICMP_EQ)
    Given.push_back(Margin * -1 - Least);
}

IndexBounds::Facts IndexBounds::factsAt(const BasicBlock &Place) {
  Facts Given;
  for (const auto *Node = Code.Dominators.getNode(&Place); Node; Node = Node->getIDom()) {
    const auto *Branch = dyn_cast<BranchInst>(Node->getBlock()->getTerminator());
    for (unsigned Way = 0; Branch && Branch->isConditional() && Way < 2; ++Way)
      if (Code.Dominators.dominates({Node->getBlock(), Branch->getSuccessor(Way)}, &Place))
        addFacts(*Branch->getCondition(), Way == 0, Given);
  }
  return Given;
}

bool IndexBounds::isNonNegative(const Polynomial &Sum, const Facts &Given) {
  const std::optional<Polynomial> Most = maximize(Sum * -1, Given);
  return Most && Known.isNonNegative(*Most * -1);
}

std::optional<Polynomial> IndexBounds::largestOf(ArrayRef<const Value *> Choices, int64_t Sign,
                                                 const Facts &Given) {
  std::optional<Polynomial> Largest;
  for (const Value *Choice : Choices) {
    const std::optional<Polynomial> Own = maximize(polynomialOf(*Choice) * Sign, Given);
    Largest = Own && Largest ? Known.larger(*Largest, *Own) : Own;
    if (!Largest)
      break;
  }
  return Largest;
}

/// A counter that only moves one way is bounded by where it starts.
std::vector<Polynomial> IndexBounds::loopBounds(const PHINode &Counter, int64_t Sign,
                                                const Facts &Given) {
  const Loop &Around = *Code.Loops.getLoopFor(Counter.getParent());
  if (Counter.getNumIncomingValues() != 2 || !Around.getLoopLatch())
    return {};
  const unsigned Entry = Around.contains(Counter.getIncomingBlock(0)) ? 1 : 0;
  const Polynomial Start = polynomialOf(*Counter.getIncomingValue(Entry));
  const Value &Next = *Counter.getIncomingValue(1 - Entry);
  const Polynomial Own = polynomialOf(Counter);
  const Polynomial Step = polynomialOf(Next) - Own;
  const bool Halves = divisorOf(Next) != 0 && cast<Instruction>(Next).getOperand(0) == &Counter;
  if ((Halves || Step == Own) && isNonNegative(Start, Given))
    return Halves == (Sign > 0) ? std::vector{Start * Sign}
                                : std::vector<Polynomial>(Halves ? 1 : 0);
  if (!Known.lastVariableIn(Step).first && Known.isNonNegative(Step * -Sign))
    return {Start * Sign};
  return {};
}

/// Each is no less than `Variable * Sign`, by the way that it is computed.
std::vector<Polynomial> IndexBounds::ownBounds(const Value &Variable, int64_t Sign,
                                               const Facts &Given) {
  const auto *Inst = dyn_cast<Instruction>(&Variable);
  if (!Inst)
    return {};
  const auto Operand = [&](unsigned Index) { return polynomialOf(*Inst->getOperand(Index)); };
  const auto UpTo = [&](const Polynomial &Most) { return std::vector{Sign > 0 ? Most : 0}; };
  const EffectSpec Spec = effectOf(*Inst).value_or(EffectSpec());
  if (Spec.Variant == Mode::ThreadIndex)
    return UpTo(Known.blockSide(Spec.Immediate) - 1);
  if (Spec.Variant == Mode::Lane)
    return UpTo(WarpSize - 1);
  if (isa<ZExtInst>(Inst) && Inst->getOperand(0)->getType()->getScalarSizeInBits() < 32)
    return UpTo(
        static_cast<int64_t>(maxUIntN(Inst->getOperand(0)->getType()->getScalarSizeInBits())));
  if (Inst->getOpcode() == Instruction::And && Known.isNonNegative(Operand(1)))
    return UpTo(Operand(1));
  if (match(Inst, m_IRem(m_Value(), m_Value())) &&
      (Sign > 0 || Inst->getOpcode() == Instruction::URem || isNonNegative(Operand(0), Given)))
    return UpTo(Operand(1) - 1);
  if (divisorOf(*Inst) != 0 && isNonNegative(Operand(0), Given))
    if (const auto Most = Sign > 0 ? maximize(Operand(0), Given) : Polynomial())
      return UpTo(Known.quotient(*Most, divisorOf(*Inst)));
  const auto *Extremum = dyn_cast<MinMaxIntrinsic>(Inst);
  if (Extremum && ICmpInst::isLT(Extremum->getPredicate()) == (Sign > 0))
    return {Operand(0) * Sign, Operand(1) * Sign};
  const auto *Merge = dyn_cast<PHINode>(Inst);
  if (Merge && Code.Loops.isLoopHeader(Merge->getParent()))
    return loopBounds(*Merge, Sign, Given);
  if (!Extremum && !Merge && !isa<SelectInst>(Inst))
    return {};
  SmallVector<const Value *> Choices(drop_begin(Inst->operand_values(), isa<SelectInst>(Inst)));
  const auto Largest = largestOf(ArrayRef(Choices).drop_back(Extremum ? 1 : 0), Sign, Given);
  return Largest ? std::vector{*Largest} : std::vector<Polynomial>();
}

/// Of the bounds that it finds, which all hold, it gives the least at the witness's values.
std::optional<Polynomial> IndexBounds::maximize(const Polynomial &Sum, const Facts &Given) {
  const auto [Variable, Atom] = Known.lastVariableIn(Sum);
  if (Sum.IsLost || StepsLeft == 0)
    return std::nullopt;
  if (!Variable)
    return Sum;
  --StepsLeft;
  const Polynomial Weight = Sum.coefficientOf(Atom);
  const int64_t Sign = isNonNegative(Weight, Given)        ? 1
                       : isNonNegative(Weight * -1, Given) ? -1
                                                           : 0;
  if (Sign == 0 || Weight.coefficientOf(Atom) != 0)
    return std::nullopt;
  const Polynomial Own = Polynomial::atom(Atom);
  std::optional<Polynomial> Best;
  const auto Try = [&](const Polynomial &Bound, const Facts &Left) {
    const std::optional<Polynomial> Most = maximize(Sum + Weight * (Bound * Sign - Own), Left);
    if (Most && (!Best || Known.atWitness(*Most) < Known.atWitness(*Best)))
      Best = Most;
  };
  for (const auto &[Index, Fact] : enumerate(Given)) {
    if (Fact.coefficientOf(Atom) != -Sign)
      continue;
    Facts Others = Given;
    Others.erase(Others.begin() + static_cast<ptrdiff_t>(Index));
    Try(Fact + Own * Sign, Others);
  }
  for (const Polynomial &Bound : ownBounds(*Variable, Sign, Given))
    Try(Bound, Given);
  return Best;
}

std::optional<Polynomial> IndexBounds::upperBound(const Polynomial &Index,
                                                  const BasicBlock &Place) {
  StepsLeft = MaxSteps;
  return maximize(Index, factsAt(Place));
}

} // namespace smem
