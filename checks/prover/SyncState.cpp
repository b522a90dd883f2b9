#include "checks/prover/SyncState.h"
#include "checks/solver/FixedWidth.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;

namespace smem {

using enum SyncState::Quantity;

SyncState::SyncState(SymbolicThread &Thread) : Thread(Thread), Code(Thread.Code) {
  for (const Site &Place : Code.Sites)
    if (Place.isSync()) {
      Syncs.push_back(&Place);
      SyncsIn[Place.Inst->getParent()].push_back(&Place);
    }
}

bool SyncState::syncsWholeWarp(const Site &Place) {
  return wrapSigned(Thread.asSigned(*Place.Inst->getOperand(1), *Place.Inst->getParent()), WarpSize)
      .is(-1);
}

bool SyncState::changes(const Site &Place, Quantity What) {
  const Effect Kind = Place.Spec.Kind;
  const bool IsOfCopies = Place.Spec.Variant == Mode::Copies;
  if (What == Commits)
    return IsOfCopies && (Kind == Effect::Commit || Place.Spec.has(flag::Converged));
  if (What == GroupsDone)
    return IsOfCopies && Kind == Effect::WaitGroups;
  return Kind == Effect::Barrier ||
         (What == LastWarpSync && Kind == Effect::WarpSync && syncsWholeWarp(Place));
}

Term SyncState::after(const Site &Place, Key What) {
  const BasicBlock &Block = *Place.Inst->getParent();
  const auto Earlier = [&](Quantity Other) { return upTo(Block, Place.Inst, {Other, 0}); };
  switch (What.first) {
  case Barriers:
  case Commits:
    return Earlier(What.first) + 1;
  case GroupsDone: // `wait_all` commits a group first.
    return Place.Spec.has(flag::Converged)
               ? Earlier(Commits) + 1
               : Earlier(Commits) - Thread.asUnsigned(*Place.Inst->getOperand(1), Block);
  case GroupsDoneAtBarrier:
    return Earlier(GroupsDone);
  case CommitsAtBarrier:
    return Earlier(Commits);
  default:
    break;
  }
  const Loop *Around = Code.Loops.getLoopFor(&Block);
  while (Around && Around->getLoopDepth() != What.second)
    Around = Around->getParentLoop();
  // From two, since a choice between zero and one is a condition.
  return Around ? Thread.Paths.modelOf(*Around).Round
                : Thread.Table.constant(What.second == 0 ? Code.siteOf(*Place.Inst) + 2 : 0);
}

Term SyncState::upTo(const BasicBlock &Block, const Instruction *End, Key What) {
  for (const auto Own = SyncsIn.lookup(&Block); const Site *Place : reverse(Own))
    if ((!End || Place->Inst->comesBefore(End)) && changes(*Place, What.first))
      return after(*Place, What);
  return atStart(Block, What);
}

Term SyncState::atStart(const BasicBlock &Block, Key What) {
  if (Block.isEntryBlock())
    return Thread.Table.constant(0);
  if (const auto Done = Known.find({&Block, What}); Done != Known.end())
    return Done->second;
  const auto AtEnd = [this, What](const BasicBlock &From) { return upTo(From, nullptr, What); };
  const Loop *Around = Code.Loops.isLoopHeader(&Block) ? Code.Loops.getLoopFor(&Block) : nullptr;
  const auto IsChangedBy = [&](const Site *Place) {
    return Around->contains(Place->Inst) && changes(*Place, What.first);
  };
  const auto Define = [this, &Block, Around, AtEnd] {
    return LoopModel::Recurrence{Thread.Paths.merge(Block, AtEnd),
                                 Thread.Paths.mergeLatches(*Around, AtEnd)};
  };
  const Term Result = Around && any_of(Syncs, IsChangedBy)
                          ? Thread.Paths.modelOf(*Around).carry(Interval::ofSigned(64), Define)
                          : Thread.Paths.merge(Block, AtEnd);
  return Known[{&Block, What}] = Result;
}

Term SyncState::before(const Instruction &Inst, Quantity What, unsigned Part) {
  const BasicBlock &Block = *Inst.getParent();
  return Thread.Paths.inSomeRound(upTo(Block, &Inst, {What, Part}), Block);
}

SmallVector<Term> SyncState::intervalOf(const Instruction &Inst, Quantity What) {
  unsigned Deepest = 0;
  for (const Site *Place : Syncs)
    if (changes(*Place, What))
      Deepest = std::max(Deepest, Code.Loops.getLoopDepth(Place->Inst->getParent()));
  return map_to_vector(seq(Deepest + 1), [&](unsigned Part) { return before(Inst, What, Part); });
}

} // namespace smem
