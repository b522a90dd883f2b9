#include "checks/explore/Trials.h"
#include "llvm/ADT/STLExtras.h"

namespace smem {

RunSpec Trials::specFor(size_t ScenarioIndex, Fill Input, const Dim3 &BlockIndex) const {
  return {.Values = Plan.Scenarios[ScenarioIndex].Values,
          .BlockIndex = BlockIndex,
          .Input = Input,
          .MaxSteps = StepsPerRun,
          .IgnoreAssumptions = IgnoreAssumptions};
}

/// Whether a run that consulted only `Consulted` would go the same way with the other values.
static bool areAlike(const ConcreteLaunch &Left, const ConcreteLaunch &Right, Taints Consulted) {
  if (Left.Block != Right.Block || Left.Cluster != Right.Cluster ||
      Left.DynamicBytes != Right.DynamicBytes)
    return false;
  if ((Consulted & taint::Guess) != 0 ||
      ((Consulted & taint::Block) != 0 && Left.Grid != Right.Grid))
    return Left == Right;
  return llvm::all_of(llvm::zip(Left.Fields, Right.Fields), [](const auto &Pair) {
    const auto &[Own, Theirs] = Pair;
    return Own == Theirs || (Own.Guessed && Theirs.Guessed);
  });
}

Trial *Trials::findEquivalent(size_t ScenarioIndex, Fill Input) {
  for (Trial &Earlier : Made)
    if ((Earlier.Input == Input || (Earlier.Result.Consulted & taint::Input) == 0) &&
        areAlike(scenarioOf(Earlier).Values, Plan.Scenarios[ScenarioIndex].Values,
                 Earlier.Result.Consulted))
      return &Earlier;
  return nullptr;
}

void Trials::addBlock(Trial &Current, const Dim3 &BlockIndex) {
  std::optional<RunRecord> Record =
      Machine.run(specFor(Current.ScenarioIndex, Current.Input, BlockIndex));
  const bool IsFirst = Current.Result.Stats.empty();
  if (!Record || Record->End == Ending::Rejected) {
    // With a guessed grid, a block that the kernel rejects may simply not exist.
    if (IsFirst)
      Current.Result.End = Ending::Rejected;
    Current.Result.Consulted |= Record ? Record->Consulted : ~Taints{0};
    return;
  }
  Reached.add(*Record);
  Current.SeenInBlock.insert(Current.SeenInBlock.end(), Record->Sightings.size(), BlockIndex);
  if (IsFirst)
    Current.Result = std::move(*Record);
  else
    Current.Result.merge(std::move(*Record));
}

const Trial &Trials::run(size_t ScenarioIndex, Fill Input) {
  if (const Trial *Earlier = findEquivalent(ScenarioIndex, Input))
    return *Earlier;
  Trial &Current = Made.emplace_back(ScenarioIndex, Input);
  addBlock(Current, {0, 0, 0});
  const ConcreteLaunch &Values = scenarioOf(Current).Values;
  if (Current.Result.End == Ending::Finished && (Current.Result.Consulted & taint::Block) != 0 &&
      volume(Values.Grid) > volume(Values.Cluster))
    addBlock(Current, {Values.Grid[0] - 1, Values.Grid[1] - 1, Values.Grid[2] - 1});
  return Current;
}

void Trials::runInnerBlocks(size_t ScenarioIndex) {
  Trial *Current = findEquivalent(ScenarioIndex, Fill::Small);
  if (!Current || Current->Result.End != Ending::Finished)
    return;
  const Dim3 &Grid = scenarioOf(*Current).Values.Grid;
  std::vector<Dim3> Done{{0, 0, 0}, {Grid[0] - 1, Grid[1] - 1, Grid[2] - 1}};
  for (const Dim3 &Index : {Dim3{Grid[0] / 2, Grid[1] / 2, Grid[2] / 2}, Dim3{1 % Grid[0], 0, 0},
                            Dim3{0, 1 % Grid[1], 1 % Grid[2]}})
    if (!llvm::is_contained(Done, Index))
      addBlock(*Current, Done.emplace_back(Index));
}

} // namespace smem
