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
  bool IsOfBlock : 1 = false; ///< As in `Access`.
  bool IsOfTile : 1 = false;  ///< Its values are not followed.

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
  uint32_t Group = 0; ///< If not zero, `BlockHistory` keeps its entries with those of other words.
};

/// The histories of one block's words. Those that only whole tiles have touched, and the same ones,
/// share one history, so that a tile costs as much as a few words.
class BlockHistory {
public:
  /// Its history, and the first word that it stands for.
  using Visitor = llvm::function_ref<void(WordHistory &, int64_t)>;

  void reserve(int64_t End) {
    if (std::ssize(Words) < End)
      Words.resize(End + 256);
  }
  /// The word's own, for an access that is no tile's.
  WordHistory &of(int64_t Word) {
    if (Words[Word].Group != 0)
      detach(Words[Word]);
    return Words[Word];
  }
  /// Words that a write leaves with no other entry than its own share a history from then on.
  void forEach(const Tile &Whole, bool Writes, Visitor Visit);

private:
  struct Group {
    WordHistory Shared;
    uint32_t Words = 0;
  };
  /// How a tile falls into groups and single words.
  struct Cover {
    uint64_t Version = 0;
    std::vector<std::pair<uint32_t, int64_t>> Groups; ///< Each with its first word in the tile.
    std::vector<int64_t> Singles;
  };

  uint32_t newGroup(const WordHistory &Like);
  void leaveGroup(WordHistory &Word);
  void detach(WordHistory &Word);
  void refine(const Tile &Whole, Cover &Parts);

  std::vector<WordHistory> Words;
  std::vector<Group> Groups{1};
  std::vector<uint32_t> FreeGroups;
  llvm::DenseMap<uint32_t, Cover> Covers; ///< By tile.
  uint64_t Version = 1;                   ///< Grows whenever a word changes its group.
};

} // namespace smem
