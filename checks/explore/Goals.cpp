#include "checks/explore/Goals.h"
#include "checks/kernel/BlockIndex.h"
#include "checks/kernel/DeadWays.h"
#include "checks/kernel/KernelCode.h"
#include "checks/kernel/LoopShape.h"
#include "checks/kernel/MemoryUse.h"
#include "checks/model/DebugPlaces.h"
#include "checks/simulator/RunState.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace smem {

static bool endsInLibrary(const BasicBlock &Block, const KernelCode &Code) {
  return callStackOf(*Block.getTerminator(), *Code.Subject).front().InLibrary;
}

/// PTX takes the count of a wait only as a constant, so a library that computes it has a case for
/// each. They are one wait, and the kernel's own branches decide its count.
static bool picksCountOfWait(const BasicBlock &Block, const KernelCode &Code) {
  const auto Waits = [](const BasicBlock *Case) {
    return any_of(*Case, [](const auto &Inst) { return effectKindOf(Inst) == Effect::WaitGroups; });
  };
  return isa<SwitchInst>(Block.getTerminator()) && all_of(successors(&Block), Waits) &&
         endsInLibrary(Block, Code);
}

/// Its ways are the counts of such a wait, or it leaves the wait out when nothing is pending.
static bool isPartOfWait(const BasicBlock &Block, const KernelCode &Code) {
  const auto Picks = [&](const BasicBlock *Next) { return picksCountOfWait(*Next, Code); };
  return Picks(&Block) || (any_of(successors(&Block), Picks) && endsInLibrary(Block, Code));
}

static bool isGoal(const Site &Place, const KernelCode &Code) {
  if (const BasicBlock *From = Place.Inst->getParent()->getUniquePredecessor();
      Place.Spec.Kind == Effect::WaitGroups && From && picksCountOfWait(*From, Code))
    return false;
  // A run does not count its fences.
  return Place.isSharedAccess() ||
         (Place.isSync() && !is_contained({Effect::Fence, Effect::InitFence}, Place.Spec.Kind));
}

