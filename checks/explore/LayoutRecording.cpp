#include "checks/explore/LayoutRecording.h"
#include "checks/explore/PhaseRecorder.h"
#include "checks/explore/sizes/Extents.h"
#include "checks/kernel/KernelCode.h"
#include "checks/model/DebugPlaces.h"
#include "checks/rules/Banks.h"
#include "checks/simulator/Simulator.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace smem {

namespace {

/// A static array is one region, unless the kernel carves it up like a pool.
class RegionList {
public:
  RegionList(const Kernel &Subject, const Footprint &Touched) {
    for (const SharedVariable &Variable : Subject.Variables)
      if (!Variable.IsDynamic && !isPool(Subject, Variable, Touched))
        Regions.push_back({Variable.Name, Variable.Type, Variable.Where, false, Variable.Offset,
                           Variable.Size, Variable.Alignment});
    for (const Footprint::Extent &Part : Touched.Extents) {
      const SharedVariable &Variable = Subject.Variables[Part.Through.Variable];
      const bool IsPart = Variable.IsDynamic || isPool(Subject, Variable, Touched);
      OfExtent.emplace_back(IsPart ? Part.Through.Where : Variable.Where, Variable.Offset);
      if (!IsPart)
        continue;
      const auto Begin =
          static_cast<uint64_t>(std::clamp<int64_t>(Part.Through.Start, 0, Part.Begin));
      const uint64_t Size = Part.End - Begin;
      OfExtent.back().second += Begin;
      Regions.push_back({Part.Through.Name,
                         llvm::formatv("{0}[{1}]", Part.Through.ElementType,
                                       llvm::divideCeil(Size, Part.Through.ElementSize)),
                         Part.Through.Where, Variable.IsDynamic, Variable.Offset + Begin, Size,
                         Part.Alignment});
    }
    llvm::sort(Regions, [](const Region &Left, const Region &Right) {
      return std::tie(Left.Offset, Left.Where) < std::tie(Right.Offset, Right.Where);
    });
  }

  unsigned indexOf(size_t Extent) const {
    return llvm::find_if(Regions,
                         [&](const Region &Drawn) {
                           return std::pair(Drawn.Where, Drawn.Offset) == OfExtent[Extent];
                         }) -
           Regions.begin();
  }

  std::vector<Region> Regions;

private:
  static bool isPool(const Kernel &Subject, const SharedVariable &Variable,
                     const Footprint &Touched) {
    const auto Parts = llvm::count_if(Touched.Extents, [&](const Footprint::Extent &Part) {
      return Part.Through.IsCarved && &Subject.Variables[Part.Through.Variable] == &Variable;
    });
    return Parts > 1 && Variable.Extents.size() == 1;
  }

  std::vector<std::pair<Location, uint64_t>> OfExtent;
};

} // namespace

static Layout draw(const RunState &State, const ExtentRecorder &Extents,
                   const PhaseRecorder &Phases, const WarpRequests &Requests) {
  const Kernel &Subject = State.Subject;
  const auto PlaceOf = [&](SiteId Place) {
    return Place == NoSite ? Location()
                           : userLocation(callStackOf(*State.Sites[Place].Inst, Subject));
  };
  const RegionList Regions(Subject, Extents.footprint());
  Layout Drawn{Subject.Instance,
               Subject.Where,
               {},
               State.Spec.Values.Block,
               "",
               Subject.StaticBytes,
               Subject.DynamicOffset,
               State.Spec.Values.DynamicBytes,
               Regions.Regions};
  for (const PhaseRecorder::Stretch &Between : Phases.Stretches) {
    std::array<std::set<unsigned>, 2> Used;
    for (const auto [Origin, Writes] : Between.Touched)
      Used[Writes].insert(Regions.indexOf(Extents.extentOf(Origin)));
    Drawn.Phases.push_back({PlaceOf(Between.From),
                            PlaceOf(Between.To),
                            {Used[1].begin(), Used[1].end()},
                            {Used[0].begin(), Used[0].end()}});
  }
  Drawn.Stages = Phases.stages();
  for (const WarpRequests::Request &Worst : Requests.conflicts())
    Drawn.Conflicts.push_back(
        {PlaceOf(Worst.First.Site),
         Drawn.Regions[Regions.indexOf(Extents.extentOf(Worst.First.Origin))].Name,
         Worst.First.writes(), Worst.First.Size, Worst.Cost.degree(), Worst.Offsets});
  return Drawn;
}

std::optional<Layout> recordLayout(Runner &Simulation, const LaunchRecord &Launched) {
  const auto Fits = [](const Trial &Made) {
    return Made.isValid() &&
           llvm::none_of(Made.Stats, [](const SiteStats &Stats) { return Stats.Overruns != 0; });
  };
  auto Shown = llvm::find_if(Launched.Trials, Fits);
  if (Shown == Launched.Trials.end())
    Shown = llvm::find_if(Launched.Trials, [](const Trial &Made) { return Made.isValid(); });
  if (Shown == Launched.Trials.end())
    return std::nullopt;
  const KernelCode &Code = Simulation.code();
  const Scenario &Chosen = Launched.Scenarios[Shown->ScenarioIndex];
  const RunSpec Spec = Simulation.specFor(Chosen.Values, Shown->Runs.front().Settings);
  RunState State(Code, Spec);
  ExtentRecorder Extents(State);
  ObservationLog Unused(State);
  PhaseRecorder Phases(State, Unused);
  WarpRequests Requests(State);
  simulate(Simulation.program(Detail::Addresses), State, {&Extents, &Phases, &Requests});

  Layout Drawn = draw(State, Extents, Phases, Requests);
  Drawn.LaunchedAt = userLocation(Launched.Source->Site);
  Drawn.Guesses = Chosen.describeGuesses();
  return Drawn;
}

} // namespace smem
