#include "checks/explore/Boxes.h"
#include "llvm/ADT/STLExtras.h"

namespace smem {

/// Every box is a multiple of it.
static constexpr int64_t Granule = 16;
static constexpr int64_t WordBytes = 4;
static constexpr int64_t MostDynamicBytes = int64_t{256} * 1024;

void BoxInference::onAccess(const Access &Event) {
  const Effect Kind = State.Sites[Event.Site].Spec.Kind;
  if (!Event.InStorage || Kind == Effect::TensorLoad || Kind == Effect::TensorStore)
    return;
  std::vector<uint8_t> &Words = Blocks[Event.Owner];
  const size_t End = llvm::divideCeil(Event.Offset + Event.Size, WordBytes);
  if (Words.size() < End)
    Words.resize(End + 256);
  HasMatrixReads |= Event.IsPartOfTile;
  const bool IsWhole = Event.Size >= WordBytes;
  for (uint8_t &Word :
       llvm::MutableArrayRef(Words).take_front(End).drop_front(Event.Offset / WordBytes)) {
    if (usesMbarrier(Kind))
      Word = Written;
    else if (Event.writes())
      Word |= Written | Unread | (IsWhole && (Word & Unread) != 0 ? Overwritten : 0);
    else
      Word = (Word & ~Unread) | ((Word & Written) != 0 ? 0
                                 : Event.MayBePadding  ? Read
                                                       : Read | Needed);
  }
}

void BoxInference::onTensorCopy(const TensorCopy &Copy) {
  const Access &Start = Copy.Start;
  if (Start.Origin == 0 || (Start.AddressBasis & basis::Unknown) != 0)
    return;
  const SharedVariable &Variable = State.variableOf(Start.Origin);
  (Start.writes() ? Loads : Stores)[Copy.Map][Start.Offset] =
      static_cast<int64_t>(Variable.Offset) +
      (Variable.IsDynamic ? MostDynamicBytes : static_cast<int64_t>(Variable.Size));
  if (Copy.Barrier && !Copy.IsSized)
    InFlight[Copy.Barrier].push_back({Copy.Map, Start.Owner, Start.Offset});
}

void BoxInference::onMbarrier(const MbarrierEvent &Event, const MbarrierState &Barrier) {
  if (Event.Does == MbarrierEvent::Step::Initialize)
    Mbarriers.insert(Barrier.Place.Offset);
  if (Event.Does == MbarrierEvent::Step::Expect)
    On |= Event.OfAmount;
}

void BoxInference::onUnsizedPhase(const MbarrierState &Barrier) {
  Phase Filled{std::exchange(InFlight[&Barrier], {}), Barrier.ExpectedBytes - Barrier.CopiedBytes};
  std::vector<TensorMapId> Kind;
  llvm::append_range(Kind, llvm::map_range(Filled.Copies, std::mem_fn(&Copy::Map)));
  llvm::sort(Kind);
  if ((On & basis::Unknown) == 0)
    Phases.try_emplace(Kind, std::move(Filled));
}

/// The blocks of a cluster lay their memory out alike.
uint8_t BoxInference::useOf(int64_t Offset) const {
  uint8_t Uses = 0;
  for (const std::vector<uint8_t> &Words : Blocks)
    Uses |= Offset / WordBytes < std::ssize(Words) ? Words[Offset / WordBytes] : 0;
  return Uses;
}

int64_t BoxInference::toNextStart(const Starts &Among, int64_t Offset, int64_t End) const {
  if (const auto Next = Mbarriers.upper_bound(Offset); Next != Mbarriers.end())
    End = std::min(End, *Next);
  for (const auto &Offsets : llvm::make_second_range(Among))
    if (const auto Next = Offsets.upper_bound(Offset); Next != Offsets.end())
      End = std::min(End, Next->first);
  return End - Offset;
}

BoxInference::Bounds BoxInference::boundsOf(TensorMapId Map, const Phase &Among) const {
  Starts AtOnce{{Map, Loads.at(Map)}};
  for (const Copy &Other : Among.Copies)
    AtOnce[Other.Map][Other.Offset];
  Bounds Size;
  for (const auto [Offset, End] : Loads.at(Map)) {
    Size.Limit = std::min(Size.Limit, toNextStart(AtOnce, Offset, End));
    Size.ToNextTile = std::min(Size.ToNextTile, toNextStart(Loads, Offset, End));
  }
  for (const int64_t Offset : llvm::make_first_range(Loads.at(Map)))
    for (int64_t Inside = 0; Inside < Size.ToNextTile; Inside += WordBytes) {
      const uint8_t Uses = useOf(Offset + Inside);
      if ((Uses & (Written | Read)) == Written)
        break;
      const auto Reach = static_cast<int64_t>(llvm::alignTo(Inside + 1, Granule));
      Size.Read = (Uses & Read) != 0 ? std::max(Size.Read, Reach) : Size.Read;
      Size.Needed = (Uses & Needed) != 0 ? std::max(Size.Needed, Reach) : Size.Needed;
    }
  Size.Needed = std::max(Size.Needed, Granule);
  Size.Read = std::max(Size.Read, Granule);
  return Size;
}

/// Sizes that do not add up are given too, if no others would: the next run then shows the fault.
bool BoxInference::solve(const Phase &Filled, BoxSizes &Sizes) const {
  int64_t Bytes = Filled.Bytes;
  std::map<TensorMapId, Bounds> Unknown;
  int64_t Copies = 0;
  for (const Copy &Each : Filled.Copies) {
    if (const auto Known = Sizes.find(Each.Map); Known != Sizes.end()) {
      Bytes -= Known->second;
      continue;
    }
    ++Copies;
    if (!Unknown.contains(Each.Map))
      Unknown[Each.Map] = boundsOf(Each.Map, Filled);
  }
  const auto Total = [&](int64_t Bounds::*Kind) {
    int64_t Sum = 0;
    for (const Copy &Each : Filled.Copies)
      if (const auto Found = Unknown.find(Each.Map); Found != Unknown.end())
        Sum += Found->second.*Kind;
    return Sum;
  };
  const auto Take = [&](int64_t Bounds::*Kind) {
    for (const auto &[Map, Size] : Unknown)
      Sizes[Map] = std::max(Size.*Kind / Granule * Granule, Granule);
    return true;
  };
  if (Unknown.empty())
    return false;
  for (const auto Kind : {&Bounds::Read, &Bounds::ToNextTile, &Bounds::Limit})
    if (Total(Kind) == Bytes)
      return Take(Kind);
  if (Total(&Bounds::Limit) < Bytes)
    return Take(&Bounds::Limit);
  // Plain reads beyond a box may be masked, which the check of unwritten reads can tell.
  const bool IsOneMap = Unknown.size() == 1 && Bytes > 0 && Bytes % (Copies * Granule) == 0;
  if (Total(&Bounds::Needed) > Bytes && !(IsOneMap && !HasMatrixReads))
    return Take(&Bounds::Read);
  if (IsOneMap)
    Sizes[Unknown.begin()->first] = Bytes / Copies;
  return IsOneMap;
}

int64_t BoxInference::sizeOfStore(TensorMapId Map, const BoxSizes &Sizes) const {
  int64_t Limit = INT32_MAX;
  for (const auto [Offset, End] : Stores.at(Map))
    Limit = std::min(Limit, toNextStart(Stores, Offset, End));
  int64_t Size = 0;
  for (const int64_t Offset : llvm::make_first_range(Stores.at(Map))) {
    int64_t Filled = 0;
    while (Filled < Limit && (useOf(Offset + Filled) & (Unread | Overwritten)) != 0)
      Filled += WordBytes;
    // A tile that is only passed through leaves as it came.
    for (const auto &[Other, Offsets] : Loads)
      if (const auto Loaded = Sizes.find(Other);
          Filled == 0 && Loaded != Sizes.end() && Offsets.contains(Offset))
        Filled = std::min<int64_t>(Loaded->second, Limit);
    Size = std::max(Size, Filled / Granule * Granule);
  }
  return Size;
}

bool BoxInference::refine(BoxSizes &Sizes) const {
  const BoxSizes Before = Sizes;
  while (llvm::any_of(llvm::make_second_range(Phases),
                      [&](const Phase &Filled) { return solve(Filled, Sizes); })) {
  }
  // A run that fills only part of a tile shows only that part.
  for (const TensorMapId Map : llvm::make_first_range(Stores))
    if (const int64_t Size = Loads.contains(Map) ? 0 : sizeOfStore(Map, Sizes); Size != 0)
      Sizes[Map] = std::max<uint32_t>(Sizes[Map], Size);
  return Sizes != Before;
}

} // namespace smem
