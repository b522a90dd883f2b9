// smem-launch-size: corrects or adds the launch's byte count, or else the offset that is too large.
#include "checks/fixes/layout/Carving.h"
#include "checks/fixes/layout/Wrappers.h"
#include "checks/fixes/source/Names.h"
#include "checks/fixes/source/Syntax.h"
#include "clang/AST/ASTContext.h"

using namespace clang;

namespace smem::fixes {

/// Whether the launch has room for all that is touched, and the rest is a gap. Padding between
/// rows is less than a quarter; a byte offset on a pointer to `short` already leaves a third.
static bool overrunsByGap(const Evidence &Witness, const Footprint &Touched) {
  return Witness.Values.DynamicBytes >= Touched.TouchedDynamicBytes &&
         4 * (Touched.DynamicBytes - Touched.TouchedDynamicBytes) >= Touched.DynamicBytes;
}

static void addClosedGap(Plan &Fixes, const FixRequest &Request, Carver &Layout) {
  const AccessEvidence &Access = *Request.Witness.Second;
  const std::vector<Declared> All = Layout.partitionsAround(Access.Through);
  for (size_t Index = 1; Index < All.size(); ++Index) {
    const Footprint::Extent &Earlier = All[Index - 1].Extent;
    if (All[Index].Extent.Through.Start - Earlier.End >= All[Index].alignment())
      Layout.addMove(Fixes, All[Index - 1], All[Index]);
  }
  Fixes.ByHand = Note{userLocation(Access.Stack),
                      "the launch has room for all that is touched; it is the offset that is too "
                      "large, as when bytes are added to a typed pointer"};
}

/// The local that `Value` names, if it is set once and serves only `Value` and opt-ins.
static const VarDecl *privateLocal(const Expr &Value, const FunctionDecl &Host) {
  const VarDecl *Local = namedVariable(&Value);
  if (!Local || !Local->isLocalVarDecl() || !Local->hasInit() ||
      Local->getInitStyle() != VarDecl::CInit)
    return nullptr;
  return servesOnlyAsCount(*Local, Host) ? Local : nullptr;
}

/// A static local keeps the value of the first call.
static void addUnfrozen(Plan &Fixes, const Expr &Value) {
  for (const DeclRefExpr *Name : nodesIn<DeclRefExpr>(&Value)) {
    const VarDecl *Local = namedVariable(Name);
    if (!Local || !Local->isLocalVarDecl() || !Local->hasInit())
      continue;
    const std::optional<Span> Keyword = spanOf(Local->getASTContext(), Local->getBeginLoc());
    if (!Local->isStaticLocal() && usesOf(*Local, Local->getInit()).empty())
      addUnfrozen(Fixes, *Local->getInit());
    else if (Keyword && Keyword->text() == "static" &&
             !constantValue(*Local->getInit(), Local->getASTContext()))
      Fixes.add({Keyword->remove()}, Keyword->where(),
                "remove 'static', so that each call computes its own size");
  }
}

/// The `n` of `n * sizeof(T)`, if a `T` may be `Size` bytes.
static const Expr *elementCount(const Expr &Bytes, int64_t Size, const ASTContext &AST) {
  const auto *Product = dyn_cast<BinaryOperator>(Bytes.IgnoreParenImpCasts());
  if (!Product || Product->getOpcode() != BO_Mul)
    return nullptr;
  for (const auto [Unit, Count] : {std::pair(Product->getRHS(), Product->getLHS()),
                                   std::pair(Product->getLHS(), Product->getRHS())})
    if (isa<UnaryExprOrTypeTraitExpr>(Unit->IgnoreParenImpCasts()) &&
        constantValue(*Unit, AST).value_or(Size) == Size)
      return Count;
  return nullptr;
}

/// Writes `Code` in place of `Value`, and first tries the initializer of the local that it names.
static void addReplacement(Plan &Fixes, const FunctionDecl &Host, const Expr &Value,
                           const std::string &Code, bool OnlyInLocal) {
  if (const VarDecl *Local = privateLocal(Value, Host))
    addReplacement(Fixes, Host, *Local->getInit(), Code, false);
  const std::optional<Span> Text = spanOf(Host.getASTContext(), Value.getSourceRange());
  if (Text && !OnlyInLocal)
    Fixes.add({Text->replace(Code)}, Text->where(), "write '" + Code + "' here");
}

static void addCorrectedCount(Plan &Fixes, const FixRequest &Request, const LaunchSite &Site,
                              llvm::ArrayRef<SizeFormula> Needed, const Vocabulary &Words) {
  const VarDecl *Local = privateLocal(*Site.Bytes, Site.host());
  const Expr *Count = elementCount(Local ? *Local->getInit() : *Site.Bytes,
                                   Request.Witness.Second->Through.ElementSize, Request.ast());
  if (Count && Needed.size() == 1)
    addReplacement(Fixes, Site.host(), *Count, *spellCount(Needed.front(), Words), true);
  addReplacement(Fixes, Site.host(), *Site.Bytes, *spellBytes(Needed, Words), false);
}

Plan planLaunchSize(const FixRequest &Request) {
  Plan Fixes;
  const std::optional<LaunchSite> Site = findLaunchSite(Request);
  Carver Layout(Request);
  if (!Site || !Request.Witness.Second || !Layout.sizes().footprint())
    return Fixes;
  if (overrunsByGap(Request.Witness, *Layout.sizes().footprint())) {
    addClosedGap(Fixes, Request, Layout);
    return Fixes;
  }
  if (Site->Bytes)
    addUnfrozen(Fixes, *Site->Bytes);

  std::vector<SizeFormula> Needed = Layout.sizes().dynamicBytes();
  if (Needed.empty())
    return Fixes;
  // `threads` reads better than `config.blockDim.x`, and holds before that is set.
  if (Site->Block && !Site->BeforeBytes)
    forEachInput(Needed, [&](SizeInput &Input) {
      if (!Input.AsBlock.empty())
        Input.OnHost = dimensionOf(*Site->Block, Input.AsBlock.back(), Request.ast());
    });
  if (launchesForCaller(*Site)) {
    addCountInCaller(Fixes, Request, *Site, Needed);
    return Fixes;
  }
  const Vocabulary Words = hostVocabulary(Request.Kernel, Site->host(), *Site->Statement.next());
  const std::optional<std::string> Bytes = spellBytes(Needed, Words);
  if (!Bytes)
    return Fixes;
  Fixes.ByHand = Note{Site->Statement.where(), "launch with '" + *Bytes + "' bytes"};
  if (Site->Bytes) {
    addCorrectedCount(Fixes, Request, *Site, Needed, Words);
    return Fixes;
  }
  const std::vector<Edit> Added = addByteCount(*Site, *Bytes);
  Fixes.add(Added, Site->Statement.where(), "launch with '" + *Bytes + "' bytes");
  if (Added.empty() && Site->BeforeBytes)
    addCountInMacro(Fixes, *Site, *Bytes);
  return Fixes;
}

} // namespace smem::fixes
