#include "checks/simulator/machine/WarpOps.h"
#include "checks/simulator/machine/MatrixOps.h"

namespace smem {

/// With no mask to trust, an operation takes whichever lanes come to it.
static bool takesWhoeverComes(const Thread &Lane) {
  const EffectInfo &Call = *Lane.WaitingAt;
  return Call.Spec.has(flag::Converged) || takesWholeWarp(Call.Spec.Kind) ||
         (Lane.operand(Call, 0).Taint & basis::Unknown) != 0;
}

void WarpOps::arrive(Thread &Lane, const EffectInfo &Call) {
  Warp &Group = Run.Warps[Lane.Warp];
  const uint32_t Own = 1U << Lane.Lane;
  Lane.WaitingAt = &Call;
  Lane.WaitOperand = takesWhoeverComes(Lane) ? UINT32_MAX : Lane.operand(Call, 0).Bits;
  if (!takesWholeWarp(Call.Spec.Kind))
    Run.tally(Lane, Call.Site);
  if ((Lane.WaitOperand & Own) == 0) {
    for (Observer *Listener : Run.Observers)
      Listener->onLaneOutsideMask(Lane.asWaiter());
    Lane.WaitOperand = Own;
  }
  Lane.State = Thread::Status::AtWarpOp;
  Group.AtWarpOp |= Own;
  tryComplete(Group, Lane);
}

void WarpOps::tryComplete(Warp &Group, const Thread &Lane) {
  const uint32_t Needed = Lane.WaitOperand & Group.Live;
  if ((Group.AtWarpOp & Needed) != Needed)
    return;
  bool Agree = true;
  Run.forEachLane(Group, Needed, [&](const Thread &Other) {
    Agree &= (Other.WaitOperand & Group.Live) == Needed &&
             (Other.WaitingAt == Lane.WaitingAt ||
              (!takesWhoeverComes(Lane) && !takesWhoeverComes(Other) &&
               Other.WaitingAt->Spec.Kind == Lane.WaitingAt->Spec.Kind));
  });
  if (Agree)
    complete(Group, Needed);
}

void WarpOps::recheck(Warp &Group) {
  Run.forEachLane(Group, Group.AtWarpOp, [&](const Thread &Lane) {
    if (Lane.State == Thread::Status::AtWarpOp)
      tryComplete(Group, Lane);
  });
}

bool WarpOps::releaseConverged(Warp &Group, bool IsStuck) {
  const EffectInfo *Earliest = nullptr;
  Run.forEachLane(Group, Group.AtWarpOp, [&](const Thread &Lane) {
    if (takesWhoeverComes(Lane) && (!Earliest || Lane.WaitingAt->Site < Earliest->Site))
      Earliest = Lane.WaitingAt;
  });
  bool OthersMayCome = false;
  Run.forEachLane(Group,
                  Earliest && !IsStuck && takesWholeWarp(Earliest->Spec.Kind) ? Group.Live : 0,
                  [&](const Thread &Lane) {
                    OthersMayCome |= Lane.State == Thread::Status::AtMbarrier ||
                                     Lane.State == Thread::Status::Yielded;
                  });
  if (OthersMayCome)
    return false;
  uint32_t Lanes = 0;
  Run.forEachLane(Group, Group.AtWarpOp, [&](const Thread &Lane) {
    Lanes |= static_cast<uint32_t>(Lane.WaitingAt == Earliest) << Lane.Lane;
  });
  if (Lanes != 0)
    complete(Group, Lanes);
  return Lanes != 0;
}

void WarpOps::complete(Warp &Group, uint32_t Lanes) {
  const Thread &First = Run.Threads[Group.First + std::countr_zero(Lanes)];
  const Effect Kind = First.WaitingAt->Spec.Kind;
  const unsigned ThreadsLeft = Run.State.BlockThreads - Run.State.indexInBlock(Group.First);
  const uint32_t Existing = UINT32_MAX >> (WarpSize - std::min(WarpSize, ThreadsLeft));
  // A guessed block that ends within a warp is the guess's fault.
  if (takesWholeWarp(Kind) &&
      Lanes != (Run.State.Spec.Values.BlockGuessed ? Existing : UINT32_MAX)) {
    Taints Why = 0;
    Run.forEachLane(Group, Existing, [&](const Thread &Lane) { Why |= Lane.Control; });
    Run.breach(Breach::PartOfWarp, First, First.WaitingAt->Site,
               {static_cast<uint64_t>(std::popcount(Lanes)), Why});
  }
  if (Kind == Effect::Shuffle)
    shuffle(Group, Lanes);
  else if (Kind == Effect::WarpSync)
    order(Group, Lanes);
  else if (usesTensorMemory(Kind))
    Tmem.execute(Group, Lanes);
  else if (takesWholeWarp(Kind))
    Run.forEachLane(Group, Lanes,
                    [&](Thread &Lane) { moveMatrix(Storage, Lane, *Lane.WaitingAt); });
  else
    combine(Group, Lanes);
  Run.forEachLane(Group, Lanes, [](Thread &Lane) { Lane.State = Thread::Status::Ready; });
  Group.AtWarpOp &= ~Lanes;
  Run.State.Steps += uint64_t{4} * std::popcount(Lanes);
}

void WarpOps::order(const Warp &Group, uint32_t Lanes) {
  Ordering &Order = Run.State.Order;
  Release Met;
  Run.forEachLane(Group, Lanes, [&](const Thread &Lane) { Order.release(Lane.Id, Met); });
  Run.forEachLane(Group, Lanes, [&](const Thread &Lane) {
    Order.adopt(Lane.Id, Met.sealed());
    Run.passWarpSync(Lane, Lane.WaitingAt->Site);
    Run.State.SyncGuards |= Lane.operand(*Lane.WaitingAt, 0).Taint;
  });
}

/// The lane that is read, and whether it lies in the caller's segment, as PTX defines them.
static std::pair<unsigned, bool> sourceLane(Mode Variant, int Own, int Operand, uint64_t Clamp) {
  const auto Segment = static_cast<int>(Clamp >> 8 & 31);
  const int Last = (Own & Segment) | (static_cast<int>(Clamp & 31) & ~Segment);
  int Source = (Own & Segment) | (Operand & ~Segment);
  if (Variant == Mode::Up)
    Source = Own - Operand;
  else if (Variant == Mode::Down)
    Source = Own + Operand;
  else if (Variant == Mode::Butterfly)
    Source = Own ^ Operand;
  const bool Inside = Variant == Mode::Up ? Source >= Last : Source <= Last;
  return {Inside ? Source : Own, Inside};
}

void WarpOps::announce(const Warp &Group, const std::array<uint32_t, WarpSize> &Sources) {
  for (Observer *Listener : Run.Observers)
    Listener->onExchange(Group.First, Sources);
  Run.State.Order.close(Group.First); // What is read from now on was not exchanged.
}

void WarpOps::shuffle(const Warp &Group, uint32_t Lanes) {
  std::array<Value, WarpSize> Offered;
  std::array<uint32_t, WarpSize> Sources{};
  Run.forEachLane(Group, Lanes, [&](const Thread &Lane) {
    Offered[Lane.Lane] = Lane.operand(*Lane.WaitingAt, 1);
  });
  Run.forEachLane(Group, Lanes, [&](const Thread &Lane) {
    const EffectInfo &Call = *Lane.WaitingAt;
    const Value Which = Lane.operand(Call, 2);
    const Value Clamp = Lane.operand(Call, 3);
    const auto [Source, Inside] =
        sourceLane(Call.Spec.Variant, Lane.Lane, static_cast<int>(Which.Bits & 31), Clamp.Bits);
    // A lane that takes no part gives an undefined value.
    Value Result =
        (Lanes >> Source & 1) != 0 ? Offered[Source] : Value{0, basis::Data | basis::MadeUp};
    Result.Taint |= Which.Taint | Clamp.Taint;
    Lane.setResult(Call, 0, Result);
    Lane.setResult(Call, 1, {Inside, Which.Taint | Clamp.Taint | basis::Thread});
    Sources[Lane.Lane] = Lanes & 1U << Source;
  });
  announce(Group, Sources);
}

static uint32_t reduce(EffectSpec Spec, uint32_t Left, uint32_t Right) {
  const bool LeftIsLess = Spec.has(flag::Signed)
                              ? static_cast<int32_t>(Left) < static_cast<int32_t>(Right)
                              : Left < Right;
  switch (Spec.Variant) {
  case Mode::Min:
    return LeftIsLess ? Left : Right;
  case Mode::Max:
    return LeftIsLess ? Right : Left;
  case Mode::And:
    return Left & Right;
  case Mode::Or:
    return Left | Right;
  case Mode::Xor:
    return Left ^ Right;
  default:
    return Left + Right;
  }
}

static uint32_t tallyVote(Mode Variant, uint32_t Votes, uint32_t Lanes) {
  switch (Variant) {
  case Mode::All:
    return Votes == Lanes;
  case Mode::Any:
    return Votes != 0;
  case Mode::Uniform:
    return Votes == 0 || Votes == Lanes;
  default:
    return Votes;
  }
}

void WarpOps::combine(const Warp &Group, uint32_t Lanes) {
  const unsigned Leader = std::countr_zero(Lanes);
  const EffectSpec Spec = Run.Threads[Group.First + Leader].WaitingAt->Spec;
  std::array<uint64_t, WarpSize> Offered{};
  std::array<uint32_t, WarpSize> Sources{};
  Taints Cause = basis::Thread;
  uint32_t Votes = 0;
  uint32_t Reduced = 0;
  Run.forEachLane(Group, Lanes, [&](const Thread &Lane) {
    const Value Own = Lane.operand(*Lane.WaitingAt, Lane.WaitingAt->Operands.size() - 1);
    Offered[Lane.Lane] = Own.Bits;
    Cause |= Own.Taint |
             (Spec.has(flag::Converged) ? Lane.Control : Lane.operand(*Lane.WaitingAt, 0).Taint);
    Votes |= static_cast<uint32_t>(Own.Bits != 0) << Lane.Lane;
    Reduced = Lane.Lane == Leader ? Own.Bits : reduce(Spec, Reduced, Own.Bits);
  });
  Run.forEachLane(Group, Lanes, [&](const Thread &Lane) {
    uint32_t Result = Spec.Kind == Effect::Reduce ? Reduced : Lanes;
    bool Second = Lane.Lane == Leader;
    if (Spec.Kind == Effect::Vote) {
      Result = tallyVote(Spec.Variant, Votes, Lanes);
    } else if (Spec.Kind == Effect::Elect) {
      Result = Leader;
    } else if (Spec.Kind == Effect::Match) {
      for (unsigned Other = 0; Other < WarpSize; ++Other)
        Result &= ~(static_cast<uint32_t>(Offered[Other] != Offered[Lane.Lane]) << Other);
      Second = Result == Lanes;
      Result = Spec.Variant == Mode::All && !Second ? 0 : Result;
    }
    Lane.setResult(*Lane.WaitingAt, 0, {Result, Cause});
    Lane.setResult(*Lane.WaitingAt, 1, {Second, Cause});
    Sources[Lane.Lane] = Lanes;
  });
  announce(Group, Sources);
}

} // namespace smem
