// The instructions that access memory, and the ordering that flags give.
#include "checks/kernel/KernelCode.h"
#include "checks/simulator/ScalarFunctions.h"
#include "checks/simulator/machine/Memory.h"
#include "llvm/IR/Instructions.h"

using llvm::AtomicOrdering;
using llvm::AtomicRMWInst;

namespace smem {

/// A longer copy is cut to this, which is still longer than any shared memory.
static constexpr uint64_t MaxCopyBytes = uint64_t{1} << 20;

static constexpr unsigned AnyBlock = address::MaxRanks;

using Space = Place::Space;

Access Memory::shapeOf(const Thread &Self, const AccessInfo &Info, AccessKind Kind) const {
  Access Shape{.Site = Info.Site,
               .Kind = Kind,
               .Size = uint32_t{Info.Count} * Info.ElementBytes,
               .Alignment = Info.Alignment,
               .IsOfBlock = Info.IsOfBlock};
  if (Info.Site == NoSite)
    return Shape;
  const Site &Where = Run.State.Sites[Info.Site];
  if (Where.Member.Index)
    Shape.MemberIndex = static_cast<int32_t>(Self.Registers[Info.MemberIndex].Bits);
  if (Info.Ordering != AtomicOrdering::NotAtomic || Where.IsPoll)
    Shape.Strong = Strength::Atomic;
  else if (Info.IsVolatile || Where.FeedsAtomic)
    Shape.Strong = Strength::Volatile;
  return Shape;
}

void Memory::synchronize(Thread &Self, const AccessInfo &Info, uint64_t Address, bool Reads,
                         bool Writes) {
  if (Info.Site == NoSite || (Info.Ordering == AtomicOrdering::NotAtomic && !Info.IsVolatile))
    return;
  Self.HasPolled |= Run.State.Sites[Info.Site].IsPoll;
  if (!Run.Code.Code->UsesFlags)
    return;
  Ordering &Order = Run.State.Order;
  for (const Scope Width : {Scope::Block, Scope::Cluster}) {
    if (Width == Scope::Cluster && (Info.IsOfBlock || Run.State.Blocks == 1))
      return;
    const std::pair<uint64_t, unsigned> Key(Address >> 1,
                                            Width == Scope::Block ? Self.Rank : AnyBlock);
    if (const auto Flag = Flags.find(Key); Reads && Flag != Flags.end()) {
      const Clock &Published = Flag->second.sealed();
      if (isAcquireOrStronger(Info.Ordering))
        Order.acquire(Self.Id, Published);
      else if (!llvm::is_contained(Self.observed(Width), Published))
        Self.observed(Width).push_back(Published);
    }
    if (Writes && isReleaseOrStronger(Info.Ordering))
      Order.release(Self.Id, Flags[Key]);
    else if (Writes && Self.lastFence(Width).Known)
      Self.lastFence(Width).publishTo(Flags[Key]);
  }
}

void Memory::fence(Thread &Self, Scope Width) {
  Ordering &Order = Run.State.Order;
  for (const Scope Served : {Scope::Block, Width})
    for (const Clock &Published : std::exchange(Self.observed(Served), {}))
      Order.acquire(Self.Id, Published);
  Self.lastFence(Width) =
      Self.lastFence(Scope::Block) = {Order.clockOf(Self.Id), Order.close(Self.Id)};
}

std::optional<uint64_t> Memory::plainLocal(const Thread &Self, const AccessInfo &Info,
                                           Value Address) const {
  const uint64_t InFrame = Address.Bits - address::Local;
  if (Info.Site != NoSite || Info.Count != 1 || Info.ElementBits == 1 || Address.Origin != 0 ||
      (Address.Taint & basis::Sliced) != 0 || InFrame >= Run.Code.FrameBytes ||
      InFrame + Info.ElementBytes > Run.Code.FrameBytes)
    return std::nullopt;
  return Self.Frame + InFrame;
}

void Memory::load(Thread &Self, const Op &Inst) {
  const AccessInfo &Info = Run.Code.Accesses[Inst.C];
  const Value Address = Self.Registers[Inst.A];
  if (const std::optional<uint64_t> Local = plainLocal(Self, Info, Address)) {
    Self.Registers[Inst.Dest] = getLocal(*Local, Info.ElementBytes, Address.Taint);
    return;
  }
  Place Opened = open(Self, Address, shapeOf(Self, Info, AccessKind::Read), Info.IsAlwaysShared);
  for (unsigned Lane = 0; Lane < Info.Count; ++Lane) {
    Value Content = get(Opened, uint64_t{Lane} * Info.ElementBytes, Info.ElementBytes, Info.Kind);
    if (Info.ElementBits == 1)
      Content.Bits &= 1;
    Self.Registers[Inst.Dest + Lane] = Content;
  }
  close(Self, Opened);
  synchronize(Self, Info, Opened.Address.Bits, true, false);
}

void Memory::store(Thread &Self, const Op &Inst) {
  const AccessInfo &Info = Run.Code.Accesses[Inst.C];
  const Value Address = Self.Registers[Inst.A];
  if (const std::optional<uint64_t> Local = plainLocal(Self, Info, Address))
    return putLocal(Self, *Local, Info.ElementBytes, Address.Taint, Self.Registers[Inst.Dest]);
  Place Opened = open(Self, Address, shapeOf(Self, Info, AccessKind::Write), Info.IsAlwaysShared);
  for (unsigned Lane = 0; Lane < Info.Count; ++Lane)
    put(Self, Opened, uint64_t{Lane} * Info.ElementBytes, Info.ElementBytes,
        Self.Registers[Inst.Dest + Lane]);
  close(Self, Opened);
  synchronize(Self, Info, Opened.Address.Bits, false, true);
}

static uint64_t updated(AtomicRMWInst::BinOp Update, uint64_t Old, uint64_t Operand,
                        unsigned Width) {
  using enum ScalarFunction;
  const auto Apply = [&](ScalarFunction Function) {
    return compute(Function, Old, Operand, 0, Width);
  };
  switch (Update) {
  case AtomicRMWInst::Add:
    return Old + Operand;
  case AtomicRMWInst::Sub:
    return Old - Operand;
  case AtomicRMWInst::And:
    return Old & Operand;
  case AtomicRMWInst::Or:
    return Old | Operand;
  case AtomicRMWInst::Xor:
    return Old ^ Operand;
  case AtomicRMWInst::Min:
    return Apply(SMin);
  case AtomicRMWInst::Max:
    return Apply(SMax);
  case AtomicRMWInst::UMin:
    return Apply(UMin);
  case AtomicRMWInst::UMax:
    return Apply(UMax);
  case AtomicRMWInst::FAdd:
    return Apply(FAdd);
  case AtomicRMWInst::FSub:
    return Apply(FSub);
  case AtomicRMWInst::UIncWrap:
    return Old >= Operand ? 0 : Old + 1;
  case AtomicRMWInst::UDecWrap:
    return Old == 0 || Old > Operand ? Operand : Old - 1;
  default:
    return Operand;
  }
}

void Memory::update(Thread &Self, const Op &Inst) {
  const AccessInfo &Info = Run.Code.Accesses[Inst.C];
  Place Opened = open(Self, Self.Registers[Inst.A], shapeOf(Self, Info, AccessKind::Atomic),
                      Info.IsAlwaysShared);
  const auto Update = static_cast<AtomicRMWInst::BinOp>(Info.Update);
  const Value Operand = Self.Registers[Inst.B];
  Value Old = get(Opened, 0, Info.ElementBytes, Info.Kind);
  Value New{updated(Update, Old.Bits, Operand.Bits, Info.ElementBits),
            Update == AtomicRMWInst::Xchg ? Operand.Taint : Old.Taint | Operand.Taint};
  New.Bits &= llvm::maskTrailingOnes<uint64_t>(8 * Info.ElementBytes);
  // Which thread gets which value is up to the hardware.
  Old.Taint |= basis::Thread;
  if (Update == AtomicRMWInst::BAD_BINOP) {
    const bool Swaps = Old.Bits == Operand.Bits;
    Self.Registers[Inst.Dest + 1] = {Swaps, New.Taint};
    New = Swaps ? Self.Registers[Inst.B + 1] : Old;
  }
  put(Self, Opened, 0, Info.ElementBytes, New);
  Self.Registers[Inst.Dest] = Old;
  close(Self, Opened);
  synchronize(Self, Info, Opened.Address.Bits, true, true);
}

static bool holdsFloats(const SharedVariable &Variable) {
  const llvm::Type *First = Variable.Global->getValueType();
  while (First->getNumContainedTypes() != 0)
    First = First->getContainedType(0);
  return First->isFloatTy();
}

/// Words where possible, so that each keeps its own taint and origin.
static unsigned chunkAt(uint64_t Address, uint64_t Left) {
  return Address % 4 == 0 && Left >= 4 ? 4 : 1;
}

void Memory::fill(Thread &Self, const Op &Inst) {
  const Value Length = Self.Registers[Inst.Dest];
  Value Target = Self.Registers[Inst.A];
  Target.Taint |= Length.Taint;
  const Value Byte = Self.Registers[Inst.B];
  touch(Self, Target,
        {.Site = Run.Code.Accesses[Inst.C].Site,
         .Kind = AccessKind::Write,
         .Size = static_cast<uint32_t>(std::min(Length.Bits, MaxCopyBytes))},
        false, {Byte.Bits * 0x0101'0101, Byte.Taint});
}

Place Memory::touch(Thread &Self, Value Address, const Access &Shape, bool IsShared,
                    Value Written) {
  Place Opened = open(Self, Address, Shape, IsShared);

  const bool Exists = Opened.In != Space::Nowhere && Opened.Event.InStorage;
  for (uint64_t Done = 0, Chunk = 0; Exists && Done < Shape.Size; Done += Chunk) {
    Chunk = chunkAt(Address.Bits + Done, Shape.Size - Done);
    if (Shape.writes())
      put(Self, Opened, Done, Chunk, Written);
    else
      Opened.Hash = mix(Opened.Hash, get(Opened, Done, Chunk, ScalarKind::Integer).Bits);
  }
  Run.State.Steps += Exists ? Shape.Size / 4 : 0;
  Run.State.Untraced |= Opened.Event.GarbageLabel;
  close(Self, Opened);
  return Opened;
}

void Memory::copy(Thread &Self, Value Target, Value Source, const Access &Shape,
                  bool TargetIsShared, bool SourceIsShared, Value SourceBytes) {
  Access Writing = Shape;
  Writing.Kind = Shape.writes() ? Shape.Kind : AccessKind::Write;
  Writing.Size = std::min<uint64_t>(Shape.Size, MaxCopyBytes);
  Access Reading = Writing;
  Reading.Kind = AccessKind::Read;
  Place From = open(Self, Source, Reading, SourceIsShared);
  Place To = open(Self, Target, Writing, TargetIsShared);
  // Input gets its type from where it goes, since small integers are no use as floats.
  const ScalarKind Kind =
      To.In == Space::Shared && holdsFloats(Run.State.variableOf(To.Event.Origin))
          ? ScalarKind::Floating
          : ScalarKind::Integer;
  const bool Exists = (From.In == Space::Shared && From.Event.InStorage) ||
                      (To.In != Space::Nowhere && To.Event.InStorage);
  for (uint64_t Done = 0, Chunk = 0; Exists && Done < Writing.Size; Done += Chunk) {
    Chunk = chunkAt(Target.Bits + Done, Writing.Size - Done);
    Value Content = Done < SourceBytes.Bits
                        ? get(From, Done, Chunk, Chunk == 4 ? Kind : ScalarKind::Integer)
                        : Value();
    if (Done < SourceBytes.Bits && SourceBytes.Bits - Done < Chunk)
      Content.Bits &= llvm::maskTrailingOnes<uint64_t>(8 * (SourceBytes.Bits - Done));
    Content.Taint |= SourceBytes.Taint;
    put(Self, To, Done, Chunk, Content);
  }
  Run.State.Steps += Exists ? Writing.Size / 4 : 0;
  if (From.In == Space::Shared)
    close(Self, From);
  if (To.In == Space::Shared || From.In != Space::Shared)
    close(Self, To);
}

void Memory::copy(Thread &Self, const Op &Inst) {
  const Value Length = Self.Registers[Inst.Dest];
  Value Target = Self.Registers[Inst.A];
  Value Source = Self.Registers[Inst.B];
  Target.Taint |= Length.Taint;
  Source.Taint |= Length.Taint;
  copy(Self, Target, Source,
       {.Site = Run.Code.Accesses[Inst.C].Site,
        .Size = static_cast<uint32_t>(std::min(Length.Bits, MaxCopyBytes))});
}

void Memory::announceWide(Thread &Self, const EffectInfo &Call) {
  const Value Address = Self.operand(Call, 0);
  const Access Shape{.Site = Call.Site,
                     .Kind = Self.operand(Call, 3).Bits != 0 ? AccessKind::Write : AccessKind::Read,
                     .Size = static_cast<uint32_t>(Self.operand(Call, 1).Bits),
                     .Alignment = static_cast<uint32_t>(Self.operand(Call, 2).Bits)};
  if (Call.Site == NoSite)
    return;
  Place Opened = open(Self, Address, Shape, false);
  Opened.Event.Occurrence = Run.tally(Self, Call.Site);
  if (Opened.In == Space::Shared)
    for (Observer *Listener : Run.Observers)
      Listener->onWideAccess(Opened.Event);
  // The kernel is not meant for a guess that would make it fault in global memory.
  if (Opened.In == Space::Global && Address.Bits % Shape.Alignment != 0 &&
      (Address.Taint & (basis::Guess | basis::Input)) == basis::Guess)
    Run.reject(basis::Guess, Call.Inst);
}

} // namespace smem
