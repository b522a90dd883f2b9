#include "checks/model/HostExpr.h"
#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/MathExtras.h"

namespace smem {

struct HostExpr::Node {
  llvm::SmallVector<HostExpr, 3> Operands;
  NumberType Type;
  uint64_t Hash = 0;
  unsigned Size = 1;
  unsigned ConstantChoices = 0;
};

HostExpr HostExpr::constant(int64_t Value) {
  HostExpr Result;
  Result.Leaf = Value;
  return Result;
}

HostExpr HostExpr::unknown(unsigned Index) {
  HostExpr Result = constant(Index);
  Result.Op = HostOp::Unknown;
  return Result;
}

HostExpr HostExpr::make(HostOp Op, NumberType Type, llvm::ArrayRef<HostExpr> Operands) {
  auto Made = std::make_shared<Node>();
  Made->Operands.assign(Operands);
  Made->Type = Type;
  Made->Hash = llvm::hash_combine(Op, Type.Bits, Type.Kind);
  for (const HostExpr &Operand : Operands) {
    Made->Hash = llvm::hash_combine(Made->Hash, Operand.hash());
    Made->Size = llvm::SaturatingAdd(Made->Size, Operand.size());
  }
  if (Op == HostOp::Select && Operands[1].constantChoices() != 0 &&
      Operands[2].constantChoices() != 0)
    Made->ConstantChoices =
        llvm::SaturatingAdd(Operands[1].constantChoices(), Operands[2].constantChoices());
  HostExpr Result;
  Result.Root = std::move(Made);
  Result.Op = Op;
  return Result;
}

HostExpr HostExpr::unary(HostOp Op, const HostExpr &Operand, NumberType Type) {
  if (const std::optional<int64_t> Known = Operand.asConstant())
    if (const std::optional<int64_t> Result = applyUnary(Op, Type, *Known))
      return constant(*Result);
  if (Op != HostOp::Guess && Operand.constantChoices() > 1) {
    const llvm::ArrayRef<HostExpr> Arms = Operand.operands();
    return select(Arms[0], unary(Op, Arms[1], Type), unary(Op, Arms[2], Type));
  }
  return make(Op, Type, Operand);
}

/// The integer identities, such as `x * 1` and `x - x`.
static std::optional<HostExpr> foldIdentity(HostOp Op, const HostExpr &Left,
                                            const HostExpr &Right) {
  const std::optional<int64_t> First = Left.asConstant();
  const std::optional<int64_t> Second = Right.asConstant();
  if (isComparison(Op) && Left == Right)
    return HostExpr::constant(Op == HostOp::Equal || Op == HostOp::LessEqual ? 1 : 0);
  if ((Op == HostOp::Equal || Op == HostOp::NotEqual) && Left.isCondition() && !First &&
      (Second == 0 || Second == 1))
    return (Op == HostOp::Equal) == (Second == 1) ? Left : Left.isZero();
  if ((Op == HostOp::Subtract && Left == Right) || (Op == HostOp::Remainder && Second == 1) ||
      ((Op == HostOp::Multiply || Op == HostOp::BitAnd) && (First == 0 || Second == 0)))
    return HostExpr();
  if ((Second == 0 && llvm::is_contained({HostOp::Add, HostOp::Subtract, HostOp::ShiftLeft,
                                          HostOp::ShiftRight, HostOp::BitOr},
                                         Op)) ||
      (Second == 1 && (Op == HostOp::Multiply || Op == HostOp::Divide)))
    return Left;
  if ((First == 0 && (Op == HostOp::Add || Op == HostOp::BitOr)) ||
      (First == 1 && Op == HostOp::Multiply))
    return Right;
  return std::nullopt;
}

/// Turns `8 + i * 4 == 16` into `i == 2`, so that tests of one index can be told to agree.
static std::optional<HostExpr> solveEquality(HostOp Op, const HostExpr &Left, int64_t Right) {
  if ((Left.op() != HostOp::Add && Left.op() != HostOp::Multiply) ||
      Left.type().Kind != NumberType::Signed || !llvm::isInt<32>(Right))
    return std::nullopt;
  const size_t Known = Left.operands()[0].asConstant() ? 0 : 1;
  const int64_t Number = Left.operands()[Known].asConstant().value_or(0);
  if (Number == 0 || !llvm::isInt<32>(Number))
    return std::nullopt;
  if (Left.op() == HostOp::Multiply && Right % Number != 0)
    return HostExpr::constant(Op == HostOp::NotEqual ? 1 : 0);
  return HostExpr::binary(
      Op, Left.operands()[1 - Known],
      HostExpr::constant(Left.op() == HostOp::Add ? Right - Number : Right / Number));
}

/// The `n` of `n |= n >> 1; n |= n >> 2; ...` up to a shift by `Last`, if `Left | Right` is that
/// step. Spelled out, it holds `n` 32 times and is beyond the solver.
static const HostExpr *smeared(const HostExpr &Left, const HostExpr &Right, int64_t Last) {
  if (Right.op() != HostOp::ShiftRight || Right.operands()[1].asConstant() != Last ||
      Right.operands()[0] != Left)
    return nullptr;
  if (Last == 1)
    return &Left;
  return Left.op() == HostOp::BitOr ? smeared(Left.operands()[0], Left.operands()[1], Last / 2)
                                    : nullptr;
}

HostExpr HostExpr::binary(HostOp Op, const HostExpr &Left, const HostExpr &Right, NumberType Type) {
  const std::optional<int64_t> First = Left.asConstant();
  const std::optional<int64_t> Second = Right.asConstant();
  if (First && Second) {
    const std::optional<int64_t> Result = applyBinary(Op, Type, *First, *Second);
    return Result ? constant(*Result) : make(Op, Type, {Left, Right});
  }
  const bool IsEquality = Op == HostOp::Equal || Op == HostOp::NotEqual;
  if (IsEquality && First)
    return binary(Op, Right, Left, Type);
  // Arithmetic on a choice of constants is a choice of constants.
  if (Second && Left.constantChoices() != 0) {
    const llvm::ArrayRef<HostExpr> Arms = Left.operands();
    return select(Arms[0], binary(Op, Arms[1], Right, Type), binary(Op, Arms[2], Right, Type));
  }
  if (First && Right.constantChoices() != 0) {
    const llvm::ArrayRef<HostExpr> Arms = Right.operands();
    return select(Arms[0], binary(Op, Left, Arms[1], Type), binary(Op, Left, Arms[2], Type));
  }
  if (Type.Kind == NumberType::Real)
    return make(Op, Type, {Left, Right});
  if (const std::optional<HostExpr> Folded = foldIdentity(Op, Left, Right))
    return *Folded;
  if (const HostExpr *Start = Op == HostOp::BitOr ? smeared(Left, Right, Type.Bits / 2) : nullptr)
    return unary(HostOp::FillBelow, *Start, Type);
  if (IsEquality && Second)
    if (const std::optional<HostExpr> Solved = solveEquality(Op, Left, *Second))
      return *Solved;
  // Dropping what cannot change the result lets more comparisons be seen to be the same.
  if (IsEquality || (isComparison(Op) && (Type.Bits < 64 || Type.Kind == NumberType::Signed)))
    Type = {};
  return make(Op, Type, {Left, Right});
}

HostExpr HostExpr::select(const HostExpr &Condition, const HostExpr &Then, const HostExpr &Else) {
  if (const std::optional<int64_t> Known = Condition.asConstant())
    return *Known != 0 ? Then : Else;
  if (Then == Else)
    return Then;
  const HostExpr Test = Condition.isNonzero();
  if (Then.Op == HostOp::Select && Then.operands()[0] == Test)
    return select(Test, Then.operands()[1], Else);
  if (Else.Op == HostOp::Select && Else.operands()[0] == Test)
    return select(Test, Then, Else.operands()[2]);
  if (Then.isCondition() && Else.isCondition()) {
    if (const std::optional<int64_t> Known = Then.asConstant())
      return *Known != 0 ? either(Test, Else) : both(Test.isZero(), Else);
    if (const std::optional<int64_t> Known = Else.asConstant())
      return *Known != 0 ? either(Test.isZero(), Then) : both(Test, Then);
  }
  return make(HostOp::Select, {}, {Test, Then, Else});
}

HostExpr HostExpr::min(const HostExpr &Left, const HostExpr &Right, NumberType Type) {
  return select(binary(HostOp::Less, Right, Left, Type), Right, Left);
}

HostExpr HostExpr::max(const HostExpr &Left, const HostExpr &Right, NumberType Type) {
  return select(binary(HostOp::Less, Left, Right, Type), Right, Left);
}

HostExpr HostExpr::both(const HostExpr &Left, const HostExpr &Right) {
  if (Left.asConstant() == 0 || Right.asConstant() == 0)
    return {};
  if (Left.asConstant() || Left == Right)
    return Right.isNonzero();
  return Right.asConstant() ? Left.isNonzero()
                            : make(HostOp::And, {}, {Left.isNonzero(), Right.isNonzero()});
}

HostExpr HostExpr::either(const HostExpr &Left, const HostExpr &Right) {
  if (Left.asConstant().value_or(0) != 0 || Right.asConstant().value_or(0) != 0)
    return constant(1);
  if (Left.asConstant() || Left == Right)
    return Right.isNonzero();
  return Right.asConstant() ? Left.isNonzero()
                            : make(HostOp::Or, {}, {Left.isNonzero(), Right.isNonzero()});
}

HostExpr HostExpr::isNonzero() const {
  return isCondition() ? *this : binary(HostOp::NotEqual, *this, {});
}

HostExpr HostExpr::isZero() const {
  const llvm::ArrayRef<HostExpr> Parts = operands();
  switch (Op) {
  case HostOp::Equal:
    return make(HostOp::NotEqual, type(), Parts);
  case HostOp::NotEqual:
    return make(HostOp::Equal, type(), Parts);
  case HostOp::Less:
    return make(HostOp::LessEqual, type(), {Parts[1], Parts[0]});
  case HostOp::LessEqual:
    return make(HostOp::Less, type(), {Parts[1], Parts[0]});
  case HostOp::And:
    return either(Parts[0].isZero(), Parts[1].isZero());
  case HostOp::Or:
    return both(Parts[0].isZero(), Parts[1].isZero());
  default:
    return isCondition() && Op == HostOp::Select
               ? select(Parts[0], Parts[1].isZero(), Parts[2].isZero())
               : binary(HostOp::Equal, *this, {});
  }
}

std::optional<int64_t> HostExpr::asConstant() const {
  return Op == HostOp::Constant ? std::optional(Leaf) : std::nullopt;
}

std::optional<unsigned> HostExpr::asUnknown() const {
  return Op == HostOp::Unknown ? std::optional(static_cast<unsigned>(Leaf)) : std::nullopt;
}

std::optional<int64_t> HostExpr::evaluate(Assignment Values) const {
  if (!Root)
    return Op == HostOp::Constant ? Leaf : Values[Leaf];
  const llvm::ArrayRef<HostExpr> Parts = Root->Operands;
  const std::optional<int64_t> First = Parts[0].evaluate(Values);
  if (!First)
    return std::nullopt;
  if (Parts.size() == 1)
    return applyUnary(Op, Root->Type, *First);
  if (Op == HostOp::Select)
    return Parts[*First != 0 ? 1 : 2].evaluate(Values);
  if (Op == HostOp::And || Op == HostOp::Or)
    return (*First != 0) == (Op == HostOp::Or) ? First : Parts[1].evaluate(Values);
  const std::optional<int64_t> Second = Parts[1].evaluate(Values);
  return Second ? applyBinary(Op, Root->Type, *First, *Second) : std::nullopt;
}

bool HostExpr::isGuess(Assignment Values) const {
  if (Op == HostOp::Select)
    return operands()[operands()[0].holds(Values) ? 1 : 2].isGuess(Values);
  return Op == HostOp::Unknown || Op == HostOp::Guess ||
         llvm::any_of(operands(), [&](const HostExpr &Part) { return Part.isGuess(Values); });
}

std::set<unsigned> HostExpr::unknowns() const {
  std::set<unsigned> Found;
  forEachPart([&](const HostExpr &Part) {
    if (const std::optional<unsigned> Index = Part.asUnknown())
      Found.insert(*Index);
  });
  return Found;
}

HostOp HostExpr::op() const { return Op; }

NumberType HostExpr::type() const { return Root ? Root->Type : NumberType(); }

llvm::ArrayRef<HostExpr> HostExpr::operands() const {
  return Root ? llvm::ArrayRef<HostExpr>(Root->Operands) : llvm::ArrayRef<HostExpr>();
}

bool HostExpr::isCondition() const {
  if (Op == HostOp::Select)
    return operands()[1].isCondition() && operands()[2].isCondition();
  return isComparison(Op) || Op == HostOp::And || Op == HostOp::Or || asConstant() == 0 ||
         asConstant() == 1;
}

unsigned HostExpr::constantChoices() const {
  if (Root)
    return Root->ConstantChoices;
  return Op == HostOp::Constant ? 1 : 0;
}

unsigned HostExpr::size() const { return Root ? Root->Size : 1; }

bool HostExpr::contains(const HostExpr &Part) const {
  return *this == Part ||
         llvm::any_of(operands(), [&](const HostExpr &Inner) { return Inner.contains(Part); });
}

void HostExpr::forEachPart(llvm::function_ref<void(const HostExpr &)> Visit) const {
  Visit(*this);
  for (const HostExpr &Part : operands())
    Part.forEachPart(Visit);
}

HostExpr HostExpr::mapOperands(llvm::function_ref<HostExpr(const HostExpr &)> Change) const {
  if (!Root)
    return *this;
  llvm::SmallVector<HostExpr, 3> Parts;
  for (const HostExpr &Part : operands())
    Parts.push_back(Change(Part));
  if (llvm::equal(Parts, operands()))
    return *this;
  return apply(Op, type(), Parts);
}

HostExpr HostExpr::apply(HostOp Op, NumberType Type, llvm::ArrayRef<HostExpr> Parts) {
  switch (Op) {
  case HostOp::Select:
    return select(Parts[0], Parts[1], Parts[2]);
  case HostOp::And:
    return both(Parts[0], Parts[1]);
  case HostOp::Or:
    return either(Parts[0], Parts[1]);
  default:
    return Parts.size() == 1 ? unary(Op, Parts[0], Type) : binary(Op, Parts[0], Parts[1], Type);
  }
}

HostExpr HostExpr::withoutConversions() const {
  return Op == HostOp::Convert ? operands()[0].withoutConversions() : *this;
}

HostExpr HostExpr::mapUnknowns(llvm::function_ref<HostExpr(unsigned)> Change) const {
  if (const std::optional<unsigned> Index = asUnknown())
    return Change(*Index);
  return mapOperands([&](const HostExpr &Part) { return Part.mapUnknowns(Change); });
}

uint64_t HostExpr::hash() const {
  // Leaves are hashed on every step of every walk, so one multiplication has to do.
  constexpr uint64_t Odd = 0x9e3779b97f4a7c15;
  return Root ? Root->Hash
              : (static_cast<uint64_t>(Leaf) + 1) * Odd + (Op == HostOp::Unknown ? 1 : 0);
}

bool HostExpr::operator==(const HostExpr &Other) const {
  if (Op != Other.Op || Leaf != Other.Leaf)
    return false;
  return Root == Other.Root || (Root->Hash == Other.Root->Hash && Root->Type == Other.Root->Type &&
                                Root->Operands == Other.Root->Operands);
}

} // namespace smem
