#include "checks/explore/PhaseRecorder.h"
#include "checks/kernel/KernelCode.h"
#include "llvm/ADT/STLExtras.h"

namespace smem {

PhaseRecorder::PhaseRecorder(const RunState &State, ObservationLog &Log)
    : Rule(State, Log), Current(State.Code.HasPhases ? State.BlockThreads : 1) {}

PhaseRecorder::Stretch &PhaseRecorder::stretchOf(Agent Thread) {
  return Current[Thread % Current.size()];
}

void PhaseRecorder::touch(const Access &Event) {
  const Effect Kind = State.Sites[Event.Site].Spec.Kind;
  const bool IsOfMbarrier =
      usesMbarrier(Kind) ||
      (Kind != Effect::Nothing && Event.Kind == AccessKind::Atomic && Event.Transfer == 0);
  if (!Event.InStorage || State.rankOf(Event.Thread) != 0 || IsOfMbarrier)
    return;
  stretchOf(Event.Thread).Touched.emplace(Event.Origin, Event.writes());
  if (Event.Kind == AccessKind::Atomic)
    stretchOf(Event.Thread).Touched.emplace(Event.Origin, false);
}

void PhaseRecorder::onAccess(const Access &Event) {
  touch(Event);
  if (Event.InStorage && Event.Owner == 0 && Event.Transfer != 0 && Event.writes())
    Copies.try_emplace({Event.Offset, Event.Size}, Event.Transfer);
}

void PhaseRecorder::onMbarrier(const MbarrierEvent &Event, const MbarrierState & /*Barrier*/) {
  if (State.rankOf(Event.Thread) == 0 &&
      (Event.Does == MbarrierEvent::Step::Pass || Event.Does == MbarrierEvent::Step::Arrive))
    close(stretchOf(Event.Thread), Event.Site);
}

void PhaseRecorder::onBarrier(llvm::ArrayRef<Waiter> Arrived, bool /*WholeBlock*/) {
  for (const Waiter &Member : State.Code.HasPhases ? Arrived : Arrived.take_front())
    if (State.rankOf(Member.Thread) == 0)
      close(stretchOf(Member.Thread), Member.Site);
}

void PhaseRecorder::onEnd() {
  for (Stretch &Open : Current)
    close(Open, NoSite);
  findStages();
}

void PhaseRecorder::close(Stretch &Open, SiteId Sync) {
  Stretch Done = std::exchange(Open, {Sync});
  Done.To = Sync;
  const auto Known = llvm::find_if(
      Stretches, [&](const Stretch &Other) { return Other.From == Done.From && Other.To == Sync; });
  if (Known != Stretches.end())
    Known->Touched.merge(Done.Touched);
  else if (!Done.Touched.empty() || !State.Code.HasPhases)
    Stretches.push_back(std::move(Done));
}

void PhaseRecorder::findStages() {
  std::map<std::pair<uint8_t, int64_t>, Stage> ByBarrier;
  for (const auto &[Bytes, Copy] : Copies) {
    const MbarrierState *Barrier = State.Transfers[Copy].Barrier;
    if (!Barrier)
      continue;
    Stage &Filled = ByBarrier[{Barrier->Place.Owner, Barrier->Place.Offset}];
    if (Filled.Barrier.empty())
      Filled.Barrier = nameMbarrier(*Barrier);
    const auto Begin = static_cast<uint64_t>(Bytes.first);
    if (Filled.Spans.empty() || Begin > Filled.Spans.back().End)
      Filled.Spans.push_back({Begin, Begin});
    Filled.Spans.back().End = std::max(Filled.Spans.back().End, Begin + Bytes.second);
  }
  llvm::append_range(Stages, llvm::make_second_range(ByBarrier));
}

} // namespace smem
