#include "checks/kernel/ptx/IntegerArithmetic.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/Intrinsics.h"

using namespace llvm;

namespace smem {

namespace {

class IntegerEmitter {
public:
  IntegerEmitter(IRBuilderBase &Builder, const Operation &Op)
      : B(Builder), Op(Op), Name(Op.Words.front()), Types(typesOf(Op)), Source(Types.back()) {}

  std::optional<Registers> emit() const {
    if (Op.has("cc") || Name == "addc" || Name == "subc" || Name == "madc")
      return withCarry();
    Value *Computed = Op.has("sat") ? saturated() : plain();
    if (!Computed || Op.Outputs != 1)
      return std::nullopt;
    if (Op.has("relu"))
      Computed = max(Computed, number(Computed, 0), true);
    return Registers{toRegister(B, Computed)};
  }

private:
  static Value *number(const Value *Like, int64_t Number) {
    return ConstantInt::getSigned(Like->getType(), Number);
  }
  Value *in(unsigned Index, PtxType Type) const {
    return B.CreateTrunc(Op.input(B, Index), B.getIntNTy(Type.Bits));
  }
  Value *in(unsigned Index) const { return in(Index, Source); }
  Value *wide(unsigned Index) const {
    return B.CreateIntCast(in(Index), B.getInt64Ty(), Source.IsSigned);
  }
  Value *narrow(Value *Wide) const { return B.CreateTrunc(Wide, B.getIntNTy(Source.Bits)); }
  Value *min(Value *Left, Value *Right, bool IsSigned) const {
    return B.CreateBinaryIntrinsic(IsSigned ? Intrinsic::smin : Intrinsic::umin, Left, Right);
  }
  Value *max(Value *Left, Value *Right, bool IsSigned) const {
    return B.CreateBinaryIntrinsic(IsSigned ? Intrinsic::smax : Intrinsic::umax, Left, Right);
  }
  Value *lowBits(Value *Count) const {
    return B.CreateSelect(B.CreateICmpULT(Count, B.getInt64(64)),
                          B.CreateNot(B.CreateShl(B.getInt64(-1), Count)), B.getInt64(-1));
  }
  /// The low `Bits` of a register, extended over all of it.
  Value *extended(Value *Register, Value *Bits, bool IsSigned) const {
    Value *Kept = B.CreateAnd(Register, lowBits(Bits));
    Value *Sign = B.CreateXor(lowBits(Bits), B.CreateLShr(lowBits(Bits), 1));
    return IsSigned ? B.CreateSub(B.CreateXor(Kept, Sign), Sign) : Kept;
  }
  Value *part(unsigned Index, unsigned Ordinal, unsigned Bits, bool IsSigned) const {
    return extended(B.CreateLShr(Op.input(B, Index), uint64_t{Ordinal} * Bits), B.getInt64(Bits),
                    IsSigned);
  }
  /// A count of bits, which `clamp` holds to 32 and `wrap` takes modulo 32.
  Value *bitCount(unsigned Index) const {
    Value *Count = part(Index, 0, 32, false);
    return Op.has("clamp") ? min(Count, B.getInt64(32), false) : B.CreateAnd(Count, 31);
  }

  Value *highHalfOfLongProduct() const {
    const auto Partial = [&](unsigned Left, unsigned Right) {
      return B.CreateMul(part(0, Left, 32, false), part(1, Right, 32, false));
    };
    Value *First = B.CreateAdd(Partial(1, 0), B.CreateLShr(Partial(0, 0), 32));
    Value *Second = B.CreateAdd(Partial(0, 1), B.CreateAnd(First, UINT32_MAX));
    Value *High =
        B.CreateAdd(Partial(1, 1), B.CreateAdd(B.CreateLShr(First, 32), B.CreateLShr(Second, 32)));
    for (unsigned Side = 0; Source.IsSigned && Side < 2; ++Side)
      High = B.CreateSub(High, B.CreateAnd(B.CreateAShr(in(Side), 63), in(1 - Side)));
    return High;
  }

