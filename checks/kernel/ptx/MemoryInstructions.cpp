#include "checks/kernel/ptx/MemoryInstructions.h"
#include "checks/model/Markers.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace smem {

static constexpr uint64_t TensorMapBytes = 128;

static AtomicOrdering orderingOf(const Operation &Op, AtomicOrdering Default) {
  if (Op.has("acq"))
    return AtomicOrdering::AcquireRelease;
  if (Op.has("acquire"))
    return AtomicOrdering::Acquire;
  if (Op.has("release"))
    return AtomicOrdering::Release;
  return Op.has("relaxed") ? AtomicOrdering::Monotonic : Default;
}

/// `shared::cta` names a space, and `cta` alone a scope.
static SyncScope::ID scopeOf(IRBuilderBase &B, const Operation &Op) {
  const auto *Word = find(Op.Words, "cta");
  return Word != Op.Words.end() && Word[-1] != "shared"
             ? B.getContext().getOrInsertSyncScopeID(BlockScope)
             : SyncScope::System;
}

static AtomicRMWInst::BinOp updateOf(const Operation &Op, PtxType Type) {
  using A = AtomicRMWInst;
  for (const StringRef Word : Op.Words) {
    const A::BinOp Update = StringSwitch<A::BinOp>(Word)
                                .Case("add", A::Add)
                                .Case("and", A::And)
                                .Case("or", A::Or)
                                .Case("xor", A::Xor)
                                .Case("exch", A::Xchg)
                                .Case("inc", A::UIncWrap)
                                .Case("dec", A::UDecWrap)
                                .Case("min", Type.IsSigned ? A::Min : A::UMin)
                                .Case("max", Type.IsSigned ? A::Max : A::UMax)
                                .Default(A::BAD_BINOP);
    if (Update != A::BAD_BINOP)
      return Update;
  }
  return A::BAD_BINOP;
}

static std::optional<Registers> emitAtomic(IRBuilderBase &B, const Operation &Op, Value *Address,
                                           PtxType Type) {
  const AtomicOrdering Ordering = orderingOf(Op, AtomicOrdering::Monotonic);
  const Align Width(Type.Bits / 8);
  const auto Operand = [&](unsigned Index) {
    return B.CreateTrunc(Op.input(B, Index), B.getIntNTy(Type.Bits));
  };
  Value *Old = nullptr;
  if (Op.has("cas"))
    Old =
        B.CreateExtractValue(B.CreateAtomicCmpXchg(Address, Operand(1), Operand(2), Width, Ordering,
                                                   AtomicOrdering::Monotonic, scopeOf(B, Op)),
                             0);
  else if (const auto Update = updateOf(Op, Type); Update != AtomicRMWInst::BAD_BINOP)
    Old = B.CreateAtomicRMW(Update, Address, Operand(1), Width, Ordering, scopeOf(B, Op));
  else
    return std::nullopt;
  return Registers(Op.Outputs, toRegister(B, Old));
}

static Registers emitLoad(IRBuilderBase &B, const Operation &Op, Value *Address, PtxType Type) {
  const unsigned Count = std::max(Op.Outputs, 1U);
  auto *Loaded = FixedVectorType::get(B.getIntNTy(Type.Bits), Count);
  LoadInst *Load = B.CreateAlignedLoad(Loaded, Address, Align(bit_floor(Count * Type.Bits / 8)),
                                       Op.has("volatile"));
  Load->setAtomic(orderingOf(Op, AtomicOrdering::NotAtomic), scopeOf(B, Op));
  Registers Results;
  for (unsigned Index = 0; Index < Op.Outputs; ++Index)
    Results.push_back(
        B.CreateIntCast(B.CreateExtractElement(Load, Index), B.getInt64Ty(), Type.IsSigned));
  return Results;
}

static void emitStore(IRBuilderBase &B, const Operation &Op, Value *Address, PtxType Type) {
  const Registers &Parts = Op.Inputs[1];
  Value *Stored = PoisonValue::get(FixedVectorType::get(B.getIntNTy(Type.Bits), Parts.size()));
  for (const auto [Index, Part] : enumerate(Parts))
    Stored = B.CreateInsertElement(Stored, B.CreateTrunc(Part, B.getIntNTy(Type.Bits)), Index);
  B.CreateAlignedStore(Stored, Address, Align(bit_floor(Parts.size() * Type.Bits / 8)),
                       Op.has("volatile"))
      ->setAtomic(orderingOf(Op, AtomicOrdering::NotAtomic), scopeOf(B, Op));
}

/// Only the low half of a register of 128 bits is followed.
static Registers emitWideMove(IRBuilderBase &B, Operation Op, Value *Address) {
  if (Op.Words.front() == "ld") {
    Op.Outputs = 2;
    return {emitLoad(B, Op, Address, {64}).front()};
  }
  Op.Inputs[1].push_back(emitEffect(B, {Effect::Opaque}, Op.Inputs[1], B.getInt64Ty()));
  emitStore(B, Op, Address, {64});
  return {};
}

std::optional<Registers> emitMemoryInstruction(IRBuilderBase &Builder, const Operation &Op) {
  const StringRef Name = Op.Words.front();
  const auto Address = [&](unsigned Index = 0) {
    return Builder.CreateIntToPtr(Op.input(Builder, Index),
                                  Builder.getPtrTy(Op.has("shared") ? SharedAddressSpace : 0));
  };
  if (Name == "tensormap" && !Op.has("global")) {
    Builder.CreateMemSet(Address(), emitEffect(Builder, {Effect::Opaque}, {}, Builder.getInt8Ty()),
                         TensorMapBytes, {});
    return Registers();
  }
  if (Name == "tensormap" && Op.has("cp")) {
    Builder.CreateMemCpy(Builder.CreateIntToPtr(Op.input(Builder, 0), Builder.getPtrTy()), {},
                         Address(1), {}, TensorMapBytes);
    return Registers();
  }
  const auto Types = typesOf(Op);
  if (!Op.hasAddress() || Op.has("async") || Op.has("bulk") || Op.has("param") || Types.empty() ||
      Types.back().Bits < 8)
    return std::nullopt;
  if (Types.back().Bits > 64)
    return (Name == "ld" && Op.Outputs == 1) || (Name == "st" && Op.Inputs.size() > 1)
               ? std::optional(emitWideMove(Builder, Op, Address()))
               : std::nullopt;
  if (Name == "ld" || Name == "ldu")
    return emitLoad(Builder, Op, Address(), Types.back());
  if (Op.Inputs.size() < 2)
    return std::nullopt;
  if (Name == "st") {
    emitStore(Builder, Op, Address(), Types.back());
    return Registers();
  }
  if ((Name == "atom" || Name == "red") && Op.Inputs[1].size() == 1)
    return emitAtomic(Builder, Op, Address(), Types.back());
  return std::nullopt;
}

} // namespace smem
