#include "checks/fixes/barriers/Relocation.h"
#include "checks/fixes/source/Names.h"
#include "checks/fixes/source/Syntax.h"
#include "checks/kernel/convergence/NeedlessBarrier.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace smem::fixes {

/// Whether the witness's instantiation shows all that `Function` may run.
static bool hasOneForm(const FunctionDecl &Function) {
  const std::optional<Span> Text = spanOf(Function.getASTContext(), Function.getSourceRange());
  const auto Varies = [&](const FunctionDecl *Reached) {
    return Reached->isTemplateInstantiation() && anyNode(Reached->getBody(), [&](const Stmt &Node) {
             return isa<IfStmt>(Node) && dependsOnTemplate(*cast<IfStmt>(Node).getCond(), *Reached);
           });
  };
  return Text && !Text->text().contains("#if") && llvm::none_of(reachedFrom(Function), Varies);
}

std::optional<Gap> misplacedBarrierFor(const FixRequest &Request, const Gap &Place, Scope Group) {
  // A helper's barrier may serve its other callers.
  if (Group != Scope::Block || &Place.function() != &Request.Kernel)
    return std::nullopt;
  std::optional<Gap> Above;
  std::optional<Gap> Below;
  for (Gap Other = Place.at(0); Other.next() && !Below; ++Other.Index)
    if (barrierScope(Other.next()) == Group)
      (Other.Index < Place.Index ? Above : Below) = Other;
  const llvm::Instruction *Added = Above || Below ? Request.Flow.instructionAfter(Place) : nullptr;
  for (const std::optional<Gap> &Other : {Above, Below}) {
    const std::vector<const Site *> Sites =
        Added && Other ? Request.Flow.sitesOf(*Other) : std::vector<const Site *>();
    if (Sites.size() == 1 && isNeedlessGiven(*Sites.front()->Inst, *Added, *Request.Flow.Code) &&
        hasOneForm(Request.Kernel))
      return Other;
  }
  return std::nullopt;
}

} // namespace smem::fixes