  Value *product() const {
    if (Name.ends_with("24"))
      return narrow(B.CreateLShr(
          B.CreateMul(part(0, 0, 24, Source.IsSigned), part(1, 0, 24, Source.IsSigned)),
          Op.has("hi") ? 16 : 0));
    if (Source.Bits > 32)
      return Op.has("hi") ? highHalfOfLongProduct() : B.CreateMul(in(0), in(1));
    Value *Full = B.CreateMul(wide(0), wide(1));
    if (Op.has("wide"))
      return B.CreateTrunc(Full, B.getIntNTy(2 * Source.Bits));
    return narrow(Op.has("hi") ? B.CreateLShr(Full, Source.Bits) : Full);
  }

  Registers withCarry() const {
    const bool Subtracts = Name.starts_with("sub");
    const bool Multiplies = Name.starts_with("mad");
    Value *Sum = Multiplies ? product() : in(0);
    Value *Carries = B.getFalse();
    for (unsigned Index = Multiplies ? 2 : 1; Index < Op.Inputs.size(); ++Index) {
      Value *Next = Subtracts ? B.CreateSub(Sum, in(Index)) : B.CreateAdd(Sum, in(Index));
      Carries = B.CreateOr(B.CreateICmpULT(Subtracts ? Sum : Next, in(Index)), Carries);
      Sum = Next;
    }
    Registers Results{toRegister(B, Sum), toRegister(B, Carries)};
    Results.resize(std::min(Op.Outputs, 2U));
    return Results;
  }

  Value *clamped(Value *Wide, PtxType To) const {
    if (Source.IsSigned && (To.Bits < 64 || !To.IsSigned))
      Wide = max(Wide, B.getInt64(To.IsSigned ? minIntN(To.Bits) : 0), true);
    const uint64_t Most = To.IsSigned ? maxIntN(To.Bits) : maxUIntN(To.Bits);
    return B.CreateTrunc(min(Wide, B.getInt64(Most), Source.IsSigned && To.IsSigned),
                         B.getIntNTy(To.Bits));
  }

  Value *saturated() const {
    if (Name == "add" || Name == "sub")
      return clamped(Name == "add" ? B.CreateAdd(wide(0), wide(1)) : B.CreateSub(wide(0), wide(1)),
                     Source);
    if (Name.starts_with("mad"))
      return clamped(B.CreateAdd(B.CreateSExt(product(), B.getInt64Ty()), wide(2)), Source);
    return Name == "cvt" && !Op.has("pack") ? clamped(wide(0), Types.front()) : nullptr;
  }

  Value *dotProduct() const {
    const unsigned Terms = Name == "dp4a" ? 4 : 2;
    Value *Sum = Op.input(B, 2);
    for (unsigned Term = 0; Term < Terms; ++Term)
      Sum =
          B.CreateAdd(Sum, B.CreateMul(part(0, Term, 32 / Terms, Types.front().IsSigned),
                                       part(1, Term + (Op.has("hi") ? 2 : 0), 8, Source.IsSigned)));
    return narrow(Sum);
  }

