// The places in a kernel that a run has something to say about.
#pragma once

#include "checks/kernel/Effect.h"
#include "checks/model/Observation.h"
#include "llvm/ADT/SmallVector.h"

namespace smem {

/// The subscript of an array that is a member of a structure, as the `i` of `s.keys[i]`.
struct MemberSubscript {
  const llvm::Value *Index = nullptr;
  uint64_t Extent = 0;
};

/// An access to memory that is not local, or an effect that waits or orders.
struct Site {
  const llvm::Instruction *Inst = nullptr;
  EffectSpec Spec; ///< `Effect::Nothing` for a plain access.
  bool MayBeShared = false;
  bool MayWriteGlobal = false;
  bool IsPoll = false;      ///< A volatile or atomic read that its loop waits on.
  bool FeedsAtomic = false; ///< A read that only prepares an atomic on the same place.
  bool StoresConstant = false;
  bool Counts = false;       ///< A store of what was loaded plus a constant, as in `++bins[i]`.
  bool Updates = false;      ///< A store that depends on a read of the same variable.
  bool IsPartOfWide = false; ///< One of the pieces that follow an `Effect::Wide`.
  MemberSubscript Member;
  /// For a store, the reads of the same variable that it depends on through a warp's exchange.
  llvm::SmallVector<SiteId, 0> ExchangedReads;

  /// As opposed to a sync or a marker.
  bool isSharedAccess() const { return MayBeShared && Spec.Kind != Effect::Wide; }
  bool isSync() const { return orders(Spec.Kind) || usesMbarrier(Spec.Kind); }
};

} // namespace smem
