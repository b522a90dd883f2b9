#include "checks/kernel/ptx/Arithmetic.h"
#include "checks/kernel/ptx/MathFunctions.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/Intrinsics.h"

using namespace llvm;

namespace smem {

namespace {

class ArithmeticEmitter {
public:
  ArithmeticEmitter(IRBuilderBase &Builder, const Operation &Op, ArrayRef<PtxType> Types)
      : B(Builder), Op(Op), Name(Op.Words.front()), Result(Types.front()), Source(Types.back()) {}

  std::optional<Registers> emit() {
    if (Name == "mov" || Name == "cvta")
      return move();
    Value *Computed = nullptr;
    if (Name == "selp")
      Computed = B.CreateSelect(B.CreateIsNotNull(Op.input(B, 2)), Op.input(B, 0), Op.input(B, 1));
    else if (Op.has("cc") || Op.has("sat") || Op.has("satfinite") || Op.has("relu") ||
             !typeOf(Result) || !typeOf(Source))
      return std::nullopt;
    else if (Name == "setp")
      Computed = compare();
    else if (Name == "cvt")
      Computed = convert();
    else
      Computed = Source.IsFloating ? floating() : integer();
    if (!Computed || Op.Outputs != 1)
      return std::nullopt;
    return Registers{toRegister(B, Computed)};
  }

private:
  using Value = llvm::Value;

  Type *typeOf(PtxType Kind) const {
    if (!Kind.IsFloating)
      return Kind.Bits <= 64 ? B.getIntNTy(Kind.Bits) : nullptr;
    Type *Scalar = Kind.Scalar ? Kind.Scalar(B.getContext()) : nullptr;
    return Scalar && Kind.Lanes > 1 ? FixedVectorType::get(Scalar, Kind.Lanes) : Scalar;
  }

  Value *in(unsigned Index) const { return fromRegister(B, Op.input(B, Index), typeOf(Source)); }
  Value *wide(unsigned Index) const {
    return B.CreateIntCast(in(Index), B.getInt64Ty(), Source.IsSigned);
  }
  Value *lowBits(Value *Count) const { return B.CreateNot(B.CreateShl(B.getInt64(-1), Count)); }

  /// Also packs `{lo, hi}` into one register, and unpacks it.
  std::optional<Registers> move() const {
    if (Op.Inputs.empty() || Source.Bits > 64 || Op.Outputs == 0)
      return std::nullopt;
    const Registers &Parts = Op.Inputs.front();
    const auto Cut = [&](Value *Whole, size_t Pieces) {
      return B.CreateAnd(Whole, maskTrailingOnes<uint64_t>(Source.Bits / Pieces));
    };
    Value *Whole = Cut(Parts.front(), Parts.size());
    for (size_t Index = 1; Index < Parts.size(); ++Index)
      Whole = B.CreateOr(
          Whole, B.CreateShl(Cut(Parts[Index], Parts.size()), Index * Source.Bits / Parts.size()));
    if (Op.Outputs == 1)
      return Registers{Whole};
    Registers Results;
    for (unsigned Index = 0; Index < Op.Outputs; ++Index)
      Results.push_back(Cut(B.CreateLShr(Whole, Index * Source.Bits / Op.Outputs), Op.Outputs));
    return Results;
  }

