// The recent accesses to each word of shared memory: those that a later one may race with.
#pragma once

#include "checks/simulator/Events.h"
#include "llvm/ADT/SmallVector.h"

namespace smem {

/// What is kept of an access to one word.
struct PastAccess {
  Time When = 0;
  TransferId Transfer = 0;
  uint32_t Bits = 0; ///< What it stored or read, in the bytes of `Bytes`.
  Agent Thread = 0;
  SiteId Site = NoSite;
  /// For a read of what its own thread has stored since the block's last barrier, that store.
  SiteId OwnStore = NoSite;
  uint16_t Origin = 0;
  Basis AddressBasis = 0;
  Basis ControlBasis = 0;
  Basis ValueBasis = 0;
  uint8_t Bytes = 0; ///< A mask of the word's bytes.
  uint8_t Occurrence = 0;
  uint8_t LostSyncs = 0; ///< As in `ThreadState`.
  AccessKind Kind = AccessKind::Read;
  Strength Strong = Strength::Plain;
  bool ByWholeWarp : 1 = false;
  bool ReadGarbage : 1 = false;
  bool RanUnknown : 1 = false; ///< As in `ThreadState`.
  /// A later store replaced it, but only for some input. Other stores still race with it.
  bool IsReplaced : 1 = false;

  bool writes() const { return Kind != AccessKind::Read; }
  bool stores() const { return Kind == AccessKind::Write; }
  bool repeats(const PastAccess &Other) const {
    return Site == Other.Site && Bytes == Other.Bytes && Kind == Other.Kind;
  }
  /// Whether the two have the same value in the bytes that both touch.
  bool agreesWith(const PastAccess &Other) const;
};

/// Every site that touched the word since the block's last barrier is remembered. Of the threads at
/// one site, the first and the latest stand for all, as whatever orders both orders those between.
class WordHistory {
public:
  /// Where barriers can order some warps and not others, each warp has its own first and latest.
  void add(const PastAccess &Latest, bool KeepsEachWarp);
  void erase(size_t Index) { Entries[Index] = Entries.back(), Entries.pop_back(); }

  llvm::SmallVector<PastAccess, 2> Entries;
  bool IsContested = false; ///< It holds the outcome of two unordered stores, and is not yet read.
};

} // namespace smem
