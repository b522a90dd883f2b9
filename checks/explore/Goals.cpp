#include "checks/explore/Goals.h"
#include "checks/kernel/BlockIndex.h"
#include "checks/kernel/KernelCode.h"
#include "checks/kernel/MemoryUse.h"
#include "checks/model/DebugPlaces.h"
#include "checks/simulator/RunState.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace smem {

static bool isGoal(const Site &Place) { return Place.isSharedAccess() || Place.isSync(); }

Goals::Goals(const KernelCode &Code) : Code(Code), Reached(Code.Sites.size()) {
  findBranchGoals();
  // A race between one round and the next shows only in a second round.
  for (const Loop *Around : Code.Loops.getLoopsInPreorder())
    if (any_of(Code.Sites,
               [&](const Site &Place) { return Place.isSync() && Around->contains(Place.Inst); }))
      LoopGoals.push_back(Around);
}

/// The blocks whose branches pick one of several values for a shared address.
static DenseSet<const BasicBlock *> choosersOfAddresses(const KernelCode &Code) {
  SetVector<const Instruction *> Parts;
  const auto Add = [&](const llvm::Value *Operand) {
    if (const auto *Inst = dyn_cast_or_null<Instruction>(Operand))
      Parts.insert(Inst);
  };
  for (const Site &Place : Code.Sites)
    for (const MemoryUse Use = memoryUseOf(*Place.Inst);
         const llvm::Value *Pointer : {Use.Reads, Use.Writes})
      if (Pointer && Code.Pointers.mayBeShared(Pointer))
        Add(Pointer);
  DenseSet<const BasicBlock *> Choosers;
  for (size_t Next = 0; Next != Parts.size(); ++Next) {
    const Instruction *Part = Parts[Next];
    if (!memoryUseOf(*Part))
      for_each(Part->operand_values(), Add);
    if (const auto *Merge = dyn_cast<PHINode>(Part);
        Merge && !Code.Loops.isLoopHeader(Merge->getParent()))
      for (const BasicBlock *From : Merge->blocks())
        for (const BasicBlock *Controller : Code.controllersOf(*From))
          if (Code.joinOf(*Controller) == Merge->getParent())
            Choosers.insert(Controller);
  }
  return Choosers;
}

void Goals::findBranchGoals() {
  SetVector<const BasicBlock *> LeadToAccess;
  for (const Site &Place : Code.Sites)
    if (Place.isSharedAccess())
      LeadToAccess.insert(Place.Inst->getParent());
  for (size_t Next = 0; Next != LeadToAccess.size(); ++Next)
    LeadToAccess.insert_range(predecessors(LeadToAccess[Next]));

  const DenseSet<const BasicBlock *> Choosers = choosersOfAddresses(Code);
  for (const BasicBlock &Block : *Code.Subject->Body) {
    if (!Code.GuardsOfSync.contains(&Block) && !Choosers.contains(&Block))
      continue;
    uint64_t Ways = 0;
    for (const auto [Way, Next] : enumerate(successors(&Block)))
      Ways |= LeadToAccess.contains(Next) ? bitOfWay(Way) : 0;
    BranchGoals.emplace_back(&Block, Ways);
  }
}

void Goals::add(const Run &Made, const Paths &Taken) {
  for (size_t Place = 0; Place < Reached.size(); ++Place)
    Reached[Place] = Reached[Place] || Made.Stats[Place].Executions != 0;
  for (const auto &[Block, Branch] : Taken.Branches) {
    Paths::Branch &Known = Seen.Branches[Block];
    Known = {static_cast<Basis>(Known.On | (Branch.On & ~basis::Block)), Known.Ways | Branch.Ways};
    if ((Branch.On & basis::Block) != 0)
      OnBlock.insert(Block);
  }
  for (const auto &[Header, Repeats] : Taken.MostRepeats)
    Seen.MostRepeats[Header] = std::max(Seen.MostRepeats[Header], Repeats);
}

void Goals::coverGrid(ArrayRef<Paths> Blocks, bool AreAll) {
  for (const BasicBlock *Block : OnBlock) {
    const uint64_t Ways = Blocks.front().Branches.lookup(Block).Ways;
    const auto GoesAlike = [&](const Paths &Other) {
      return Other.Branches.lookup(Block).Ways == Ways;
    };
    // A loop's test goes both ways in every block, and its rounds are as monotonic as it is.
    if (AreAll || (Ways != 0 && all_of(Blocks, GoesAlike) &&
                   isDecidedAtCorners(*Block->getTerminator(), (Ways & 1) != 0, Code)))
      SettledInGrid.insert(Block);
  }
}

