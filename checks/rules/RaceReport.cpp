#include "checks/rules/RaceReport.h"
#include "checks/kernel/KernelCode.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace smem {

/// One thread runs a whole stretch before the next starts, so the run's order is not the
/// program's. A thread that runs both sites shows which comes first. Failing that, a stretch goes
/// from the last sync that could order the two down the source, and then round the enclosing loop.
bool RaceReport::isInProgramOrder(const Conflict &Pair) const {
  const PastAccess &Earlier = Pair.Earlier;
  const PastAccess &Later = Pair.Later;
  if (Earlier.When <= State.Settled[State.rankOf(Later.Thread)] ||
      State.hasJustRun(Later.Thread, Earlier.Site))
    return true;
  if (State.hasJustRun(Earlier.Thread, Later.Site))
    return !State.hasJustRun(Earlier.Thread, Earlier.Site) ||
           State.tallyOf(Earlier.Thread, Earlier.Site).Turn <
               State.tallyOf(Earlier.Thread, Later.Site).Turn;
  const ThreadState &Own = State.Threads[Later.Thread];
  const SiteId LastSync =
      State.inSameWarp(Earlier.Thread, Later.Thread) ? Own.LastSync : Own.LastSyncAcrossWarps;
  const auto Rank = [&](SiteId Place) {
    return std::pair(LastSync != NoSite && Place < LastSync &&
                         State.Code.Loops.getLoopFor(State.Sites[Place].Inst->getParent()),
                     Place);
  };
  return Rank(Earlier.Site) <= Rank(Later.Site);
}

Conflict RaceReport::placed(Conflict Pair) const {
  const ThreadState &Own = State.Threads[Pair.Later.Thread];
  if (!Pair.At)
    Pair.At = {isInProgramOrder(Pair),
               missingWait(Pair),
               Own.LastBarrier,
               {State.tallyOf(Pair.Earlier.Thread, Pair.Earlier.Site).Intervals,
                State.tallyOf(Pair.Later.Thread, Pair.Later.Site).Intervals}};
  return Pair;
}

bool RaceReport::ranAhead(const PastAccess &Read, const PastAccess &Copy) const {
  return Read.ReadGarbage && Copy.Transfer != 0 &&
         State.Transfers[Copy.Transfer].Wait == MissingOrder::MbarrierWait;
}

MissingOrder RaceReport::missingWait(const Conflict &Pair) const {
  if (ranAhead(Pair.Earlier, Pair.Later))
    return MissingOrder::MbarrierWait;
  if (Pair.Earlier.Transfer == 0)
    return MissingOrder::None;
  const Transfer &Work = State.Transfers[Pair.Earlier.Transfer];
  if (Work.Wait == MissingOrder::CopyWait && Work.Tracked.When != 0)
    return MissingOrder::MbarrierWait;
  if (Work.Wait == MissingOrder::MbarrierWait || Work.Wait == MissingOrder::TmemCommit)
    return Work.Wait;
  if (Work.Wait == MissingOrder::MatrixWait)
    return State.Order.precedes(Work.Tracked, Pair.Earlier.Thread) ? MissingOrder::None : Work.Wait;
  // A read that the program puts before the copy wants the old bytes, and no wait would keep them.
  if (Work.Wait == MissingOrder::CopyWait && !Pair.Later.writes() &&
      State.hasJustRun(Pair.Earlier.Thread, Pair.Later.Site) && !isInProgramOrder(Pair))
    return MissingOrder::None;
  // Nor would a wait help a thread that is a round behind the copy.
  if (Work.Wait == MissingOrder::CopyWait &&
      State.Threads[Pair.Later.Thread].groupsCommitted(Work.Wait) < Work.Group &&
      State.tallyOf(Pair.Later.Thread, Pair.Earlier.Site).Intervals != 0)
    return MissingOrder::None;
  // Threads copy in step, so one that has passed the wait for its own share lacks only a barrier.
  if (Work.Wait == MissingOrder::CopyWait &&
      State.tallyOf(Pair.Later.Thread, Pair.Earlier.Site).Intervals != 0)
    return State.Threads[Pair.Later.Thread].CopyGroupsDone > Work.Group ? MissingOrder::None
                                                                        : Work.Wait;
  const bool Waited =
      Work.Waited.When != 0 || (Work.Wait == MissingOrder::CopyWait &&
                                State.Threads[Pair.Later.Thread].CopyGroupsDone > Work.Group);
  return Waited ? MissingOrder::None : Work.Wait;
}

