// Hands each effect to its unit, and performs those that need none.
#include "checks/simulator/machine/InputData.h"
#include "checks/simulator/machine/Machine.h"

namespace smem {

static Value hashOperands(const Thread &Runner, const EffectInfo &Call) {
  Value Hash{Call.Spec.Immediate};
  for (const Slot Operand : Call.Operands)
    Hash = {mix(Hash.Bits, Runner.Registers[Operand].Bits),
            Hash.Taint | Runner.Registers[Operand].Taint};
  return Hash;
}

static void computeOpaquely(const Thread &Runner, const EffectInfo &Call) {
  Value Hash = hashOperands(Runner, Call);
  // Whatever comes of input is input. With several operands, it is not known that garbage matters.
  Hash.Taint |= (Hash.Taint & taint::Input) != 0 ? taint::Data | taint::Hashed : taint::Opaque;
  if (Call.Operands.size() > 1)
    Hash.Taint &= ~taint::GarbageSources;
  for (unsigned Index = 0; Index < Call.ResultWidths.size(); ++Index)
    Runner.setResult(Call, Index, {standInBits(mix(Hash.Bits, Index)), Hash.Taint});
}

static void fetch(const Thread &Runner, const EffectInfo &Call, Fill Pattern) {
  const uint64_t Hash = hashOperands(Runner, Call).Bits;
  for (unsigned Index = 0; Index < Call.ResultWidths.size(); ++Index) {
    // A call with no operands, such as `malloc` or the clock, may well yield a pointer.
    const bool IsPointer = Call.Operands.empty() && Call.ResultWidths[Index] == 64;
    Value Result = inputAt(mix(Hash, Index) % 1024 * 4, 4,
                           IsPointer ? ScalarKind::Pointer : ScalarKind::Integer, Pattern);
    Result.Taint |= taint::Hashed;
    Runner.setResult(Call, Index, Result);
  }
}

static bool isInSpace(Value Address, Mode Space, unsigned Rank) {
  const bool IsShared = Address.Origin != 0 || address::isShared(Address.Bits);
  const bool IsLocal = Address.Bits >= address::Local && Address.Bits < address::Table;
  switch (Space) {
  case Mode::SharedSpace:
    return IsShared && address::rankOf(Address.Bits) == Rank;
  case Mode::ClusterSpace:
    return IsShared;
  case Mode::LocalSpace:
    return IsLocal;
  case Mode::GlobalSpace:
    return !IsShared && !IsLocal;
  default:
    return false;
  }
}

void Machine::assume(Value Condition) {
  Run.State.Consulted |= Condition.Taint;
  if (Condition.Bits == 0 && !Run.State.Spec.IgnoreAssumptions &&
      !taint::isSuspect(Condition.Taint) && (Condition.Taint & taint::Hashed) == 0)
    Run.State.End = Ending::Rejected;
}

void Machine::carve(Thread &Runner, const EffectInfo &Call) {
  Value Pointer = Runner.operand(Call, 0);
  if (Pointer.Origin != 0 && (Pointer.Taint & (taint::Thread | taint::Input)) == 0) {
    std::vector<OriginInfo> &Origins = Run.State.Origins;
    const int64_t Start = static_cast<int32_t>(Pointer.Bits - address::ofShared(Runner.Rank, 0));
    const auto [Entry, IsNew] = Carvings.try_emplace(&Call, Origins.size());
    if (IsNew)
      Origins.push_back(
          {Origins[Pointer.Origin].Variable, Call.Spec.Immediate, Pointer.Origin, Start});
    OriginInfo &Carved = Origins[Entry->second];
    Carved.Moves |= Carved.Start != Start || Carved.Parent != Pointer.Origin || Start < 0 ||
                    Start > static_cast<int64_t>(address::OffsetMask / 2);
    if (!Carved.Moves)
      Pointer.Origin = Entry->second;
  }
  Runner.setResult(Call, 0, Pointer);
}

void Machine::giveUpOn(Thread &Runner, const EffectInfo &Call) {
  Run.tally(Runner, Call.Site);
  if (Run.State.Unmodelled == NoSite)
    Run.State.Unmodelled = Call.Site;
  Context::setResultsFromInput(Runner, Call, Runner.Id);
}

void Machine::call(Thread &Runner, const EffectInfo &Call) {
  for (const Slot Operand : Call.Operands)
    if (const uint64_t Offset = Runner.Registers[Operand].Bits - address::Local;
        Offset < Run.Code.FrameBytes)
      Storage.Locals.taint(Runner.Frame + Offset, Run.Code.FrameBytes - Offset,
                           taint::Data | taint::Hashed);
  if (Call.Site != NoSite && Run.State.Sites[Call.Site].MayBeShared)
    giveUpOn(Runner, Call);
  else
    Context::setResultsFromInput(Runner, Call, hashOperands(Runner, Call).Bits);
}

void Machine::perform(Thread &Runner, const EffectInfo &Call) {
  const Effect Kind = Call.Spec.Kind;
  Run.State.Steps += 4 + Call.Operands.size() + Call.ResultWidths.size();
  const Value First = Call.Operands.empty() ? Value() : Runner.operand(Call, 0);
  switch (Kind) {
  case Effect::Nothing:
  case Effect::Special:
  case Effect::Exit:
    break;
  case Effect::Opaque:
    computeOpaquely(Runner, Call);
    break;
  case Effect::Fetch:
    fetch(Runner, Call, Run.State.Spec.Input);
    break;
  case Effect::Carve:
    carve(Runner, Call);
    break;
  case Effect::MapRank: {
    const Value Rank = Runner.operand(Call, 1);
    assume({Rank.Bits < Run.State.Blocks, Rank.Taint});
    Runner.setResult(
        Call, 0,
        {address::ofShared(Rank.Bits % Run.State.Blocks, First.Bits & address::OffsetMask),
         First.Taint | Rank.Taint, First.Origin});
    break;
  }
  case Effect::RankOf:
    Runner.setResult(Call, 0, {address::rankOf(First.Bits), First.Taint});
    break;
  case Effect::IsInSpace:
    Runner.setResult(Call, 0, {isInSpace(First, Call.Spec.Variant, Runner.Rank)});
    break;
  case Effect::Call:
    call(Runner, Call);
    break;
  case Effect::Assume:
    assume({First.Bits, First.Taint | Runner.LocalControl});
    break;
  case Effect::Unmodelled:
    giveUpOn(Runner, Call);
    break;
  case Effect::Barrier:
    Gates.arrive(Runner, Call);
    break;
  case Effect::ClusterArrive:
    Gates.arriveAtCluster(Runner, Call);
    break;
  case Effect::ClusterWait:
    Gates.waitForCluster(Runner, Call);
    break;
  case Effect::Fence:
    Storage.fence(Runner);
    break;
  case Effect::Wide:
    Storage.announceWide(Runner, Call);
    break;
  default:
    if (Kind == Effect::MatrixTile && Call.Site == NoSite)
      Context::setResultsFromInput(Runner, Call, Runner.Id);
    else if (exchangesInWarp(Kind) || Kind == Effect::WarpSync || Kind == Effect::MatrixRows ||
             Kind == Effect::MatrixTile)
      Lanes.arrive(Runner, Call);
    else if (usesMbarrier(Kind))
      SharedBarriers.execute(Runner, Call);
    else
      Async.execute(Runner, Call);
  }
}

} // namespace smem
