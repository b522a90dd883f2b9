#include "checks/simulator/machine/LoopSkipper.h"
#include "llvm/Support/MathExtras.h"

namespace smem {

/// A loop that costs fewer steps is cheap enough to run in full.
static constexpr uint64_t WorthSkipping = 60'000;
/// A loop on input that has more rounds than this left is skipped however cheap, lest it be left.
static constexpr uint64_t ManyRoundsOnInput = 16;
/// Rounds that do not repeat are run unless they would take this part of the run's steps. A loop
/// inside another is entered several times.
static constexpr uint64_t AffordablePart = 3;
static constexpr uint64_t AffordablePartIfNested = 16;
/// A loop that ought to repeat and has not after this many periods is taken not to.
static constexpr uint64_t MaxPeriodsWatched = 8;

static int64_t asSigned(const Value &Slot) { return static_cast<int64_t>(Slot.Bits); }

void LoopSkipper::enter(const Thread &Self, const LoopRecord &Loop) const {
  if (Loop.AmongSyncing)
    ++Run.State.LoopEntries[*Loop.AmongSyncing];
  Value *State = Self.Registers + Loop.State;
  const bool MaySkip = Loop.Period != 0 && Run.State.Spec.Settings.Skips != Skipping::None;
  State[LoopRecord::Iteration] = {0, 0, MaySkip ? 0 : Settled};
  if (!MaySkip)
    return;
  ++State[LoopRecord::Entries].Bits;
  State[LoopRecord::Skipped].Bits = State[LoopRecord::Periods].Bits = 0;
  beginPeriod(Self, Loop);
}

void LoopSkipper::beginPeriod(const Thread &Self, const LoopRecord &Loop) const {
  Value *State = Self.Registers + Loop.State;
  State[LoopRecord::StepsBefore].Bits = Run.State.Steps + Run.State.StepsLost;
  std::copy_n(Self.Registers + Loop.FirstCarried, Loop.Values.size(), State + LoopRecord::Snapshot);
  for (const LoopRecord::Distance &Tracked : Loop.Distances) {
    Value *Range = Self.Registers + Tracked.Range;
    Range[LoopRecord::OldLeast].Bits = std::exchange(Range[LoopRecord::Least].Bits, INT64_MAX);
    Range[LoopRecord::OldMost].Bits = std::exchange(Range[LoopRecord::Most].Bits, INT64_MIN);
  }
}

/// The periods for which a comparison's sides will stay apart as they are; empty if for ever.
static std::optional<uint64_t> periodsApart(const Value *Range) {
  const int64_t Least = asSigned(Range[LoopRecord::Least]);
  const int64_t Most = asSigned(Range[LoopRecord::Most]);
  const int64_t OldLeast = asSigned(Range[LoopRecord::OldLeast]);
  const int64_t OldMost = asSigned(Range[LoopRecord::OldMost]);
  if (Least == OldLeast && Most == OldMost)
    return std::nullopt;
  const uint64_t Growth = Range[LoopRecord::Least].Bits - Range[LoopRecord::OldLeast].Bits;
  const bool IsSteady = Least <= Most && OldLeast <= OldMost &&
                        Growth == Range[LoopRecord::Most].Bits - Range[LoopRecord::OldMost].Bits;
  const bool Grows = static_cast<int64_t>(Growth) > 0;
  if (IsSteady && Least > 0 && OldLeast > 0)
    return Grows ? std::nullopt : std::optional((Least - 1) / -Growth);
  if (IsSteady && Most < 0 && OldMost < 0)
    return Grows ? std::optional(-(Most + 1) / Growth) : std::nullopt;
  return 0;
}

std::optional<LoopSkipper::Forecast> LoopSkipper::forecast(const Thread &Self,
                                                           const LoopRecord &Loop, uint64_t Round) {
  const Value *State = Self.Registers + Loop.State;
  if (State[LoopRecord::Periods].Bits < 2)
    return std::nullopt;
  Forecast Ahead;
  for (const LoopRecord::Distance &Tracked : Loop.Distances) {
    const std::optional<uint64_t> Periods = periodsApart(Self.Registers + Tracked.Range);
    const uint64_t Until =
        Periods ? llvm::SaturatingMultiplyAdd<uint64_t>(*Periods, Loop.Period, Round) : Never;
    Ahead.RepeatsUntil = std::min(Ahead.RepeatsUntil, Until);
    if (Tracked.EndsLoop)
      Ahead.EndsAt = std::min(Ahead.EndsAt, Until);
  }
  for (const auto [Index, Carried] : llvm::enumerate(Loop.Values))
    if (Carried.Kind == Carry::Cyclic &&
        Self.Registers[Loop.FirstCarried + Index].Bits != State[LoopRecord::Snapshot + Index].Bits)
      Ahead.RepeatsUntil = Round;
  return Ahead;
}

uint32_t LoopSkipper::companyOf(const Thread &Self, const LoopRecord &Loop) const {
  if (Loop.Scope == LoopScope::Block)
    return 0;
  return Loop.Scope == LoopScope::Warp ? Self.Warp : Self.Id;
}

uint64_t LoopSkipper::stepsOfPeriod(const Thread &Self, const LoopRecord &Loop) const {
  return Run.State.Steps + Run.State.StepsLost -
         Self.Registers[Loop.State + LoopRecord::StepsBefore].Bits;
}

/// What so many more periods would cost all the threads that run the loop.
uint64_t LoopSkipper::costOf(const Thread &Self, uint32_t LoopIndex, uint64_t Periods) {
  const LoopRecord &Loop = Run.Code.Loops[LoopIndex];

  const uint32_t Own = companyOf(Self, Loop);
  if (FirstCompany[LoopIndex] == NoCompany)
    FirstCompany[LoopIndex] = Own;
  uint64_t Companies = 1;
  if (Loop.Scope != LoopScope::Block)
    Companies = Loop.Scope == LoopScope::Warp ? Run.Warps.size() : Run.Threads.size();
  // Many a loop is run by one thread alone, which shows only once no other comes.
  if (FirstCompany[LoopIndex] == Own && !Loop.Repeats)
    Companies = std::min<uint64_t>(Companies, 4);
  return llvm::SaturatingMultiply(Periods, stepsOfPeriod(Self, Loop) * Companies);
}

LoopSkipper::Decision LoopSkipper::decide(const Thread &Self, uint32_t LoopIndex, uint64_t Round,
                                          const std::optional<Forecast> &Ahead) {
  const LoopRecord &Loop = Run.Code.Loops[LoopIndex];
  const Value *State = Self.Registers + Loop.State;
  const bool HasWatchedEnough = State[LoopRecord::Periods].Bits >= MaxPeriodsWatched;
  if (!Ahead || Ahead->EndsAt == Never)
    return {.Settles = HasWatchedEnough};
  // The last period before a change is run, so that every value is computed afresh.
  const auto PeriodsBefore = [&](uint64_t Until) {
    return std::max<uint64_t>((std::max(Until, Round) - Round) / Loop.Period, 1) - 1;
  };
  const uint64_t Left = PeriodsBefore(Ahead->EndsAt);
  const uint64_t Cost = costOf(Self, LoopIndex, Left);
  const bool IsOnInput = (State[LoopRecord::Iteration].Taint & basis::Data) != 0;
  if (Cost < WorthSkipping && !(IsOnInput && Left * Loop.Period > ManyRoundsOnInput))
    return {.Settles = true};
  if (Loop.Repeats && PeriodsBefore(Ahead->RepeatsUntil) != 0)
    return {PeriodsBefore(Ahead->RepeatsUntil)};
  if (Loop.Repeats && !HasWatchedEnough)
    return {};
  // Once a run has lost rounds, running others in full would not make it whole.
  RunState &Whole = Run.State;
  const uint64_t Affordable =
      Whole.has(GapKind::LostRounds)
          ? WorthSkipping
          : Whole.Spec.MaxSteps / (Loop.IsNested ? AffordablePartIfNested : AffordablePart);
  const bool MustSkip = Whole.Spec.Settings.Skips == Skipping::AsNeeded && Cost > Affordable;
  if (MustSkip)
    Whole.StepsLost +=
        std::min(llvm::SaturatingMultiply(Left, stepsOfPeriod(Self, Loop)), Whole.Spec.MaxSteps);
  return {MustSkip ? Left : 0, MustSkip, /*Settles=*/true};
}

LoopSkipper::Decision LoopSkipper::agree(const Thread &Self, uint32_t LoopIndex, uint64_t Round,
                                         const std::optional<Forecast> &Own) {
  const LoopRecord &Loop = Run.Code.Loops[LoopIndex];
  const auto MeetingAt = [&](uint64_t When) -> Meeting & {
    return Meetings[{LoopIndex, companyOf(Self, Loop),
                     Self.Registers[Loop.State + LoopRecord::Entries].Bits, When}];
  };
  Meeting &Now = MeetingAt(Round);
  if (!Now.Decided)
    Now.Decided = Run.WarpsMeetApart ? Decision{.Settles = true}
                                     : decide(Self, LoopIndex, Round, Now.Earliest);
  const Decision Made = *Now.Decided;
  if (Made.Settles)
    return Made;
  Meeting &Next = MeetingAt(Round + (Made.Periods + 1) * Loop.Period);
  // Whoever has decided there already is not waiting for this thread, and so is no company.
  if (Next.Decided)
    Next = {};
  if (Own && Made.Periods == 0) {
    const Forecast Others = Next.Earliest.value_or(*Own);
    Next.Earliest = {std::min(Others.RepeatsUntil, Own->RepeatsUntil),
                     std::min(Others.EndsAt, Own->EndsAt)};
  }
  return Made;
}

void LoopSkipper::skip(const Thread &Self, const LoopRecord &Loop, const Decision &Made) {
  Value *State = Self.Registers + Loop.State;
  for (const auto [Index, Carried] : llvm::enumerate(Loop.Values)) {
    Value &Now = Self.Registers[Loop.FirstCarried + Index];
    const uint64_t Change = Now.Bits - State[LoopRecord::Snapshot + Index].Bits;
    if (Carried.Kind == Carry::Counter)
      Now.Bits =
          (Now.Bits + Change * Made.Periods) & llvm::maskTrailingOnes<uint64_t>(Carried.Width);
    else if (Carried.Kind == Carry::Irregular ||
             (Carried.Kind == Carry::Cyclic && (Change != 0 || Made.LosesRounds)) ||
             (Carried.Kind == Carry::Unneeded && (Now.Taint & basis::Input) == 0))
      Now.Taint |= basis::MadeUp;
  }
  State[LoopRecord::Skipped].Bits += Made.Periods * Loop.Period;
  State[LoopRecord::Periods].Bits = 0;

  RunState &Whole = Run.State;
  Whole.HasSkipped = true;
  if (!Made.LosesRounds || !(Loop.HasSites || Loop.WritesState))
    return;
  Whole.approximate(GapKind::LostRounds, Loop.Place);
  Whole.HasStaleState |= Loop.WritesState;
  Whole.Threads[Self.Id].LostSyncs += Loop.Scope != LoopScope::Thread;
}

void LoopSkipper::checkpoint(const Thread &Self, uint32_t LoopIndex) {
  const LoopRecord &Loop = Run.Code.Loops[LoopIndex];
  Value *State = Self.Registers + Loop.State;
  const uint64_t Round = State[LoopRecord::Iteration].Bits + State[LoopRecord::Skipped].Bits;
  const std::optional<Forecast> Own = forecast(Self, Loop, Round);
  const Decision Made = Loop.Scope == LoopScope::Thread ? decide(Self, LoopIndex, Round, Own)
                                                        : agree(Self, LoopIndex, Round, Own);
  if (Made.Periods != 0)
    skip(Self, Loop, Made);
  if (Made.Settles) {
    State[LoopRecord::Iteration].Origin = Settled;
    return;
  }
  ++State[LoopRecord::Periods].Bits;
  beginPeriod(Self, Loop);
}

} // namespace smem
