#include "checks/rules/AccessHistory.h"

namespace smem {

void WordHistory::add(const PastAccess &Latest) {
  // Of the threads at one site, the first and the latest are kept: they are the furthest apart.
  PastAccess *First = nullptr;
  PastAccess *Spare = nullptr;
  for (PastAccess &Entry : entries()) {
    if (Entry.Site == Latest.Site && Entry.Bytes == Latest.Bytes && Entry.Kind == Latest.Kind) {
      if (First) {
        (First->Thread < Entry.Thread ? Entry : *First) = Latest;
        return;
      }
      First = &Entry;
    }
    // A plain write is given up last, since it races with every kind of access.
    if (!Spare || Entry.Kind != AccessKind::Write)
      Spare = &Entry;
  }
  (Count < Capacity ? Entries[Count++] : *Spare) = Latest;
}

} // namespace smem
