// Where a barrier may stand, and how the file would spell it there.
#pragma once

#include "checks/fixes/Proposal.h"

namespace smem::fixes {

/// From narrowest to widest.
enum class Scope : uint8_t { Warp, Block, Cluster };

/// Empty unless `Statement` is just a barrier, or a call of a function that is.
std::optional<Scope> barrierScope(const clang::Stmt *Statement);
bool isBarrier(const clang::Stmt *Statement, Scope AtLeast);
/// Whether one of the statements of `Place`'s block, from `From` up to `To`, is such a barrier.
bool holdsBarrier(const Gap &Place, Scope AtLeast, size_t From = 0, size_t To = SIZE_MAX);

struct Placement {
  std::string Barrier; ///< The statement to write.
  /// Some threads may have returned from the kernel by then. They hold up no barrier, but a place
  /// that they reach too is better.
  bool AfterExit = false;
};

/// Empty if threads of the group may go past `Place` without reaching it.
std::optional<Placement> placeBarrier(const FixRequest &Request, const Gap &Place, Scope Group);

} // namespace smem::fixes
