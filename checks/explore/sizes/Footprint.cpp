#include "checks/explore/sizes/Footprint.h"
#include "checks/explore/sizes/Extents.h"
#include "checks/kernel/KernelCode.h"
#include "checks/simulator/Simulator.h"

namespace smem {

/// A formula takes dozens of probes, so each must stay well under a tenth of a second.
static constexpr uint64_t StepsPerProbe = 6'000'000;

FootprintProbe::FootprintProbe(std::shared_ptr<const Kernel> Subject) {
  if (auto Prepared = llvm::expectedToOptional(KernelCode::create(std::move(Subject))))
    Code = std::make_shared<const Program>(*Prepared, Detail::Addresses);
}

std::optional<Footprint> FootprintProbe::measure(const ConcreteLaunch &Values) const {
  if (!Code || !canRun(*Code, Values))
    return std::nullopt;
  const RunSpec Spec{.Values = Values, .MaxSteps = StepsPerProbe};
  RunState State(*Code->Code->Subject, Code->Code->Sites, Spec);
  ExtentRecorder Recorder(State);
  simulate(*Code, State, {&Recorder});
  if (State.End != Ending::Finished || State.has(GapKind::UnknownInstruction))
    return std::nullopt;
  return Recorder.footprint();
}

} // namespace smem
