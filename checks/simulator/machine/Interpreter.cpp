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

void Machine::divide(Thread &Runner, const Op &Step) {
  const Value A = Runner.Registers[Step.A];
  const Value B = Runner.Registers[Step.B];
  Value &Result = Runner.Registers[Step.Dest];
  const bool IsRemainder = Step.Code == Opcode::URem || Step.Code == Opcode::SRem;
  Result = {0, (IsRemainder ? bounded(A.Taint) : A.Taint) | B.Taint};
  const int64_t Divisor = SignExtend64(B.Bits, Step.Width);
  if (B.Bits == 0) {
    // A GPU gives no fault here, but a guess that leads to it is not one that the kernel expects.
    Result.Taint |= taint::Opaque;
    if ((B.Taint & (taint::Guess | taint::Shape)) != 0 && (B.Taint & taint::Input) == 0)
      assume({0, B.Taint});
  } else if (Step.Code == Opcode::UDiv || Step.Code == Opcode::URem) {
    Result.Bits = IsRemainder ? A.Bits % B.Bits : A.Bits / B.Bits;
  } else if (Divisor == -1) {
    Result.Bits = IsRemainder ? 0 : cut(-A.Bits, Step.Width);
  } else {
    const int64_t Dividend = SignExtend64(A.Bits, Step.Width);
    Result.Bits = cut(IsRemainder ? Dividend % Divisor : Dividend / Divisor, Step.Width);
  }
}

/// Notes what a branch on an uncertain value makes uncertain, and returns where to go.
uint32_t Machine::decide(Thread &Runner, const Op &Step, uint32_t Target) {
  RunState &State = Run.State;
  const BranchInfo &Branch = Run.Code.Branches[Step.Dest];
  Taints Basis = Runner.Registers[Step.A].Taint & taint::Uncertain;
  if ((Basis & taint::Data) != 0 && Branch.ComparesIndices)
    Basis |= taint::DataBound;
  State.SyncGuards |= Branch.GuardsSync ? Basis : 0;
  State.WriteGuards |= Branch.GuardsWrites ? Basis : 0;

  if (Runner.Decisions.empty() || Runner.Decisions.back().Join != Branch.Join)
    Runner.Decisions.push_back({Branch.Join, Runner.Control, Runner.LocalControl, 0});
  Runner.Decisions.back().Own |= Basis;
  Runner.Control |= Basis;
  Runner.LocalControl |= Branch.Join == BranchInfo::AtExit ? 0 : Basis;
  if (Branch.Leaves == BranchInfo::NoLoop)
    return Target;

  const LoopRecord &Loop = Run.Code.Loops[Branch.Leaves];
  Value &Iteration = Runner.Registers[Loop.State];
  Iteration.Taint |= Basis;
  if (Iteration.Bits != 0 && Target != Branch.WayOut)
    State.BranchTaints[Step.Dest] |= taint::Repeated;
  const bool IsLate = Loop.Scope == LoopScope::Thread && 2 * State.Steps > State.Spec.MaxSteps;
  if ((Basis & (taint::Data | taint::Opaque | taint::Garbage)) == 0 || Target == Branch.WayOut ||
      Iteration.Bits < (IsLate ? MaxRoundsOnInputLate : MaxRoundsOnInput))
    return Target;
  State.Abridged = true;
  return Branch.WayOut;
}

void Machine::repeatLoop(Thread &Runner, uint32_t LoopIndex) {
  const LoopRecord &Loop = Run.Code.Loops[LoopIndex];
  Value &Iteration = Runner.Registers[Loop.State];
  // A counter has come this far only because the loop's test let it.
  if (Iteration.Taint != 0)
    for (unsigned Index = 0; Index < Loop.Values.size(); ++Index)
      Runner.Registers[Loop.FirstCarried + Index].Taint |= Iteration.Taint & ~taint::DataBound;
  if (Iteration.Origin != LoopSkipper::Settled && Iteration.Bits % Loop.Period == 0)
    Skipper.checkpoint(Runner, LoopIndex);
  ++Iteration.Bits;
  if (std::exchange(Runner.HasPolled, false))
    Runner.State = Thread::Status::Yielded;
}

static void join(Thread &Runner, const Op &Step) {
  const Thread::Decision Made = Runner.Decisions.pop_back_val();
  Runner.Control = Made.Outer;
  Runner.LocalControl = Made.OuterLocal;
  for (Slot Merged = Step.Dest; Merged < Step.Dest + Step.A; ++Merged)
    Runner.Registers[Merged].Taint |= Made.Own & ~taint::DataBound;
}

static uint32_t caseOf(const BranchInfo &Switch, uint64_t Bits, uint32_t Default) {
  for (const auto [Label, Target] : Switch.Cases)
    if (Label == Bits)
      return Target;
  return Default;
}

