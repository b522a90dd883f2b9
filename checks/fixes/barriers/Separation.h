// The gaps that lie between two accesses.
#pragma once

#include "checks/fixes/Proposal.h"

namespace smem::fixes {

/// Consecutive gaps of one block, any of which separates the accesses.
struct Stretch {
  Gap First;
  size_t Last = 0;
  bool IsInner = false;     ///< It is inside a statement or a helper that holds only one access.
  bool IsInOwnLoop = false; ///< A loop there goes round it.

  /// `Index`, moved up past statements that touch no memory.
  Gap settle(size_t Index) const;
};

/// Where the first access of `Race` is followed by the second, in one pass or in the next pass of a
/// loop. The places that a reviewer would think of first come first.
std::vector<Stretch> stretchesOf(const FixRequest &Request, const Evidence &Race);

/// Narrows `Gaps` to its part that one of `Others` has too. False if there is none.
bool narrow(Stretch &Gaps, llvm::ArrayRef<Stretch> Others);

/// Those of the witness, narrowed and ordered so that one place serves as many of the related races
/// as it can.
std::vector<Stretch> bestStretches(const FixRequest &Request);

} // namespace smem::fixes
