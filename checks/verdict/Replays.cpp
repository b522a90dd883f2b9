#include "checks/verdict/Replays.h"
#include "checks/verdict/Causes.h"
#include "llvm/ADT/STLExtras.h"

namespace smem {

/// Zero, a NaN, a large positive number and a large negative one, in every floating type.
static constexpr uint8_t GarbageBytes[] = {0x00, 0xFF, 0x4F, 0xCF};

/// Null if it was not asked for yet, and empty if it was refused.
static const std::optional<Run> *findReplay(const Case &Given, const RunSettings &Settings) {
  const auto Found = Given.trial().Replays.find(Settings);
  return Found == Given.trial().Replays.end() ? nullptr : &Found->second;
}

static bool hasFinished(const std::optional<Run> &Replay) {
  return Replay && Replay->End == Ending::Finished;
}

bool mayComeFromSkipping(const Case &Given) {
  const Grounds &On = Given.Seen->On;
  return Given.Seen->AfterSkipping &&
         (On.AfterLostRounds || ((On.all() | On.Stored) & basis::MadeUp) != 0);
}

Answer wasRunInFull(const Case &Given) {
  RunSettings Settings = Given.From->Settings;
  Settings.Skips = Skipping::None;
  if (const std::optional<Run> *Full = findReplay(Given, Settings))
    return hasFinished(*Full);
  return Request{ReplayRequest{Given.TrialIndex, Settings}};
}

std::variant<GarbageEffect, Request> effectOfGarbage(const Case &Given) {
  RunSettings Settings = Given.From->Settings;
  Settings.Level = std::max(Settings.Level, Detail::Outputs);
  Settings.Skips = std::min(Settings.Skips, Skipping::Repeats);
  std::set<std::optional<uint64_t>> Outputs;
  bool IsUntraced = false;
  for (const uint8_t Garbage : GarbageBytes) {
    Settings.GarbageByte = Garbage;
    const std::optional<Run> *Replay = findReplay(Given, Settings);
    if (!Replay)
      return Request{ReplayRequest{Given.TrialIndex, Settings}};
    if (!hasFinished(*Replay) || (*Replay)->has(GapKind::LeftLoop))
      return GarbageEffect::Unknown;
    for (const Observation &Again : (*Replay)->Observations)
      if (Again.Id == Check::UninitializedRead && Again.Site == Given.Seen->Site) {
        Outputs.insert(Again.Garbage.Output);
        IsUntraced |= Again.Garbage.IsUntraced;
      }
    if (Outputs.size() > 1)
      return GarbageEffect::ChangesOutput;
  }
  return IsUntraced ? GarbageEffect::Unknown : GarbageEffect::None;
}

static RunSettings watching(const Case &Given, SiteRound Read) {
  RunSettings Settings = Given.From->Settings;
  Settings.Level = std::max(Settings.Level, Detail::Outputs);
  Settings.Watched = Read;
  return Settings;
}

static bool discardsRead(const Case &Given, const std::optional<Run> &Replay) {
  // Rounds are counted only so far, and the last count stands for all later rounds too.
  const bool WatchesOneRound = Given.Seen->AffectedRead->Round != UINT8_MAX;
  if (Replay && Replay->UsedWatchedRead && WatchesOneRound)
    return false;
  if (!hasFinished(Replay) || Replay->UsedWatchedRead)
    return Given.WasDiscarded;
  const SiteRound Read = Replay->Settings.Watched;
  // A kernel that has no output yet uses nothing, and its races are still worth knowing.
  const bool WritesOutput =
      llvm::any_of(llvm::zip_equal(Given.Instance->Sites, Replay->Stats), [](const auto &Pair) {
        const auto &[Site, Stats] = Pair;
        return Site.WritesOutput && Stats.Executions != 0;
      });
  return WritesOutput && Replay->Stats[Read.Site].Intervals >= Read.Round;
}

static bool mayBePrefetch(const Case &Given) {
  const std::optional<SiteRound> &Read = Given.Seen->AffectedRead;
  // What `wgmma` makes of its registers is not followed, so a read that feeds it looks unused.
  return Read && Given.Instance->Sites[Read->Site].IsInLoop && !Given.Instance->UsesGroupMma;
}

bool isReadUnfollowed(const Case &Given) {
  return mayBePrefetch(Given) && !findReplay(Given, watching(Given, *Given.Seen->AffectedRead));
}

Answer isReadDiscarded(const Case &Given) {
  if (!mayBePrefetch(Given))
    return false;
  const std::optional<SiteRound> &Read = Given.Seen->AffectedRead;
  if (const std::optional<Run> *Replay = findReplay(Given, watching(Given, *Read)))
    return discardsRead(Given, *Replay);
  // One read that is used shows that a barrier is missed, and spares those that it would also
  // protect their replays.
  for (const Observation &Other : Given.From->Observations)
    if (Other.AffectedRead && Other.Race.OpenedBy == Given.Seen->Race.OpenedBy &&
        spansOverlap(Other, *Given.Seen))
      if (const std::optional<Run> *Replay =
              findReplay(Given, watching(Given, *Other.AffectedRead));
          Replay && !discardsRead(Given, *Replay))
        return false;
  return Request{ReplayRequest{Given.TrialIndex, watching(Given, *Read)}, Urgency::Mandatory};
}

} // namespace smem
