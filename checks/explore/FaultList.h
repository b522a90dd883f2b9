// Boils the faults of a kernel's instantiations and launches down to one finding for each cause.
#pragma once

#include "checks/explore/Verdict.h"

namespace smem {

class FaultList {
public:
  void add(Fault Found, const KernelCode &Code, const std::shared_ptr<const Launch> &Source);
  /// For a check that needs no run.
  void add(Finding Found);
  /// Says that an instantiation with guessed arguments has been run to the end.
  void countGuessedInstance() { ++GuessedInstances; }

  bool hasProved(const Sighting &Seen) const;

  /// `IsComplete` says that the runs left nothing out, without which nothing can be called unused.
  std::vector<Finding> findings(const AnalysisOptions &Options, bool IsComplete) const;

private:
  struct Entry {
    Fault Found;
    Evidence Facts;
    std::string Storage; ///< The variable; all dynamic ones are one.
    Location Other;      ///< Of a race's first access.
    CallStack OpenedBy;  ///< The barrier before a race; empty at the kernel's entry.
    std::set<std::string> Instances;
  };

  static bool followsFrom(const Entry &Effect, const Entry &Cause);
  static Finding describe(const Entry &Kept, bool IsPossible);

  std::vector<Entry> Entries;
  std::vector<Finding> Finished;
  size_t GuessedInstances = 0;
};

} // namespace smem
