#include "checks/simulator/machine/LoopSkipper.h"
#include "llvm/Support/MathExtras.h"

namespace smem {

/// A loop that costs fewer steps is cheap enough to run in full.
static constexpr uint64_t WorthSkipping = 60'000;
/// A loop that reads new bytes each time round is skipped only if it costs this much, since the
/// reads that are left out go unchecked. One that writes new bytes is never skipped.
static constexpr uint64_t WorthSkippingNewReads = 3'000'000;
/// A loop that has not repeated itself after this many periods is left alone.
static constexpr uint64_t MaxCheckpoints = 6;

static uint64_t magnitude(uint64_t Bits) { return static_cast<int64_t>(Bits) < 0 ? -Bits : Bits; }

static uint64_t costOf(const LoopRecord &Loop, uint64_t Rounds, uint64_t Threads) {
  return llvm::SaturatingMultiply(Rounds, Loop.Weight * Threads);
}

static bool cameRoundAgain(const LoopRecord::Carried &Kind, Value Now, Value Before) {
  return Kind.IsAffine || Now.Bits == Before.Bits;
}

uint64_t LoopSkipper::plan(const Thread &Self, const LoopRecord &Loop, uint64_t Windows) const {
  const Value *State = Self.Registers + Loop.State;
  const auto Repeats = [&](uint64_t Pattern, unsigned Old) {
    return Pattern - State[Old].Bits == State[Old + 1].Bits;
  };
  const uint64_t Cost =
      costOf(Loop, llvm::SaturatingMultiply<uint64_t>(Windows, Loop.Period), Run.Threads.size());
  if (!Repeats(Storage.WritePattern, LoopRecord::OldWrites) ||
      Cost < (Repeats(Storage.ReadPattern, LoopRecord::OldReads) ? WorthSkipping
                                                                 : WorthSkippingNewReads))
    return 0;
  for (unsigned Index = 0; Index < Loop.Values.size(); ++Index) {
    const Value Now = Self.Registers[Loop.FirstCarried + Index];
    if (!cameRoundAgain(Loop.Values[Index], Now, State[LoopRecord::Snapshot + Index]) &&
        (Now.Taint & taint::Input) == 0)
      return 0;
  }
  return Windows;
}

void LoopSkipper::skip(const Thread &Self, const LoopRecord &Loop, uint64_t Windows) {
  for (unsigned Index = 0; Index < Loop.Values.size(); ++Index) {
    Value &Now = Self.Registers[Loop.FirstCarried + Index];
    const Value Before = Self.Registers[Loop.State + LoopRecord::Snapshot + Index];
    if (Loop.Values[Index].IsAffine)
      Now.Bits = (Now.Bits + (Now.Bits - Before.Bits) * Windows) &
                 llvm::maskTrailingOnes<uint64_t>(Loop.Values[Index].Width);
    else if (Now.Bits != Before.Bits)
      Now.Taint |= (Now.Taint & taint::Input) != 0 ? taint::Hashed : taint::Opaque;
  }
  Run.State.Abridged = true;
}

void LoopSkipper::checkpoint(const Thread &Self, uint32_t LoopIndex) {
  const LoopRecord &Loop = Run.Code.Loops[LoopIndex];
  Value *State = Self.Registers + Loop.State;
  Value &Iteration = State[LoopRecord::Iteration];
  const uint64_t Checkpoints = Iteration.Bits / Loop.Period;
  const uint64_t Distance = magnitude(State[LoopRecord::Distance].Bits);
  if (Checkpoints > MaxCheckpoints || costOf(Loop, Distance, Run.Threads.size()) < WorthSkipping) {
    Iteration.Origin = Settled;
    return;
  }

  const uint64_t OldDistance = State[LoopRecord::OldDistance].Bits;
  if (Checkpoints >= 2 && OldDistance > Distance) {
    // At least one round is left, for what the last one does differently.
    const uint64_t Closing = OldDistance - Distance;
    const uint64_t Windows = (Distance - std::min(Distance, 2 * Closing / Loop.Period)) / Closing;
    uint64_t Skipped = plan(Self, Loop, Windows);
    if (Loop.Scope != LoopScope::Thread) {
      const uint64_t Company = Loop.Scope == LoopScope::Warp ? Self.Warp : 0;
      Skipped = Decisions.try_emplace({LoopIndex, Company, Iteration.Bits, Windows}, Skipped)
                    .first->second;
    }
    if (Skipped != 0) {
      skip(Self, Loop, Skipped);
      Iteration.Origin = Settled;
      return;
    }
  }

  const auto Record = [&](uint64_t Pattern, unsigned Old) {
    State[Old + 1].Bits = Pattern - State[Old].Bits;
    State[Old].Bits = Pattern;
  };
  Record(Storage.WritePattern, LoopRecord::OldWrites);
  Record(Storage.ReadPattern, LoopRecord::OldReads);
  State[LoopRecord::OldDistance].Bits = Distance;
  std::copy_n(Self.Registers + Loop.FirstCarried, Loop.Values.size(), State + LoopRecord::Snapshot);
}

} // namespace smem
