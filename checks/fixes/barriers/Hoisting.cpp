#include "checks/fixes/barriers/Hoisting.h"
#include "checks/fixes/source/Names.h"
#include "checks/fixes/source/Syntax.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace smem::fixes {

static const IfStmt *asPlainIf(const Stmt *Node) {
  const auto *If = dyn_cast_if_present<IfStmt>(Node);
  const bool IsPlain =
      If && !If->getElse() && !If->getInit() && !If->getConditionVariable() && !If->isConstexpr();
  return IsPlain ? If : nullptr;
}

std::optional<Gap> beforeOwningIf(const Gap &Place) {
  if (!asPlainIf(Place.owner()))
    return std::nullopt;
  const Gap Outer = gapsAlong(llvm::ArrayRef(Place.Block).drop_back()).back();
  return Outer.next() == Place.owner() ? std::optional(Outer) : std::nullopt;
}

std::string RepeatedCondition::guard(llvm::StringRef Code, const FunctionDecl &Function) const {
  const bool IsOneSimpleStatement = Code.count(';') == 1 && !Code.contains('\n');
  if (IsOneSimpleStatement && Code.ends_with(";"))
    return "if (" + Test + ") " + Code.str();
  return "if (" + Test + ") {\n" + indented(Code, indentUnit(Function)) + "\n}";
}

std::optional<RepeatedCondition> repeatCondition(const Expr &Condition, const Stmt &Between,
                                                 const FunctionDecl &Function,
                                                 const Places &Source) {
  const std::string Text = textOf(Source.ast(), Condition);
  if (Text.empty())
    return std::nullopt;
  const bool IsStable = isInert(Condition) && !anyNode(&Condition, [&](const Stmt &Node) {
                          const VarDecl *Variable =
                              isa<DeclRefExpr>(Node) ? namedVariable(cast<Expr>(&Node)) : nullptr;
                          return modifiedBy(Node) || (Variable && mayChange(&Between, *Variable));
                        });
  if (IsStable)
    return RepeatedCondition{"", Text};
  const std::string Name = freshName("active", Function, Source);
  return RepeatedCondition{"const bool " + Name + " = " + Text + ";", Name};
}

static std::string joinLines(llvm::ArrayRef<std::string> Lines) {
  return llvm::join(llvm::make_filter_range(Lines, [](auto &Line) { return !Line.empty(); }), "\n");
}

namespace {
/// Statements that are to go into a block of their own.
struct Run {
  std::string Declarations; ///< Of its variables that later code needs.
  std::string Code;
};
} // namespace

/// Turns `T x = e;` into `x = e;`, and adds `T x{};` to `Declarations`.
static std::optional<std::string> hoistDeclaration(const Gap &Place, const DeclStmt &Group,
                                                   std::vector<std::string> &Declarations) {
  std::vector<std::string> Assignments;
  for (const Decl *Declared : Group.decls()) {
    const auto *Variable = dyn_cast<VarDecl>(Declared);
    const QualType Type = Variable ? Variable->getType() : QualType();
    if (!Variable || !Variable->hasLocalStorage() || Variable->isConstexpr() ||
        !Type.isTriviallyCopyableType(Place.ast()) || Type->isArrayType() ||
        Variable->getInitStyle() != VarDecl::CInit)
      return std::nullopt;
    // In the wider scope it must hide nothing.
    const bool NameIsShared = anyNode(Place.function().getBody(), [&](const Stmt &Node) {
      const auto *Use = dyn_cast<DeclRefExpr>(&Node);
      return Use && Use->getDecl() != Variable &&
             Use->getDecl()->getDeclName() == Variable->getDeclName();
    });
    const std::string Initial =
        Variable->hasInit() ? textOf(Place.ast(), *Variable->getInit()) : "";
    if (NameIsShared || (Variable->hasInit() && Initial.empty()))
      return std::nullopt;
    // What `auto` stands for may differ between instantiations.
    if (Type->getContainedAutoType() &&
        spellTypeOf(*Variable->getInit()->IgnoreImpCasts(), Place.function()).empty())
      return std::nullopt;
    const std::string Name = Variable->getNameAsString();
    Declarations.push_back(spellType(Type, Place.function()) + " " + Name + "{};");
    if (!Initial.empty())
      Assignments.push_back((llvm::Twine(Name) + " = " + Initial + ";").str());
  }
  return llvm::join(Assignments, " ");
}

/// The statements from `From` up to `To`, with their comments. `InBlock` says that their
/// variables would go out of scope.
static std::optional<Run> takeRun(const Gap &From, size_t To, bool InBlock = true) {
  const std::vector<const Stmt *> All = From.statements();
  const auto UsedLater = [&](const VarDecl *Variable) {
    return llvm::any_of(llvm::drop_begin(All, To),
                        [&](const Stmt *Later) { return !usesOf(*Variable, Later).empty(); });
  };
  const auto *Braces = dyn_cast<CompoundStmt>(From.Block.back().Node);
  std::optional<Span> Previous = From.Index > 0 ? statementSpan(From.ast(), *All[From.Index - 1])
                                 : Braces       ? spanOf(From.ast(), Braces->getLBracLoc())
                                                : std::nullopt;
  std::vector<std::string> Declarations;
  std::vector<std::string> Lines;
  for (size_t Index = From.Index; Index < To; ++Index) {
    const std::optional<Span> Text = statementSpan(From.ast(), *All[Index]);
    if (!Text || !Previous || Previous->End > Text->Begin)
      return std::nullopt;
    const Span Lead =
        Text->slice((Index == 0 ? *Previous : Previous->withTrailingComment()).End, Text->Begin);
    if (Lead.text().contains("#if") || Lead.text().contains("#e"))
      return std::nullopt;
    for (const llvm::StringRef Line : llvm::split(Lead.text(), '\n'))
      Lines.push_back(Line.trim().str());

    const auto *Group = dyn_cast<DeclStmt>(All[Index]);
    const std::optional<std::string> Code =
        InBlock && Group && llvm::any_of(variablesIn(Group), UsedLater)
            ? hoistDeclaration(From, *Group, Declarations)
            : Text->dedented();
    if (!Code)
      return std::nullopt;
    Lines.push_back(*Code + Text->back().withTrailingComment().text().str());
    Previous = Text;
  }
  return Run{joinLines(Declarations), joinLines(Lines)};
}

