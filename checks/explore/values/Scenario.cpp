#include "checks/explore/values/Scenario.h"
#include "checks/explore/values/Assignments.h"
#include "checks/kernel/KernelCode.h"
#include "checks/simulator/ScalarFunctions.h"
#include "checks/simulator/Value.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

namespace smem {

/// Enough for each of a dozen unknowns to be the odd one out, both ways.
static constexpr unsigned MaxAssignments = 32;

static void addUnknownArguments(const Kernel &Subject, Launch &Source) {
  for (const ParameterField &Field : Subject.Fields) {
    if (Field.Kind != ScalarKind::Integer || Source.argumentFor(Field))
      continue;
    Source.Arguments.push_back(
        {Field.Parameter, Field.Offset, {HostExpr::unknown(Source.Unknowns.size())}});
    Source.Unknowns.push_back(
        {Field.Name, 0, llvm::maxIntN(8 * std::min(Field.Size, 4U)), {}, true});
  }
}

/// `__block_size__` overrides the launch's block. With a cluster too, the grid counts clusters.
static void applyBlockSize(const Kernel &Subject, Launch &Source) {
  for (size_t Axis = 0; Subject.BlockSize && Axis < Source.Block.size(); ++Axis) {
    Source.Block[Axis] = {HostExpr::constant((*Subject.BlockSize)[Axis])};
    if (Subject.ClusterShape)
      Source.Grid[Axis].Value = HostExpr::binary(HostOp::Multiply, Source.Grid[Axis].Value,
                                                 HostExpr::constant((*Subject.ClusterShape)[Axis]));
  }
}

/// A kernel's launch bounds, and the axes that it never looks at, are what it asks of the block.
static void addBlockGuards(const Kernel &Subject, const BlockExpectations &Expected,
                           Launch &Source) {
  const HostExpr Threads = threadsOf(Source);
  for (size_t Axis = 1; Axis < Source.Block.size(); ++Axis) {
    const HostExpr &Extent = Source.Block[Axis].Value;
    if (!Expected.UsesAxis[Axis] && Extent.asUnknown())
      Source.Guards.push_back(HostExpr::binary(HostOp::Equal, Extent, HostExpr::constant(1)));
  }
  if (Subject.MaxThreads && !Threads.asConstant())
    Source.Guards.push_back(
        HostExpr::binary(HostOp::LessEqual, Threads, HostExpr::constant(*Subject.MaxThreads)));
}

/// The unknowns that the choice of a block or of bytes compares with `Number`.
static std::set<unsigned> comparedWith(const Launch &Source, int64_t Number) {
  std::set<unsigned> Found;
  const auto Visit = [&](const HostExpr &Part) {
    for (size_t Side = 0; isComparison(Part.op()) && Side < 2; ++Side)
      if (Part.operands()[Side].asConstant() == Number)
        Found.merge(Part.operands()[1 - Side].unknowns());
  };
  Source.DynamicBytes.Value.forEachPart(Visit);
  for (const HostValue &Side : Source.Block)
    Side.Value.forEachPart(Visit);
  for (const HostExpr &Guard : Source.Guards)
    Guard.forEachPart(Visit);
  return Found;
}

/// Warp code, and a host that works out a number of rows, make each row of the block a warp.
static bool areRowsWarps(const KernelCode &Code, const Launch &Source) {
  const HostExpr &Rows = Source.Block[1].Value;
  return Rows.asConstant() != 1 &&
         (!Rows.operands().empty() || Code.uses(Effect::Shuffle) || Code.uses(Effect::MatrixRows));
}

/// What is compared with `__CUDA_ARCH__`'s value is the GPU's generation, and cub and launch
/// bounds mostly state the very block.
static std::vector<HostExpr> likelyValues(const KernelCode &Code, const Launch &Source) {

  std::vector<HostExpr> Likely;
  for (const unsigned Index : comparedWith(Source, Code.Subject->CudaArch))
    Likely.push_back(equalTo(HostExpr::unknown(Index), Code.Subject->CudaArch));
  if (const std::optional<Dim3> &Built = Code.Subject->CubBlock)
    for (const auto [Side, Length] : llvm::zip_equal(Source.Block, *Built))
      Likely.push_back(equalTo(Side.Value, Length));
  if (areRowsWarps(Code, Source))
    Likely.push_back(equalTo(Source.Block[0].Value, WarpSize));
  if (const std::optional<uint32_t> Most = Code.Subject->MaxThreads;
      Most && *Most < MaxBlockThreads)
    Likely.push_back(equalTo(threadsOf(Source), *Most));
  return Likely;
}

/// For what the solver leaves alone: the first scenario has everything on, the second everything
/// off, and the rest a mixture.
static int64_t guessSetting(const ParameterField &Field, size_t FieldIndex, size_t Ordinal) {
  const uint64_t Choice = Ordinal < 2 ? Ordinal : mix(Ordinal, FieldIndex) >> 8;
  if (Field.Kind == ScalarKind::Floating)
    return static_cast<int64_t>(
        encodeFloat(std::array{1.0, 0.0, 0.5, 4.0}[Choice % 4], 8 * std::max(Field.Size, 2U)));
  if (!Field.Enumerators.empty())
    return Field.Enumerators[Ordinal % Field.Enumerators.size()];
  return Choice % 2 == 0;
}

static bool evaluateShape(const std::array<HostValue, 3> &Shape, Assignment Numbers, Dim3 &Result) {
  bool Guessed = false;
  for (size_t Axis = 0; Axis < Shape.size(); ++Axis) {
    Result[Axis] =
        std::clamp<int64_t>(Shape[Axis].Value.evaluate(Numbers).value_or(0), 0, UINT32_MAX);
    Guessed |= Shape[Axis].Value.isGuess(Numbers);
  }
  return Guessed;
}

/// Nothing gives the block, so shapes have to be guessed.
static bool needsShapes(const Kernel &Subject, const Launch &Source) {
  return Source.Site.empty() && !Subject.BlockSize && !Source.KeptBlock;
}

/// `Generations` are the unknowns that `Source` compares with the target's number.
static Scenario scenarioFor(const KernelCode &Code, const BlockExpectations &Expected,
                            const Launch &Source, const std::set<unsigned> &Generations,
                            Assignment Numbers, size_t Ordinal) {
  const Kernel &Subject = *Code.Subject;
  Scenario Result{.Numbers = Numbers, .Ordinal = Ordinal};
  ConcreteLaunch &Values = Result.Values;
  Values.GridGuessed = evaluateShape(Source.Grid, Numbers, Values.Grid) || Source.Site.empty();
  Values.BlockGuessed =
      evaluateShape(Source.Block, Numbers, Values.Block) || needsShapes(Subject, Source);
  Values.BlockIsOneCase = !Values.BlockGuessed && !threadsOf(Source).asConstant();
  if (Subject.ClusterShape)
    Values.Cluster = *Subject.ClusterShape;
  else if (Source.Cluster)
    Values.BlockGuessed |= evaluateShape(*Source.Cluster, Numbers, Values.Cluster);
  else if (Source.Site.empty() && Code.uses(Effect::ClusterWait))
    Values.Cluster = {2, 1, 1};
  if (!Source.Site.empty()) {
    Values.DynamicBytes =
        std::max<int64_t>(Source.DynamicBytes.Value.evaluate(Numbers).value_or(0), 0);
    Values.BytesGuessed = Source.DynamicBytes.Value.isGuess(Numbers);
  }

  const std::set<unsigned> InWidth = Source.Block[0].Value.unknowns();
  Result.HasUnlikelyRows = InWidth.size() == 1 && Numbers[*InWidth.begin()] == Values.Block[0] &&
                           Values.Block[0] != WarpSize && Source.Block[0].Value.isGuess(Numbers) &&
                           areRowsWarps(Code, Source);

  std::set<unsigned> Shown = Source.DynamicBytes.Value.unknowns();
  for (const HostValue &Extent : Source.Block)
    Shown.merge(Extent.Value.unknowns());
  for (const auto [Index, Field] : llvm::enumerate(Subject.Fields)) {
    const Argument *Given = Source.argumentFor(Field);
    const auto Bits = Given ? Given->Given.Value.evaluate(Numbers) : std::nullopt;
    if (!Bits) {
      Values.Fields.push_back({guessSetting(Field, Index, Ordinal), true});
      continue;
    }
    const bool IsOpen = Field.Kind == ScalarKind::Pointer || Field.Kind == ScalarKind::Boolean
                            ? !Given->Given.Value.asConstant()
                            : Given->Given.Value.isGuess(Numbers);
    Values.Fields.push_back({*Bits, IsOpen, !IsOpen && !Given->Given.Value.asConstant()});
    if (Field.Kind == ScalarKind::Integer)
      Shown.merge(Given->Given.Value.unknowns());
  }
  for (const Argument &Passed : Source.Arguments)
    if (const auto Bytes = Passed.IsTensorMap ? Passed.Given.Value.evaluate(Numbers) : std::nullopt;
        Bytes > 0 && !Passed.Given.Value.isGuess(Numbers))
      Values.Boxes[{Passed.Parameter, Passed.Offset}] = Bytes.value_or(0);
  for (const unsigned Index : Shown)
    Result.Guesses.emplace_back(Source.Unknowns[Index].Name, Numbers[Index]);
  Result.HasOddCountOfPairs = llvm::any_of(Expected.HalvedFields, [&](size_t Field) {
    return Values.Fields[Field].Guessed && Values.Fields[Field].Bits % 2 != 0;
  });
  Result.IsForOtherTarget = Source.ForOtherTarget || llvm::any_of(Generations, [&](unsigned Index) {
                              return Numbers[Index] != Subject.CudaArch;
                            });
  return Result;
}

Scenario withNumbers(const KernelCode &Code, const BlockExpectations &Expected,
                     const Launch &Source, const Scenario &Like, Assignment Numbers) {
  Scenario Result = scenarioFor(
      Code, Expected, Source, comparedWith(Source, Code.Subject->CudaArch), Numbers, Like.Ordinal);
  if (needsShapes(*Code.Subject, Source))
    Result.Values.Block = Like.Values.Block;
  Result.Values.InputWords = Like.Values.InputWords;
  if (Like.Values.Fields.size() == Code.Subject->Fields.size())
    for (auto [Field, Own, Theirs] :
         llvm::zip_equal(Code.Subject->Fields, Result.Values.Fields, Like.Values.Fields))
      if (!Source.argumentFor(Field) && Theirs.Guessed)
        Own = Theirs;
  return Result;
}

std::vector<int64_t> numbersByName(llvm::ArrayRef<Unknown> Unknowns, Assignment Numbers,
                                   const LaunchRecord &Launched) {
  std::multimap<llvm::StringRef, int64_t> ByName;
  for (const auto &[Range, Number] : llvm::zip_equal(Unknowns, Numbers))
    ByName.emplace(Range.Name, Number);
  std::vector<int64_t> Own = Launched.Scenarios.front().Numbers;
  for (auto [Range, Number] : llvm::zip_equal(Launched.Source->Unknowns, Own))
    if (const auto [Known, End] = ByName.equal_range(Range.Name); Known != End)
      Number = ByName.extract(Known).mapped();
  return Own;
}

std::vector<Scenario> withLargerBlocks(const KernelCode &Code, const BlockExpectations &Expected,
                                       const Launch &Source, const Scenario &Like) {
  std::vector<Scenario> All;
  if (!needsShapes(*Code.Subject, Source)) {
    for (const std::vector<int64_t> &Numbers : largerBlocksAround(Source, Like.Numbers))
      All.push_back(withNumbers(Code, Expected, Source, Like, Numbers));
    return All;
  }
  constexpr size_t MaxShapes = 3;
  for (const Dim3 &Shape : guessBlockShapes(*Code.Subject, Expected))
    if (volume(Shape) > std::max<uint64_t>(volume(Like.Values.Block), WarpSize) &&
        All.size() < MaxShapes)
      All.emplace_back(Like).Values.Block = Shape;
  return All;
}

static std::set<unsigned> unknownsInArguments(const Launch &Source) {
  std::set<unsigned> Found;
  for (const Argument &Given : Source.Arguments)
    Found.merge(Given.Given.Value.unknowns());
  return Found;
}

static bool isBlockFree(const Launch &Source, const std::set<unsigned> &InArguments) {
  return llvm::any_of(Source.Block, [&](const HostValue &Extent) {
    return Extent.Value.constantChoices() == 0 && !Extent.Value.asConstant() &&
           llvm::none_of(Extent.Value.unknowns(),
                         [&](unsigned Index) { return InArguments.contains(Index); });
  });
}

/// An unknown that only selects among the program's own values is no term.
static bool hasTermOutside(const HostExpr &Value, const std::set<unsigned> &Tied) {
  if (const std::optional<unsigned> Index = Value.asUnknown())
    return !Tied.contains(*Index);
  return llvm::any_of(Value.operands().drop_front(Value.op() == HostOp::Select ? 1 : 0),
                      [&](const HostExpr &Part) { return hasTermOutside(Part, Tied); });
}

static bool areBytesFree(const Launch &Source, const std::set<unsigned> &InArguments) {
  std::set<unsigned> Tied = InArguments;
  for (const HostValue &Extent : llvm::concat<const HostValue>(Source.Block, Source.Grid))
    Tied.merge(Extent.Value.unknowns());
  return hasTermOutside(Source.DynamicBytes.Value, Tied);
}

/// Stands in for a launch that is not in sight or could not be run.
static Launch placeholderLaunch(const Kernel &Subject, const std::optional<Dim3> &KeptBlock) {
  Launch Source{.KernelSymbol = Subject.Symbol, .KeptBlock = KeptBlock};
  for (size_t Axis = 0; Axis < Source.Grid.size(); ++Axis) {
    Source.Grid[Axis].Value =
        HostExpr::constant(int64_t{2} * (Subject.ClusterShape ? (*Subject.ClusterShape)[Axis] : 2));
    Source.Block[Axis].Value = HostExpr::constant(KeptBlock ? (*KeptBlock)[Axis] : 1);
  }
  return Source;
}

/// Every shape with the typical numbers, and then the other numbers with each shape in turn.
static std::vector<Scenario> withShapes(llvm::ArrayRef<Scenario> Numbers,
                                        llvm::ArrayRef<Dim3> Shapes) {
  std::vector<Scenario> All;
  for (size_t Round = 0; Round < Numbers.size(); ++Round)
    for (size_t Index = 0; Index < Shapes.size(); ++Index)
      if (Round == 0 || Index == 0 || Index == Round % Shapes.size())
        All.emplace_back(Numbers[Round]).Values.Block = Shapes[Index];
  // The first shape meets its other numbers early, since most kernels need no second shape.
  std::rotate(All.begin() + 1, All.begin() + std::min(Shapes.size(), All.size()),
              All.begin() + std::min(Shapes.size() + 1, All.size()));
  return All;
}

Launch completed(const Kernel &Subject, const BlockExpectations &Expected, const Launch &Source) {
  Launch Whole = Source.Site.empty() ? placeholderLaunch(Subject, Source.KeptBlock) : Source;
  applyBlockSize(Subject, Whole);
  addUnknownArguments(Subject, Whole);
  addBlockGuards(Subject, Expected, Whole);
  Whole.ImpliedGuards = Whole.Guards.size() - Source.Guards.size();
  return Whole;
}

LaunchValues planLaunch(const KernelCode &Code, const BlockExpectations &Expected,
                        LaunchRecord &Launched, SolverBudget &Budget) {
  const Kernel &Subject = *Code.Subject;
  const bool IsInSight = !Launched.Source->Site.empty();
  const auto Source =
      std::make_shared<const Launch>(completed(Subject, Expected, *Launched.Source));
  const std::shared_ptr<const Launch> AsRead = std::exchange(Launched.Source, Source);
  Launched.IsPlanned = true;

  LaunchValues Found;
  Found.Assignments = chooseAssignments(
      *Source, {Expected.Numbers, likelyValues(Code, *Source), &Found.Steps, &Budget},
      MaxAssignments);
  Launched.IsNeverReached =
      Found.Assignments.empty() && !AsRead->Incomplete && isNeverReached(*AsRead, Budget);
  const std::set<unsigned> InArguments = unknownsInArguments(*Source);
  Launched.BlockIsFree =
      IsInSight ? isBlockFree(*Source, InArguments) : needsShapes(Subject, *Source);
  Launched.BytesAreFree = areBytesFree(*Source, InArguments);
  std::vector<Scenario> &Scenarios = Launched.Scenarios;
  // Settings such as flags and null pointers need scenarios of their own, even with no number open.
  constexpr size_t MinScenarios = 6;
  const size_t Count = Found.Assignments.size();
  const std::set<unsigned> Generations = comparedWith(*Source, Subject.CudaArch);
  for (size_t Ordinal = 0; Count != 0 && Ordinal < std::max(Count, MinScenarios); ++Ordinal) {
    Scenario Next = scenarioFor(Code, Expected, *Source, Generations,
                                Found.Assignments[Ordinal % Count], Ordinal);
    if (std::ranges::find(Scenarios, Next.Values, &Scenario::Values) == Scenarios.end())
      Scenarios.push_back(std::move(Next));
  }
  if (needsShapes(Subject, *Source) && !Scenarios.empty())
    Scenarios = withShapes(Scenarios, guessBlockShapes(Subject, Expected));
  return Found;
}

AdmittedBlocks blocksOf(const KernelCode &Code, llvm::ArrayRef<Launch> Launches) {
  const BlockExpectations Expected = expectationsOf(Code);
  llvm::SetVector<Dim3, std::vector<Dim3>, std::set<Dim3>> Typical;
  AdmittedBlocks Blocks{.AreAll = true};
  for (Launch Source : Launches) {
    applyBlockSize(*Code.Subject, Source);
    for (auto [MayExceed, Side] : llvm::zip_equal(Blocks.MayExceedOne, Source.Block))
      MayExceed |= Source.Site.empty() || Side.Value.asConstant() != 1;
    const bool IsOpen = !threadsOf(Source).asConstant();
    Blocks.AreAll &= !IsOpen && !Source.Site.empty();
    const auto Chosen = IsOpen ? chooseAssignments(Source, {{}, likelyValues(Code, Source)}, 1)
                               : std::vector<std::vector<int64_t>>(1);
    if (Dim3 Shape{}; !Source.Site.empty() && !Chosen.empty()) {
      evaluateShape(Source.Block, Chosen.front(), Shape);
      if (volume(Shape) != 0 && volume(Shape) <= MaxBlockThreads)
        Typical.insert(Shape);
    }
  }
  if (Typical.empty())
    return {{guessBlockShapes(*Code.Subject, Expected).front()}, {true, true, true}};
  Blocks.Typical = Typical.takeVector();
  return Blocks;
}

} // namespace smem
