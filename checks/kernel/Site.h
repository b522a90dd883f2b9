// The places in a kernel that a run has something to say about.
#pragma once

#include "checks/kernel/Effect.h"

namespace smem {

/// Sites are numbered in the order of the source, with calls inlined.
using SiteId = uint16_t;
constexpr SiteId NoSite = UINT16_MAX;

/// An access to memory that is not local, or an effect that waits or orders.
struct Site {
  const llvm::Instruction *Inst = nullptr;
  EffectSpec Spec; ///< `Effect::Nothing` for a plain access.
  bool MayBeShared = false;
  bool IsPoll = false;      ///< A volatile or atomic read that its loop waits on.
  bool FeedsAtomic = false; ///< A read that only prepares an atomic on the same place.
  bool StoresConstant = false;
  bool Counts = false;       ///< A store of what was loaded plus a constant, as in `++bins[i]`.
  bool IsPartOfWide = false; ///< One of the pieces that follow an `Effect::Wide`.
};

} // namespace smem
