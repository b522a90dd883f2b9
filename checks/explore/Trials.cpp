#include "checks/explore/Trials.h"
#include "checks/kernel/KernelCode.h"
#include "llvm/ADT/STLExtras.h"

namespace smem {

/// A grid of more blocks than this is sampled, and what only the others could reach stays open.
static constexpr uint64_t MaxBlocks = 256;
/// Twice round the longest ring of stages.
static constexpr uint8_t EnoughRounds = 16;
/// A run of more steps gets two schedules, and not three.
static constexpr uint64_t CheapRun = 5'000'000;

/// Whether a run that consulted only `Consulted` would go the same way with the other values.
static bool areAlike(const ConcreteLaunch &Left, const ConcreteLaunch &Right, Basis Consulted) {
  if (Left.Block != Right.Block || Left.Cluster != Right.Cluster ||
      Left.DynamicBytes != Right.DynamicBytes || Left.InputWords != Right.InputWords ||
      Left.Boxes != Right.Boxes)
    return false;
  if ((Consulted & basis::Guess) != 0 ||
      ((Consulted & basis::Block) != 0 && Left.Grid != Right.Grid))
    return Left == Right;
  return llvm::all_of(llvm::zip(Left.Fields, Right.Fields), [](const auto &Pair) {
    const auto &[Own, Theirs] = Pair;
    return Own == Theirs || (Own.Guessed && Theirs.Guessed);
  });
}

std::optional<size_t> Trials::findEquivalent(TrialKey Key) const {
  const auto [ScenarioIndex, Input] = Key;
  for (size_t Index = FirstComparable; Index < Record.Trials.size(); ++Index) {
    const Trial &Earlier = Record.Trials[Index];
    if ((Earlier.Input == Input || (Earlier.Consulted & basis::Input) == 0) &&
        areAlike(valuesOf(Earlier), Record.Scenarios[ScenarioIndex].Values, Earlier.Consulted))
      return Index;
  }
  return std::nullopt;
}

/// Whether a race turns on a value that was left out, or a count misaligns a partition. The global
/// accesses that feed the stores may show that the kernel is not meant for that count.
static bool needsStoredValues(const Run &Made) {
  return Made.Settings.Level == Detail::Addresses &&
         (Made.has(GapKind::UnknownStoredValue) ||
          llvm::any_of(Made.Observations, [](const Observation &Seen) {
            return Seen.PartitionIsMisaligned && (Seen.On.Address & basis::Guess) != 0;
          }));
}

void Trials::addBlock(Trial &Made, const Dim3 &BlockIndex, Schedule Order) {
  RunSettings Settings = Simulation.usualSettings();
  Settings.BlockIndex = BlockIndex;
  Settings.Input = Made.Input;
  Settings.Order = Order;
  Settings.IgnoresAssertions = IgnoresAssertions;
  std::optional<TracedRun> Result = Simulation.run(valuesOf(Made), Settings);
  if (!Result) {
    Made.Consulted = UINT16_MAX;
    return;
  }
  if (needsStoredValues(Result->Record)) {
    Settings.Level = Detail::StoredValues;
    // If the fuller run does not end, what the first one showed still counts.
    if (auto Fuller = Simulation.run(valuesOf(Made), Settings);
        Fuller &&
        (Fuller->Record.End != Ending::OutOfSteps || Result->Record.End == Ending::OutOfSteps)) {
      Simulation.needDetail(Detail::StoredValues);
      Result = std::move(Fuller);
    }
  }
  // With a guessed grid, a block that the kernel rejects may simply not exist.
  if (Result->Record.End != Ending::Rejected)
    Aims.add(Result->Record, Result->Taken);
  BlocksRun[&Made].try_emplace(BlockIndex, std::move(Result->Taken));
  Made.add(std::move(Result->Record));
}

/// Other schedules are run on each trial that goes further than those before it. Once one has shown
/// a fault, every trial gets it, since only the same schedule can clear that.
void Trials::addSchedules(Trial &Made, uint64_t StepsOfRun) {
  if (!Simulation.code().DependsOnSchedule || Made.Runs.empty() || Made.End == Ending::Rejected ||
      (Made.End == Ending::OutOfSteps && !Made.Runs.front().WentInCircles))
    return;
  const Run &First = Made.Runs.front();
  for (const Schedule Order : {Schedule::Reversed, Schedule::Shuffled}) {
    bool IsCovered = false;
    bool HasShownFault = false;
    for (const Trial &Earlier : Record.Trials)
      for (const Run &Other : Earlier.Runs) {
        if (Other.Settings.Order != Order)
          continue;
        HasShownFault |= Other.Observations.size() > Earlier.Runs.front().Observations.size();
        IsCovered |= llvm::all_of(llvm::zip_equal(Other.Stats, First.Stats), [](const auto &Both) {
          return std::get<0>(Both).Intervals >= std::min(std::get<1>(Both).Intervals, EnoughRounds);
        });
      }
    if (HasShownFault || (!IsCovered && (Order == Schedule::Reversed || StepsOfRun < CheapRun)))
      addBlock(Made, {0, 0, 0}, Order);
  }
}

Trial &Trials::run(TrialKey Key, bool IsChallenge) {
  std::optional<size_t> &Index = Record.Tried[Key];
  if (!Index)
    Index = findEquivalent(Key);
  if (Index)
    return Record.Trials[*Index];
  Index = Record.Trials.size();
  Trial &Made = Record.Trials.emplace_back(Key.first, Key.second, IsChallenge);
  const uint64_t Before = Simulation.stepsSpent();
  addBlock(Made, {0, 0, 0});
  addSchedules(Made, Simulation.stepsSpent() - Before);
  const Dim3 &Grid = valuesOf(Made).Grid;
  if (Made.End == Ending::Finished && (Made.Consulted & basis::Block) != 0 &&
      volume(Grid) > volume(valuesOf(Made).Cluster))
    addBlock(Made, {Grid[0] - 1, Grid[1] - 1, Grid[2] - 1});
  return Made;
}

size_t Trials::run(const Scenario &Given, Fill Input, bool IsChallenge) {
  const size_t Index = std::ranges::find(Record.Scenarios, Given.Values, &Scenario::Values) -
                       Record.Scenarios.begin();
  if (Index == Record.Scenarios.size())
    Record.Scenarios.push_back(Given);
  run({Index, Input}, IsChallenge);
  return Record.Tried[{Index, Input}].value_or(0);
}

void Trials::extend(size_t TrialIndex, const RunSettings &Settings) {
  Trial &Made = Record.Trials[TrialIndex];
  if (!BlocksRun[&Made].contains(Settings.BlockIndex))
    addBlock(Made, Settings.BlockIndex);
  const auto Same = llvm::find_if(
      Made.Runs, [&](const Run &Each) { return Each.Settings.BlockIndex == Settings.BlockIndex; });
  if (Same == Made.Runs.end() || Same->Settings.Skips <= Settings.Skips)
    return;
  RunSettings InFull = Same->Settings;
  InFull.Skips = Settings.Skips;
  if (!Made.Replays[InFull])
    replay(TrialIndex, InFull);
}

/// The likeliest to differ first: the middle, and the blocks that the kernel names.
static std::vector<Dim3> innerBlocks(const Dim3 &Grid, llvm::ArrayRef<int64_t> Numbers) {
  std::vector<Dim3> Blocks{{Grid[0] / 2, Grid[1] / 2, Grid[2] / 2}};
  for (const int64_t Number : llvm::concat<const int64_t>(llvm::ArrayRef<int64_t>{1}, Numbers))
    for (size_t Axis = 0; Axis < Grid.size(); ++Axis)
      if (Number < Grid[Axis])
        Blocks.emplace_back()[Axis] = Number;
  for (uint32_t Index = 0; Index < std::min(volume(Grid), MaxBlocks); ++Index)
    Blocks.push_back(coordinatesOf(Index, Grid));
  return Blocks;
}

void Trials::coverGrid(Trial &Made, llvm::ArrayRef<int64_t> Numbers, uint64_t StepLimit) {
  const Dim3 &Grid = valuesOf(Made).Grid;
  const std::map<Dim3, Paths> &Done = BlocksRun[&Made];
  const auto RunAll = [&](llvm::ArrayRef<Dim3> Blocks) {
    for (const Dim3 &Block : Blocks)
      if (!Done.contains(Block) && Made.End == Ending::Finished &&
          Simulation.stepsSpent() < StepLimit && Aims.anyMissed(basis::Block))
        addBlock(Made, Block);
    if (llvm::all_of(Blocks, [&](const Dim3 &Block) { return Done.contains(Block); }))
      Aims.coverGrid(llvm::to_vector<0>(llvm::make_second_range(Done)),
                     Done.size() == volume(Grid) || volume(Grid) == volume(valuesOf(Made).Cluster));
  };
  std::vector<Dim3> Corners;
  for (unsigned Corner = 0; Corner < 8; ++Corner)
    Corners.push_back({(Corner & 1) * (Grid[0] - 1), (Corner >> 1 & 1) * (Grid[1] - 1),
                       (Corner >> 2) * (Grid[2] - 1)});
  RunAll(Corners);
  // Blocks of a guessed grid settle nothing, so a few do.
  const std::vector<Dim3> Inner = innerBlocks(Grid, Numbers);
  RunAll(llvm::ArrayRef(Inner).take_front(valuesOf(Made).GridGuessed ? 4 : Inner.size()));
}

void Trials::replay(size_t TrialIndex, const RunSettings &Settings) {
  Trial &Made = Record.Trials[TrialIndex];
  std::optional<Run> &Replay = Made.Replays[Settings];
  if (std::optional<TracedRun> Result = Simulation.run(valuesOf(Made), Settings)) {
    if (isFullRun(Made, Settings) && Result->Record.End != Ending::Rejected)
      Aims.add(Result->Record, Result->Taken);
    Replay = std::move(Result->Record);
  }
}

void Trials::ignoreAssertions() {
  IgnoresAssertions = true;
  FirstComparable = Record.Trials.size();
  Record.Tried.clear();
}

} // namespace smem
