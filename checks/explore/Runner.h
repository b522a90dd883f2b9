// Runs one instantiation of a kernel under the rules, as often as it is asked to.
#pragma once

#include "checks/explore/Goals.h"
#include "checks/model/Report.h"
#include "checks/simulator/Program.h"
#include "checks/simulator/RunState.h"

namespace smem {

/// A run, with the paths that it took.
struct TracedRun {
  Run Record;
  Paths Taken;
};

class Runner {
public:
  Runner(std::shared_ptr<const KernelCode> Code, const AnalysisOptions &Options,
         uint64_t StepsPerRun);

  /// Empty if no GPU would run such a block.
  std::optional<TracedRun> run(const ConcreteLaunch &Values, const RunSettings &Settings);
  /// The same under no rule, and with no observations, to see where the values lead.
  std::optional<TracedRun> probe(const ConcreteLaunch &Values, const RunSettings &Settings,
                                 uint64_t MaxSteps, bool IsFirstWarpOnly);
  /// The settings of a first run, with as much detail as the kernel has been found to need.
  const RunSettings &usualSettings() const { return Usual; }
  void needDetail(Detail Level) { Usual.Level = std::max(Usual.Level, Level); }

  /// With the sizes of tensor copies that earlier runs have shown.
  RunSpec specFor(const ConcreteLaunch &Values, const RunSettings &Settings) const;
  const Program &program(Detail Level);
  const KernelCode &code() const { return *Code; }
  uint64_t stepsPerRun() const { return StepsPerRun; }
  uint64_t stepsSpent() const { return Steps; }

private:
  uint64_t variablesBehind(SiteId Place);
  /// Empty if it shows new sizes of tensor copies, and `MayRepeat`.
  std::optional<TracedRun> runOnce(const Program &Compiled, const RunSpec &Spec, bool MayRepeat);

  std::shared_ptr<const KernelCode> Code;
  const AnalysisOptions &Options;
  uint64_t StepsPerRun;
  RunSettings Usual;
  std::map<Detail, Program> Programs;
  std::map<SiteId, uint64_t> VariablesBehind;
  BoxSizes Boxes;
  /// Set if `Boxes` may hold only for these values.
  std::optional<ConcreteLaunch> BoxesAreFor;
  uint64_t Steps = 0;
  bool HasRunLong = false;
};

} // namespace smem
