#include "checks/frontend/host/LoopShape.h"
#include "checks/frontend/host/Types.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/Support/MathExtras.h"

namespace smem::host {

using namespace clang;

std::optional<Loop> loopOf(const Stmt &Code) {
  if (const auto *For = dyn_cast<ForStmt>(&Code))
    return Loop{.Whole = For,
                .Setup = {For->getInit()},
                .ConditionVariable = For->getConditionVariableDeclStmt(),
                .Condition = For->getCond(),
                .Body = For->getBody(),
                .Increment = For->getInc()};
  if (const auto *While = dyn_cast<WhileStmt>(&Code))
    return Loop{.Whole = While,
                .ConditionVariable = While->getConditionVariableDeclStmt(),
                .Condition = While->getCond(),
                .Body = While->getBody()};
  if (const auto *Do = dyn_cast<DoStmt>(&Code))
    return Loop{.Whole = Do, .Condition = Do->getCond(), .Body = Do->getBody()};
  if (const auto *Range = dyn_cast<CXXForRangeStmt>(&Code))
    return Loop{.Whole = Range,
                .Setup = {Range->getInit(), Range->getRangeStmt(), Range->getBeginStmt(),
                          Range->getEndStmt()},
                .Condition = Range->getCond(),
                .Element = Range->getLoopVarStmt(),
                .Body = Range->getBody(),
                .Increment = Range->getInc()};
  return std::nullopt;
}

static std::optional<Counter> stepOf(const CompoundAssignOperator &Update, const ASTContext &AST) {
  Expr::EvalResult Folded;
  if (Update.containsErrors() || !Update.getRHS()->EvaluateAsInt(Folded, AST))
    return std::nullopt;
  const int64_t Stride = Folded.Val.getInt().tryExtValue().value_or(0);
  const int64_t Shift = Stride > 0 && llvm::isPowerOf2_64(Stride) ? llvm::Log2_64(Stride) : 0;
  switch (Update.getOpcode()) {
  case BO_AddAssign:
    return Counter{.Op = HostOp::Add, .Stride = Stride};
  case BO_SubAssign:
    return Counter{.Op = HostOp::Subtract, .Stride = Stride};
  case BO_ShlAssign:
    return Counter{.Op = HostOp::ShiftLeft, .Stride = Stride};
  case BO_ShrAssign:
    return Counter{.Op = HostOp::ShiftRight, .Stride = Stride};
  case BO_MulAssign:
    return Counter{.Op = HostOp::ShiftLeft, .Stride = Shift};
  case BO_DivAssign:
    return Counter{.Op = HostOp::ShiftRight, .Stride = Shift};
  default:
    return std::nullopt;
  }
}

std::optional<Counter> counterOf(const Expr *Increment, const ASTContext &AST) {
  std::optional<Counter> Found;
  const Expr *Updated = nullptr;
  if (const auto *Unary = dyn_cast_or_null<UnaryOperator>(Increment);
      Unary && Unary->isIncrementDecrementOp()) {
    Updated = Unary->getSubExpr();
    Found = {.Op = Unary->isIncrementOp() ? HostOp::Add : HostOp::Subtract};
  } else if (const auto *Update = dyn_cast_or_null<CompoundAssignOperator>(Increment)) {
    Updated = Update->getLHS();
    Found = stepOf(*Update, AST);
  }
  if (!Found || Found->Stride <= 0 || !isInteger(Updated->getType()))
    return std::nullopt;
  Found->Variable = dyn_cast<DeclRefExpr>(Updated->IgnoreParens());
  return Found->Variable ? Found : std::nullopt;
}

static bool anyPart(const Stmt *Code, llvm::function_ref<bool(const Stmt &)> Matches) {
  return Code && (Matches(*Code) || llvm::any_of(Code->children(), [&](const Stmt *Child) {
                    return anyPart(Child, Matches);
                  }));
}

static const ValueDecl *namedBy(const Stmt *Code) {
  const auto *Expression = dyn_cast<Expr>(Code);
  const auto *Name =
      Expression ? dyn_cast<DeclRefExpr>(Expression->IgnoreParenImpCasts()) : nullptr;
  return Name ? Name->getDecl() : nullptr;
}

bool isGeometric(const Loop &Parts) {
  const auto IsTested = [&](const ValueDecl *Variable) {
    return Variable &&
           anyPart(Parts.Condition, [&](const Stmt &Part) { return namedBy(&Part) == Variable; });
  };
  const auto Scales = [&](const Stmt &Part) {
    const auto *Assigned = dyn_cast<BinaryOperator>(&Part);
    if (!Assigned || !Assigned->isAssignmentOp() || !IsTested(namedBy(Assigned->getLHS())))
      return false;
    const auto *Computed = dyn_cast<BinaryOperator>(Assigned->getRHS()->IgnoreParenImpCasts());
    if (Assigned->getOpcode() == BO_Assign)
      return Computed && (Computed->isMultiplicativeOp() || Computed->isShiftOp());
    return llvm::is_contained({BO_MulAssign, BO_DivAssign, BO_ShlAssign, BO_ShrAssign},
                              Assigned->getOpcode());
  };
  const auto ShiftsByCounter = [](const Stmt &Part) {
    const auto *Shift = dyn_cast<BinaryOperator>(&Part);
    const ValueDecl *Count = Shift && Shift->isShiftOp() ? namedBy(Shift->getRHS()) : nullptr;
    return isa_and_nonnull<VarDecl>(Count) && !Count->getType().isConstQualified();
  };
  return anyPart(Parts.Whole, Scales) ||
         (!isa<ForStmt>(Parts.Whole) && anyPart(Parts.Condition, ShiftsByCounter));
}

} // namespace smem::host
