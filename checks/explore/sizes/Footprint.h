// How much shared memory a kernel touches under given values.
#pragma once

#include "checks/model/Evidence.h"

namespace smem {

class Program;

struct Footprint {
  struct Extent {
    Partition Through;
    int64_t Begin = 0; ///< In bytes from the start of the variable.
    int64_t End = 0;
    unsigned Alignment = 1; ///< What the widest access needs.
  };

  std::vector<Extent> Extents;      ///< In the order first touched.
  uint64_t DynamicBytes = 0;        ///< The end of the last dynamic byte touched.
  uint64_t TouchedDynamicBytes = 0; ///< How many of the bytes up to there were touched.
  bool RestsOnData = false;         ///< Other input could reach further.
};

/// Measures one kernel many times. The launch's byte count is ignored.
class FootprintProbe {
public:
  explicit FootprintProbe(std::shared_ptr<const Kernel> Subject);

  /// Empty if the kernel rejects the values or does not run to its end.
  std::optional<Footprint> measure(const ConcreteLaunch &Values) const;

private:
  std::shared_ptr<const Program> Code;
};

} // namespace smem
