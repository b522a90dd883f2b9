#include "checks/simulator/machine/Mbarriers.h"
#include "checks/model/DebugPlaces.h"
#include "llvm/ADT/STLExtras.h"

namespace smem {

static constexpr uint32_t MbarrierBytes = 8;

using Step = MbarrierEvent::Step;
using Life = MbarrierState::Life;

static int64_t asCount(Value Operand) { return static_cast<int32_t>(Operand.Bits); }

Mbarriers::Mbarrier *Mbarriers::find(const Thread &Self, const EffectInfo &Call, Value Address,
                                     bool Announce) {
  // Only these are plain writes, which other threads must be ordered with. The toolkit's own
  // destructors count on lanes that have met at a vote, which orders nothing here.
  const bool IsPlain = Call.Spec.Kind == Effect::MbarrierInit ||
                       (Call.Spec.Kind == Effect::MbarrierInvalidate &&
                        !callStackOf(*Call.Inst, Run.State.Subject).front().InLibrary);
  Place Opened = Storage.open(Self, Address,
                              {.Site = Call.Site,
                               .Kind = IsPlain ? AccessKind::Write : AccessKind::Atomic,
                               .Strong = IsPlain ? Strength::Plain : Strength::Atomic,
                               .Size = MbarrierBytes,
                               .Alignment = MbarrierBytes},
                              true);
  if (IsPlain)
    Storage.put(Self, Opened, 0, MbarrierBytes,
                Call.Operands.size() > 1 ? Self.operand(Call, 1) : Value());
  if (Announce)
    Storage.close(Self, Opened);
  if (Opened.In != Place::Space::Shared || (Address.Taint & basis::Unknown) != 0) {
    Run.noteUnknown(Self, Call.Site);
    return nullptr;
  }
  const auto [Entry, IsNew] =
      ByAddress.try_emplace(address::ofShared(Opened.Event.Owner, Opened.Offset));
  if (IsNew)
    Entry->second.Engine = Run.State.Order.newAgent();
  if (IsNew || IsPlain)
    Entry->second.Place = Opened.Event;
  return &Entry->second;
}

void Mbarriers::announce(Step Does, const Thread &Self, const EffectInfo &Call, Mbarrier &Barrier,
                         Value Amount) {
  const Basis On = basisOf(Amount.Taint | Self.Control);
  Barrier.On |= Does == Step::Wait || Does == Step::Pass ? 0 : On;
  for (Observer *Listener : Run.Observers)
    Listener->onMbarrier({Does, Self.Id, Call.Site, asCount(Amount), basisOf(Amount.Taint), On},
                         Barrier);
}

void Mbarriers::tryComplete(Mbarrier &Barrier) {
  if (Barrier.Now != Life::Valid || Barrier.Pending > 0 ||
      Barrier.ExpectedBytes != Barrier.CopiedBytes || !Barrier.UnsizedCopies.empty())
    return;
  for (Observer *Listener : Run.Observers)
    Listener->onPhaseEnd(Barrier, Barrier.Published);
  ++Barrier.Phase;
  ++Run.Progress;
  Barrier.Pending = Barrier.Count;
  Barrier.ExpectedBytes = Barrier.CopiedBytes = 0;
  Barrier.ExpectedAt = NoSite;
  Barrier.LastEnd = Run.State.Order.close(Barrier.Engine);
  Barrier.LastArrival = std::exchange(Barrier.HasAsyncWork, false) ? Stamp() : Barrier.Arrival;
  Barrier.Published.add(Barrier.LastEnd);
  Barrier.Completed = Barrier.Published.sealed();
  wakeWaiters(Barrier);
}

void Mbarriers::wakeWaiters(Mbarrier &Barrier) {
  for (const Agent Waiter : std::exchange(Barrier.Waiting, {}))
    if (Run.Threads[Waiter].State == Thread::Status::AtMbarrier)
      Run.Threads[Waiter].State = Thread::Status::Ready;
}

void Mbarriers::initialize(Thread &Self, const EffectInfo &Call, Mbarrier &Barrier) {
  const Value Count = Self.operand(Call, 1);
  announce(Step::Initialize, Self, Call, Barrier, Count);
  Run.beginSetUp(Self);
  Barrier = {{.Place = Barrier.Place,
              .Now = Life::Valid,
              .Count = asCount(Count),
              .On = basisOf(Count.Taint),
              .Pending = asCount(Count)},
             Barrier.Engine,
             {},
             {},
             {},
             false,
             {},
             std::move(Barrier.Waiting)};
  wakeWaiters(Barrier);
}

void Mbarriers::expect(Thread &Self, const EffectInfo &Call, Mbarrier &Barrier) {
  announce(Step::Expect, Self, Call, Barrier, Self.operand(Call, 1));
  Barrier.ExpectedBytes += asCount(Self.operand(Call, 1));
  Barrier.ExpectedAt = Call.Site;
}

void Mbarriers::count(Thread &Self, const EffectInfo &Call, Mbarrier &Barrier, Value Arrivals) {
  announce(Step::Arrive, Self, Call, Barrier, Arrivals);
  Barrier.Arrival = Run.State.Order.now(Self.Id);
  Barrier.Pending -= asCount(Arrivals);
}

void Mbarriers::arrive(Thread &Self, const EffectInfo &Call, Mbarrier &Barrier) {
  if (Barrier.Pending <= 0 && !Barrier.UnsizedCopies.empty())
    finishUnsized(Barrier);
  const Value Arrivals = Call.Spec.has(flag::ExpectBytes) ? Value{1} : Self.operand(Call, 1);
  if (Call.Spec.has(flag::ExpectBytes))
    expect(Self, Call, Barrier);
  if (Call.Spec.has(flag::Drop))
    Barrier.Count -= asCount(Arrivals);
  count(Self, Call, Barrier, Arrivals);
  Run.publish(Self, Call, Barrier.Place.Owner == Self.Rank ? Scope::Block : Scope::Cluster,
              Barrier.Published);
  Self.setResult(Call, 0, {Barrier.Phase});
}

void Mbarriers::arriveAfter(Thread &Issuer, const EffectInfo &Call, Value Address, Stamp Done) {
  Mbarrier *Barrier = find(Issuer, Call, Address);
  if (!Barrier)
    return;
  count(Issuer, Call, *Barrier, {1});
  Barrier->HasAsyncWork = true;
  Barrier->Published.add(Done);
  Run.State.Order.release(Issuer.Id, Barrier->Published);
  tryComplete(*Barrier);
}

Stamp Mbarriers::follow(Mbarrier &Barrier, TransferId Copy) {
  const Stamp Done = Run.State.Order.close(Barrier.Engine);
  Transfer &Work = Run.State.Transfers[Copy];
  Work.Tracked = Done;
  Work.Barrier = &Barrier;
  Work.Phase = Barrier.Phase;
  Barrier.Published.add(Done);
  Barrier.HasAsyncWork = true;
  return Done;
}

void Mbarriers::trackCopies(Thread &Self, const EffectInfo &Call, Mbarrier &Barrier) {
  WorkQueue &Copies = Self.queue(Mode::Copies);
  // The arrival comes after all the thread's copies, those that another barrier follows included.
  for (const Stamp Earlier : Self.TrackedCopies)
    Barrier.Published.add(Earlier);
  if (Copies.Tracked != Copies.Issued.size()) {
    Stamp Done;
    while (Copies.Tracked < Copies.Issued.size())
      Done = follow(Barrier, Copies.Issued[Copies.Tracked++]);
    llvm::erase_if(Self.TrackedCopies, [&](Stamp Earlier) { return Earlier.Who == Done.Who; });
    Self.TrackedCopies.push_back(Done);
  }
  if (Call.Spec.has(flag::NoIncrement))
    count(Self, Call, Barrier, {1});
}

/// Unless the thread is ordered after the phase's end, that may be yet to come. Its next test of
/// the barrier is held like any other, so a loop that tries again goes round only once.
bool Mbarriers::failsLate(Thread &Self, const EffectInfo &Call, const Mbarrier &Barrier,
                          bool Ended) const {
  const Ordering &Order = Run.State.Order;
  if (Run.State.Spec.Settings.Order != Schedule::Reversed || Call.Spec.has(flag::Blocking) ||
      llvm::is_contained(Self.FailedTests, &Barrier) ||
      (Ended && (Barrier.Phase == 0 || Order.precedes(Barrier.LastEnd, Self.Id) ||
                 Order.precedes(Barrier.LastArrival, Self.Id))))
    return false;
  Self.FailedTests.push_back(&Barrier);
  return true;
}

void Mbarriers::wait(Thread &Self, const EffectInfo &Call) {
  Mbarrier *Barrier = find(Self, Call, Self.operand(Call, 0), /*Announce=*/false);
  const Value Token = Self.operand(Call, 1);
  bool Ended = !Barrier || (Call.Spec.has(flag::Parity) ? ((Barrier->Phase ^ Token.Bits) & 1) != 0
                                                        : Barrier->Phase != Token.Bits);
  if (Barrier)
    announce(Step::Wait, Self, Call, *Barrier, Token);
  if (Barrier && failsLate(Self, Call, *Barrier, Ended)) {
    Ended = false;
  } else if (!Ended && !Self.WaitMayFail) {
    find(Self, Call, Self.operand(Call, 0), /*Announce=*/Barrier->Now != Life::Valid);
    Self.State = Thread::Status::AtMbarrier;
    Self.WaitingAt = &Call;
    Self.WaitingOn = Barrier;
    Barrier->Waiting.push_back(Self.Id);
    --Self.Next;
    return;
  }
  find(Self, Call, Self.operand(Call, 0));
  Self.WaitMayFail = false;
  Self.setResult(Call, 0, {Ended});
  if (!Ended || !Barrier)
    return;
  announce(Step::Pass, Self, Call, *Barrier, Token);
  llvm::erase(Self.FailedTests, Barrier);
  Ordering &Order = Run.State.Order;
  if (Call.Spec.has(flag::Relaxed))
    Self.observed(Scope::Block).push_back(Barrier->Completed);
  Order.acquire(Self.Id, Call.Spec.has(flag::Relaxed) ? Order.completionsIn(Barrier->Completed)
                                                      : Barrier->Completed);
  Run.passSync(Self, Call.Site);
}

void Mbarriers::execute(Thread &Self, const EffectInfo &Call) {
  for (const Slot Operand : Call.Operands) {
    Run.State.SyncGuards |= Self.Registers[Operand].Taint;
    Run.State.Consulted |= Self.Registers[Operand].Taint;
  }
  if (Call.Spec.Kind == Effect::MbarrierWait)
    return wait(Self, Call);
  Mbarrier *Barrier = find(Self, Call, Self.operand(Call, 0));
  if (!Barrier)
    return;
  switch (Call.Spec.Kind) {
  case Effect::MbarrierInit:
    return initialize(Self, Call, *Barrier);
  case Effect::MbarrierInvalidate:
    announce(Step::Invalidate, Self, Call, *Barrier);
    Barrier->Now = Life::Invalidated;
    return;
  case Effect::MbarrierArrive:
    arrive(Self, Call, *Barrier);
    break;
  case Effect::MbarrierExpect:
    expect(Self, Call, *Barrier);
    break;
  case Effect::MbarrierComplete:
    announce(Step::Deliver, Self, Call, *Barrier, Self.operand(Call, 1));
    Barrier->CopiedBytes += asCount(Self.operand(Call, 1));
    break;
  default:
    trackCopies(Self, Call, *Barrier);
  }
  tryComplete(*Barrier);
}

const MbarrierState *Mbarriers::track(Thread &Issuer, const EffectInfo &Call, Value Address,
                                      TransferId Copy, Value Bytes) {
  Mbarrier *Barrier = find(Issuer, Call, Address);
  if (!Barrier)
    return nullptr;
  announce(Step::Deliver, Issuer, Call, *Barrier, Bytes);
  follow(*Barrier, Copy);
  Run.State.Order.release(Issuer.Id, Barrier->Published);
  Barrier->CopiedBytes += asCount(Bytes);
  tryComplete(*Barrier);
  return Barrier;
}

const MbarrierState *Mbarriers::trackUnsized(Thread &Issuer, const EffectInfo &Call, Value Address,
                                             TransferId Copy, Value Target) {
  Mbarrier *Barrier = find(Issuer, Call, Address);
  if (!Barrier)
    return nullptr;
  // No phase fills one place twice.
  if (Barrier->Pending <= 0 &&
      llvm::any_of(Barrier->UnsizedCopies,
                   [&](const UnsizedCopy &Earlier) { return Earlier.Target.Bits == Target.Bits; }))
    finishUnsized(*Barrier);
  announce(Step::Deliver, Issuer, Call, *Barrier);
  follow(*Barrier, Copy);
  Barrier->UnsizedCopies.push_back({Issuer.Id, Copy, Target});
  Run.State.Order.release(Issuer.Id, Barrier->Published);
  return Barrier;
}

void Mbarriers::finishUnsized(Mbarrier &Barrier) {
  for (Observer *Listener : Run.Observers)
    Listener->onUnsizedPhase(Barrier);
  for (const UnsizedCopy &Copy : std::exchange(Barrier.UnsizedCopies, {}))
    Storage.assumeWritten(Run.Threads[Copy.Issuer], Copy.Target,
                          std::max<int64_t>(Barrier.ExpectedBytes - Barrier.CopiedBytes, 1));
  Barrier.CopiedBytes = Barrier.ExpectedBytes;
  tryComplete(Barrier);
}

bool Mbarriers::finishUnsizedPhase() {
  Mbarrier *Oldest = nullptr;
  for (Mbarrier &Barrier : llvm::make_second_range(ByAddress))
    if (!Barrier.UnsizedCopies.empty() && Barrier.Pending <= 0 &&
        (!Oldest || Barrier.UnsizedCopies.front().Copy < Oldest->UnsizedCopies.front().Copy))
      Oldest = &Barrier;
  if (Oldest)
    finishUnsized(*Oldest);
  return Oldest != nullptr;
}

} // namespace smem
