#include "checks/simulator/machine/Mbarriers.h"
#include "llvm/ADT/STLExtras.h"

namespace smem {

static constexpr uint32_t MbarrierBytes = 8;

Mbarriers::Mbarrier *Mbarriers::find(const Thread &Self, const EffectInfo &Call, Value Address,
                                     bool Announce) {
  const bool Initializes = Call.Spec.Kind == Effect::MbarrierInit;
  // Only the initialisation is a plain write, which other threads must be ordered after.
  Place Opened = Storage.open(Self, Address,
                              {.Site = Call.Site,
                               .Kind = Initializes ? AccessKind::Write : AccessKind::Atomic,
                               .Strong = Initializes ? Strength::Plain : Strength::Atomic,
                               .Size = MbarrierBytes,
                               .Alignment = MbarrierBytes},
                              true);
  const auto Key = address::ofShared(Opened.Event.Owner, Opened.Offset);
  if (Initializes)
    Storage.write(Self, Opened, Self.operand(Call, 1));
  if (Announce)
    Storage.close(Self, Opened);
  if (Opened.In != Place::Space::Shared || (Address.Taint & basis::Unknown) != 0) {
    Run.noteUnknown(Self, Call.Site);
    return nullptr;
  }
  const auto [Entry, IsNew] = ByAddress.try_emplace(Key);
  if (IsNew)
    Entry->second.Engine = Run.State.Order.newAgent();
  return &Entry->second;
}

void Mbarriers::tryComplete(Mbarrier &Barrier) {
  if (!Barrier.IsValid || Barrier.Pending > 0 || Barrier.PendingBytes != 0 ||
      !Barrier.TensorCopies.empty())
    return;
  ++Barrier.Phase;
  ++Run.Progress;
  Barrier.Pending = Barrier.Count;
  Barrier.Completed = Barrier.Published.sealed();
  for (const Agent Waiter : std::exchange(Barrier.Waiting, {}))
    if (Run.Threads[Waiter].State == Thread::Status::AtMbarrier)
      Run.Threads[Waiter].State = Thread::Status::Ready;
}

void Mbarriers::arrive(Thread &Self, const EffectInfo &Call, Mbarrier &Barrier) {
  const auto Operand = static_cast<int64_t>(Self.operand(Call, 1).Bits);
  const int64_t Arrivals = Call.Spec.has(flag::ExpectBytes) ? 1 : Operand;
  if (Call.Spec.has(flag::ExpectBytes))
    Barrier.PendingBytes += Operand;
  if (Call.Spec.has(flag::Drop))
    Barrier.Count -= Arrivals;
  if (!Call.Spec.has(flag::Relaxed)) {
    Run.State.Order.release(Self.Id, Barrier.Published);
  } else if (Self.FencedClock) {
    Barrier.Published.add(Self.FencedClock);
    Barrier.Published.add(Self.FencedAt);
  }
  Self.setResult(Call, 0, {Barrier.Phase});
  Barrier.Pending -= Arrivals;
}

Stamp Mbarriers::follow(Mbarrier &Barrier, TransferId Copy) {
  const Stamp Done = Run.State.Order.close(Barrier.Engine);
  Run.State.Transfers[Copy].Tracked = Done;
  Barrier.Published.add(Done);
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
  Barrier.Pending -= Call.Spec.has(flag::NoIncrement);
}

void Mbarriers::wait(Thread &Self, const EffectInfo &Call) {
  Mbarrier *Barrier = find(Self, Call, Self.operand(Call, 0), /*Announce=*/false);
  const uint64_t Token = Self.operand(Call, 1).Bits;
  const bool Ended = !Barrier || (Call.Spec.has(flag::Parity) ? ((Barrier->Phase ^ Token) & 1) != 0
                                                              : Barrier->Phase != Token);
  if (!Ended && !std::exchange(Self.WaitMayFail, false)) {
    find(Self, Call, Self.operand(Call, 0), /*Announce=*/!Barrier->IsValid);
    Self.State = Thread::Status::AtMbarrier;
    Self.WaitingAt = &Call;
    Self.WaitOperand = Barrier->Pending;
    Barrier->Waiting.push_back(Self.Id);
    --Self.Next;
    return;
  }
  find(Self, Call, Self.operand(Call, 0));
  Self.WaitMayFail = false;
  Self.setResult(Call, 0, {Ended});
  if (!Ended || !Barrier)
    return;
  if (Call.Spec.has(flag::Relaxed))
    Self.Observed.push_back(Barrier->Completed);
  else
    Run.State.Order.acquire(Self.Id, Barrier->Completed);
  Run.passSync(Self, Call.Site);
}

void Mbarriers::execute(Thread &Self, const EffectInfo &Call) {
  for (const Slot Operand : Call.Operands) {
    Run.State.SyncGuards |= Self.Registers[Operand].Taint;
    Run.State.Consulted |= Self.Registers[Operand].Taint;
  }
  if (Call.Spec.Kind == Effect::MbarrierWait) {
    wait(Self, Call);
    return;
  }
  Mbarrier *Barrier = find(Self, Call, Self.operand(Call, 0));
  if (!Barrier)
    return;
  const auto Number = [&] { return static_cast<int64_t>(Self.operand(Call, 1).Bits); };
  switch (Call.Spec.Kind) {
  case Effect::MbarrierInit:
    *Barrier = {.IsValid = true,
                .Count = Number(),
                .Pending = Number(),
                .Engine = Barrier->Engine,
                .Waiting = Barrier->Waiting};

    return;
  case Effect::MbarrierArrive:
    arrive(Self, Call, *Barrier);
    break;
  case Effect::MbarrierExpect:
    Barrier->PendingBytes += Number();
    break;
  case Effect::MbarrierComplete:
    Barrier->PendingBytes -= Number();
    break;
  case Effect::CopyArrive:
    trackCopies(Self, Call, *Barrier);
    break;
  default:
    return;
  }
  tryComplete(*Barrier);
}

void Mbarriers::track(Thread &Issuer, const EffectInfo &Call, Value Address, TransferId Copy,
                      uint64_t Bytes) {
  if (Mbarrier *Barrier = find(Issuer, Call, Address)) {
    follow(*Barrier, Copy);
    Barrier->PendingBytes -= static_cast<int64_t>(Bytes);
    tryComplete(*Barrier);
  }
}

void Mbarriers::trackTensor(Thread &Issuer, const EffectInfo &Call, Value Address, TransferId Copy,
                            Value Target) {

  if (Mbarrier *Barrier = find(Issuer, Call, Address)) {
    follow(*Barrier, Copy);
    Barrier->TensorCopies.push_back({Issuer.Id, Copy, Target});
  }
}

bool Mbarriers::finishTensorPhase() {
  Mbarrier *Oldest = nullptr;
  for (auto &[Address, Barrier] : ByAddress)
    if (!Barrier.TensorCopies.empty() && Barrier.Pending <= 0 &&
        (!Oldest || Barrier.TensorCopies.front().Copy < Oldest->TensorCopies.front().Copy))
      Oldest = &Barrier;
  if (!Oldest)
    return false;
  for (const TensorCopy &Copy : std::exchange(Oldest->TensorCopies, {}))
    Storage.assumeWritten(Run.Threads[Copy.Issuer], Copy.Target,
                          std::max<int64_t>(Oldest->PendingBytes, 1));
  Oldest->PendingBytes = 0;
  tryComplete(*Oldest);
  return true;
}

} // namespace smem