Check RaceReport::classify(const Conflict &Pair, MissingOrder Wait) const {
  const PastAccess &Earlier = Pair.Earlier;
  const PastAccess &Later = Pair.Later;
  if (Earlier.Kind == AccessKind::Atomic && Later.Kind == AccessKind::Atomic)
    return Check::WriteRace;
  const bool ByInput = (Later.AddressBasis & basis::Input) != 0;
  // No barrier fits between two threads at one statement, the same time round.
  if (Earlier.Site == Later.Site && Earlier.writes() && Later.writes() &&
      Earlier.Thread != Later.Thread &&
      (Earlier.Occurrence == Later.Occurrence || ByInput ||
       (Pair.IsUpdate && (Later.AddressBasis & basis::Thread) == 0)) &&
      (Earlier.Transfer == 0 ||
       State.Transfers[Earlier.Transfer].Group == State.Transfers[Later.Transfer].Group) &&
      State.tallyOf(Earlier.Thread, Earlier.Site).Intervals >=
          State.tallyOf(Later.Thread, Later.Site).Intervals)
    return Check::WriteRace;
  if (Wait != MissingOrder::None)
    return Check::AsyncWait;
  return State.inSameWarp(Earlier.Thread, Later.Thread) ? Check::WarpSync : Check::MissingSync;
}

Access RaceReport::asAccess(const PastAccess &Past, const Conflict &Pair) const {
  const unsigned Common = Pair.Earlier.Bytes & Pair.Later.Bytes;
  return {.Site = Past.Site,
          .Thread = Past.Thread,
          .Owner = Pair.Owner,
          .Kind = Past.Kind,
          .Origin = Past.Origin,
          .Offset = Pair.Word * 4 + std::countr_zero(Common),
          .Size = static_cast<uint32_t>(std::popcount(Common)),
          .Transfer = Past.Transfer,
          .AddressBasis = Past.AddressBasis,
          .ControlBasis = Past.ControlBasis};
}

static const char *waitFor(MissingOrder Wait) {
  switch (Wait) {
  case MissingOrder::MatrixWait:
    return "the wgmma that reads it";
  case MissingOrder::TmemCommit:
    return "the tcgen05 instruction that reads it";
  case MissingOrder::BulkWait:
    return "the bulk copy that reads it";
  default:
    return "the asynchronous copy that writes it";
  }
}

Phrase RaceReport::word(const Observation &Seen, Agent First, Agent Second, bool IsUpdate) const {
  const AccessEvidence &Before = *Seen.Facts.First;
  const AccessEvidence &After = *Seen.Facts.Second;
  const std::string Element = nameElement(After);
  if (Seen.Id == Check::WriteRace) {
    const std::string Both = nameThread(First) + " and " + nameThread(Second);
    if (Before.Kind == AccessKind::Atomic && After.Kind == AccessKind::Atomic)
      return {Both, "update", Element + " with an atomic whose scope is only one block", true};
    if (IsUpdate)
      return {Both, "update", Element + " at the same time, and one update is lost", true};
    return {Both, "write", "different values to " + Element + " at the same time", true};
  }
  const std::string Verb = After.Kind == AccessKind::Write ? "overwrite" : verbFor(After.Kind);
  if (Seen.Id == Check::AsyncWait)
    return {nameThread(Second), Verb,
            llvm::formatv("{0} with no wait for {1}", Element, waitFor(Seen.Facts.Missing))};
  const char *Barrier = State.rankOf(First) == State.rankOf(Second) ? "barrier" : "cluster barrier";
  return {nameThread(Second), Verb,
          llvm::formatv("{0} with no {1} after {2} {3}s it", Element,
                        Seen.Id == Check::WarpSync ? "__syncwarp()" : Barrier, nameThread(First),
                        verbFor(Before.Kind))};
}

std::string RaceReport::whenMade(const PastAccess &First, const PastAccess &Second) const {
  if (const Transfer &Work = State.Transfers[First.Transfer]; Work.Barrier)
    return llvm::formatv(", for phase {0} of {1}", Work.Phase, nameMbarrier(*Work.Barrier));
  const auto LoopsAround = [&](const PastAccess &Past) {
    return llvm::count_if(State.Code.LoopsWithSync, [&](const llvm::Loop *Around) {
      return Around->contains(State.Sites[Past.Site].Inst);
    });
  };
  const auto RoundOf = [&](const PastAccess &Past) {
    return State.tallyOf(Past.Thread, Past.Site).Intervals;
  };
  if (LoopsAround(First) == 0 || LoopsAround(First) != LoopsAround(Second) ||
      RoundOf(First) >= RoundOf(Second))
    return "";
  return ", in an earlier round";
}

