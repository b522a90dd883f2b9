#include "checks/simulator/machine/Thread.h"
#include "checks/simulator/machine/InputData.h"

namespace smem {

Waiter Thread::asWaiter() const {
  if (State == Status::Exited || !WaitingAt)
    return {Id, NoSite, basisOf(Control)};
  Taints Why = Control;
  const unsigned Deciding =
      llvm::is_contained({Effect::Barrier, Effect::MbarrierWait}, WaitingAt->Spec.Kind) ? 2 : 1;
  for (unsigned Index = 0; Index < Deciding && Index < WaitingAt->Operands.size(); ++Index)
    Why |= operand(*WaitingAt, Index).Taint;
  return {Id, WaitingAt->Site, basisOf(Why), WaitOperand,
          State == Status::AtMbarrier ? WaitingOn : nullptr};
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
  State.Threads[Self.Id].LastSyncTime = State.Order.close(Self.Id).When;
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

void Context::publish(Thread &Self, const EffectInfo &Call, Scope Width, Release &To) {
  if (!Call.Spec.has(flag::Relaxed))
    return State.Order.release(Self.Id, To);
  To.add(State.Order.completionsIn(State.Order.clockOf(Self.Id)));
  Self.lastFence(Width).publishTo(To);
}

void Context::beginSetUp(const Thread &Self) {
  if (Agent &SetUp = State.Threads[Self.Id].SetUp; SetUp == 0)
    SetUp = State.Order.newAgent();
}

void Context::completeSetUp(const Thread &Self) {
  if (const Agent SetUp = State.Threads[Self.Id].SetUp)
    State.Order.acquire(Self.Id, State.Order.close(SetUp));
}

TransferId Context::beginTransfer(MissingOrder Wait, uint32_t Group) {
  State.Transfers.push_back({Wait, Group});
  return State.Transfers.size() - 1;
}

void Context::breach(Breach Rule, const Thread &Self, SiteId Place, Value Operand) {
  State.Consulted |= Operand.Taint;
  for (Observer *Listener : Observers)
    Listener->onBreach(Rule, {Self.Id, Place, basisOf(Self.Control | Operand.Taint),
                              static_cast<uint32_t>(Operand.Bits)});
}

void Context::reject(Basis Cause, const llvm::Instruction *At) {
  if (!State.RejectedOn)
    State.RejectedAt = At;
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
