#include "checks/kernel/convergence/Convergence.h"
#include "checks/kernel/convergence/LaneValues.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/IR/CFG.h"

using namespace llvm;

namespace smem {

static bool meetsWholeBlock(const Site &Place) {
  return Place.Spec.Kind == Effect::ClusterWait ||
         (Place.Spec.Kind == Effect::Barrier && !isCountedBarrier(*Place.Inst));
}

/// Whether two values are computed alike, as the masks of two calls on one tile are.
static bool areEqual(const Value *Left, const Value *Right, unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 12;
  const auto *One = dyn_cast<Instruction>(Left);
  const auto *Other = dyn_cast<Instruction>(Right);
  if (Left == Right || !One || !Other || Depth == MaxDepth)
    return Left == Right;
  const bool IsPure = isa<BinaryOperator, CastInst, CmpInst, SelectInst>(One) ||
                      effectKindOf(*One) == Effect::Special;
  return IsPure && One->isSameOperationAs(Other) &&
         all_of(zip(One->operand_values(), Other->operand_values()), [&](const auto &Pair) {
           return areEqual(std::get<0>(Pair), std::get<1>(Pair), Depth + 1);
         });
}

static bool meetsLanes(const Site &Place, const Value *Mask) {
  const Value *Own = laneMaskOf(*Place.Inst);
  if (Mask && !namesAllLanes(Mask))
    return Own && areEqual(Own, Mask);
  return namesAllLanes(Own) || Place.Spec.has(flag::Aligned) ||
         is_contained({Effect::MatrixRows, Effect::MatrixTile, Effect::GroupMma}, Place.Spec.Kind);
}

Convergence::Convergence(const KernelCode &Code, AdmittedBlocks Given,
                         DenseSet<const Instruction *> New)
    : Code(Code), Blocks(std::move(Given)), Added(std::move(New)),
      InBlock(divergenceInBlock(Code, Blocks)) {
  for (const Site &Place : Code.Sites) {
    if (Added.contains(Place.Inst))
      continue;
    OwnSites.push_back(&Place);
    if (meetsWholeBlock(Place))
      UnderBarriers.insert_range(decisionsFor(*Place.Inst->getParent()));
  }
}

Convergence::Decisions Convergence::decisionsFor(const BasicBlock &Place) const {
  Decisions All;
  const auto AddControllers = [&](const BasicBlock &Block) {
    for (const BasicBlock *Branch : Code.controllersOf(Block))
      for (const BasicBlock *Way : successors(Branch))
        if (Code.PostDominators.dominates(&Block, Way))
          All.insert({Branch, Way});
  };
  AddControllers(Place);
  for (size_t Next = 0; Next != All.size(); ++Next)
    AddControllers(*All[Next].first);
  All.remove_if([&](const Decision &Each) { return Added.contains(Each.first->getTerminator()); });
  return All;
}

bool Convergence::othersExit(const Decision &Split) const {
  df_iterator_default_set<const BasicBlock *> Reached;
  for (const BasicBlock *Way : successors(Split.first))
    if (Way != Split.second)
      for ([[maybe_unused]] const BasicBlock *Block : depth_first_ext(Way, Reached))
        ;
  return none_of(Code.Sites, [&](const Site &Place) {
    return (Place.isSync() || exchangesInWarp(Place.Spec.Kind) || Place.IsPoll ||
            Place.Spec.Kind == Effect::Unmodelled) &&
           Reached.contains(Place.Inst->getParent());
  });
}

Arrival Convergence::arrivalAfter(const Decisions &Splits) const {
  return {static_cast<unsigned>(Splits.size()),
          all_of(Splits, [&](const Decision &Split) { return othersExit(Split); })};
}

Arrival Convergence::ofBlock(const BasicBlock &Place) const {
  Decisions Splits = decisionsFor(Place);
  Splits.remove_if([&](const Decision &Each) {
    return !InBlock.Branches.contains(Each.first) || UnderBarriers.contains(Each);
  });
  return arrivalAfter(Splits);
}

Convergence::Decisions Convergence::warpSplitsFor(const BasicBlock &Place, const Value *Mask) {
  if (!InWarp)
    InWarp = divergenceInWarp(Code, Blocks, InBlock);
  Decisions Splits = decisionsFor(Place);
  Splits.remove_if([&](const Decision &Each) {
    return !InWarp->Branches.contains(Each.first) || UnderBarriers.contains(Each);
  });
  SmallPtrSet<const BasicBlock *, 8> Done;
  for (const Site *Own : OwnSites)
    if (!Splits.empty() && meetsLanes(*Own, Mask) && Done.insert(Own->Inst->getParent()).second)
      Splits.set_subtract(decisionsFor(*Own->Inst->getParent()));
  return Splits;
}

Arrival Convergence::ofWarp(const BasicBlock &Place, const Value *Mask) {
  return arrivalAfter(warpSplitsFor(Place, Mask));
}

std::optional<std::vector<bool>> Convergence::threadsThrough(const Decisions &Splits,
                                                             const Dim3 &Block) const {
  LaneValues Lanes(InBlock.Values, Block, 0);
  std::vector<bool> Arrives(volume(Block), true);
  for (const auto &[From, Way] : Splits) {
    const auto *Branch = dyn_cast<BranchInst>(From->getTerminator());
    const LaneValues::Result *Test = Branch ? &Lanes.of(*Branch->getCondition()) : nullptr;
    if (!Test || Test->ByThread.empty() || Test->IsSampled)
      return std::nullopt;
    for (const auto [Thread, Holds] : enumerate(Test->ByThread))
      Arrives[Thread] = Arrives[Thread] && Branch->getSuccessor(Holds->isOneValue() ? 0 : 1) == Way;
  }
  return Arrives;
}

std::optional<uint32_t> Convergence::lanesAt(const BasicBlock &Place) {
  const Decisions Splits = warpSplitsFor(Place, nullptr);
  if (Splits.empty())
    return AllLanes;
  // Where there is more than one way in, as with `||`, the tests do not all have to hold.
  SmallPtrSet<const BasicBlock *, 8> Branches;
  for (const Decision &Each : decisionsFor(Place))
    if (!Branches.insert(Each.first).second)
      return std::nullopt;
  std::optional<uint32_t> Common;
  for (const Dim3 &Block : Blocks.Typical) {
    const std::optional<std::vector<bool>> Arrives = threadsThrough(Splits, Block);
    if (!Arrives)
      return std::nullopt;
    for (size_t First = 0; First < Arrives->size(); First += WarpSize) {
      const unsigned Lanes = std::min<size_t>(WarpSize, Arrives->size() - First);
      uint32_t Mask = 0;
      for (unsigned Lane = 0; Lane < Lanes; ++Lane)
        Mask |= static_cast<uint32_t>((*Arrives)[First + Lane]) << Lane;
      Mask = Mask == maskTrailingOnes<uint32_t>(Lanes) ? AllLanes : Mask;
      if (Mask != 0 && Common.value_or(Mask) != Mask)
        return std::nullopt;
      Common = Mask == 0 ? Common : Mask;
    }
  }
  return Common;
}

} // namespace smem
