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

static uint64_t cut(uint64_t Bits, unsigned Width) { return Bits & ~uint64_t{0} >> (64 - Width); }

static Taints bounded(Taints Taint) {
  return (Taint & taint::Data) != 0 ? (Taint & ~taint::Data) | taint::Masked : Taint;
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
    Result.Taint |= taint::Opaque;
    if ((B.Taint & (taint::Guess | taint::Shape)) != 0 && (B.Taint & taint::Input) == 0)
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
  Taints Basis = Self.Registers[Inst.A].Taint & taint::Uncertain;
  if ((Basis & taint::Data) != 0 && Branch.ComparesIndices)
    Basis |= taint::DataBound;
  State.SyncGuards |= Branch.GuardsSync ? Basis : 0;
  State.WriteGuards |= Branch.GuardsWrites ? Basis : 0;

  if (Self.Decisions.empty() || Self.Decisions.back().Join != Branch.Join)
    Self.Decisions.push_back({Branch.Join, Self.Control, Self.LocalControl, 0});
  Self.Decisions.back().Own |= Basis;
  Self.Control |= Basis;
  Self.LocalControl |= Branch.Join == BranchInfo::AtExit ? 0 : Basis;
  if (Branch.Leaves == BranchInfo::NoLoop)
    return Target;

  const LoopRecord &Loop = Run.Code.Loops[Branch.Leaves];
  Value &Iteration = Self.Registers[Loop.State];
  Iteration.Taint |= Basis;
  if (Iteration.Bits != 0 && Target != Branch.WayOut)
    State.BranchTaints[Inst.Dest] |= taint::Repeated;
  const bool IsLate = Loop.Scope == LoopScope::Thread && 2 * State.Steps > State.Spec.MaxSteps;
  if ((Basis & (taint::Data | taint::Opaque | taint::Garbage)) == 0 || Target == Branch.WayOut ||
      Iteration.Bits < (IsLate ? MaxRoundsOnInputLate : MaxRoundsOnInput))
    return Target;
  State.Abridged = true;
  return Branch.WayOut;
}

void Machine::repeatLoop(Thread &Self, uint32_t LoopIndex) {
  const LoopRecord &Loop = Run.Code.Loops[LoopIndex];
  Value &Iteration = Self.Registers[Loop.State];
  // A counter has come this far only because the loop's test let it.
  if (Iteration.Taint != 0)
    for (unsigned Index = 0; Index < Loop.Values.size(); ++Index)
      Self.Registers[Loop.FirstCarried + Index].Taint |= Iteration.Taint & ~taint::DataBound;
  if (Iteration.Origin != LoopSkipper::Settled && Iteration.Bits % Loop.Period == 0)
    Skipper.checkpoint(Self, LoopIndex);
  ++Iteration.Bits;
  if (std::exchange(Self.HasPolled, false))
    Self.State = Thread::Status::Yielded;
}

static void join(Thread &Self, const Op &Inst) {
  const Thread::Decision Made = Self.Decisions.pop_back_val();
  Self.Control = Made.Outer;
  Self.LocalControl = Made.OuterLocal;
  for (Slot Merged = Inst.Dest; Merged < Inst.Dest + Inst.A; ++Merged)
    Self.Registers[Merged].Taint |= Made.Own & ~taint::DataBound;
}

static uint32_t caseOf(const BranchInfo &Switch, uint64_t Bits, uint32_t Default) {
  for (const auto [Label, Target] : Switch.Cases)
    if (Label == Bits)
      return Target;
  return Default;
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
    if (State.Steps > State.Spec.MaxSteps)
      State.End = Ending::OutOfSteps;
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
      const Taints Basis = R[Inst.A].Taint;
      R[Inst.Dest] = R[A() != 0 ? Inst.B : Inst.C];
      R[Inst.Dest].Taint |= Basis;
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
      const uint64_t Progress = Run.Progress;
      Self.Next = Next - Ops;
      perform(Self, Run.Code.Effects[Inst.A]);
      if (!JumpTo(Self.Next) || Self.State != Thread::Status::Ready || Run.Progress != Progress)
        return;
      break;
    }
    case Opcode::Jump:
      if (!JumpTo(Inst.A))
        return;
      break;
    case Opcode::Branch:
    case Opcode::Switch: {
      const Taints Basis = R[Inst.A].Taint;
      State.BranchTaints[Inst.Dest] |= Basis | taint::Reached;
      const uint32_t Target = Inst.Code == Opcode::Switch
                                  ? caseOf(Run.Code.Branches[Inst.Dest], A(), Inst.B)
                                  : (A() != 0 ? Inst.B : Inst.C);
      if (!JumpTo((Basis & taint::Uncertain) != 0 ? decide(Self, Inst, Target) : Target))
        return;
      break;
    }
    case Opcode::Join:
      if (!Self.Decisions.empty() && Self.Decisions.back().Join == Inst.B)
        join(Self, Inst);
      break;
    case Opcode::EnterLoop: {
      const LoopRecord &Loop = Run.Code.Loops[Inst.Dest];
      R[Loop.State] = {0, 0,
                       Loop.Period == 0 || !State.Spec.SkipRepeats ? LoopSkipper::Settled : 0};
      break;
    }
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
