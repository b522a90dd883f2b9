#include "checks/kernel/ptx/Operation.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace smem {

Operation::Operation(StringRef Name, bool IsIntrinsic) : IsIntrinsic(IsIntrinsic) {
  SplitString(Name, Words, "._:");
  if (Words.empty())
    Words.push_back(Name);
}

llvm::Value *Operation::input(IRBuilderBase &Builder, unsigned Index, uint64_t Default) const {
  return Index < Inputs.size() && !Inputs[Index].empty() ? Inputs[Index].front()
                                                         : Builder.getInt64(Default);
}

unsigned Operation::numberAfter(StringRef Prefix) const {
  unsigned Number = 0;
  for (StringRef Word : drop_begin(Words))
    if (Word.consume_front(Prefix) && !Word.consumeInteger(10, Number))
      return Number;
  return 0;
}

Registers Operation::allInputs() const {
  Registers All;
  for (const Registers &Operand : Inputs)
    append_range(All, Operand);
  return All;
}

static std::optional<PtxType> readType(StringRef Word) {
  if (Word == "pred")
    return PtxType{1};
  if (Word.starts_with("e4m3") || Word.starts_with("e5m2"))
    return PtxType{Word.ends_with("x2") ? 16U : 8U, false, true};
  PtxType Type;
  using Maker = decltype(Type.Scalar);
  Type.Scalar = StringSwitch<Maker>(Word)
                    .Cases({"f16", "f16x2"}, llvm::Type::getHalfTy)
                    .Cases({"bf16", "bf16x2"}, llvm::Type::getBFloatTy)
                    .Case("f32", llvm::Type::getFloatTy)
                    .Case("f64", llvm::Type::getDoubleTy)
                    .Default(nullptr);
  Type.IsFloating = Word.consume_front("bf") || Word.consume_front("tf") || Word.consume_front("f");
  Type.IsSigned = !Type.IsFloating && Word.consume_front("s");
  if (!Type.IsFloating && !Type.IsSigned && !Word.consume_front("u") && !Word.consume_front("b"))
    return std::nullopt;
  Type.Lanes = Word.consume_back("x2") ? 2 : 1;
  if (Word.getAsInteger(10, Type.Bits) || !isPowerOf2_32(Type.Bits) || Type.Bits > 128)
    return std::nullopt;
  // Packed integers are as far from plain arithmetic as floats are.
  Type.IsFloating |= Type.Lanes > 1;
  Type.Bits *= Type.Lanes;
  return Type;
}

SmallVector<PtxType, 2> typesOf(const Operation &Op) {
  SmallVector<PtxType, 2> Types;
  for (const StringRef Word : drop_begin(Op.Words))
    if (const auto Type = readType(Word))
      Types.push_back(*Type);
  return Types;
}

static IntegerType *bitsOf(IRBuilderBase &Builder, const Type *Typed) {
  return Builder.getIntNTy(Typed->getPrimitiveSizeInBits());
}

llvm::Value *toRegister(IRBuilderBase &Builder, llvm::Value *Typed) {
  if (Typed->getType()->isPointerTy())
    return Builder.CreatePtrToInt(Typed, Builder.getInt64Ty());
  if (Typed->getType()->getPrimitiveSizeInBits() == 0)
    return Builder.getInt64(0);
  return Builder.CreateZExtOrTrunc(Builder.CreateBitCast(Typed, bitsOf(Builder, Typed->getType())),
                                   Builder.getInt64Ty());
}

llvm::Value *fromRegister(IRBuilderBase &Builder, llvm::Value *Register, Type *Type) {
  if (Type->isPointerTy())
    return Builder.CreateIntToPtr(Register, Type);
  if (Type->getPrimitiveSizeInBits() == 0)
    return Constant::getNullValue(Type);
  return Builder.CreateBitCast(Builder.CreateZExtOrTrunc(Register, bitsOf(Builder, Type)), Type);
}

Registers emitEffectWithOutputs(IRBuilderBase &Builder, EffectSpec Spec,
                                ArrayRef<llvm::Value *> Operands, unsigned Outputs) {
  if (Outputs == 1)
    return {emitEffect(Builder, Spec, Operands, Builder.getInt64Ty())};
  llvm::Value *All =
      emitEffect(Builder, Spec, Operands, ArrayType::get(Builder.getInt64Ty(), Outputs));
  Registers Results;
  for (unsigned Index = 0; Index < Outputs; ++Index)
    Results.push_back(Builder.CreateExtractValue(All, Index));
  return Results;
}

} // namespace smem
