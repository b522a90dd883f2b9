// Hands each effect to its unit, and performs those that need none.
#include "checks/kernel/ptx/MathFunctions.h"
#include "checks/simulator/ScalarFunctions.h"
#include "checks/simulator/machine/InputData.h"
#include "checks/simulator/machine/Machine.h"

namespace smem {

static Value hashOperands(const Thread &Self, const EffectInfo &Call) {
  Value Hash{Call.Spec.Immediate};
  for (const Slot Operand : Call.Operands)
    Hash = {mix(Hash.Bits, Self.Registers[Operand].Bits),
            Hash.Taint | Self.Registers[Operand].Taint};
  return Hash;
}

static void computeMath(const Thread &Self, const EffectInfo &Call) {
  const size_t Lanes = Call.ResultWidths.size();
  for (size_t Lane = 0; Lane < Lanes; ++Lane) {
    const unsigned Width = Call.ResultWidths[Lane];
    const Value First = Self.operand(Call, Lane);
    const Value Second = Self.operand(Call, Call.Operands.size() - Lanes + Lane);
    const double Result = computeMathFunction(Call.Spec.Immediate, decodeFloat(First.Bits, Width),
                                              decodeFloat(Second.Bits, Width));
    Self.Registers[Call.Results + Lane] = {encodeFloat(Result, Width), First.Taint | Second.Taint};
  }
}

static void makeUpResults(RunState &State, const Thread &Self, const EffectInfo &Call) {
  Value Hash = hashOperands(Self, Call);
  // No mask bounds the result, and it is not known whether garbage in an operand changes it.
  Hash.Taint |= basis::MadeUp | ((Hash.Taint & basis::Input) != 0 ? basis::Data : 0);
  State.Untraced |= labelsOf(Hash.Taint) & label::Garbage;
  Hash.Taint &= ~taintOf(label::Garbage);
  for (unsigned Index = 0; Index < Call.ResultWidths.size(); ++Index)
    Self.setResult(Call, Index, {standInBits(mix(Hash.Bits, Index)), Hash.Taint});
}

static void fetch(const Thread &Self, const EffectInfo &Call, Fill Pattern) {
  const uint64_t Hash = hashOperands(Self, Call).Bits;
  for (unsigned Index = 0; Index < Call.ResultWidths.size(); ++Index) {
    // A call with no operands, such as `malloc` or the clock, may well yield a pointer.
    const bool IsPointer = Call.Operands.empty() && Call.ResultWidths[Index] == 64;
    const Value Result = inputAt(mix(Hash, Index) % 1024 * 4, 4,
                                 IsPointer ? ScalarKind::Pointer : ScalarKind::Integer, Pattern);

    Self.setResult(Call, Index, Result);
  }
}

static bool isInSpace(Value Address, Mode Space, unsigned Rank) {
  const bool IsShared = Address.Origin != 0 || address::isShared(Address.Bits);
  const bool IsLocal = (Address.Bits >= address::Local && Address.Bits < address::Table) ||
                       address::isLargeLocal(Address.Bits);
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

void Machine::assume(Value Condition, const llvm::Instruction *At) {
  Run.State.Consulted |= Condition.Taint;
  if (Condition.Bits == 0 && !Run.State.Spec.Settings.IgnoresAssertions &&
      (Condition.Taint & basis::Unknown) == 0)
    Run.reject(basisOf(Condition.Taint), At);
}

void Machine::carve(Thread &Self, const EffectInfo &Call) {
  Value Pointer = Self.operand(Call, 0);
  const int64_t Start = static_cast<int32_t>(Pointer.Bits - address::ofShared(Self.Rank, 0));
  const bool IsFixed = Pointer.Origin != 0 && (Pointer.Taint & (basis::Thread | basis::Input)) == 0;
  if (IsFixed && Run.State.Subject.Carvings[Call.Spec.Immediate].IsReference) {
    Run.State.References.try_emplace(Call.Spec.Immediate, Start);
  } else if (IsFixed) {
    std::vector<OriginInfo> &Origins = Run.State.Origins;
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
  Self.setResult(Call, 0, Pointer);
}

void Machine::giveUpOn(Thread &Self, const EffectInfo &Call) {
  Run.tally(Self, Call.Site);
  if (Call.Spec.Variant == Mode::AtMostBarrier) {
    Run.State.approximate(GapKind::UnknownInstruction, Call.Site);
    ++Run.State.Threads[Self.Id].LostSyncs;
  } else {
    Run.noteUnknown(Self, Call.Site);
  }
  Context::setMadeUpResults(Self, Call, Self.Id);
}

void Machine::call(Thread &Self, const EffectInfo &Call) {
  for (const Slot Operand : Call.Operands)
    if (const uint64_t Offset = Self.Registers[Operand].Bits - address::Local;
        Offset < Run.Code.FrameBytes)
      Storage.Locals.taint(Self.Frame + Offset, Run.Code.FrameBytes - Offset,
                           basis::Data | basis::MadeUp);
  if (Call.Site != NoSite && Run.State.Sites[Call.Site].MayBeShared)
    giveUpOn(Self, Call);
  else
    Context::setMadeUpResults(Self, Call, hashOperands(Self, Call).Bits);
}

void Machine::perform(Thread &Self, const EffectInfo &Call) {
  const Effect Kind = Call.Spec.Kind;
  Run.State.Steps += 4 + Call.Operands.size() + Call.ResultWidths.size();
  const Value First = Call.Operands.empty() ? Value() : Self.operand(Call, 0);
  switch (Kind) {
  case Effect::Nothing:
  case Effect::Special:
  case Effect::Exit:
    break;
  case Effect::Math:
    computeMath(Self, Call);
    break;
  case Effect::Opaque:
    makeUpResults(Run.State, Self, Call);
    break;
  case Effect::Fetch:
    fetch(Self, Call, Run.State.Spec.Settings.Input);
    break;
  case Effect::Carve:
    carve(Self, Call);
    break;
  case Effect::MapRank: {
    const Value Rank = Self.operand(Call, 1);
    assume({Rank.Bits < Run.State.Blocks, Rank.Taint}, Call.Inst);
    Self.setResult(
        Call, 0,
        {address::ofShared(Rank.Bits % Run.State.Blocks, First.Bits & address::OffsetMask),
         First.Taint | Rank.Taint, First.Origin});
    break;
  }
  case Effect::RankOf:
    Self.setResult(Call, 0, {address::rankOf(First.Bits), First.Taint});
    break;
  case Effect::IsInSpace:
    Self.setResult(Call, 0, {isInSpace(First, Call.Spec.Variant, Self.Rank)});
    break;
  case Effect::Call:
    call(Self, Call);
    break;
  case Effect::Assume:
    assume({First.Bits, First.Taint | Self.LocalControl}, Call.Inst);
    break;
  case Effect::Unmodelled:
    giveUpOn(Self, Call);
    break;
  case Effect::Barrier:
    Gates.arrive(Self, Call);
    break;
  case Effect::ClusterArrive:
    Gates.arriveAtCluster(Self, Call);
    break;
  case Effect::ClusterWait:
    Gates.waitForCluster(Self, Call);
    break;
  case Effect::Fence:
    Storage.fence(Self, static_cast<Scope>(Call.Spec.Immediate));
    break;
  case Effect::InitFence:
    Run.completeSetUp(Self);
    break;
  case Effect::Wide:
    Storage.announceWide(Self, Call);
    break;
  default:
    if (Kind == Effect::MatrixTile && Call.Site == NoSite)
      Context::setMadeUpResults(Self, Call, Self.Id);
    else if (exchangesInWarp(Kind) || Kind == Effect::WarpSync || takesWholeWarp(Kind))
      Lanes.arrive(Self, Call);
    else if (usesTensorMemory(Kind))
      Tmem.execute(Self, Call);
    else if (usesMbarrier(Kind))
      SharedBarriers.execute(Self, Call);
    else
      Async.execute(Self, Call);
  }
}

} // namespace smem
