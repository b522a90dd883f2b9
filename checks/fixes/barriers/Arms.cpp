#include "checks/fixes/barriers/Arms.h"
#include "checks/fixes/source/Syntax.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace smem::fixes {

/// The same statement in another instantiation or in the template; null if it is not there.
static const IfStmt *counterpartOf(const IfStmt &If, const FunctionDecl *Function) {
  for (const IfStmt *Other : nodesIn<IfStmt>(Function ? Function->getBody() : nullptr))
    if (Other->getIfLoc() == If.getIfLoc())
      return Other;
  return nullptr;
}

static bool isSkippedByAnInstantiation(const IfStmt &If, const FunctionDecl &Function) {
  const ASTContext &AST = Function.getASTContext();
  if (const auto *Outer = dyn_cast_if_present<FunctionDecl>(Function.getParentFunctionOrMethod()))
    return isSkippedByAnInstantiation(If, *Outer);
  const FunctionTemplateDecl *Template = Function.getPrimaryTemplate();
  const std::optional<int64_t> Own = Template ? constantValue(*If.getCond(), AST) : std::nullopt;
  return Own && llvm::any_of(Template->specializations(), [&](const FunctionDecl *Instance) {
           const IfStmt *Other = counterpartOf(If, Instance);
           return Other && constantValue(*Other->getCond(), AST).value_or(*Own) != *Own;
         });
}

/// Whether a thread that skips the statement after `Place` meets no shared access on one side of
/// it, before a barrier or the kernel's edge.
static bool isAloneOnSide(const FixRequest &Request, const Gap &Place, bool After) {
  for (Gap Other = Place; After ? Other.at(Other.Index + 1).next() != nullptr : Other.Index != 0;) {
    Other.Index += After ? 1 : -1;
    if (isBarrier(Other.next(), Scope::Block))
      return true;
    if (llvm::any_of(Request.Flow.sitesOf(Other), std::mem_fn(&Site::isSharedAccess)))
      return false;
  }
  return Place.Block.size() == 1;
}

/// As in `if (k == last)`, directly in the loop that counts `k`.
static bool isForOneRound(const IfStmt &If, const Stmt *Arm, const Gap &Before) {
  const auto *Loop = dyn_cast_if_present<ForStmt>(Before.owner());
  const auto *Test = dyn_cast<BinaryOperator>(If.getCond()->IgnoreParenImpCasts());
  return Loop && Test && Test->getOpcode() == BO_EQ && Arm == If.getThen() &&
         llvm::is_contained(variablesIn(Loop->getInit()), namedVariable(Test->getLHS()));
}

bool isArmOfItsOwn(const FixRequest &Request, const Stretch &Gaps) {
  const auto *If = dyn_cast_if_present<IfStmt>(Gaps.First.owner());
  if (!If || !Gaps.IsInner || Gaps.IsInOwnLoop)
    return false;
  const FunctionDecl &Function = Gaps.First.function();
  const std::vector<Gap> Levels = gapsDownTo(Gaps.First);
  const Gap &Before = Levels[Levels.size() - 2];
  if (isSkippedByAnInstantiation(*If, Function) ||
      isForOneRound(*If, Gaps.First.Block.back().Node, Before))
    return true;
  const IfStmt *Written = counterpartOf(*If, Function.getTemplateInstantiationPattern());
  const bool LeadsToSecond = Gaps.First.Index == 0;
  return Written && Written->isConstexpr() && !Written->getElse() && Before.next() == If &&
         isAloneOnSide(Request, Before, /*After=*/LeadsToSecond);
}

std::optional<std::pair<Gap, Gap>> bareArmIn(const FixRequest &Request, const Stretch &Gaps) {
  for (Gap Place = Gaps.First; Place.Index < Gaps.Last; ++Place.Index) {
    const auto *If = dyn_cast<IfStmt>(Place.next());
    const Stmt *Taken = If ? If->getNondiscardedCase(Request.ast()).value_or(nullptr) : nullptr;
    const FunctionDecl &Function = Place.function();
    if (!isa_and_present<CompoundStmt>(Taken) || !Request.Flow.sitesOf(Place).empty() ||
        !anyNode(counterpartOf(*If, Function.getTemplateInstantiationPattern()),
                 [](const Stmt &Node) { return barrierScope(&Node).has_value(); }))
      continue;
    Gap Arm{Place.Block};
    llvm::append_values(Arm.Block, PathNode{If, &Function}, PathNode{Taken, &Function});
    return std::pair(Arm.at(Arm.statements().size()), Place);
  }
  return std::nullopt;
}

} // namespace smem::fixes