// One flat switch, since nearly all of a run's time is spent here.
void Machine::interpret(Thread &Runner) {
  RunState &State = Run.State;
  const Op *const Ops = Run.Code.Ops.data();
  Value *const R = Runner.Registers;
  const Op *Next = Ops + Runner.Next;
  const Op *Counted = Next;
  const auto JumpTo = [&](uint32_t Target) {
    State.Steps += Next - Counted;
    Counted = Next = Ops + Target;
    if (State.Steps > State.Spec.MaxSteps)
      State.End = Ending::OutOfSteps;
    return State.End == Ending::Finished;
  };
  while (true) {
    const Op &Step = *Next++;
    const auto Binary = [&](uint64_t Bits, OriginId Origin = 0) {
      R[Step.Dest] = {cut(Bits, Step.Width), R[Step.A].Taint | R[Step.B].Taint, Origin};
    };
    const auto Bitwise = [&](uint64_t Bits) {
      R[Step.Dest] = withAddressKept(Bits, R[Step.A].Taint | R[Step.B].Taint,
                                     R[Step.A].Origin ? R[Step.A].Origin : R[Step.B].Origin);
    };
    const auto Signed = [&](Slot Operand) { return SignExtend64(R[Operand].Bits, Step.Width); };
    const auto A = [&] { return R[Step.A].Bits; };
    const auto B = [&] { return R[Step.B].Bits; };
    switch (Step.Code) {
    case Opcode::Move:
      R[Step.Dest] = R[Step.A];
      break;
    case Opcode::Add:
      Binary(A() + B(), R[Step.A].Origin ? R[Step.A].Origin : R[Step.B].Origin);
      break;
    case Opcode::Sub:
      Binary(A() - B(), R[Step.B].Origin ? 0 : R[Step.A].Origin);
      break;
    case Opcode::Mul:
      Binary(A() * B());
      break;
    case Opcode::UDiv:
    case Opcode::SDiv:
    case Opcode::URem:
    case Opcode::SRem:
      divide(Runner, Step);
      break;
    case Opcode::Shl:
      Binary(B() < 64 ? A() << B() : 0);
      break;
    case Opcode::LShr:
      Binary(B() < 64 ? A() >> B() : 0, B() == 0 ? R[Step.A].Origin : 0);
      break;
    case Opcode::AShr:
      Binary(Signed(Step.A) >> std::min<uint64_t>(B(), 63));
      break;
    case Opcode::And:
      Bitwise(A() & B());
      if (Step.Extra != 0)
        R[Step.Dest].Taint = bounded(R[Step.Dest].Taint);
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
      Binary(Signed(Step.A) < Signed(Step.B));
      break;
    case Opcode::LessOrEqual:
      Binary(Signed(Step.A) <= Signed(Step.B));
      break;
    case Opcode::Truncate:
      R[Step.Dest] = {cut(A(), Step.Width), R[Step.A].Taint,
                      Step.Width >= 32 ? R[Step.A].Origin : 0};
      break;
    case Opcode::SignExtend:
      R[Step.Dest] = {cut(SignExtend64(A(), Step.Extra), Step.Width), R[Step.A].Taint,
                      R[Step.A].Origin};
      break;
    case Opcode::Select: {
      const Taints Basis = R[Step.A].Taint;
      R[Step.Dest] = R[A() != 0 ? Step.B : Step.C];
      R[Step.Dest].Taint |= Basis;
      break;
    }
    case Opcode::Index:
      R[Step.Dest] = {A() + static_cast<uint64_t>(Signed(Step.B)) * Step.C,
                      R[Step.A].Taint | R[Step.B].Taint, R[Step.A].Origin};
      break;
    case Opcode::Compute:
      R[Step.Dest] = {
          compute(static_cast<ScalarFunction>(Step.Extra), A(), B(), R[Step.C].Bits, Step.Width),
          R[Step.A].Taint | R[Step.B].Taint | R[Step.C].Taint};
      State.Steps += 2;
      break;
    case Opcode::Load:
      Storage.load(Runner, Step);
      break;
    case Opcode::Store:
      Storage.store(Runner, Step);
      break;
    case Opcode::Update:
      Storage.update(Runner, Step);
      break;
    case Opcode::Fill:
      Storage.fill(Runner, Step);
      break;
    case Opcode::Copy:
      Storage.copy(Runner, Step);
      break;
    case Opcode::Effect: {
      const uint64_t Progress = Run.Progress;
      Runner.Next = Next - Ops;
      perform(Runner, Run.Code.Effects[Step.A]);
      if (!JumpTo(Runner.Next) || Runner.State != Thread::Status::Ready || Run.Progress != Progress)
        return;
      break;
    }
    case Opcode::Jump:
      if (!JumpTo(Step.A))
        return;
      break;
    case Opcode::Branch:
    case Opcode::Switch: {
      const Taints Basis = R[Step.A].Taint;
      State.BranchTaints[Step.Dest] |= Basis | taint::Reached;
      const uint32_t Target = Step.Code == Opcode::Switch
                                  ? caseOf(Run.Code.Branches[Step.Dest], A(), Step.B)
                                  : (A() != 0 ? Step.B : Step.C);
      if (!JumpTo((Basis & taint::Uncertain) != 0 ? decide(Runner, Step, Target) : Target))
        return;
      break;
    }
    case Opcode::Join:
      if (!Runner.Decisions.empty() && Runner.Decisions.back().Join == Step.B)
        join(Runner, Step);
      break;
    case Opcode::EnterLoop: {
      const LoopRecord &Loop = Run.Code.Loops[Step.Dest];
      R[Loop.State] = {0, 0,
                       Loop.Period == 0 || !State.Spec.SkipRepeats ? LoopSkipper::Settled : 0};
      break;
    }
    case Opcode::RepeatLoop:
      repeatLoop(Runner, Step.Dest);
      if (Runner.State == Thread::Status::Yielded) {
        Runner.Next = Next - Ops;
        JumpTo(Runner.Next);
        return;
      }
      break;
    case Opcode::Trap:
      assume({0, Runner.Control});
      [[fallthrough]];
    case Opcode::Return:
      JumpTo(0);
      exit(Runner);
      return;
    }
  }
}

} // namespace smem
