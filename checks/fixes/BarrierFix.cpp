// smem-missing-sync and smem-warp-sync: puts a barrier between two accesses.
#include "checks/fixes/Proposal.h"
#include "checks/fixes/barriers/Hoisting.h"
#include "checks/fixes/barriers/Separation.h"
#include "checks/fixes/barriers/SplitUpdate.h"
#include "checks/fixes/source/Syntax.h"

namespace smem::fixes {

/// Each option costs a parse if it is tried, and those far down the list are seldom right.
constexpr size_t MaxOptions = 8;

static void addInsertion(Plan &Fixes, const Gap &Place, const Placement &Barrier) {
  Fixes.add(insertAt(Place, Barrier.Barrier), Place.where(),
            "insert '" + Barrier.Barrier + "' here");
}

/// A narrower barrier in the right place shows what the author meant.
static void addUpgrades(Plan &Fixes, const Stretch &Gaps, Scope Group, const Dim3 &Block) {
  for (Gap Place = Gaps.First; Place.Index < Gaps.Last; ++Place.Index) {
    const std::optional<Scope> Existing = barrierScope(Place.next());
    const auto Barrier =
        Existing && *Existing < Group ? placeBarrier(Place, Group, Block) : std::nullopt;
    if (Barrier)
      Fixes.add(replaceAt(Place, Barrier->Barrier), Place.where(),
                "replace this with '" + Barrier->Barrier + "'");
  }
}

static void addBarriers(Plan &Fixes, const FixRequest &Request, const Stretch &Gaps, Scope Group) {
  const Dim3 &Block = Request.Witness.Values.Block;
  addUpgrades(Fixes, Gaps, Group, Block);
  const auto Insert = [&](const Gap &Place, bool AllowExits) {
    const bool IsDoubled =
        holdsBarrier(Place, Group, std::max<size_t>(Place.Index, 1) - 1, Place.Index + 1);
    const std::optional<Placement> Barrier = placeBarrier(Place, Group, Block);
    if (!Barrier || (Barrier->AfterExit && !AllowExits))
      return false;
    if (!IsDoubled)
      addInsertion(Fixes, Place, *Barrier);
    return true;
  };
  // The latest place also orders whatever else was written before it, so fewer are needed.
  for (size_t Index = Gaps.Last + 1; Index-- > Gaps.First.Index;) {
    if (Insert(Gaps.settle(Index), false)) {
      Insert(Gaps.First, false);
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
  Insert(Latest, true);
}

static Plan planBarrier(const FixRequest &Request, Scope Group) {
  Plan Fixes;
  if (!Request.Witness.First || !Request.Witness.Second)
    return Fixes;
  const CodePath Earlier = Request.pathOf(*Request.Witness.First);
  const CodePath Later = Request.pathOf(*Request.Witness.Second);
  const std::vector<Gap> From = gapsAlong(Earlier);
  const std::vector<Gap> To = gapsAlong(Later);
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
  for (const Stretch &Gaps : stretchesBetween(Earlier, Later)) {
    addBarriers(Fixes, Request, Gaps, Group);
    if (InOneStatement && !SplitFirst)
      addSplitUpdate(Fixes, Request, Writer.back(), Group);
  }
  if (Fixes.Options.size() > MaxOptions)
    Fixes.Options.resize(MaxOptions);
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

Plan planWarpBarrier(const FixRequest &Request) { return planBarrier(Request, Scope::Warp); }

} // namespace smem::fixes
