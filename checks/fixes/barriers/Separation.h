// The gaps that lie between two accesses.
#pragma once

#include "checks/fixes/source/Gap.h"

namespace smem::fixes {

/// Consecutive gaps of one block, any of which separates the accesses.
struct Stretch {
  Gap First;
  size_t Last = 0;
  bool IsInner = false; ///< It is inside a statement or a helper that holds only one access.

  /// `Index`, moved up past statements that touch no memory.
  Gap settle(size_t Index) const;
};

/// Where `Earlier` is followed by `Later`, in one pass or in the next pass of a loop. The places
/// that a reviewer would think of first come first.
std::vector<Stretch> stretchesBetween(const CodePath &Earlier, const CodePath &Later);

} // namespace smem::fixes