Goals::Goals(const KernelCode &Code) : Code(Code), Reached(Code.Sites.size()) {
  for (const auto [Index, Place] : enumerate(Code.Sites))
    if (isGoal(Place, Code)) {
      SmallVector<SiteId> &Own = SitesIn[Place.Inst->getParent()];
      if (Own.empty())
        All.push_back({GapKind::UnreachedAccess, Place.Inst->getParent()});
      Own.push_back(Index);
    }
  findBranchGoals();
  // A race between one round and the next shows only in a second round.
  for (const Loop *Around : Code.LoopsWithSync)
    All.push_back({GapKind::NoSecondRound, Around->getHeader()});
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

static Goals::SourcePlace sourcePlaceOf(const BasicBlock &Block) {
  const DILocation *Place = Block.getTerminator()->getDebugLoc();
  return Place ? Goals::SourcePlace(Place->getFile(), Place->getLine(), Place->getColumn())
               : Goals::SourcePlace();
}

/// The ways that matter out of each branch that can skip a sync or change an address.
void Goals::findBranchGoals() {
  SetVector<const BasicBlock *> LeadToAccess;
  for (const Site &Place : Code.Sites)
    if (Place.isSharedAccess())
      LeadToAccess.insert(Place.Inst->getParent());
  for (size_t Next = 0; Next != LeadToAccess.size(); ++Next)
    LeadToAccess.insert_range(predecessors(LeadToAccess[Next]));

  const DenseSet<const BasicBlock *> Choosers = choosersOfAddresses(Code);
  for (const BasicBlock &Block : *Code.Subject->Body) {
    if ((!Code.GuardsOfSync.contains(&Block) && !Choosers.contains(&Block)) ||
        isPartOfWait(Block, Code))
      continue;
    if (Code.IsPipeline && !Code.GuardsOfSync.contains(&Block) &&
        Block.getTerminator()->getDebugLoc())
      RingSteps[sourcePlaceOf(Block)].push_back(&Block);
    for (const auto [Way, Next] : enumerate(successors(&Block)))
      if (LeadToAccess.contains(Next))
        All.push_back({GapKind::UntakenBranch, &Block, static_cast<unsigned>(Way)});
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
  for (const GoalKey &Aim : missed())
    LeftOpen.insert(Aim);
  RuledOut.clear();
  SeeksOnlyAccesses = false;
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

bool Goals::isReached(const GoalKey &Aim) const {
  if (Aim.Kind == GapKind::UnreachedAccess)
    return all_of(SitesIn.at(Aim.At), [&](SiteId Place) { return Reached[Place]; });
  return isTakenIn(Aim, Seen);
}

bool Goals::isReachedBy(const GoalKey &Aim, const Run &Made, const Paths &Taken) const {
  if (Aim.Kind != GapKind::UnreachedAccess)
    return isTakenIn(Aim, Taken);
  return any_of(SitesIn.at(Aim.At),
                [&](SiteId Place) { return !Reached[Place] && Made.Stats[Place].Executions != 0; });
}

bool Goals::isTakenIn(const GoalKey &Aim, const Paths &Taken) const {
  if (Aim.Kind == GapKind::UntakenBranch) {
    const auto IsTaken = [&](const BasicBlock *Block) {
      return (Taken.Branches.lookup(Block).Ways & bitOfWay(Aim.Way)) != 0;
    };
    const auto Copies = RingSteps.find(sourcePlaceOf(*Aim.At));
    return IsTaken(Aim.At) || (Copies != RingSteps.end() && any_of(Copies->second, IsTaken));
  }
  return Taken.MostRepeats.lookup(Aim.At) >= repeatsForTwoRounds(*Code.Loops.getLoopFor(Aim.At));
}

bool Goals::isMissed(const GoalKey &Aim, Basis Causes) const {
  if (isReached(Aim) || RuledOut.contains(Aim))
    return false;
  if (Aim.Kind == GapKind::UnreachedAccess)
    return isBehind(Aim.At, Causes);
  SmallVector<BasicBlock *> Deciders;
  if (Aim.Kind == GapKind::NoSecondRound)
    Code.Loops.getLoopFor(Aim.At)->getExitingBlocks(Deciders);
  const auto IsOpen = [&](const BasicBlock *Block) { return (basisOf(Block) & Causes) != 0; };
  return !SeeksOnlyAccesses &&
         (Aim.Kind == GapKind::UntakenBranch ? IsOpen(Aim.At) : any_of(Deciders, IsOpen));
}

std::vector<GoalKey> Goals::missed() const {
  std::vector<GoalKey> Missed = All;
  std::erase_if(Missed, [&](const GoalKey &Aim) { return !isMissed(Aim); });
  return Missed;
}

bool Goals::lacksSecondRound(Basis Causes) const {
  return any_of(All, [&](const GoalKey &Aim) {
    return Aim.Kind == GapKind::NoSecondRound && isMissed(Aim, Causes);
  });
}

bool Goals::anyMissed(Basis Causes) const {
  return any_of(All, [&](const GoalKey &Aim) { return isMissed(Aim, Causes); });
}

std::set<GoalKey> Goals::deadGoals() const {
  const std::vector<GoalKey> Missed = missed();
  if (Missed.empty())
    return {};
  DeadWays Ranges(Code);
  std::set<GoalKey> Dead;
  SetVector<const BasicBlock *> Live;
  Live.insert(&Code.Subject->Body->getEntryBlock());
  for (size_t Next = 0; Next != Live.size(); ++Next) {
    const BasicBlock *Block = Live[Next];
    const uint64_t Taken = Seen.Branches.lookup(Block).Ways;
    for (const auto [Way, To] : enumerate(successors(Block)))
      if (Taken != 0 && (Taken & bitOfWay(Way)) == 0 && Ranges.isNeverTaken(*Block, Way))
        Dead.insert({GapKind::UntakenBranch, Block, static_cast<unsigned>(Way)});
      else
        Live.insert(To);
  }
  const auto IsLive = [&](const BasicBlock *Block) { return Live.contains(Block); };
  const auto MayGoTwice = [&](const Loop &Around) {
    SmallVector<BasicBlock *> Latches;
    Around.getLoopLatches(Latches);
    return any_of(Latches, IsLive) &&
           Ranges.mostRepeats(*Around.getHeader()).value_or(UINT64_MAX) >=
               repeatsForTwoRounds(Around);
  };
  for (const GoalKey &Aim : Missed)
    if (Aim.Kind == GapKind::NoSecondRound ? !MayGoTwice(*Code.Loops.getLoopFor(Aim.At))
                                           : !IsLive(Aim.At))
      Dead.insert(Aim);
  return Dead;
}

const Instruction &Goals::testOf(const GoalKey &Aim) const {
  return Aim.Kind == GapKind::UntakenBranch ? *Aim.At->getTerminator()
                                            : *placeOf(*Code.Loops.getLoopFor(Aim.At));
}

static GoalId idAt(const Instruction &At, const GoalKey &Aim) {
  return hash_combine(identityOf(At), Aim.Kind, Aim.Way);
}

GoalId Goals::idOf(const GoalKey &Aim) const {
  if (Aim.Kind != GapKind::UnreachedAccess)
    return idAt(testOf(Aim), Aim);
  const SiteId First = *find_if(SitesIn.at(Aim.At), [&](SiteId Place) { return !Reached[Place]; });
  return idAt(*Code.Sites[First].Inst, Aim);
}

std::vector<Goal> Goals::list() const {
  const std::set<GoalKey> Dead = deadGoals();
  std::vector<Goal> Listed;
  for (const GoalKey &Aim : All) {
    const auto Add = [&](const Instruction &At, bool IsReached, SiteId Place = NoSite) {
      if (IsReached || (LeftOpen.contains(Aim) && isMissed(Aim) && !Dead.contains(Aim)))
        Listed.push_back({Aim.Kind, idAt(At, Aim), IsReached,
                          IsReached ? Location() : userLocation(callStackOf(At, *Code.Subject)),
                          Place});
    };
    if (Aim.Kind == GapKind::UnreachedAccess)
      for (const SiteId Place : SitesIn.at(Aim.At))
        Add(*Code.Sites[Place].Inst, Reached[Place], Place);
    else
      Add(testOf(Aim), isReached(Aim));
  }
  return Listed;
}

} // namespace smem
