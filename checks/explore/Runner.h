// Runs one instantiation of a kernel under the checks, as often as it is asked to.
#pragma once

#include "checks/rules/Rule.h"
#include "checks/simulator/Program.h"

namespace smem {

/// What is kept of one run, or of several with the same values and input.
struct RunRecord {
  Ending End = Ending::Finished;
  std::vector<Sighting> Sightings;
  std::vector<SiteStats> Stats;
  std::vector<std::pair<const llvm::BasicBlock *, Taints>> Branches;
  Taints Consulted = 0;
  Taints SyncGuards = 0;
  SiteId Unmodelled = NoSite;
  SiteId OpaqueAddress = NoSite;
  bool Abridged = false;
  bool Overflowed = false; ///< There were more sightings than are kept.

  void merge(RunRecord Other);
};

class Runner {
public:
  Runner(std::shared_ptr<const KernelCode> Code, const AnalysisOptions &Options);

  /// Empty if no GPU would run such a block. Repeats the run with more detail if a check needs it.
  std::optional<RunRecord> run(const RunSpec &Spec, Detail AtLeast = Detail::Addresses);
  const Program &program(Detail Level);

  const KernelCode &code() const { return *Code; }
  uint64_t stepsSpent() const { return Steps; }

private:
  std::shared_ptr<const KernelCode> Code;
  const AnalysisOptions &Options;
  std::array<std::optional<Program>, 3> Programs;
  Detail Usual;
  uint64_t Steps = 0;
};

} // namespace smem