  Value *plain() const {
    using I = Instruction;
    const bool Signed = Source.IsSigned;
    const auto Binary = StringSwitch<I::BinaryOps>(Name)
                            .Case("add", I::Add)
                            .Case("sub", I::Sub)
                            .Case("and", I::And)
                            .Case("or", I::Or)
                            .Case("xor", I::Xor)
                            .Case("shl", I::Shl)
                            .Case("shr", Signed ? I::AShr : I::LShr)
                            .Case("div", Signed ? I::SDiv : I::UDiv)
                            .Case("rem", Signed ? I::SRem : I::URem)
                            .Default(I::BinaryOpsEnd);
    if (Binary != I::BinaryOpsEnd)
      return B.CreateBinOp(Binary, in(0), in(1));
    if (Name == "cvt")
      return B.CreateIntCast(in(0), B.getIntNTy(Types.front().Bits), Signed);
    if (Name == "not" || Name == "neg")
      return Name == "not" ? B.CreateNot(in(0)) : B.CreateNeg(in(0));
    if (Name == "cnot")
      return B.CreateIsNull(in(0));
    if (Name == "min" || Name == "max")
      return Name == "min" ? min(in(0), in(1), Signed) : max(in(0), in(1), Signed);
    if (Name == "abs")
      return max(in(0), B.CreateNeg(in(0)), true);
    if (Name == "sad")
      return B.CreateAdd(B.CreateSub(max(in(0), in(1), Signed), min(in(0), in(1), Signed)), in(2));
    if (Name == "slct")
      return B.CreateSelect(B.CreateIsNotNeg(in(2)), in(0, Types.front()), in(1, Types.front()));
    if (Name == "dp4a" || Name == "dp2a")
      return dotProduct();
    if (!Name.starts_with("mul") && !Name.starts_with("mad"))
      return onBits();
    Value *Product = product();
    return Name.starts_with("mul")
               ? Product
               : B.CreateAdd(Product, fromRegister(B, Op.input(B, 2), Product->getType()));
  }

  /// The sum of the rows of the truth table that the last operand selects.
  Value *logicByTable() const {
    Value *Sum = B.getInt64(0);
    for (unsigned Row = 0; Row < 8; ++Row) {
      Value *Term = B.CreateNeg(B.CreateAnd(B.CreateLShr(wide(3), Row), 1));
      for (unsigned Input = 0; Input < 3; ++Input)
        Term = B.CreateAnd(Term,
                           (Row >> (2 - Input) & 1) != 0 ? wide(Input) : B.CreateNot(wide(Input)));
      Sum = B.CreateOr(Sum, Term);
    }
    return narrow(Sum);
  }

  Value *firstTwoJoined() const { return B.CreateOr(B.CreateShl(wide(1), 32), wide(0)); }

