// Runs one thread's ops.
#include "checks/simulator/ScalarFunctions.h"
#include "checks/simulator/machine/Machine.h"
#include "llvm/Support/MathExtras.h"

using llvm::SignExtend64;

namespace smem {

/// A loop that input keeps going is left after this many rounds, as other input would end it.
static constexpr uint64_t MaxRoundsOnInput = 48;
/// The same once half the run's steps are spent, since such loops may be nested.
static constexpr uint64_t MaxRoundsOnInputLate = 2;

static constexpr Taints UncertainTaints = basis::Uncertain | taintOf(label::Garbage);

static uint64_t cut(uint64_t Bits, unsigned Width) { return Bits & ~uint64_t{0} >> (64 - Width); }

static Taints bounded(Taints Taint) {
  return (Taint & basis::Data) != 0 ? (Taint & ~basis::Data) | basis::Masked : Taint;
}

/// Bit operations align and swizzle shared addresses, and also pick pieces out of them.
static Value withAddressKept(uint64_t Bits, Taints Taint, OriginId Origin) {
  return {Bits, Taint, address::isShared(Bits) ? Origin : 0};
}

void Machine::divide(Thread &Self, const Op &Inst) {
  const Value A = Self.Registers[Inst.A];
  const Value B = Self.Registers[Inst.B];
  Value &Result = Self.Registers[Inst.Dest];
  const bool IsRemainder = Inst.Code == Opcode::URem || Inst.Code == Opcode::SRem;
  Result = {0, (IsRemainder ? bounded(A.Taint) : A.Taint) | B.Taint};
  const int64_t Divisor = SignExtend64(B.Bits, Inst.Width);
  if (B.Bits == 0) {
    // A GPU gives no fault here, but a guess that leads to it is not one that the kernel expects.
    Result.Taint |= basis::MadeUp;
    if ((B.Taint & (basis::Guess | basis::Shape)) != 0 && (B.Taint & basis::Input) == 0)
      assume({0, B.Taint});
  } else if (Inst.Code == Opcode::UDiv || Inst.Code == Opcode::URem) {
    Result.Bits = IsRemainder ? A.Bits % B.Bits : A.Bits / B.Bits;
  } else if (Divisor == -1) {
    Result.Bits = IsRemainder ? 0 : cut(-A.Bits, Inst.Width);
  } else {
    const int64_t Dividend = SignExtend64(A.Bits, Inst.Width);
    Result.Bits = cut(IsRemainder ? Dividend % Divisor : Dividend / Divisor, Inst.Width);
  }
}

/// Notes what a branch on an uncertain value makes uncertain, and returns where to go.
uint32_t Machine::decide(Thread &Self, const Op &Inst, uint32_t Target) {
  RunState &State = Run.State;
  const BranchInfo &Branch = Run.Code.Branches[Inst.Dest];
  Taints Cause = Self.Registers[Inst.A].Taint & UncertainTaints;
  const bool PicksBlocks = !Branch.IsInLoop && (Self.Registers[Inst.A].Taint &
                                                (basis::Block | basis::Thread)) == basis::Block;
  if ((Cause & basis::Data) != 0 && Branch.ComparesIndices)
    Cause |= PicksBlocks        ? basis::BlockBound
             : Branch.TestsTile ? basis::TileBound
                                : basis::DataBound;
  State.SyncGuards |= Branch.GuardsSync ? Cause : 0;
  State.Threads[Self.Id].LostSyncs += Branch.GuardsSync && (Cause & basis::MadeUp) != 0;
  State.WriteGuards |= Branch.GuardsWrites ? Cause : 0;

  if (Self.Decisions.empty() || Self.Decisions.back().Join != Branch.Join)
    Self.Decisions.push_back({Branch.Join, Self.Control, Self.LocalControl, 0});
  Self.Decisions.back().Own |= Cause;
  Self.Control |= Cause;
  Self.LocalControl |= Branch.Join == BranchInfo::AtExit ? 0 : Cause;
  if (Branch.Leaves == BranchInfo::NoLoop)
    return Target;

  const LoopRecord &Loop = Run.Code.Loops[Branch.Leaves];
  Value &Iteration = Self.Registers[Loop.State];
  Iteration.Taint |= Cause;

  const bool IsLate = Loop.Scope == LoopScope::Thread && 2 * State.Steps > State.Spec.MaxSteps;
  if ((Cause & (basis::Data | basis::MadeUp | basis::Garbage)) == 0 || Target == Branch.WayOut ||
      Iteration.Bits < (IsLate ? MaxRoundsOnInputLate : MaxRoundsOnInput))
    return Target;
  // With no shared access or sync in it, other input would end it with nothing else changed.
  if (Loop.HasSites)
    State.approximate(GapKind::LeftLoop, Loop.Place);
  return Branch.WayOut;
}

void Machine::repeatLoop(Thread &Self, uint32_t LoopIndex) {
  const LoopRecord &Loop = Run.Code.Loops[LoopIndex];
  if (Loop.AmongSyncing)
    Run.State.HasRepeated[*Loop.AmongSyncing] = true;
  Value &Iteration = Self.Registers[Loop.State];
  // A counter has come this far only because the loop's test let it.
  if (Iteration.Taint != 0)
    for (unsigned Index = 0; Index < Loop.Values.size(); ++Index)
      Self.Registers[Loop.FirstCarried + Index].Taint |= Iteration.Taint & ~basis::Bound;
  if (Iteration.Origin != LoopSkipper::Settled && Iteration.Bits % Loop.Period == 0)
    Skipper.checkpoint(Self, LoopIndex);
  uint64_t &Most = Run.State.MostRepeats[LoopIndex];
  Most = std::max(Most, ++Iteration.Bits);
  LastLoop = &Loop;
  if (std::exchange(Self.HasPolled, false))
    Self.State = Thread::Status::Yielded;
}

static void join(Thread &Self, const Op &Inst) {
  const Thread::Decision Made = Self.Decisions.pop_back_val();
  Self.Control = Made.Outer;
  Self.LocalControl = Made.OuterLocal;
  for (Slot Merged = Inst.Dest; Merged < Inst.Dest + Inst.A; ++Merged)
    Self.Registers[Merged].Taint |= Made.Own & ~basis::Bound;
}

/// The index of the successor that a switch goes to, which is zero for its default.
static size_t wayOf(const BranchInfo &Switch, uint64_t Bits) {
  const auto Case = std::ranges::find(Switch.Cases, Bits, &std::pair<uint64_t, uint32_t>::first);
  return Case == Switch.Cases.end() ? 0 : Case - Switch.Cases.begin() + 1;
}

static void track(Value *Range, int64_t Distance) {
  Value &Least = Range[LoopRecord::Least];
  Value &Most = Range[LoopRecord::Most];
  Least.Bits = std::min(static_cast<int64_t>(Least.Bits), Distance);
  Most.Bits = std::max(static_cast<int64_t>(Most.Bits), Distance);
}

// One flat switch, since nearly all of a run's time is spent here.
void Machine::interpret(Thread &Self) {
  RunState &State = Run.State;
  const Op *const Ops = Run.Code.Ops.data();
  Value *const R = Self.Registers;
  const Op *Next = Ops + Self.Next;
  const Op *Counted = Next;
  const auto JumpTo = [&](uint32_t Target) {
    State.Steps += Next - Counted;
    Counted = Next = Ops + Target;
    if (State.Steps > State.StepLimit)
      State.reachStepLimit();
    return State.End == Ending::Finished;
  };
  while (true) {
    const Op &Inst = *Next++;
    const auto Binary = [&](uint64_t Bits, OriginId Origin = 0) {
      R[Inst.Dest] = {cut(Bits, Inst.Width), R[Inst.A].Taint | R[Inst.B].Taint, Origin};
    };
    const auto Bitwise = [&](uint64_t Bits) {
      R[Inst.Dest] = withAddressKept(Bits, R[Inst.A].Taint | R[Inst.B].Taint,
                                     R[Inst.A].Origin ? R[Inst.A].Origin : R[Inst.B].Origin);
    };
    const auto Signed = [&](Slot Operand) { return SignExtend64(R[Operand].Bits, Inst.Width); };
    const auto A = [&] { return R[Inst.A].Bits; };
    const auto B = [&] { return R[Inst.B].Bits; };
    switch (Inst.Code) {
    case Opcode::Move:
      R[Inst.Dest] = R[Inst.A];
      break;
    case Opcode::Add:
      Binary(A() + B(), R[Inst.A].Origin ? R[Inst.A].Origin : R[Inst.B].Origin);
      break;
    case Opcode::Sub:
      Binary(A() - B(), R[Inst.B].Origin ? 0 : R[Inst.A].Origin);
      break;
    case Opcode::Mul:
      Binary(A() * B());
      break;
    case Opcode::UDiv:
    case Opcode::SDiv:
    case Opcode::URem:
    case Opcode::SRem:
      divide(Self, Inst);
      break;
    case Opcode::Shl:
      Binary(B() < 64 ? A() << B() : 0);
      break;
    case Opcode::LShr:
      Binary(B() < 64 ? A() >> B() : 0, B() == 0 ? R[Inst.A].Origin : 0);
      break;
    case Opcode::AShr:
      Binary(Signed(Inst.A) >> std::min<uint64_t>(B(), 63));
      break;
    case Opcode::And:
      Bitwise(A() & B());
      if (Inst.Extra != 0)
        R[Inst.Dest].Taint = bounded(R[Inst.Dest].Taint);
      break;
    case Opcode::Or:
      Bitwise(A() | B());
      break;
    case Opcode::Xor:
      Bitwise(A() ^ B());
      break;
    case Opcode::Equal:
      Binary(A() == B());
      break;
    case Opcode::NotEqual:
      Binary(A() != B());
      break;
    case Opcode::Below:
      Binary(A() < B());
      break;
    case Opcode::BelowOrEqual:
      Binary(A() <= B());
      break;
    case Opcode::Less:
      Binary(Signed(Inst.A) < Signed(Inst.B));
      break;
    case Opcode::LessOrEqual:
      Binary(Signed(Inst.A) <= Signed(Inst.B));
      break;
    case Opcode::Truncate:
      R[Inst.Dest] = {cut(A(), Inst.Width), R[Inst.A].Taint,
                      Inst.Width >= 32 ? R[Inst.A].Origin : 0};
      break;
    case Opcode::SignExtend:
      R[Inst.Dest] = {cut(SignExtend64(A(), Inst.Extra), Inst.Width), R[Inst.A].Taint,
                      R[Inst.A].Origin};
      break;
    case Opcode::Select: {
      const Taints Cause = R[Inst.A].Taint;
      R[Inst.Dest] = R[A() != 0 ? Inst.B : Inst.C];
      R[Inst.Dest].Taint |= Cause;
      break;
    }
    case Opcode::Index:
      R[Inst.Dest] = {A() + static_cast<uint64_t>(Signed(Inst.B)) * Inst.C,
                      R[Inst.A].Taint | R[Inst.B].Taint, R[Inst.A].Origin};
      break;
    case Opcode::Compute:
      R[Inst.Dest] = {
          compute(static_cast<ScalarFunction>(Inst.Extra), A(), B(), R[Inst.C].Bits, Inst.Width),
          R[Inst.A].Taint | R[Inst.B].Taint | R[Inst.C].Taint};
      State.Steps += 2;
      break;
    case Opcode::Track:
      track(R + Inst.Dest,
            Inst.Extra != 0 ? A() - B() : static_cast<uint64_t>(Signed(Inst.A)) - Signed(Inst.B));
      break;
    case Opcode::Load:
      Storage.load(Self, Inst);
      break;
    case Opcode::Store:
      Storage.store(Self, Inst);
      break;
    case Opcode::Update:
      Storage.update(Self, Inst);
      break;
    case Opcode::Fill:
      Storage.fill(Self, Inst);
      break;
    case Opcode::Copy:
      Storage.copy(Self, Inst);
      break;
    case Opcode::Effect: {
      const uint64_t Restarts = Run.Restarts;
      Self.Next = Next - Ops;
      perform(Self, Run.Code.Effects[Inst.A]);
      if (!JumpTo(Self.Next) || Self.State != Thread::Status::Ready || Run.Restarts != Restarts)
        return;
      break;
    }
    case Opcode::Jump:
      if (!JumpTo(Inst.A))
        return;
      break;
    case Opcode::Branch:
    case Opcode::Switch: {
      const Taints Cause = R[Inst.A].Taint;
      size_t Way = A() != 0 ? 0 : 1;
      uint32_t Target = Way == 0 ? Inst.B : Inst.C;
      if (Inst.Code == Opcode::Switch) {
        const BranchInfo &Switch = Run.Code.Branches[Inst.Dest];
        Way = wayOf(Switch, A());
        Target = Way == 0 ? Inst.B : Switch.Cases[Way - 1].second;
      }
      State.Branches[Inst.Dest].Taint |= Cause;
      State.Branches[Inst.Dest].Ways |= bitOfWay(Way);
      if (!JumpTo((Cause & UncertainTaints) != 0 ? decide(Self, Inst, Target) : Target))
        return;
      break;
    }
    case Opcode::Join:
      if (!Self.Decisions.empty() && Self.Decisions.back().Join == Inst.B)
        join(Self, Inst);
      break;
    case Opcode::EnterLoop:
      Skipper.enter(Self, Run.Code.Loops[Inst.Dest]);
      break;
    case Opcode::RepeatLoop:
      repeatLoop(Self, Inst.Dest);
      if (Self.State == Thread::Status::Yielded) {
        Self.Next = Next - Ops;
        JumpTo(Self.Next);
        return;
      }
      break;
    case Opcode::Trap:
      assume({0, Self.Control});
      [[fallthrough]];
    case Opcode::Return:
      JumpTo(0);
      exit(Self);
      return;
    }
  }
}

} // namespace smem
