// smem-write-race: turns a read-modify-write of one place into an atomic operation.
#include "checks/fixes/Proposal.h"
#include "checks/fixes/barriers/Hoisting.h"
#include "checks/fixes/source/Names.h"
#include "checks/fixes/source/Syntax.h"
#include "clang/AST/ASTContext.h"

using namespace clang;

namespace smem::fixes {
namespace {

/// `atomic<Name>(&Target, Operand)`.
struct Operation {
  std::string Name;
  std::string Operand;
};

} // namespace

static bool sameValue(const Expr &Left, const Expr &Right, const ASTContext &AST) {
  llvm::FoldingSetNodeID LeftShape;
  llvm::FoldingSetNodeID RightShape;
  Left.IgnoreParenImpCasts()->Profile(LeftShape, AST, /*Canonical=*/true);
  Right.IgnoreParenImpCasts()->Profile(RightShape, AST, /*Canonical=*/true);
  return LeftShape == RightShape;
}

static bool changesAnything(const Expr &Value) {
  return anyNode(&Value, [](const Stmt &Node) {
    // A function may change what it is handed, as a random generator does its state.
    const auto *Call = dyn_cast<CallExpr>(&Node);
    return modifiedBy(Node) || (Call && llvm::any_of(Call->arguments(), [](const Expr *Passed) {
                                  return Passed->isGLValue() || Passed->getType()->isPointerType();
                                }));
  });
}

/// Whether `Value` needs no conversion to the type of `Target`, in any instantiation.
static bool hasTypeOf(const Expr &Value, const Expr &Target, const FunctionDecl &Function) {
  const Expr &Written = *Value.IgnoreUnlessSpelledInSource();
  const std::string Name = spellTypeOf(Written, Function);
  return ASTContext::hasSameUnqualifiedType(Written.getType(), Target.getType()) && !Name.empty() &&
         (!Function.isTemplateInstantiation() || Name == spellTypeOf(Target, Function));
}

/// `Value` is null for one.
static std::optional<Operation> arithmetic(BinaryOperatorKind Operator, const Expr *Value,
                                           const Expr &Target, const FunctionDecl &Function) {
  const std::string Operand = Value ? textOf(Function.getASTContext(), *Value) : "1";
  const QualType Type = Target.getType();
  const std::string TypeName = spellTypeOf(Target, Function);
  switch (Operator) {
  case BO_Add:
    return Operation{"Add", Operand};
  case BO_Sub:
    // There is no atomicSub for other types.
    if (Type->isSpecificBuiltinType(BuiltinType::Int) ||
        Type->isSpecificBuiltinType(BuiltinType::UInt))
      return Operation{"Sub", Operand};
    if (!Value)
      return Operation{"Add", "-1"};
    // Negated before it is converted, an unsigned operand would wrap round in its own width.
    if (hasTypeOf(*Value, Target, Function))
      return Operation{"Add", "-(" + Operand + ")"};
    if (TypeName.empty() || Operand.empty())
      return std::nullopt;
    return Operation{"Add", "-static_cast<" + TypeName + ">(" + Operand + ")"};
  case BO_And:
    return Operation{"And", Operand};
  case BO_Or:
    return Operation{"Or", Operand};
  case BO_Xor:
    return Operation{"Xor", Operand};
  default:
    return std::nullopt;
  }
}

/// Whether each `Value` is one that `Target` can hold, and the two compare as two such would.
static bool fitsIn(const Expr &Value, const Expr &Target, const FunctionDecl &Function) {
  const ASTContext &AST = Function.getASTContext();
  const QualType From = Value.IgnoreUnlessSpelledInSource()->getType();
  const QualType To = Target.getType();
  const bool IsNarrower = From->isIntegerType() && To->isIntegerType() &&
                          AST.getIntWidth(From) < AST.getIntWidth(To) &&
                          !spellTypeOf(Value, Function).empty();
  return IsNarrower || hasTypeOf(Value, Target, Function);
}

/// `Value` compared with `Target` so that the larger or the smaller is kept.
static std::optional<Operation> extremum(const Expr &Condition, const Expr &Target,
                                         const Expr &Value, const FunctionDecl &Function) {
  const ASTContext &AST = Function.getASTContext();
  const auto *Test = dyn_cast<BinaryOperator>(Condition.IgnoreParenImpCasts());
  if (!Test || !Test->isRelationalOp() || changesAnything(Value) || changesAnything(Target) ||
      !fitsIn(Value, Target, Function))
    return std::nullopt;
  const bool ValueFirst =
      sameValue(*Test->getLHS(), Value, AST) && sameValue(*Test->getRHS(), Target, AST);
  if (!ValueFirst &&
      !(sameValue(*Test->getLHS(), Target, AST) && sameValue(*Test->getRHS(), Value, AST)))
    return std::nullopt;
  const bool IsGreater = Test->getOpcode() == BO_GT || Test->getOpcode() == BO_GE;
  return Operation{IsGreater == ValueFirst ? "Max" : "Min", textOf(AST, Value)};
}

/// The operation in `Target = Value`, where `Value` is made of `Target` and one other operand.
static std::optional<Operation> fromValue(const Expr &Target, const Expr &Value,
                                          const FunctionDecl &Function) {
  const ASTContext &AST = Function.getASTContext();
  const Expr *Bare = Value.IgnoreParenImpCasts();
  if (const auto *Binary = dyn_cast<BinaryOperator>(Bare)) {
    const bool Commutes = Binary->getOpcode() != BO_Sub;
    const Expr *Other = sameValue(*Binary->getLHS(), Target, AST)               ? Binary->getRHS()
                        : Commutes && sameValue(*Binary->getRHS(), Target, AST) ? Binary->getLHS()
                                                                                : nullptr;
    return Other ? arithmetic(Binary->getOpcode(), Other, Target, Function) : std::nullopt;
  }
  if (const auto *Choice = dyn_cast<ConditionalOperator>(Bare)) {
    if (sameValue(*Choice->getFalseExpr(), Target, AST))
      return extremum(*Choice->getCond(), Target, *Choice->getTrueExpr(), Function);
    auto Opposite = sameValue(*Choice->getTrueExpr(), Target, AST)
                        ? extremum(*Choice->getCond(), Target, *Choice->getFalseExpr(), Function)
                        : std::nullopt;
    if (Opposite)
      Opposite->Name = Opposite->Name == "Max" ? "Min" : "Max";
    return Opposite;
  }
  const auto *Call = dyn_cast<CallExpr>(Bare);
  if (!Call || Call->getNumArgs() != 2 ||
      (calleeName(*Call) != "max" && calleeName(*Call) != "min") ||
      isUserCode(AST.getSourceManager(), Call->getDirectCallee()->getLocation()))
    return std::nullopt;
  for (const unsigned Own : {0, 1})
    if (sameValue(*Call->getArg(Own), Target, AST) &&
        fitsIn(*Call->getArg(1 - Own), Target, Function))
      return Operation{calleeName(*Call) == "max" ? "Max" : "Min",
                       textOf(AST, *Call->getArg(1 - Own))};
  return std::nullopt;
}

static std::optional<Operation> operationOf(const Expr &Update, const FunctionDecl &Function) {
  const Expr &Target = *modifiedBy(Update);
  if (const auto *Increment = dyn_cast<UnaryOperator>(&Update))
    return arithmetic(Increment->isIncrementOp() ? BO_Add : BO_Sub, nullptr, Target, Function);
  const auto *Assignment = dyn_cast<BinaryOperator>(&Update);
  if (!Assignment)
    return std::nullopt;
  // `n += 0.5` rounds the sum, and an atomic would round the operand.
  if (Target.getType()->isIntegerType() &&
      Assignment->getRHS()->IgnoreImpCasts()->getType()->isFloatingType())
    return std::nullopt;
  if (Assignment->isCompoundAssignmentOp())
    return arithmetic(BinaryOperator::getOpForCompoundAssignment(Assignment->getOpcode()),
                      Assignment->getRHS(), Target, Function);
  return changesAnything(Target) ? std::nullopt
                                 : fromValue(Target, *Assignment->getRHS(), Function);
}

static std::string spellCall(const Operation &Atomic, const Expr &Target, const ASTContext &AST) {
  const auto *Through = dyn_cast<UnaryOperator>(Target.IgnoreParens());
  const bool IsPointee = Through && Through->getOpcode() == UO_Deref;
  const std::string Place = textOf(AST, IsPointee ? *Through->getSubExpr() : Target);
  if (Place.empty() || Atomic.Operand.empty())
    return "";
  return "atomic" + Atomic.Name + "(" + (IsPointee ? "" : "&") + Place + ", " + Atomic.Operand +
         ")";
}

static void addAtomic(Plan &Fixes, const Gap &Statement, const Expr &Update) {
  const ASTContext &AST = Statement.ast();
  const Expr &Target = *modifiedBy(Update);
  const auto *Whole = dyn_cast<Expr>(Statement.next());
  const bool ResultIsUsed = !Whole || Whole->IgnoreImplicit()->IgnoreParens() != &Update;

  const std::optional<Gap> BeforeIf = beforeOwningIf(Statement);
  const auto *Assignment = dyn_cast<BinaryOperator>(&Update);
  if (BeforeIf && !ResultIsUsed && Statement.statements().size() == 1 && Assignment &&
      Assignment->getOpcode() == BO_Assign)
    if (const auto Keep = extremum(*conditionOf(*BeforeIf->next()), Target, *Assignment->getRHS(),
                                   Statement.function()))
      if (const std::string Call = spellCall(*Keep, Target, AST); !Call.empty())
        Fixes.add(replaceAt(*BeforeIf, Call + ";"), BeforeIf->where(), "use '" + Call + "'");

  const std::optional<Operation> Atomic = operationOf(Update, Statement.function());
  const std::optional<Span> Text = spanOf(AST, Update.getSourceRange());
  std::string Call = Atomic ? spellCall(*Atomic, Target, AST) : "";
  const auto *Increment = dyn_cast<UnaryOperator>(&Update);
  if (Call.empty() || !Text || (ResultIsUsed && !Increment))
    return;
  // An atomic gives the old value, as `n++` does.
  if (ResultIsUsed && Increment->isPrefix())
    Call = "(" + Call + (Increment->isIncrementOp() ? " + 1)" : " - 1)");
  Fixes.add({Text->replace(Call)}, Text->where(), "use '" + Call + "'");
}

Plan planAtomic(const FixRequest &Request) {
  Plan Fixes;
  for (const auto &Access : {Request.Witness.Second, Request.Witness.First}) {
    const CodePath Path = Access ? Request.pathOf(*Access) : CodePath();
    const std::vector<Gap> Levels = gapsAlong(Path);
    if (Levels.empty() || alsoRunsOnHost(Levels.back().function()) ||
        isConstexprFunction(Levels.back().function()))
      continue;
    for (const PathNode &Outer :
         llvm::reverse(llvm::drop_begin(Path, Levels.back().Block.size() - 1)))
      if (const Expr *Target = modifiedBy(*Outer.Node);
          Target && (!namedVariable(Target) || !isInert(*Target)))
        addAtomic(Fixes, Levels.back(), *cast<Expr>(Outer.Node));
  }
  return Fixes;
}

} // namespace smem::fixes