Grounds RaceReport::groundsOf(const Conflict &Pair) const {
  const PastAccess &Earlier = Pair.Earlier;
  const PastAccess &Later = Pair.Later;
  Grounds On{static_cast<Basis>(Earlier.AddressBasis | Later.AddressBasis),
             static_cast<Basis>(Earlier.ControlBasis | Later.ControlBasis)};
  // A lost update is a fault whatever the values are.
  if (Earlier.stores() && Later.stores() && !Pair.IsUpdate && !Earlier.IsOfTile && !Later.IsOfTile)
    On.Stored = Earlier.ValueBasis | Later.ValueBasis;
  // An unknown instruction may be the barrier before either access, or the wait for a copy.
  On.AfterUnknownInstruction = Earlier.RanUnknown || Later.RanUnknown ||
                               (Earlier.Transfer != 0 && State.LastUnknown >= Earlier.When);
  if (Earlier.LostSyncs != Later.LostSyncs) {
    On.AfterUnknownInstruction |= State.has(GapKind::UnknownInstruction);
    On.AfterLostRounds = State.has(GapKind::LostRounds);
    On.Control |= basisOf(State.SyncGuards) & basis::MadeUp;
  }
  return On;
}

void RaceReport::report(const Conflict &Found) {
  const MissingOrder Wait = Found.At ? Found.At->Wait : missingWait(Found);
  const Check Id = classify(Found, Wait);
  const Grounds On = groundsOf(Found);
  const auto [Low, High] = std::minmax(Found.Earlier.Site, Found.Later.Site);
  if (!Log.wants(Id, Low, High, On))
    return;
  const Conflict Pair = placed(Found);
  const Conflict::Position At = Pair.At.value_or(Conflict::Position());
  bool InOrder = At.IsInOrder;
  const bool PrecedesInit = State.Sites[Pair.Earlier.Site].Spec.Kind == Effect::MbarrierInit &&
                            Pair.Later.Kind == AccessKind::Atomic;
  InOrder |= PrecedesInit;
  if (Id == Check::AsyncWait)
    InOrder = !ranAhead(Pair.Earlier, Pair.Later);
  const PastAccess &First = InOrder ? Pair.Earlier : Pair.Later;
  const PastAccess &Second = InOrder ? Pair.Later : Pair.Earlier;

  Observation Seen = observationAt(Id, asAccess(Second, Pair));
  Seen.Site = Low;
  Seen.OtherSite = High;
  Seen.On = On;
  Seen.Race.Wraps = Second.Site < First.Site;
  Seen.Race.OpenedBy = At.LastBarrier;
  for (const auto [Index, Past] : llvm::enumerate(std::array{Pair.Earlier, Pair.Later}))
    if (Past.Transfer == 0 && Past.Kind == AccessKind::Read && Id != Check::AsyncWait)
      Seen.AffectedRead = {Past.Site, At.Intervals[Index]};
  Seen.Race.Intervals =
      Pair.Earlier.Site == Low ? At.Intervals : std::array{At.Intervals[1], At.Intervals[0]};
  Seen.Facts.Missing = Id == Check::AsyncWait ? Wait : MissingOrder::None;
  const AccessEvidence &Before = Seen.Facts.First.emplace(evidenceOf(asAccess(First, Pair)));
  if (Id == Check::AsyncWait && First.Transfer != 0) {
    // The thread that comes too early is the one to count by, unless it lags behind that group.
    const uint32_t Own = State.Threads[Second.Thread].groupsCommitted(Wait);
    Seen.Facts.Group = State.Transfers[First.Transfer].Group;
    Seen.Facts.Committed =
        Own > Seen.Facts.Group ? Own : State.Threads[First.Thread].groupsCommitted(Wait);
  }
  Seen.Message = word(Seen, First.Thread, Second.Thread, Pair.IsUpdate);
  if (PrecedesInit && State.rankOf(First.Thread) != State.rankOf(Second.Thread))
    Seen.Notes.push_back(
        {userLocation(Before.Stack),
         "a relaxed cluster barrier passes this on only after a fence.mbarrier_init"});
  if (Id != Check::WriteRace) {
    Seen.Notes.push_back(noteAt(Before));
    Seen.Notes.back().Message += whenMade(First, Second);
    noteCalls(Before.Stack, Seen.Notes);
  }

  Seen.Race.AreStores = !Pair.IsUpdate && First.stores() && Second.stores();
  Seen.Race.Steering =
      First.Site == Second.Site ? On.all() : First.AddressBasis & Second.AddressBasis;
  Log.add(std::move(Seen));
}

} // namespace smem