  /// A mode of `prmt` stands for four selectors, of which two bits pick one.
  Value *selectorOfBytes() const {
    const uint64_t Selectors = StringSwitch<uint64_t>(Op.Words.back())
                                   .Case("f4e", 0x6543'5432'4321'3210)
                                   .Case("b4e", 0x0123'7012'6701'5670)
                                   .Case("rc8", 0x3333'2222'1111'0000)
                                   .Case("ecl", 0x3333'3222'3211'3210)
                                   .Case("ecr", 0x3210'2210'1110'0000)
                                   .Case("rc16", 0x3232'1010'3232'1010)
                                   .Default(0);
    return Selectors == 0
               ? wide(2)
               : B.CreateLShr(B.getInt64(Selectors), B.CreateShl(B.CreateAnd(wide(2), 3), 4));
  }

  Value *permuted() const {
    Value *Both = firstTwoJoined();
    Value *Selector = selectorOfBytes();
    Value *Whole = B.getInt64(0);
    for (uint64_t Index = 0; Index < 4; ++Index) {
      Value *Own = B.CreateLShr(Selector, 4 * Index);
      Value *Byte =
          B.CreateTrunc(B.CreateLShr(Both, B.CreateShl(B.CreateAnd(Own, 7), 3)), B.getInt8Ty());
      Byte = B.CreateSelect(B.CreateIsNull(B.CreateAnd(Own, 8)), Byte, B.CreateAShr(Byte, 7));
      Whole = B.CreateOr(B.CreateShl(toRegister(B, Byte), 8 * Index), Whole);
    }
    return narrow(Whole);
  }

  /// `fns`: a search downwards is one upwards in the reversed mask.
  Value *nthSetBit() const {
    Value *Down = B.CreateIsNeg(in(2));
    const auto Mirrored = [&](Value *Place) {
      return B.CreateSelect(Down, B.CreateXor(Place, 31), Place);
    };
    Value *Mask = B.CreateSelect(Down, B.CreateUnaryIntrinsic(Intrinsic::bitreverse, in(0)), in(0));
    Value *Range = B.CreateSelect(B.CreateIsNull(in(2)), B.getInt32(1), B.getInt32(UINT32_MAX));
    Mask = B.CreateAnd(Mask, B.CreateShl(Range, Mirrored(in(1))));
    Value *Count = max(in(2), B.CreateNeg(in(2)), true);
    for (unsigned Passed = 1; Passed <= 32; ++Passed)
      Mask = B.CreateSelect(B.CreateICmpUGT(Count, B.getInt32(Passed)),
                            B.CreateAnd(Mask, B.CreateSub(Mask, B.getInt32(1))), Mask);
    return B.CreateSelect(B.CreateIsNull(Mask), B.getInt32(UINT32_MAX),
                          Mirrored(B.CreateBinaryIntrinsic(Intrinsic::cttz, Mask, B.getFalse())));
  }

  Value *highestBit() const {
    Value *Bits =
        Source.IsSigned ? B.CreateXor(in(0), B.CreateAShr(in(0), Source.Bits - 1)) : in(0);
    Value *Leading =
        B.CreateTrunc(B.CreateBinaryIntrinsic(Intrinsic::ctlz, Bits, B.getFalse()), B.getInt32Ty());
    if (Name == "clz")
      return Leading;
    return Op.has("shiftamt") ? B.CreateSelect(B.CreateIsNull(Bits), number(Leading, -1), Leading)
                              : B.CreateSub(number(Leading, Source.Bits - 1), Leading);
  }

  Value *onBits() const {
    if (Name == "popc" || Name == "brev")
      return B.CreateUnaryIntrinsic(Name == "popc" ? Intrinsic::ctpop : Intrinsic::bitreverse,
                                    in(0));
    if (Name == "clz" || Name == "bfind")
      return highestBit();
    if (Name == "fns")
      return nthSetBit();
    if (Name == "prmt")
      return permuted();
    if (Name == "lop3" && Op.Inputs.size() == 4)
      return logicByTable();
    if (Name == "bmsk")
      return narrow(B.CreateShl(lowBits(bitCount(1)), bitCount(0)));
    if (Name == "szext")
      return narrow(extended(wide(0), bitCount(1), Source.IsSigned));
    if (Name == "shf")
      return narrow(Op.has("l") ? B.CreateLShr(B.CreateShl(firstTwoJoined(), bitCount(2)), 32)
                                : B.CreateLShr(firstTwoJoined(), bitCount(2)));
    if (Name == "bfe")
      return narrow(extended(B.CreateBinOp(Source.IsSigned ? Instruction::AShr : Instruction::LShr,
                                           wide(0), part(1, 0, 8, false)),
                             part(2, 0, 8, false), Source.IsSigned));
    if (Name != "bfi")
      return nullptr;
    Value *Field = B.CreateShl(lowBits(part(3, 0, 8, false)), part(2, 0, 8, false));
    return narrow(B.CreateOr(B.CreateAnd(B.CreateShl(wide(0), part(2, 0, 8, false)), Field),
                             B.CreateAnd(wide(1), B.CreateNot(Field))));
  }

  IRBuilderBase &B;
  const Operation &Op;
  StringRef Name;
  SmallVector<PtxType, 2> Types;
  PtxType Source;
};

} // namespace

std::optional<Registers> emitIntegerArithmetic(IRBuilderBase &Builder, const Operation &Op) {
  return IntegerEmitter(Builder, Op).emit();
}

StringRef instructionOfIntrinsic(StringRef Name) {
  return StringSwitch<StringRef>(Name)
      .Case("prmt", "prmt.b32")
      .Case("fns", "fns.b32")
      .Cases({"sad", "sad.i"}, "sad.s32")
      .Cases({"usad", "sad.ui"}, "sad.u32")
      .Cases({"mulhi", "mulhi.i"}, "mul.hi.s32")
      .Cases({"umulhi", "mulhi.ui"}, "mul.hi.u32")
      .Cases({"mul64hi", "mulhi.ll"}, "mul.hi.s64")
      .Cases({"umul64hi", "mulhi.ull"}, "mul.hi.u64")
      .Default("");
}

} // namespace smem
