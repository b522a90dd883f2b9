#include "checks/fixes/barriers/SplitUpdate.h"
#include "checks/fixes/barriers/Hoisting.h"
#include "checks/fixes/source/Names.h"
#include "checks/fixes/source/Syntax.h"

using namespace clang;

namespace smem::fixes {
namespace {

/// `Target op= Value;`, alone or as the only statement of an `if`.
struct Update {
  const IfStmt *Guard = nullptr;
  const VarDecl *Array = nullptr;
  std::string Value;
  std::string Store; ///< The text before the value, as in `s[t] += `.
  std::string Type;  ///< Of the value; empty if it differs between instantiations.
};

} // namespace

static std::optional<Update> asUpdate(const Stmt *Statement, const FunctionDecl &Function) {
  const auto *Whole = dyn_cast_if_present<Expr>(Statement);
  const Expr *Assignment = Whole ? Whole->IgnoreImplicit() : nullptr;
  const Expr *Target = Assignment ? modifiedBy(*Assignment) : nullptr;
  if (!Target || isa<UnaryOperator>(Assignment) || namedVariable(Target) ||
      anyNode(Target, [](const Stmt &Node) { return modifiedBy(Node) != nullptr; }))
    return std::nullopt;
  const auto *Builtin = dyn_cast<BinaryOperator>(Assignment);
  const Expr *Value = Builtin ? Builtin->getRHS() : cast<CallExpr>(Assignment)->getArg(1);
  const std::optional<Span> All = spanOf(Function.getASTContext(), Assignment->getSourceRange());
  const std::optional<Span> Right = spanOf(Function.getASTContext(), Value->getSourceRange());
  if (!All || !Right || All->End != Right->End || !baseVariable(Target))
    return std::nullopt;
  const bool IsCompound = Builtin
                              ? Builtin->isCompoundAssignmentOp()
                              : cast<CXXOperatorCallExpr>(Assignment)->getOperator() != OO_Equal;
  const std::string Type =
      spellTypeOf(*(IsCompound ? Value->IgnoreUnlessSpelledInSource() : Target), Function);
  return Update{nullptr, baseVariable(Target), Right->dedented(),
                All->slice(All->Begin, Right->Begin).text().rtrim().str() + " ", Type};
}

/// The update after `Place`, with or without an `if` around it.
static std::optional<Update> updateAt(const Gap &Place) {
  const auto *If = dyn_cast_if_present<IfStmt>(Place.next());
  if (!If)
    return asUpdate(Place.next(), Place.function());
  Gap Inner{Place.Block};
  if (Inner.Block.back().Node != If)
    Inner.Block.push_back({If, &Place.function()});
  Inner.Block.push_back({If->getThen(), &Place.function()});
  std::optional<Update> Guarded = beforeOwningIf(Inner) && Inner.statements().size() == 1
                                      ? asUpdate(Inner.next(), Place.function())
                                      : std::nullopt;
  if (Guarded)
    Guarded->Guard = If;
  return Guarded;
}

/// The update and the like ones after it, as in the unrolled end of a reduction.
static std::vector<std::pair<Gap, Update>> runOfUpdates(const Gap &Start) {
  std::vector<std::pair<Gap, Update>> Run;
  for (Gap Place = Start; Place.next(); ++Place.Index) {
    if (!Run.empty() && isBarrier(Place.next(), Scope::Warp))
      continue;
    const std::optional<Update> Next = updateAt(Place);
    if (!Next)
      break;
    if (!Run.empty()) {
      const Update &First = Run.front().second;
      if (First.Type.empty() || Next->Store != First.Store || Next->Type != First.Type ||
          countWord(Next->Value, First.Array->getName()) == 0 ||
          (Next->Guard && !isInert(*Next->Guard->getCond())))
        break;
    }
    Run.emplace_back(Place, *Next);
  }
  return Run;
}

/// `Name` is the temporary.
static std::optional<std::string> splitText(const FixRequest &Request, const Gap &Place,
                                            const Update &Change, const std::string &Name,
                                            bool Declare, const std::string &Barrier) {
  const std::string Read = Name + " = " + Change.Value + ";";
  const std::string Write = Change.Store + Name + ";";
  if (Change.Type.empty() && (Change.Guard || !Declare))
    return std::nullopt;
  if (!Change.Guard)
    return (Declare ? (Change.Type.empty() ? "const auto" : Change.Type) + " " : "") + Read + "\n" +
           Barrier + "\n" + Write;
  const auto Condition =
      repeatCondition(*Change.Guard->getCond(), *Change.Guard, Place.function(), Request.Source);
  if (!Condition)
    return std::nullopt;
  return (Condition->Setup.empty() ? "" : Condition->Setup + "\n") +
         (Declare ? Change.Type + " " + Name + "{};\n" : "") +
         Condition->guard(Read, Place.function()) + "\n" + Barrier + "\n" +
         Condition->guard(Write, Place.function());
}

/// With `Closed`, the last write is followed by a barrier too.
static std::vector<Edit> splitRun(const FixRequest &Request, const Gap &Start,
                                  const std::string &Name, Scope Group, bool Closed) {
  const auto Barrier = placeBarrier(Request, Start, Group);
  if (!Barrier)
    return {};
  const std::vector Run = runOfUpdates(Start);
  std::vector<Edit> Edits;
  for (const auto &[Place, Change] : Run) {
    auto Code = splitText(Request, Place, Change, Name, Place == Start, Barrier->Barrier);
    if (!Code)
      return {};
    if ((Closed || Place != Run.back().first) &&
        !isBarrier(Place.at(Place.Index + 1).next(), Group))
      *Code += "\n" + Barrier->Barrier;
    const std::vector<Edit> Own = replaceAt(Place, *Code);
    if (Own.empty())
      return {};
    llvm::append_range(Edits, Own);
  }
  return Edits;
}

void addSplitUpdate(Plan &Fixes, const FixRequest &Request, const Gap &Place, Scope Group) {
  const std::string Name = freshName("next", Place.function(), Request.Source);
  const std::optional<Gap> Outer = beforeOwningIf(Place);
  const Gap Start = Outer && updateAt(*Outer) ? *Outer : Place;
  const char *Message = "read into a variable first, and write after a barrier";
  const bool NeedsClosing = Start.owner() && isLoop(*Start.owner()) && !holdsBarrier(Start, Group);
  for (const bool Closed : {NeedsClosing, !NeedsClosing})
    for (const Gap &At : {Start, Place})
      Fixes.add(splitRun(Request, At, Name, Group, Closed), Place.where(), Message);

  if (const std::optional<Update> Change = asUpdate(Place.next(), Place.function());
      Change && !Change->Type.empty() && Start == Place && !placeBarrier(Request, Place, Group))
    Fixes.add(divideIf(Request, Place, Group,
                       Halves{Change->Type + " " + Name + "{};", Name + " = " + Change->Value + ";",
                              Change->Store + Name + ";"}),
              Place.where(), Message);
}

} // namespace smem::fixes
