// smem-launch-size: corrects or adds the launch's byte count, or else the offset that is too large.
#include "checks/fixes/layout/ByteCount.h"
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

/// A number is the size of this launch only, so it cannot serve a function that takes its sizes.
static bool isNumberInLauncher(llvm::ArrayRef<SizeFormula> Needed, const FixRequest &Request,
                               const LaunchSite &Site) {
  const auto IsNumber = [](const SizeFormula &Part) {
    return llvm::all_of(Part.Terms, [](const SizeTerm &Term) { return Term.Inputs.empty(); });
  };
  return llvm::all_of(Needed, IsNumber) && Request.Witness.Source->Site.size() > 1 &&
         llvm::any_of(Site.host().parameters(), [](const ParmVarDecl *Parameter) {
           return Parameter->getType()->isIntegerType() ||
                  className(Parameter->getType()) == "dim3";
         });
}

Plan planLaunchSize(const FixRequest &Request) {
  Plan Fixes;
  const std::optional<LaunchSite> Site = findLaunchSite(Request);
  Carver Layout(Request);
  if (!Site || !Request.Witness.Second)
    return Fixes;
  const std::optional<Footprint> &Touched = Layout.sizes().footprint();
  if (Touched && overrunsByGap(Request.Witness, *Touched)) {
    addClosedGap(Fixes, Request, Layout);
    // The gap may also be meant, as where only the upper half of a block stores.
    if (Site->Bytes)
      ByteCount(Request, Site->host(), *Site->Call, *Site->Bytes, {}).addMends(Fixes, {}, {});
    return Fixes;
  }
  std::vector<SizeFormula> Needed = Layout.sizes().dynamicBytes();
  // `threads` reads better than `config.blockDim.x`, and holds before that is set.
  if (Site->Block && !Site->BeforeBytes)
    forEachInput(Needed, [&](SizeInput &Input) {
      if (!Input.AsBlock.empty())
        Input.OnHost = dimensionOf(*Site->Block, Input.AsBlock.back(), Request.ast());
    });
  if (launchesForCaller(*Site)) {
    addCountInCaller(Fixes, Request, *Site, Touched, Needed);
    return Fixes;
  }
  if (isNumberInLauncher(Needed, Request, *Site))
    Needed.clear();
  const Vocabulary Words = hostVocabulary(Request.Kernel, Site->host(), *Site->Statement.next());
  if (Site->Bytes)
    ByteCount(Request, Site->host(), *Site->Call, *Site->Bytes, Words)
        .addMends(Fixes, Touched, Needed);
  const std::optional<std::string> Bytes = spellBytes(Needed, Words);
  if (!Bytes || Site->Bytes)
    return Fixes;
  const std::vector<Edit> Added = addByteCount(*Site, *Bytes);
  Fixes.add(Added, Site->Statement.where(), "launch with '" + *Bytes + "' bytes");
  if (Added.empty() && Site->BeforeBytes)
    addCountInMacro(Fixes, *Site, *Bytes);
  return Fixes;
}

} // namespace smem::fixes
