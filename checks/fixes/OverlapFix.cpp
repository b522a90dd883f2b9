// smem-partition-overlap: moves the later partition past the end of the earlier one.
#include "checks/fixes/layout/Carving.h"
#include "checks/fixes/source/Syntax.h"

using namespace clang;

namespace smem::fixes {

/// The constants that are declared beside `Offset`.
static std::vector<const VarDecl *> neighboursOf(const VarDecl &Offset) {
  if (const auto *Function = dyn_cast<FunctionDecl>(Offset.getDeclContext()))
    return variablesIn(Function->getBody());
  std::vector<const VarDecl *> Neighbours;
  for (const Decl *Member : Offset.getDeclContext()->noload_decls())
    if (const auto *Variable = dyn_cast<VarDecl>(Member))
      Neighbours.push_back(Variable);
  return Neighbours;
}

/// A named offset is often made from a row's length where its padded pitch was meant. Mending the
/// constant also mends the totals that are made from it.
static void addPitchInOffset(Plan &Fixes, const VarDecl &Offset, int64_t Start, int64_t Needed) {
  const ASTContext &AST = Offset.getASTContext();
  for (const Expr *Factor : nodesIn<Expr>(Offset.getInit())) {
    const std::optional<Span> Text = isa<DeclRefExpr, SubstNonTypeTemplateParmExpr>(Factor)
                                         ? spanOf(AST, Factor->getSourceRange())
                                         : std::nullopt;
    const int64_t Length = Text ? constantValue(*Factor, AST).value_or(0) : 0;
    if (Length <= 0 || Start % Length != 0)
      continue;
    for (const VarDecl *Pitch : neighboursOf(Offset)) {
      if (Pitch == &Offset || !Pitch->hasInit() ||
          countWord(textOf(AST, *Pitch->getInit()), Text->text()) == 0)
        continue;
      const int64_t Padded = constantValue(*Pitch->getInit(), AST).value_or(0);
      if (Padded > Length && Padded < 2 * Length && Start / Length * Padded >= Needed)
        Fixes.add({Text->replace(Pitch->getName())}, Text->where(),
                  "use '" + Pitch->getName() + "' in this offset");
    }
  }
}

Plan planMovedPartition(const FixRequest &Request) {
  Plan Fixes;
  if (!Request.Witness.First || !Request.Witness.Second)
    return Fixes;
  Carver Layout(Request);
  const std::vector<Declared> All = Layout.partitionsAround(Request.Witness.First->Through);
  const Declared *One = findPartition(All, Request.Witness.First->Through);
  const Declared *Other = findPartition(All, Request.Witness.Second->Through);
  if (!One || !Other || One == Other)
    return Fixes;
  const auto [Earlier, Later] = std::minmax(One, Other);
  for (const DeclRefExpr *Name : nodesIn<DeclRefExpr>(Later->Variable->getInit()))
    if (const VarDecl *Offset = namedVariable(Name); Offset && constantValue(*Name, Request.ast()))
      addPitchInOffset(Fixes, *Offset, Later->Extent.Through.Start, Earlier->Extent.End);
  // With no launch in sight, nothing shows that the moved partition still fits.
  if (Request.hasLaunch() ||
      !Request.Witness.Subject->Variables[One->Extent.Through.Variable].IsDynamic)
    Layout.addMove(Fixes, *Earlier, *Later);
  return Fixes;
}

} // namespace smem::fixes
