#include "checks/explore/sizes/Extents.h"
#include "llvm/ADT/STLExtras.h"

namespace smem {

void ExtentRecorder::extend(const Access &Event) {
  if (!Event.InStorage)
    return;
  const int64_t Begin = Event.Offset - static_cast<int64_t>(State.variableOf(Event.Origin).Offset);
  const Range Touched{Event.Origin, Begin, Begin + Event.Size, Event.Alignment};
  const auto Known =
      llvm::find_if(Ranges, [&](const Range &Other) { return Other.Origin == Event.Origin; });
  if (Known == Ranges.end())
    Ranges.push_back(Touched);
  else
    *Known = {Event.Origin, std::min(Known->Begin, Begin), std::max(Known->End, Touched.End),
              std::max(Known->Alignment, Event.Alignment)};
}

void ExtentRecorder::onAccess(const Access &Event) {
  extend(Event);
  if (!State.variableOf(Event.Origin).IsDynamic || !Event.InStorage)
    return;
  const size_t Begin = Event.Offset - State.Subject.DynamicOffset;
  DynamicBytes.resize(std::max(DynamicBytes.size(), Begin + Event.Size));
  std::fill_n(DynamicBytes.begin() + static_cast<ptrdiff_t>(Begin), Event.Size, true);
}

std::vector<OriginId> ExtentRecorder::settledOrigins() const {
  std::vector<OriginId> Origins;
  for (const Range &Touched : Ranges)
    if (!llvm::is_contained(Origins, State.settled(Touched.Origin)))
      Origins.push_back(State.settled(Touched.Origin));
  return Origins;
}

size_t ExtentRecorder::extentOf(OriginId Origin) const {
  const std::vector<OriginId> Origins = settledOrigins();
  return llvm::find(Origins, State.settled(Origin)) - Origins.begin();
}

Footprint ExtentRecorder::footprint() const {
  Footprint Result;
  for (const Range &Touched : Ranges) {
    const size_t Index = extentOf(Touched.Origin);
    if (Index == Result.Extents.size())
      Result.Extents.push_back({State.partitionOf(Touched.Origin), Touched.Begin, Touched.End});
    Footprint::Extent &Whole = Result.Extents[Index];
    Whole.Begin = std::min(Whole.Begin, Touched.Begin);
    Whole.End = std::max(Whole.End, Touched.End);
    Whole.Alignment = std::max(Whole.Alignment, Touched.Alignment);
  }
  Result.DynamicBytes = DynamicBytes.size();
  Result.TouchedDynamicBytes = llvm::count(DynamicBytes, true);
  return Result;
}

} // namespace smem
