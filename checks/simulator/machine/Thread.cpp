#include "checks/simulator/machine/Thread.h"
#include "checks/simulator/machine/InputData.h"

namespace smem {

Waiter Thread::asWaiter() const {
  if (State == Status::Exited || !WaitingAt)
    return {Id, NoSite, basisOf(Control)};
  Taints Why = Control;
  const unsigned Deciding = WaitingAt->Spec.Kind == Effect::Barrier ? 2 : 1;
  for (unsigned Index = 0; Index < Deciding && Index < WaitingAt->Operands.size(); ++Index)
    Why |= operand(*WaitingAt, Index).Taint;
  return {Id, WaitingAt->Site, basisOf(Why), WaitOperand};
}

uint8_t Context::tally(const Thread &Self, SiteId Place) {
  SiteStats &Stats = State.Stats[Place];
  Tally &Own = State.Tallies[Self.Id * State.Sites.size() + Place];
  if (Stats.Executions++ == 0)
    Stats.FirstThread = State.indexInBlock(Self.Id);
  if (const uint16_t Interval = State.Threads[Self.Id].Interval; Own.Interval != Interval) {
    Stats.Threads += Own.Intervals == 0;
    Own = {Interval, 0, static_cast<uint8_t>(Own.Intervals + (Own.Intervals < UINT8_MAX)),
           State.Threads[Self.Id].Turns++};
    Stats.Intervals = std::max(Stats.Intervals, Own.Intervals);
  }
  Own.InInterval += Own.InInterval < UINT8_MAX;
  return Own.InInterval;
}

void Context::passSync(const Thread &Self, SiteId Place) {
  passWarpSync(Self, Place);
  State.Threads[Self.Id].LastSyncAcrossWarps = Place;
}

void Context::passWarpSync(const Thread &Self, SiteId Place) {
  ThreadState &Own = State.Threads[Self.Id];
  Own.Interval = Own.Interval == UINT16_MAX ? 1 : Own.Interval + 1;
  Own.Turns = 0;
  Own.LastSync = Place;
}

void Context::noteUnknown(const Thread &Self, SiteId Place) {
  State.approximate(GapKind::UnknownInstruction, Place);
  State.Threads[Self.Id].RanUnknown = true;
  State.LastUnknown = State.Order.now(Self.Id).When;
}

void Context::reject(Basis Cause) {
  State.RejectedOn = State.RejectedOn.value_or(Cause);
  // What was loaded may be wrong for a race that has yet to show, so that run goes on to the
  // block's next barrier.
  if ((Cause & basis::Loaded) == 0)
    State.End = Ending::Rejected;
}

void Context::setMadeUpResults(const Thread &Self, const EffectInfo &Call, uint64_t Seed,
                               Taints Also) {
  for (unsigned Index = 0; Index < Call.ResultWidths.size(); ++Index)
    Self.setResult(Call, Index,
                   {standInBits(mix(Seed, Index)), Also | basis::Data | basis::MadeUp});
}

} // namespace smem