  Value *compare() const {
    using P = CmpInst::Predicate;
    const StringRef Relation = Op.Words[1];
    P Signed = StringSwitch<P>(Relation)
                   .Case("eq", P::ICMP_EQ)
                   .Case("ne", P::ICMP_NE)
                   .Cases({"lt", "lo"}, P::ICMP_SLT)
                   .Cases({"le", "ls"}, P::ICMP_SLE)
                   .Cases({"gt", "hi"}, P::ICMP_SGT)
                   .Cases({"ge", "hs"}, P::ICMP_SGE)
                   .Default(P::BAD_ICMP_PREDICATE);
    const P Real = StringSwitch<P>(Relation)
                       .Case("eq", P::FCMP_OEQ)
                       .Case("ne", P::FCMP_ONE)
                       .Case("neu", P::FCMP_UNE)
                       .Case("lt", P::FCMP_OLT)
                       .Case("le", P::FCMP_OLE)
                       .Case("gt", P::FCMP_OGT)
                       .Case("ge", P::FCMP_OGE)
                       .Default(P::BAD_FCMP_PREDICATE);
    if (Source.Lanes > 1 ||
        (Source.IsFloating ? Real == P::BAD_FCMP_PREDICATE : Signed == P::BAD_ICMP_PREDICATE))
      return nullptr;
    const P Integer =
        Source.IsSigned || Source.IsFloating ? Signed : ICmpInst::getUnsignedPredicate(Signed);
    Value *Holds = B.CreateCmp(Source.IsFloating ? Real : Integer, in(0), in(1));
    if (Op.Inputs.size() < 3)
      return Holds;
    Value *Other = B.CreateIsNotNull(Op.input(B, 2));
    if (Op.has("and"))
      return B.CreateAnd(Holds, Other);
    return Op.has("or") ? B.CreateOr(Holds, Other) : B.CreateXor(Holds, Other);
  }

  Value *convertFloating(unsigned Index, Type *To) const {
    const Intrinsic::ID Rounding = StringSwitch<Intrinsic::ID>(Op.Words[1])
                                       .Case("rni", Intrinsic::rint)
                                       .Case("rzi", Intrinsic::trunc)
                                       .Case("rmi", Intrinsic::floor)
                                       .Case("rpi", Intrinsic::ceil)
                                       .Default(Intrinsic::not_intrinsic);
    Value *From = Rounding ? B.CreateUnaryIntrinsic(Rounding, in(Index)) : in(Index);
    if (!Result.IsFloating)
      return B.CreateFPToSI(From, To);
    // Half and bfloat have one width, so neither extends to the other.
    return B.CreateFPCast(B.CreateFPCast(From, B.getDoubleTy()), To);
  }

  Value *convert() const {
    Type *To = typeOf(Result);
    if (Op.has("pack") || Source.Lanes > 1)
      return nullptr;
    if (Result.Lanes > 1) {
      Value *Pair = B.CreateInsertElement(To, convertFloating(1, To->getScalarType()), uint64_t{0});
      return B.CreateInsertElement(Pair, convertFloating(0, To->getScalarType()), 1);
    }
    if (Source.IsFloating)
      return convertFloating(0, To);
    if (Result.IsFloating)
      return Source.IsSigned ? B.CreateSIToFP(in(0), To) : B.CreateUIToFP(in(0), To);
    return B.CreateIntCast(in(0), To, Source.IsSigned);
  }

  Value *floating() const {
    using I = Instruction;
    if (Op.has("NaN") || Op.has("xorsign") || Result.Bits != Source.Bits)
      return nullptr;
    const auto Binary = StringSwitch<I::BinaryOps>(Name)
                            .Case("add", I::FAdd)
                            .Case("sub", I::FSub)
                            .Case("mul", I::FMul)
                            .Case("div", I::FDiv)
                            .Default(I::BinaryOpsEnd);
    if (Binary != I::BinaryOpsEnd)
      return B.CreateBinOp(Binary, in(0), in(1));
    if (Name == "fma")
      return B.CreateFMA(in(0), in(1), in(2));
    if (Name == "min" || Name == "max")
      return Name == "min" ? B.CreateMinNum(in(0), in(1)) : B.CreateMaxNum(in(0), in(1));
    if (Name == "neg" || Name == "abs")
      return Name == "neg" ? B.CreateFNeg(in(0)) : B.CreateUnaryIntrinsic(Intrinsic::fabs, in(0));
    return Op.Inputs.size() != 1 ? nullptr
                                 : emitMathFunction(B,
                                                    StringSwitch<StringRef>(Name)
                                                        .Case("ex2", "exp2")
                                                        .Case("lg2", "log2")
                                                        .Default(Name),
                                                    in(0));
  }

