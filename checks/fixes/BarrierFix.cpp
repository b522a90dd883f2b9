// smem-missing-sync and smem-warp-sync: puts a barrier between two accesses.
#include "checks/fixes/Proposal.h"
#include "checks/fixes/barriers/Hoisting.h"
#include "checks/fixes/barriers/Relocation.h"
#include "checks/fixes/barriers/Separation.h"
#include "checks/fixes/barriers/SplitUpdate.h"
#include "checks/fixes/source/Syntax.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/DeclTemplate.h"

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

/// Whether `Place` is in an arm that the template's arguments select, and some instantiation of the
/// file does not take. The runs then show whether that one can do without the barrier.
static bool isSkippedByAnInstantiation(const Gap &Place) {
  const auto *If = dyn_cast_if_present<IfStmt>(Place.owner());
  const FunctionTemplateDecl *Template = Place.function().getPrimaryTemplate();
  const auto Own = If && Template ? constantValue(*If->getCond(), Place.ast()) : std::nullopt;
  return Own && llvm::any_of(Template->specializations(), [&](const FunctionDecl *Instance) {
           return llvm::any_of(nodesIn<IfStmt>(Instance->getBody()), [&](const IfStmt *Other) {
             return Other->getIfLoc() == If->getIfLoc() &&
                    constantValue(*Other->getCond(), Place.ast()).value_or(*Own) != *Own;
           });
         });
}

/// Of an `if constexpr` that picks the barrier for each instantiation, this one's arm may lack it.
static void addToBareArms(Plan &Fixes, const FixRequest &Request, const Stretch &Gaps, Scope Group) {
  for (Gap Place = Gaps.First; Place.Index < Gaps.Last; ++Place.Index) {
    const auto *If = dyn_cast<IfStmt>(Place.next());
    const auto Taken = If ? If->getNondiscardedCase(Request.ast()) : std::nullopt;
    if (!Taken || !isa_and_present<CompoundStmt>(*Taken) || !Request.Flow.sitesOf(Place).empty())
      continue;
    const std::vector<const IfStmt *> Written =
        nodesIn<IfStmt>(Place.function().getTemplateInstantiationPattern()
                            ? Place.function().getTemplateInstantiationPattern()->getBody()
                            : nullptr);
    const auto Own = std::ranges::find(Written, If->getIfLoc(), &IfStmt::getIfLoc);
    const auto Barrier = placeBarrier(Request, Place, Group);
    if (Own == Written.end() || !Barrier || Barrier->AfterExit ||
        !anyNode(*Own, [](const Stmt &Node) { return barrierScope(&Node).has_value(); }))
      continue;
    Gap Arm{Place.Block};
    llvm::append_values(Arm.Block, PathNode{If, &Place.function()}, PathNode{*Taken, &Place.function()});
    Fixes.insert(Arm.at(Arm.statements().size()), Barrier->Barrier);
  }
}

/// A helper that ends in a wait is where its copies are published, for each of its callers.
static void addAfterWaits(Plan &Fixes, const FixRequest &Request, const Stretch &Gaps, Scope Group) {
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

/// Whether `Place` is in the body of a loop that reads and writes shared memory with no sync, and
/// that no run took round twice. Its rounds may then race with each other unseen, across warps too.
static bool isInUntestedLoop(const FixRequest &Request, const Gap &Place) {
  const std::vector<Gap> Levels = gapsDownTo(Place);
  if (!Request.Witness.LacksSecondRound || Levels.size() < 2 || !isLoop(*Place.owner()))
    return false;
  const std::vector<const Site *> Sites = Request.Flow.sitesOf(Levels[Levels.size() - 2]);
  const auto Has = [&](const llvm::Value *MemoryUse::*Way) {
    return llvm::any_of(Sites, [&](const Site *Each) {
      return Each->isSharedAccess() && !Each->Inst->isAtomic() && memoryUseOf(*Each->Inst).*Way;
    });
  };
  return Has(&MemoryUse::Reads) && Has(&MemoryUse::Writes) &&
         llvm::none_of(Sites, std::mem_fn(&Site::isSync));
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
  for (const Stretch &Gaps : Between)
    if (isInUntestedLoop(Request, Gaps.First))
      addBarrier(Fixes, Request, Gaps.settle(Gaps.Last), std::max(Group, Scope::Block));
  const size_t Before = Fixes.Options.size();
  for (const Stretch &Gaps : Between) {
    if (Gaps.IsInner && isSkippedByAnInstantiation(Gaps.First))
      addBarrier(Fixes, Request, Gaps.settle(Gaps.Last), Group);
    addAfterWaits(Fixes, Request, Gaps, Group);
    addToBareArms(Fixes, Request, Gaps, Group);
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