/// Whether control can leave `Node` other than at its end.
static bool mayJump(const Stmt *Node, bool InLoop = false) {
  if (!Node || isa<Expr>(Node))
    return false;
  if (isa<ReturnStmt, GotoStmt>(Node) || (!InLoop && isa<BreakStmt, ContinueStmt>(Node)))
    return true;
  return llvm::any_of(Node->children(),
                      [&](const Stmt *Child) { return mayJump(Child, InLoop || isLoop(*Node)); });
}

/// Replaces whole statements, and the comment after the last, which `Code` has taken over.
static std::vector<Edit> rewrite(const Gap &From, size_t Count, llvm::StringRef Code) {
  const std::optional<Span> First = statementSpan(From.ast(), *From.next());
  const std::optional<Span> Last =
      statementSpan(From.ast(), *From.statements()[From.Index + Count - 1]);
  if (!First || !Last)
    return {};
  return {First->slice(First->Begin, Last->withTrailingComment().End).replace(Code)};
}

std::vector<Edit> divideIf(const FixRequest &Request, const Gap &Place, Scope Group,
                           const std::optional<Halves> &Split) {
  const std::optional<Gap> Outer = beforeOwningIf(Place);
  if (!Outer || mayJump(Place.Block.back().Node))
    return {};
  const auto &If = cast<IfStmt>(*Place.owner());
  const auto Barrier = placeBarrier(Request, *Outer, Group);
  const auto Condition = repeatCondition(*If.getCond(), If, Place.function(), Request.Source);
  const std::optional<Run> Head = takeRun(Place.at(0), Place.Index);
  const std::optional<Run> Tail =
      takeRun(Place.at(Place.Index + (Split ? 1 : 0)), Place.statements().size());
  if (!Barrier || !Condition || !Head || !Tail)
    return {};
  const Halves Middle = Split.value_or(Halves());
  const std::string Before = joinLines({Head->Code, Middle.Before});
  const std::string After = joinLines({Middle.After, Tail->Code});
  if (Before.empty() || After.empty())
    return {};
  return replaceAt(*Outer, joinLines({Condition->Setup, Head->Declarations, Middle.Declaration,
                                      Condition->guard(Before, Place.function()), Barrier->Barrier,
                                      Condition->guard(After, Place.function())}));
}

static bool isBareReturn(const Stmt *Node) {
  if (const auto *Braces = dyn_cast<CompoundStmt>(Node))
    return Braces->size() == 1 && isBareReturn(Braces->body_front());
  return isa<ReturnStmt>(Node) && !cast<ReturnStmt>(Node)->getRetValue();
}

static std::string negate(const Expr &Condition, const ASTContext &AST) {
  const auto *Comparison = dyn_cast<BinaryOperator>(Condition.IgnoreImpCasts());
  if (Comparison && Comparison->isComparisonOp() &&
      Comparison->getLHS()->getType()->isIntegerType()) {
    const std::string Left = textOf(AST, *Comparison->getLHS());
    const std::string Right = textOf(AST, *Comparison->getRHS());
    const auto Opposite = BinaryOperator::negateComparisonOp(Comparison->getOpcode());
    if (!Left.empty() && !Right.empty())
      return Left + " " + BinaryOperator::getOpcodeStr(Opposite).str() + " " + Right;
  }
  return "!(" + textOf(AST, Condition) + ")";
}

std::vector<Edit> postponeReturn(const FixRequest &Request, const Gap &Place, Scope Group) {
  const std::vector<const Stmt *> All = Place.statements();
  size_t Start = Place.Index;
  while (Start > 0 && !mayJump(All[Start - 1]))
    --Start;
  const IfStmt *Exit = Start > 0 ? asPlainIf(All[Start - 1]) : nullptr;
  if (!Exit || !isBareReturn(Exit->getThen()))
    return {};
  const Gap BeforeExit = Place.at(Start - 1);
  const auto Barrier = placeBarrier(Request, BeforeExit, Group);
  const auto Leaves =
      repeatCondition(*Exit->getCond(), *Place.Block.back().Node, Place.function(), Request.Source);
  // Declarations that only compute may run in every thread.
  size_t Guarded = Start;
  while (Guarded < Place.Index && isa<DeclStmt>(All[Guarded]) && isInert(*All[Guarded]))
    ++Guarded;
  const std::optional<Run> Harmless = takeRun(Place.at(Start), Guarded, /*InBlock=*/false);
  const std::optional<Run> Work = takeRun(Place.at(Guarded), Place.Index);
  const std::optional<Span> ExitText = statementSpan(Place.ast(), *Exit);
  if (!Barrier || Barrier->AfterExit || !Leaves || !Leaves->Setup.empty() || !Harmless || !Work ||
      Work->Code.empty() || !ExitText)
    return {};
  const RepeatedCondition Stays{"", negate(*Exit->getCond(), Place.ast())};
  return rewrite(
      BeforeExit, Place.Index - BeforeExit.Index,
      joinLines({Harmless->Code, Work->Declarations, Stays.guard(Work->Code, Place.function()),
                 Barrier->Barrier, ExitText->withTrailingComment().dedented()}));
}

} // namespace smem::fixes
