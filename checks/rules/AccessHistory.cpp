#include "checks/rules/AccessHistory.h"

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

} // namespace smem
