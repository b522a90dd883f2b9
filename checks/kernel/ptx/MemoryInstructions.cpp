#include "checks/kernel/ptx/MemoryInstructions.h"
#include "checks/model/Markers.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace smem {

static AtomicOrdering orderingOf(const Operation &Op, AtomicOrdering Default) {
  if (Op.has("acq"))
    return AtomicOrdering::AcquireRelease;
  if (Op.has("acquire"))
    return AtomicOrdering::Acquire;
  if (Op.has("release"))
    return AtomicOrdering::Release;
  return Op.has("relaxed") ? AtomicOrdering::Monotonic : Default;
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
    Old = B.CreateExtractValue(B.CreateAtomicCmpXchg(Address, Operand(1), Operand(2), Width,
                                                     Ordering, AtomicOrdering::Monotonic),
                               0);
  else if (const auto Update = updateOf(Op, Type); Update != AtomicRMWInst::BAD_BINOP)
    Old = B.CreateAtomicRMW(Update, Address, Operand(1), Width, Ordering);
  else
    return std::nullopt;
  return Registers(Op.Outputs, toRegister(B, Old));
}

static Registers emitLoad(IRBuilderBase &B, const Operation &Op, Value *Address, PtxType Type) {
  const unsigned Count = std::max(Op.Outputs, 1U);
  auto *Loaded = FixedVectorType::get(B.getIntNTy(Type.Bits), Count);
  LoadInst *Load = B.CreateAlignedLoad(Loaded, Address, Align(bit_floor(Count * Type.Bits / 8)),
                                       Op.has("volatile"));
  Load->setAtomic(orderingOf(Op, AtomicOrdering::NotAtomic));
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
      ->setAtomic(orderingOf(Op, AtomicOrdering::NotAtomic));
}

std::optional<Registers> emitMemoryInstruction(IRBuilderBase &Builder, const Operation &Op) {
  const StringRef Name = Op.Words.front();
  const auto Types = typesOf(Op);
  if (!Op.HasAddress || Op.has("async") || Op.has("bulk") || Op.has("param") || Types.empty() ||
      Types.back().Bits < 8 || Types.back().Bits > 64)
    return std::nullopt;
  const auto Address = [&] {
    return Builder.CreateIntToPtr(Op.input(Builder, 0),
                                  Builder.getPtrTy(Op.has("shared") ? SharedAddressSpace : 0));
  };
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
