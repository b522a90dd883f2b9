// How much shared memory a kernel touches under given values.
#pragma once

#include "checks/model/Evidence.h"

namespace smem {

class KernelCode;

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
  bool RestsOnOpenValues = false;   ///< Other input or other guesses could reach further.
};

/// The launch's byte count is ignored. Empty if the kernel rejects the values or does not run to
/// its end.
std::optional<Footprint> measureFootprint(std::shared_ptr<const KernelCode> Code,
                                          const ConcreteLaunch &Values);

} // namespace smem