void Goals::endLaunch() {
  for (const BasicBlock *Block : OnBlock)
    if (!SettledInGrid.contains(Block))
      LeftOnBlock.insert(Block);
  OnBlock.clear();
  SettledInGrid.clear();
}

Basis Goals::basisOf(const BasicBlock *Block) const {
  const bool OtherBlocksMayDiffer =
      LeftOnBlock.contains(Block) || (OnBlock.contains(Block) && !SettledInGrid.contains(Block));
  return Seen.Branches.lookup(Block).On | (OtherBlocksMayDiffer ? basis::Block : 0);
}

/// Walks up from a block that never ran to the branches that did, and turned away.
bool Goals::isBehind(const BasicBlock *Block, Basis Causes) const {
  SmallSetVector<const BasicBlock *, 16> Unrun;
  Unrun.insert(Block);
  for (size_t Next = 0; Next != Unrun.size(); ++Next)
    for (const BasicBlock *Controller : Code.controllersOf(*Unrun[Next])) {
      if ((basisOf(Controller) & Causes) != 0)
        return true;
      if (!Seen.Branches.contains(Controller))
        Unrun.insert(Controller);
    }
  return false;
}

bool Goals::missesWay(const BranchGoal &Aim, Basis Causes) const {
  const auto &[Block, Ways] = Aim;
  return (basisOf(Block) & Causes) != 0 && (Ways & ~Seen.Branches.lookup(Block).Ways) != 0;
}

static uint64_t roundsOf(const Loop &Around, uint64_t Repeats) {
  return Repeats + (Around.isRotatedForm() ? 1 : 0);
}

bool Goals::missesRound(const Loop &Around, Basis Causes) const {
  SmallVector<BasicBlock *> Exiting;
  Around.getExitingBlocks(Exiting);
  return roundsOf(Around, Seen.MostRepeats.lookup(Around.getHeader())) < 2 &&
         any_of(Exiting, [&](const BasicBlock *Block) { return (basisOf(Block) & Causes) != 0; });
}

bool Goals::lacksSecondRound(Basis Causes) const {
  return any_of(LoopGoals, [&](const Loop *Around) { return missesRound(*Around, Causes); });
}

bool Goals::anyMissed(Basis Causes) const {
  const BasicBlock *Last = nullptr;
  for (const auto [Index, Place] : enumerate(Code.Sites))
    if (const BasicBlock *Block = Place.Inst->getParent(); !Reached[Index] && isGoal(Place) &&
                                                           std::exchange(Last, Block) != Block &&
                                                           isBehind(Block, Causes))
      return true;
  return lacksSecondRound(Causes) ||
         any_of(BranchGoals, [&](const auto &Aim) { return missesWay(Aim, Causes); });
}

std::vector<Goal> Goals::list() const {
  std::vector<Goal> All;
  const auto Add = [&](GapKind Kind, const Instruction &At, bool IsReached, SiteId Place = NoSite) {
    All.push_back({Kind, identityOf(At), IsReached,
                   IsReached ? Location() : userLocation(callStackOf(At, *Code.Subject)), Place});
  };
  for (const auto [Index, Place] : enumerate(Code.Sites))
    if (isGoal(Place) && (Reached[Index] || isBehind(Place.Inst->getParent(), OpenChoices)))
      Add(GapKind::UnreachedAccess, *Place.Inst, Reached[Index], Index);
  for (const auto &Aim : BranchGoals) {
    const auto &[Block, Ways] = Aim;
    if (const bool IsReached = (Ways & ~Seen.Branches.lookup(Block).Ways) == 0;
        IsReached || missesWay(Aim, OpenChoices))
      Add(GapKind::UntakenBranch, *Block->getTerminator(), IsReached);
  }
  for (const Loop *Around : LoopGoals)
    if (const bool IsReached = roundsOf(*Around, Seen.MostRepeats.lookup(Around->getHeader())) >= 2;
        IsReached || missesRound(*Around, OpenChoices))
      Add(GapKind::NoSecondRound, *placeOf(*Around), IsReached);
  return All;
}

} // namespace smem
