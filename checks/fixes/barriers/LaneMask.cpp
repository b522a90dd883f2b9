#include "checks/fixes/barriers/LaneMask.h"
#include "checks/fixes/source/Syntax.h"

using namespace clang;

namespace smem::fixes {
namespace {

constexpr unsigned WarpSize = 32;

/// Evaluates index arithmetic for one thread. `Uniform` stands for each unknown value that all
/// threads share.
struct LaneEvaluator {
  const ThreadDependence &Threads;
  Dim3 Block;
  Dim3 Thread;
  int64_t Uniform;

  std::optional<int64_t> evaluate(const Expr &Value, llvm::ArrayRef<PathNode> Path) const;
  std::optional<int64_t> compute(const Expr &Value, llvm::ArrayRef<PathNode> Path) const;
  std::optional<int64_t> valueOf(const VarDecl &Variable, llvm::ArrayRef<PathNode> Path) const;
  std::optional<bool> arrives(llvm::ArrayRef<PathNode> Path) const;
};

} // namespace

static std::optional<int64_t> apply(BinaryOperatorKind Operator, int64_t Left, int64_t Right) {
  // Indices are small; anything larger is left unknown rather than risk an overflow.
  if (!llvm::isInt<32>(Left) || !llvm::isInt<32>(Right))
    return std::nullopt;
  switch (Operator) {
  case BO_Add:
    return Left + Right;
  case BO_Sub:
    return Left - Right;
  case BO_Mul:
    return Left * Right;
  case BO_Div:
    return Right == 0 ? std::nullopt : std::optional(Left / Right);
  case BO_Rem:
    return Right == 0 ? std::nullopt : std::optional(Left % Right);
  case BO_Shl:
    return Left << (Right & 31);
  case BO_Shr:
    return Left >> (Right & 31);
  case BO_And:
    return Left & Right;
  case BO_LT:
    return Left < Right;
  case BO_LE:
    return Left <= Right;
  case BO_GT:
    return Left > Right;
  case BO_GE:
    return Left >= Right;
  case BO_EQ:
    return Left == Right;
  case BO_NE:
    return Left != Right;
  case BO_LAnd:
    return Left != 0 && Right != 0;
  case BO_LOr:
    return Left != 0 || Right != 0;
  default:
    return std::nullopt;
  }
}

std::optional<int64_t> LaneEvaluator::valueOf(const VarDecl &Variable,
                                              llvm::ArrayRef<PathNode> Path) const {
  while (!Path.empty() && !(endsInBody(Path) && Variable.getDeclContext() == Path.back().Function))
    Path = Path.drop_back();
  if (Path.empty() || mayChange(Path.back().Node, Variable))
    return std::nullopt;
  if (const auto *Parameter = dyn_cast<ParmVarDecl>(&Variable)) {
    const Expr *Passed = argumentFor(Path, *Parameter);
    return Passed ? evaluate(*Passed, Path.drop_back()) : std::nullopt;
  }
  const Expr *Initial = Variable.getInit();
  return Initial && usesOf(Variable, Initial).empty() ? evaluate(*Initial, Path) : std::nullopt;
}

std::optional<int64_t> LaneEvaluator::compute(const Expr &Value,
                                              llvm::ArrayRef<PathNode> Path) const {
  if (const auto [Builtin, Member] = builtinMember(Value);
      Builtin == "threadIdx" || Builtin == "blockDim")
    return (Builtin == "threadIdx" ? Thread : Block)[Member.front() - 'x'];
  if (const auto *Binary = dyn_cast<BinaryOperator>(&Value)) {
    const std::optional<int64_t> Left = evaluate(*Binary->getLHS(), Path);
    const std::optional<int64_t> Right = evaluate(*Binary->getRHS(), Path);
    return Left && Right ? apply(Binary->getOpcode(), *Left, *Right) : std::nullopt;
  }
  if (const auto *Not = dyn_cast<UnaryOperator>(&Value); Not && Not->getOpcode() == UO_LNot) {
    const std::optional<int64_t> Operand = evaluate(*Not->getSubExpr(), Path);
    return Operand ? std::optional<int64_t>(*Operand == 0) : std::nullopt;
  }
  const VarDecl *Variable = namedVariable(&Value);
  return Variable ? valueOf(*Variable, Path) : std::nullopt;
}

std::optional<int64_t> LaneEvaluator::evaluate(const Expr &Value,
                                               llvm::ArrayRef<PathNode> Path) const {
  if (const auto Constant = constantValue(Value, Path.back().Function->getASTContext()))
    return Constant;
  if (const std::optional<int64_t> Computed = compute(*Value.IgnoreParenCasts(), Path))
    return Computed;
  return Threads.varies(&Value) ? std::nullopt : std::optional(Uniform);
}

std::optional<bool> LaneEvaluator::arrives(llvm::ArrayRef<PathNode> Path) const {
  for (size_t Index = 0; Index + 1 < Path.size(); ++Index) {
    const Expr *Condition = conditionOf(*Path[Index].Node);
    if (!Threads.varies(Condition))
      continue;
    const auto *If = dyn_cast<IfStmt>(Path[Index].Node);
    const std::optional<int64_t> Value =
        If ? evaluate(*Condition, Path.take_front(Index + 1)) : std::nullopt;
    if (!Value)
      return std::nullopt;
    if ((*Value != 0) != (Path[Index + 1].Node == If->getThen()))
      return false;
  }
  return true;
}

std::optional<uint32_t> arrivingLanes(llvm::ArrayRef<PathNode> Path,
                                      const ThreadDependence &Threads, const Dim3 &Block) {
  // A mask that is the same for all of these does not depend on the unknown values.
  constexpr int64_t UniformValues[] = {1, 5, 37};
  std::optional<uint32_t> Common;
  for (const int64_t Uniform : UniformValues) {
    for (uint32_t First = 0; First < volume(Block); First += WarpSize) {
      const uint32_t Lanes = std::min<uint64_t>(WarpSize, volume(Block) - First);
      uint32_t Mask = 0;
      for (uint32_t Index = First; Index < First + Lanes; ++Index) {
        const Dim3 Thread{Index % Block[0], Index / Block[0] % Block[1],
                          Index / Block[0] / Block[1]};
        const std::optional<bool> Arrives =
            LaneEvaluator{Threads, Block, Thread, Uniform}.arrives(Path);
        if (!Arrives)
          return std::nullopt;
        Mask |= static_cast<uint32_t>(*Arrives) << (Index - First);
      }
      Mask = Mask == llvm::maskTrailingOnes<uint32_t>(Lanes) ? AllLanes : Mask;
      if (Mask != 0 && Common.value_or(Mask) != Mask)
        return std::nullopt;
      Common = Mask == 0 ? Common : Mask;
    }
  }
  return Common;
}

} // namespace smem::fixes