  Value *product() const {
    if (Source.Bits > 32)
      return Op.has("hi") ? nullptr : B.CreateMul(in(0), in(1));
    Value *Full = B.CreateMul(wide(0), wide(1));
    if (Op.has("wide"))
      return B.CreateTrunc(Full, B.getIntNTy(2 * Source.Bits));
    return B.CreateTrunc(Op.has("hi") ? B.CreateLShr(Full, Source.Bits) : Full, typeOf(Source));
  }

  Value *integer() const {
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
    if (Name == "not" || Name == "neg")
      return Name == "not" ? B.CreateNot(in(0)) : B.CreateNeg(in(0));
    if (Name == "min")
      return B.CreateBinaryIntrinsic(Signed ? Intrinsic::smin : Intrinsic::umin, in(0), in(1));
    if (Name == "max")
      return B.CreateBinaryIntrinsic(Signed ? Intrinsic::smax : Intrinsic::umax, in(0), in(1));
    if (Name == "popc" || Name == "brev")
      return B.CreateUnaryIntrinsic(Name == "popc" ? Intrinsic::ctpop : Intrinsic::bitreverse,
                                    in(0));
    if (Name == "mul" || Name == "mad") {
      Value *Product = product();
      if (!Product || Name == "mul")
        return Product;
      return B.CreateAdd(Product, fromRegister(B, Op.input(B, 2), Product->getType()));
    }
    if (Name == "abs")
      return B.CreateBinaryIntrinsic(Intrinsic::smax, in(0), B.CreateNeg(in(0)));
    return Signed ? nullptr : bitField();
  }

  /// A count of bits, which `clamp` holds to 32 and `wrap` takes modulo 32.
  Value *bitCount(unsigned Index) const {
    return Op.has("clamp") ? B.CreateBinaryIntrinsic(Intrinsic::umin, wide(Index), B.getInt64(32))
                           : B.CreateAnd(wide(Index), 31);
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
    return B.CreateTrunc(Sum, B.getInt32Ty());
  }

  Value *bitField() const {
    if (Name == "bmsk")
      return B.CreateTrunc(B.CreateShl(lowBits(bitCount(1)), bitCount(0)), B.getInt32Ty());
    if (Name == "lop3" && Op.Inputs.size() == 4)
      return logicByTable();
    if (Name == "shf") {
      Value *Both = B.CreateOr(B.CreateShl(wide(1), 32), wide(0));
      return B.CreateTrunc(Op.has("l") ? B.CreateLShr(B.CreateShl(Both, bitCount(2)), 32)
                                       : B.CreateLShr(Both, bitCount(2)),
                           B.getInt32Ty());
    }
    if (Name == "bfe")
      return B.CreateAnd(B.CreateLShr(wide(0), Op.input(B, 1)), lowBits(Op.input(B, 2)));
    if (Name == "bfi") {
      Value *Field = B.CreateShl(lowBits(Op.input(B, 3)), Op.input(B, 2));
      return B.CreateOr(B.CreateAnd(B.CreateShl(wide(0), Op.input(B, 2)), Field),
                        B.CreateAnd(wide(1), B.CreateNot(Field)));
    }
    if (Name == "clz" || (Name == "bfind" && !Op.has("shiftamt"))) {
      Value *Leading = B.CreateBinaryIntrinsic(Intrinsic::ctlz, in(0), B.getFalse());
      return Name == "clz"
                 ? Leading
                 : B.CreateSub(ConstantInt::get(Leading->getType(), Source.Bits - 1), Leading);
    }
    return nullptr;
  }

  IRBuilderBase &B;
  const Operation &Op;
  StringRef Name;
  PtxType Result;
  PtxType Source;
};

} // namespace

std::optional<Registers> emitArithmetic(IRBuilderBase &Builder, const Operation &Op) {
  const auto Types = typesOf(Op);
  if (Op.IsIntrinsic || Types.empty())
    return std::nullopt;
  return ArithmeticEmitter(Builder, Op, Types).emit();
}

} // namespace smem
