#include "checks/explore/aimed/ByteCounts.h"
#include "checks/explore/sizes/Rows.h"
#include "checks/explore/values/Scenario.h"
#include "checks/model/DebugPlaces.h"
#include "checks/solver/Algebra.h"

using namespace llvm;

namespace smem {

/// A shorter row may fit in what the count has for padding, and a longer one may be too long to
/// run.
static constexpr int64_t RowLengths[] = {256, 32};

/// Records the overruns of the trial that are `IsMeant`, and says whether there are any.
static bool markOverruns(LaunchRecord &Record, const Trial &Made, const Note &Why,
                         function_ref<bool(const Observation &)> IsMeant) {
  const size_t Index = find_if(Record.Trials, [&](const Trial &Each) { return &Each == &Made; }) -
                       Record.Trials.begin();
  bool Any = false;
  for (const Run &Each : Made.Runs)
    for (const Observation &Seen : Each.Observations)
      if (Seen.Id == Check::LaunchSize && Each.End != Ending::Rejected && IsMeant(Seen)) {
        Record.Meanings[{Seen.Id, Seen.Site, Seen.OtherSite}] = {
            .IsMeant = true, .IsOnlyWitness = true, .Why = Why, .Witness = Index};
        Any = true;
      }
  return Any;
}

/// Nothing but the capacity and the block may decide them, or that might be what bounds the length.
static bool bytesGoBy(const Launch &Source, const ParameterField &Capacity) {
  const smem::Argument *Passed = Source.argumentFor(Capacity);
  if (!Passed)
    return false;
  const std::set<unsigned> Own = Passed->Given.Value.unknowns();
  const std::set<unsigned> InBytes = Source.DynamicBytes.Value.unknowns();
  std::set<unsigned> Allowed = threadsOf(Source).unknowns();
  Allowed.insert(Own.begin(), Own.end());
  return !Own.empty() && std::ranges::includes(InBytes, Own) &&
         std::ranges::includes(Allowed, InBytes);
}

void tryFullRows(AimedSearch &Search) {
  LaunchRecord &Record = Search.Runs.Record;
  SymbolicThread &Thread = Search.Symbolic.Thread;
  const KernelCode &Code = Thread.Code;
  const Launch &Source = *Record.Source;
  if (Source.Site.empty() || Source.DynamicBytes.Value.unknowns().empty())
    return;
  const Scenario Typical = Record.Scenarios.front();
  std::set<std::pair<const llvm::Value *, size_t>> Tried;
  const std::vector<RowWalk> Walks =
      findRowWalks(Code, {Code.Subject, Record.Source, Typical.Values});
  for (const RowWalk &Walk : Walks) {
    const ParameterField &Field = Code.Subject->Fields[Walk.Capacity];
    if (!bytesGoBy(Source, Field) || !Tried.emplace(Walk.Length, Walk.Capacity).second)
      continue;
    const BasicBlock &Header = *Walk.Around->getHeader();
    const Term Length = Thread.Paths.inSomeRound(Thread.asSigned(*Walk.Length, Header), Header);
    const Term Capacity = Search.Symbolic.Block.Fields[Walk.Capacity].Bits;
    if (!anyPart(Length, [&](Term Part) { return Thread.readBehind(Part) != nullptr; }))
      continue;
    const Note Why{userLocation(callStackOf(*Walk.Access, *Code.Subject)),
                   "this array has rows of '" + Field.Name +
                       "' elements, so input may give any length up to that"};
    const auto IsOnWalk = [&](const Observation &Seen) {
      return !Seen.On.AfterLostRounds && any_of(Walks, [&](const RowWalk &Each) {
        return Each.Length == Walk.Length && Each.Around->contains(Code.Sites[Seen.Site].Inst);
      });
    };
    const Term IsFull = Thread.Paths.runs(Header) && equal(Length, Capacity);
    // All other input is zero, so that it is in range for whatever it indexes.
    for (const int64_t Least : RowLengths)
      if (const Trial *Made = Search.run(
              Search.solveNear(IsFull && isWithin(Capacity, Interval::of(Least, 2 * Least)),
                               Typical, Nearness::Rough),
              Typical, Fill::Zeros, /*IsChallenge=*/true);
          Made && (markOverruns(Record, *Made, Why, IsOnWalk) ||
                   (Made->End == Ending::Finished && !Made->Runs.front().has(GapKind::LeftLoop))))
        break;
  }
}

/// The GPUs that can run the code as it was parsed are known here only by their bytes for a block.
static bool canRunTarget(uint64_t Capacity, const Kernel &Subject) {
  return any_of(allArchitectures(), [&](const Architecture &Gpu) {
    return Gpu.MaxBytesPerBlock == Capacity && 10 * int64_t{Gpu.Capability} >= Subject.CudaArch;
  });
}

void tryEachGpu(Trials &Runs, const BlockExpectations &Expected) {
  const Launch &Source = *Runs.Record.Source;
  const KernelCode &Code = Runs.Simulation.code();
  const std::set<unsigned> InBytes = Source.DynamicBytes.Value.unknowns();
  // Host code that tests the property may launch another kernel where this one would not fit.
  if (!Source.BlockCapacity || InBytes.empty() || any_of(InBytes, [&](unsigned Index) {
        return Source.Unknowns[Index].ByGpu.empty() || Source.Unknowns[Index].IsTested;
      }))
    return;
  const Scenario Typical = Runs.Record.Scenarios.front();
  std::set<std::pair<int64_t, int64_t>> Tried;
  for (size_t Gpu = 0; Gpu < Source.Unknowns[*InBytes.begin()].ByGpu.size(); ++Gpu) {
    std::vector<int64_t> Numbers = Typical.Numbers;
    for (auto [Number, Range] : zip_equal(Numbers, Source.Unknowns))
      Number = Range.ByGpu.empty() ? Number : Range.ByGpu[Gpu];
    const int64_t Capacity = Source.BlockCapacity->evaluate(Numbers).value_or(0);
    const int64_t Room = Capacity - static_cast<int64_t>(Code.Subject->StaticBytes);
    const int64_t Bytes = Source.DynamicBytes.Value.evaluate(Numbers).value_or(Room);
    if (Bytes >= Room || !canRunTarget(Capacity, *Code.Subject) ||
        !all_of(Source.Guards, [&](const HostExpr &Guard) { return Guard.holds(Numbers); }) ||
        !Tried.emplace(Bytes, Room).second)
      continue;
    const Trial &Made = Runs.Record.Trials[Runs.challenge(
        withNumbers(Code, Expected, Source, Typical, Numbers), Fill::Small)];
    const auto WouldFit = [&](const Observation &Seen) {
      return std::cmp_less_equal(Seen.Facts.NeededBytes, Room) && !inputDecidesReach(Seen.On) &&
             (Seen.On.Address & (basis::Guess | basis::Shape | basis::Input)) == 0;
    };
    if (markOverruns(Runs.Record, Made,
                     {Source.DynamicBytesWhere,
                      "this goes by the GPU, and one that gives a block " +
                          std::to_string(Capacity) + " bytes has room for all that is needed"},
                     WouldFit))
      return;
  }
}

} // namespace smem
