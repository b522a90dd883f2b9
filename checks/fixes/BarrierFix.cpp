// smem-missing-sync and smem-warp-sync: puts a barrier between two accesses.
#include "checks/fixes/Proposal.h"
#include "checks/fixes/barriers/Arms.h"
#include "checks/fixes/barriers/Hoisting.h"
#include "checks/fixes/barriers/Relocation.h"
#include "checks/fixes/barriers/Separation.h"
#include "checks/fixes/barriers/SplitUpdate.h"
#include "checks/fixes/source/Syntax.h"
#include "clang/AST/ASTLambda.h"

using namespace clang;

namespace smem::fixes {

/// A narrower barrier in the right place shows what the author meant.
static void addUpgrades(Plan &Fixes, const FixRequest &Request, const Stretch &Gaps, Scope Group) {
  for (Gap Place = Gaps.First; Place.Index < Gaps.Last; ++Place.Index) {
    const std::optional<Scope> Existing = barrierScope(Place.next());
    if (const auto Barrier =
            Existing && *Existing < Group ? placeBarrier(Request, Place, Group) : std::nullopt)
      Fixes.replace(Place, Barrier->Barrier);
  }
}

/// False if the whole group does not get there.
static bool addBarrier(Plan &Fixes, const FixRequest &Request, const Gap &Place, Scope Group,
                       bool AllowExits = false) {
  const std::optional<Placement> Barrier = placeBarrier(Request, Place, Group);
  if (!Barrier || (Barrier->AfterExit && !AllowExits))
    return false;
  if (holdsBarrier(Place, Group, std::max<size_t>(Place.Index, 1) - 1, Place.Index + 1))
    return true;
  const size_t Before = Fixes.Options.size();
  if (const std::optional<Gap> Misplaced = misplacedBarrierFor(Request, Place, Group))
    Fixes.move(*Misplaced, Place);
  Fixes.mustSufficeFrom(Before);
  Fixes.insert(Place, Barrier->Barrier);
  return true;
}

static void addBarriers(Plan &Fixes, const FixRequest &Request, const Stretch &Gaps, Scope Group) {
  addUpgrades(Fixes, Request, Gaps, Group);
  // The latest place also orders whatever else was written before it, so fewer are needed.
  for (size_t Index = Gaps.Last + 1; Index-- > Gaps.First.Index;) {
    if (addBarrier(Fixes, Request, Gaps.settle(Index), Group)) {
      addBarrier(Fixes, Request, Gaps.First, Group);
      return;
    }
  }
  if (Gaps.IsInner)
    return;
  const Gap Latest = Gaps.settle(Gaps.Last);
  Fixes.add(divideIf(Request, Latest, Group), Latest.where(),
            "end the 'if' here, put a barrier outside it, and open it again");
  Fixes.add(postponeReturn(Request, Latest, Group), Latest.where(),
            "put a barrier here, and return only after it");
  addBarrier(Fixes, Request, Latest, Group, /*AllowExits=*/true);
}

/// A lambda that ends in a wait is where its copies are published, for each of its callers.
static void addAfterWaits(Plan &Fixes, const FixRequest &Request, const Stretch &Gaps,
                          Scope Group) {
  for (Gap Place = Gaps.First; Place.Index < Gaps.Last; ++Place.Index) {
    const CallExpr *Call = asCall(Place.next());
    const FunctionDecl *Helper = Call ? Call->getDirectCallee() : nullptr;
    if (!Helper || !isLambdaCallOperator(Helper) || !Helper->hasBody(Helper))
      continue;
    Gap End{Place.Block};
    if (End.Block.back().Node != Call)
      End.Block.push_back({Call, &Place.function()});
    End.Block.push_back({Helper->getBody(), Helper});
    End.Index = End.statements().size();
    const std::vector<const Site *> Sites = Request.Flow.sitesOf(Place);
    if (!Sites.empty() && Sites.back()->Spec.Kind == Effect::WaitGroups)
      addBarrier(Fixes, Request, End, Group);
  }
}

/// Whether `Gaps` are in the body of a loop that reads and writes shared memory, and that no run
/// took round twice. Its rounds may then race with each other unseen, across warps too.
static bool isInUntestedLoop(const FixRequest &Request, const Stretch &Gaps) {
  const std::vector<Gap> Levels = gapsDownTo(Gaps.First);
  if (Levels.size() < 2 || !isLoop(*Gaps.First.owner()))
    return false;
  const std::vector<const Site *> Sites = Request.Flow.sitesOf(Levels[Levels.size() - 2]);
  const auto Has = [&](const llvm::Value *MemoryUse::*Way) {
    return llvm::any_of(Sites, [&](const Site *Each) {
      return Each->isSharedAccess() && !Each->Inst->isAtomic() && memoryUseOf(*Each->Inst).*Way;
    });
  };
  if (!Has(&MemoryUse::Reads) || !Has(&MemoryUse::Writes))
    return false;
  if (llvm::none_of(Sites, std::mem_fn(&Site::isSync)))
    return Request.Witness.LacksSecondRound;
  // The jump back stands at the keyword, or at the closing brace of a `do`.
  const Stmt *Loop = Gaps.First.owner();
  const SourceLocation Jump = Request.ast().getSourceManager().getExpansionLoc(
      isa<DoStmt>(Loop) ? cast<DoStmt>(Loop)->getBody()->getEndLoc() : Loop->getBeginLoc());
  return Gaps.IsInner && llvm::any_of(Request.Witness.UntestedLoops, [&](const Location &Where) {
           return Request.Source.find(Where) == Jump;
         });
}

static Plan planBarrier(const FixRequest &Request, Scope Group) {
  Plan Fixes;
  if (!Request.Witness.First || !Request.Witness.Second)
    return Fixes;
  const std::vector<Gap> From = gapsAlong(Request.pathOf(*Request.Witness.First));
  const std::vector<Gap> To = gapsAlong(Request.pathOf(*Request.Witness.Second));
  if (From.empty() || To.empty())
    return Fixes;

  // The read may also be in a helper that the statement calls, or in the `if` around it.
  const bool WritesFirst = Request.Witness.First->Kind != AccessKind::Read;
  const std::vector<Gap> &Writer = WritesFirst ? From : To;
  const std::vector<Gap> &Other = WritesFirst ? To : From;
  const bool TestsThenWrites = beforeOwningIf(Writer.back()) == Other.back();
  const bool InOneStatement = TestsThenWrites || llvm::is_contained(Other, Writer.back());
  // As in `if (v > best) best = v`, which no barrier mends.
  if (TestsThenWrites)
    Fixes = planAtomic(Request);
  // If its loop has a barrier already, the statement races with itself and not with its next pass.
  const auto Loop = llvm::find_if(llvm::reverse(Writer), [](const Gap &Level) {
    return Level.owner() && isLoop(*Level.owner());
  });
  const bool SplitFirst = Loop == Writer.rend() || holdsBarrier(*Loop, Group);
  if (InOneStatement && SplitFirst)
    addSplitUpdate(Fixes, Request, Writer.back(), Group);
  const std::vector<Stretch> Between = bestStretches(Request);
  const size_t Before = Fixes.Options.size();
  for (const Stretch &Gaps : Between)
    if (isInUntestedLoop(Request, Gaps))
      addBarrier(Fixes, Request, Gaps.settle(Gaps.Last), std::max(Group, Scope::Block));
  // Any other place would be confirmed too, and leave the later rounds as they are.
  if (Fixes.Options.size() != Before) {
    if (InOneStatement && !SplitFirst)
      addSplitUpdate(Fixes, Request, Writer.back(), std::max(Group, Scope::Block));
    return Fixes;
  }
  for (const Stretch &Gaps : Between) {
    if (isArmOfItsOwn(Request, Gaps))
      addBarrier(Fixes, Request, Gaps.settle(Gaps.Last), Group);
    addAfterWaits(Fixes, Request, Gaps, Group);
    if (const auto Arm = bareArmIn(Request, Gaps))
      if (const auto Barrier = placeBarrier(Request, Arm->second, Group);
          Barrier && !Barrier->AfterExit)
        Fixes.insert(Arm->first, Barrier->Barrier);
  }
  Fixes.mustSufficeFrom(Before);
  for (const Stretch &Gaps : Between) {
    const size_t First = Fixes.Options.size();
    addBarriers(Fixes, Request, Gaps, Group);
    if (First < Fixes.Options.size() && Gaps.IsInner && !Gaps.IsInOwnLoop)
      Fixes.Options[First].IsInHelper = endsInBody(Gaps.First.Block);
    if (InOneStatement && !SplitFirst)
      addSplitUpdate(Fixes, Request, Writer.back(), Group);
  }
  if (!statementSpan(Request.ast(), *To.back().next()))
    Fixes.ByHand = Note{To.back().where(), "a barrier is needed inside this macro"};
  return Fixes;
}

Plan planBlockBarrier(const FixRequest &Request) {
  Plan Fixes = planBarrier(Request, Scope::Block);
  if (volume(Request.Witness.Values.Cluster) > 1)
    llvm::append_range(Fixes.Options, planBarrier(Request, Scope::Cluster).Options);
  return Fixes;
}

Plan planWarpBarrier(const FixRequest &Request) {
  // In a block of one warp the two cost the same, and a kernel that is written for any block keeps
  // working when it gets a larger one.
  const KernelCode &Code = *Request.Flow.Code;
  const bool IsForAnyBlock = volume(Request.Witness.Values.Block) <= WarpSize &&
                             Code.uses(Effect::Barrier) && !Code.uses(Effect::WarpSync);
  // A race between warps that needs a barrier at the same place leaves a narrower one no use.
  std::vector<Stretch> Own = stretchesOf(Request, Request.Witness);
  const bool CrossesWarps =
      !Own.empty() && llvm::any_of(Request.Related, [&](const Evidence *Race) {
        return Race->First->Thread / WarpSize != Race->Second->Thread / WarpSize &&
               narrow(Own.front(), stretchesOf(Request, *Race));
      });
  Plan ForBlock = planBarrier(Request, Scope::Block);
  if (CrossesWarps)
    return ForBlock;
  Plan Fixes = planBarrier(Request, Scope::Warp);
  for (Proposal &Option : Fixes.Options)
    Option.IsForWarp = true;
  Fixes.Options.insert(IsForAnyBlock ? Fixes.Options.begin() : Fixes.Options.end(),
                       ForBlock.Options.begin(), ForBlock.Options.end());
  return Fixes;
}

} // namespace smem::fixes
