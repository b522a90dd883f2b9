#include "checks/rules/Banks.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallSet.h"

namespace smem {

static constexpr unsigned BankCount = 32;
static constexpr unsigned BankBytes = 4;
/// A site's pattern shows in its first rounds.
static constexpr uint8_t RoundsKept = 8;

/// Whether each lane asks for the same bytes as lane `Own ^ Partner`, or one of the two sits out.
static bool pairsAgree(const LaneOffsets &Offsets, unsigned Partner) {
  for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
    if (Offsets[Lane] >= 0 && Offsets[Lane ^ Partner] >= 0 &&
        Offsets[Lane] != Offsets[Lane ^ Partner])
      return false;
  return true;
}

BankCost bankCost(const LaneOffsets &Offsets, unsigned Width, bool IsWrite) {
  // A pass moves 128 bytes, so wide accesses are served half a warp or a quarter at a time.
  unsigned Lanes = WarpSize * BankBytes / std::max(Width, BankBytes);
  if (Width > BankBytes && !IsWrite && (pairsAgree(Offsets, 1) || pairsAgree(Offsets, 2)))
    Lanes *= 2;
  BankCost Cost;
  for (unsigned First = 0; First < WarpSize; First += Lanes) {
    std::array<unsigned, BankCount> Load{};
    llvm::SmallSet<int64_t, WarpSize> Words;
    for (const int64_t Offset : llvm::ArrayRef(Offsets).slice(First, Lanes))
      for (int64_t Word = Offset / BankBytes; Offset >= 0 && Word * BankBytes < Offset + Width;
           ++Word)
        Load[Word % BankCount] += Words.insert(Word).second;
    Cost.Passes += *llvm::max_element(Load);
    Cost.Needed += !Words.empty();
  }
  return Cost;
}

void WarpRequests::onAccess(const Access &Event) {
  const Site &Place = State.Sites[Event.Site];
  const bool IsOneInstruction = Place.Spec.Kind == Effect::Nothing
                                    ? !Place.IsPartOfWide && Event.Size == Event.Alignment
                                    : Place.Spec.Kind == Effect::MatrixRows;
  if (IsOneInstruction && Event.Kind != AccessKind::Atomic)
    record(Event, Event.Size);
}

void WarpRequests::record(const Access &Event, unsigned Width) {
  const uint8_t Interval = State.tallyOf(Event.Thread, Event.Site).Intervals;
  if (Event.Occurrence > RoundsKept || Interval > RoundsKept || !Event.InStorage ||
      State.rankOf(Event.Thread) != 0 ||
      (Event.AddressBasis & (basis::Input | basis::Unknown)) != 0)
    return;
  // Lanes that input lets through at different times would be put together wrongly.
  if ((Event.ControlBasis & basis::Input) != 0 && Event.Occurrence > 1)
    return;
  const auto [Entry, IsNew] =
      Requests.try_emplace({Event.Site, Event.Thread / WarpSize, Interval, Event.Occurrence});
  if (IsNew) {
    Entry->second.First = Event;
    Entry->second.First.Size = Width;
    Entry->second.Offsets.fill(-1);
  }
  Entry->second.Offsets[Event.Thread % WarpSize] = Event.Offset;
}

std::vector<WarpRequests::Request> WarpRequests::conflicts() const {
  std::vector<Request> Worst;
  for (Request Next : llvm::make_second_range(Requests)) {
    Next.Cost =
        bankCost(Next.Offsets, Next.First.Size, Next.First.writes() || Next.First.ByWholeWarp);
    if (Next.Cost.degree() == 1)
      continue;
    if (Worst.empty() || Worst.back().First.Site != Next.First.Site)
      Worst.push_back(Next);
    else if (Worst.back().Cost.degree() < Next.Cost.degree())
      Worst.back() = Next;
  }
  return Worst;
}

} // namespace smem
