#include "checks/simulator/RunState.h"
#include "checks/kernel/KernelCode.h"
#include "checks/model/DebugPlaces.h"
#include "llvm/ADT/Sequence.h"

namespace smem {

/// No smaller run can stand in for one whose sizes are all given, or that is still making headway.
static constexpr uint64_t FixedPipelineFactor = 8;

RunState::RunState(const KernelCode &Code, const RunSpec &Spec)
    : Code(Code), Subject(*Code.Subject), Sites(Code.Sites), Spec(Spec),
      BlockThreads(Spec.IsFirstWarpOnly ? WarpSize : volume(Spec.Values.Block)),
      Blocks(volume(Spec.Values.Cluster)), Order(BlockThreads * Blocks),
      Threads(size_t{BlockThreads} * Blocks), Tallies(Threads.size() * Sites.size()),
      Stats(Sites.size()), Origins(1), Transfers(1), Settled(Blocks), StepLimit(Spec.MaxSteps),
      Furthest(Sites.size(), -1), LoopEntries(Code.LoopsWithSync.size()),
      HasRepeated(LoopEntries.size()) {
  for (unsigned Index = 0; Index < Subject.Variables.size(); ++Index)
    Origins.push_back(
        {Index, std::nullopt, 0, static_cast<int64_t>(Subject.Variables[Index].Offset)});
}

void RunState::reachStepLimit() {
  const bool IsOnGuess = llvm::any_of(Branches, [](const BranchStats &Branch) {
    return (Branch.Taint & (basis::Guess | basis::Input)) != 0;
  });
  // What one tile leaves for the next shows only once the loop over tiles has gone round.
  const bool IsInFirstTile =
      llvm::any_of(llvm::enumerate(Code.LoopsWithSync), [&](const auto &Each) {
        const llvm::Loop &Around = *Each.value();
        return Around.isOutermost() && !Around.isInnermost() && LoopEntries[Each.index()] != 0 &&
               !HasRepeated[Each.index()];
      });
  WentInCircles |= 2 * LastNewGround < Steps;
  if (Code.IsPipeline && StepLimit == Spec.MaxSteps &&
      (!IsOnGuess || !WentInCircles || (IsInFirstTile && Spec.MayFinishTile)))
    StepLimit *= FixedPipelineFactor;
  else
    End = Ending::OutOfSteps;
}

void RunState::approximate(GapKind Kind, const llvm::Instruction *At, SiteId Only) {
  ApproximationKinds |= 1U << llvm::to_underlying(Kind);
  if (Approximated.insert({At, llvm::to_underlying(Kind)}).second)
    Approximations.push_back(
        {Kind, At ? userLocation(callStackOf(*At, Subject)) : Subject.Where, Only});
}

bool RunState::warpFollows(Stamp Earlier, Agent Thread) const {
  const unsigned Lane = indexInBlock(Thread) % WarpSize;
  const unsigned Lanes = std::min(WarpSize, BlockThreads - (indexInBlock(Thread) - Lane));
  return Order.precedes(Earlier, Thread) || llvm::any_of(llvm::seq(Lanes), [&](unsigned Other) {
           return Order.precedes(Earlier, Thread - Lane + Other);
         });
}

OriginId RunState::settled(OriginId Origin) const {
  while (Origins[Origin].Carving) {
    const OriginInfo &Info = Origins[Origin];
    const OriginInfo &Parent = Origins[Info.Parent];
    if (!Info.Moves && !(Parent.Carving && Parent.Start == Info.Start))
      break;
    Origin = Info.Parent;
  }
  return Origin;
}

std::optional<NamedObject> RunState::objectAt(int64_t Offset) const {
  std::optional<NamedObject> Largest;
  for (const auto [Index, Start] : References) {
    const CarvingLocal &Local = Subject.Carvings[Index];
    const uint64_t Size = Local.ElementShape->Size;
    if (static_cast<uint64_t>(Offset - Start) < Size &&
        (!Largest || Size > Largest->Local->ElementShape->Size))
      Largest = {&Local, Start};
  }
  return Largest;
}

Partition RunState::partitionOf(OriginId Origin) const {
  const OriginInfo &Info = Origins[settled(Origin)];
  const SharedVariable &Variable = Subject.Variables[Info.Variable];
  if (!Info.Carving)
    return {Variable.Name,        Variable.Where,       Info.Variable,        false, 0,
            Variable.ElementType, Variable.ElementSize, Variable.ElementShape};
  const CarvingLocal &Local = Subject.Carvings[*Info.Carving];
  return {Local.Name,
          Local.Where,
          Info.Variable,
          true,
          Info.Start - static_cast<int64_t>(Variable.Offset),
          Local.ElementType,
          Local.ElementSize,
          Local.ElementShape};
}

} // namespace smem
