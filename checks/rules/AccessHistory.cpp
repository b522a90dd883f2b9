#include "checks/rules/AccessHistory.h"
#include "llvm/ADT/MapVector.h"

namespace smem {

bool PastAccess::agreesWith(const PastAccess &Other) const {
  const unsigned Common = Bytes & Other.Bytes;
  // Spreads the four bits of the mask over four bytes.
  const uint32_t Mask = (Common * 0x0020'4081U & 0x0101'0101U) * 0xFFU;
  return ((Bits ^ Other.Bits) & Mask) == 0;
}

void WordHistory::add(const PastAccess &Latest, bool KeepsEachWarp) {
  llvm::SmallVector<PastAccess *, 3> Peers;
  for (PastAccess &Entry : Entries)
    if (Entry.repeats(Latest) &&
        (!KeepsEachWarp || Entry.Thread / WarpSize == Latest.Thread / WarpSize))
      Peers.push_back(&Entry);
  if (Peers.size() < 2) {
    Entries.push_back(Latest);
    return;
  }
  std::iter_swap(Peers.begin(), std::ranges::min_element(Peers, {}, &PastAccess::Thread));
  // One store of another value is kept too, or later ones that all agree would hide it.
  PastAccess *Spare = Peers.back();
  if (Latest.stores() && !Spare->agreesWith(Latest)) {
    if (Peers.size() == 2 && Peers.front()->agreesWith(Latest)) {
      Entries.push_back(Latest);
      return;
    }
    Spare = Peers[1]->agreesWith(Latest) ? Peers[1] : Spare;
  }
  *Spare = Latest;
}

uint32_t BlockHistory::newGroup(const WordHistory &Like) {
  Group Made{{Like.Entries}};
  ++Version;
  if (FreeGroups.empty()) {
    Groups.push_back(std::move(Made));
    return Groups.size() - 1;
  }
  const uint32_t Index = FreeGroups.back();
  FreeGroups.pop_back();
  Groups[Index] = std::move(Made);
  return Index;
}

void BlockHistory::leaveGroup(WordHistory &Word) {
  if (const uint32_t Old = std::exchange(Word.Group, 0); Old != 0 && --Groups[Old].Words == 0)
    FreeGroups.push_back(Old);
}

void BlockHistory::detach(WordHistory &Word) {
  Word.Entries = Groups[Word.Group].Shared.Entries;
  leaveGroup(Word);
  ++Version;
}

/// Splits each group that lies only partly in the tile, and makes one of the untouched words.
void BlockHistory::refine(const Tile &Whole, Cover &Parts) {
  llvm::MapVector<uint32_t, std::vector<int64_t>> ByGroup;
  Parts = {};
  for (const auto [Offset, Size] : Whole.Spans) {
    reserve((Offset + Size + 3) / 4);
    for (int64_t Word = Offset / 4; Word * 4 < Offset + Size; ++Word)
      (Words[Word].Entries.empty() && !Words[Word].IsContested ? ByGroup[Words[Word].Group]
                                                               : Parts.Singles)
          .push_back(Word);
  }
  for (auto &[Old, Inside] : ByGroup) {
    // The rows of a matrix may be told to overlap.
    llvm::sort(Inside);
    Inside.erase(llvm::unique(Inside), Inside.end());
    const uint32_t New =
        Old != 0 && Groups[Old].Words == Inside.size() ? Old : newGroup(Groups[Old].Shared);
    Parts.Groups.emplace_back(New, Inside.front());
    if (New == Old)
      continue;
    Groups[New].Words = Inside.size();
    for (const int64_t Word : Inside) {
      leaveGroup(Words[Word]);
      Words[Word].Group = New;
    }
  }
  Parts.Version = Version;
}

void BlockHistory::forEach(const Tile &Whole, bool Writes, Visitor Visit) {
  Cover &Parts = Covers[Whole.Id];
  if (Parts.Version != Version)
    refine(Whole, Parts);
  for (const auto [Index, First] : Parts.Groups)
    Visit(Groups[Index].Shared, First);
  uint32_t Merged = 0;
  for (const int64_t Word : Parts.Singles) {
    WordHistory &Own = Words[Word];
    Visit(Own, Word);
    if (!Writes || Own.Entries.size() != 1 || Own.IsContested)
      continue;
    if (Merged == 0)
      Merged = newGroup(Own);
    Own = {.Group = Merged};
    ++Groups[Merged].Words;
  }
}

} // namespace smem
