#include "checks/explore/sizes/Footprint.h"
#include "checks/explore/sizes/Extents.h"
#include "checks/kernel/KernelCode.h"
#include "checks/simulator/Simulator.h"

namespace smem {

/// As much as the run that showed the fault could take.
static constexpr uint64_t MaxSteps = 40'000'000;

std::optional<Footprint> measureFootprint(std::shared_ptr<const KernelCode> Code,
                                          const ConcreteLaunch &Values) {
  const Program Compiled(std::move(Code), Detail::Addresses);
  if (!canRun(Compiled, Values))
    return std::nullopt;
  const RunSpec Spec{.Values = Values, .MaxSteps = MaxSteps};
  RunState State(*Compiled.Code, Spec);
  ExtentRecorder Recorder(State);
  simulate(Compiled, State, {&Recorder});
  if (State.End != Ending::Finished || State.has(GapKind::UnknownInstruction))
    return std::nullopt;
  Footprint Touched = Recorder.footprint();
  Touched.RestsOnOpenValues =
      !State.Approximations.empty() ||
      (basisOf(State.Consulted) & (basis::Uncertain | basis::Shape | basis::Block)) != 0;
  return Touched;
}

} // namespace smem
