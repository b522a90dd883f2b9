#include "checks/rules/ObservationLog.h"
#include "checks/kernel/KernelCode.h"
#include <bit>

namespace smem {

/// One missing barrier can show at many pairs of sites, and each costs a ruling.
static constexpr size_t MaxObservations = 256;

static auto doubtIn(const Grounds &On) {
  const Basis All = On.all() | On.Stored;
  return std::tuple(On.AfterUnknownInstruction || On.AfterLostRounds || (All & basis::Unknown) != 0,
                    std::popcount<Basis>(On.all() & (basis::Input | basis::Guess | basis::Bound)));
}

/// Lost rounds leave shared values stale and barriers uncounted. An address that owes nothing to
/// memory is right all the same.
Grounds ObservationLog::withLostRounds(Check Id, Grounds On) const {
  const bool IsOfAddresses = isRace(Id) || isOverrun(Id) || Id == Check::Misaligned;
  On.AfterLostRounds |= State.has(GapKind::LostRounds) &&
                        (!IsOfAddresses || State.HasStaleState || (On.all() & basis::Loaded) != 0);
  return On;
}

bool ObservationLog::wants(Check Id, SiteId Site, SiteId OtherSite, const Grounds &On) {
  if ((On.Address & basis::Unknown) != 0)
    return false; // The run has recorded that the address is not known.
  if (const auto Known = Positions.find({Id, Site, OtherSite}); Known != Positions.end())
    return doubtIn(withLostRounds(Id, On)) < doubtIn(Observations[Known->second].On);
  if (Positions.size() < MaxObservations)
    return true;
  if (!State.has(GapKind::TooManyObservations))
    State.approximate(GapKind::TooManyObservations, State.Sites[Site].Inst);
  return false;
}

void ObservationLog::add(Observation Seen) {
  Seen.On = withLostRounds(Seen.Id, Seen.On);
  Seen.BarriersPassed = State.BarriersPassed;
  if (State.Code.HasPhases && Seen.Site != NoSite) {
    Seen.LoopEntries = State.LoopEntries;
    Seen.Executions = State.Stats[Seen.Site].Executions;
  }
  Seen.AfterSkipping = State.HasSkipped;
  Seen.AfterLeftLoop = State.has(GapKind::LeftLoop);
  const auto [Known, IsNew] =
      Positions.try_emplace({Seen.Id, Seen.Site, Seen.OtherSite}, Observations.size());
  if (IsNew)
    Observations.emplace_back();
  Observations[Known->second] = std::move(Seen);
}

void ObservationLog::addHarmless(SiteId Site, SiteId OtherSite, Harmless Because, Basis Stored) {
  // Values that agree for this input may differ for other.
  State.Consulted |= Stored & basis::Input;
  const auto [Low, High] = std::minmax(Site, OtherSite);
  if (HarmlessPairs.insert({Low, High}).second)
    Observations.push_back(
        {.Id = Check::MissingSync, .Site = Low, .OtherSite = High, .Race = {.Because = Because}});
}

} // namespace smem
