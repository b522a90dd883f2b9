// What the runs of a kernel showed, reported or not. A fix is judged by these, since one finding
// stands for many faults and says nothing of those that are only possible.
#pragma once

#include "checks/model/Finding.h"

namespace smem {

enum class Tier : uint8_t { Default, Possible, Undecided };

struct ObservedFault {
  Finding Described;
  Tier Level = Tier::Default;
  bool IsCause = true; ///< If not, the nearest cause before it in the list explains it.
  /// It is only possible, and a correct kernel may show it too: its value goes unused, or it takes
  /// values that break the kernel anyway.
  bool IsExcused = false;
};

} // namespace smem
