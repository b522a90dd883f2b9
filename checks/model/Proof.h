// What can be owed and proved of a kernel.
#pragma once

#include "checks/model/Observation.h"

namespace smem {

enum class Property : uint8_t {
  Bounds,
  Alignment,
  Initialization, ///< It is only ever tested.
  RaceFreedom,    ///< Of an access, against every other.
  Convergence,    ///< Of a sync.
};

/// The property that a fault of this kind breaks.
constexpr Property propertyOf(Check Id) {
  if (isRace(Id) || Id == Check::ClusterLifetime)
    return Property::RaceFreedom;
  if (Id == Check::Misaligned)
    return Property::Alignment;
  if (Id == Check::UninitializedRead)
    return Property::Initialization;
  return Id == Check::DivergentBarrier || Id == Check::InvalidOperation ? Property::Convergence
                                                                        : Property::Bounds;
}

/// Whether a proof of that property says that there is no such fault.
constexpr bool canBeRuledOut(Check Id) {
  return isRace(Id) || isOverrun(Id) || Id == Check::Misaligned || Id == Check::DivergentBarrier;
}

/// With the names that reports give them.
constexpr std::pair<Property, const char *> ProvableProperties[] = {
    {Property::Bounds, "bounds"},
    {Property::Alignment, "alignment"},
    {Property::RaceFreedom, "races"},
    {Property::Convergence, "barriers"}};

struct PropertySet {
  uint8_t Bits = 0;

  static constexpr PropertySet allProvable() {
    PropertySet All;
    for (const auto &Entry : ProvableProperties)
      All.set(Entry.first, true);
    return All;
  }
  constexpr bool contains(Property Which) const { return (Bits & bitOf(Which)) != 0; }
  constexpr void set(Property Which, bool Holds) {
    Bits = Holds ? Bits | bitOf(Which) : Bits & ~bitOf(Which);
  }
  constexpr void operator&=(PropertySet Other) { Bits &= Other.Bits; }
  constexpr bool isComplete() const { return Bits == allProvable().Bits; }

private:
  static constexpr uint8_t bitOf(Property Which) { return 1U << static_cast<unsigned>(Which); }
};

inline std::vector<std::string> namesOf(PropertySet Properties) {
  std::vector<std::string> Names;
  for (const auto &[Which, Name] : ProvableProperties)
    if (Properties.contains(Which))
      Names.emplace_back(Name);
  return Names;
}

} // namespace smem
