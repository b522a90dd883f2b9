#include "checks/kernel/ptx/Arithmetic.h"
#include "checks/kernel/ptx/IntegerArithmetic.h"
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
    if (Name == "selp")
      return Registers{
          B.CreateSelect(B.CreateIsNotNull(Op.input(B, 2)), Op.input(B, 0), Op.input(B, 1))};
    if (!typeOf(Result) || !typeOf(Source))
      return std::nullopt;
    if (Name == "setp" || Name == "set")
      return compare();
    if (!Source.IsFloating && !Result.IsFloating)
      return emitIntegerArithmetic(B, Op);
    if (Op.has("sat") || Op.has("satfinite") || Op.has("relu") || Op.Outputs != 1)
      return std::nullopt;
    Value *Computed = Name == "cvt" ? convert() : floating();
    return Computed ? std::optional(Registers{toRegister(B, Computed)}) : std::nullopt;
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

  /// Also packs `{lo, hi}` into one register, and unpacks it.
  std::optional<Registers> move() const {
    if (Op.Inputs.empty() || Op.Outputs == 0)
      return std::nullopt;
    const Registers &Parts = Op.Inputs.front();
    // Only the low half of a register of 128 bits is followed.
    if (Source.Bits > 64) {
      if (Parts.size() + Op.Outputs > 3)
        return std::nullopt;
      Registers Results(Op.Outputs, emitEffect(B, {Effect::Opaque}, Parts, B.getInt64Ty()));
      Results.front() = Parts.front();
      return Results;
    }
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

  std::optional<Registers> compare() const {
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
      return std::nullopt;
    const P Integer =
        Source.IsSigned || Source.IsFloating ? Signed : ICmpInst::getUnsignedPredicate(Signed);
    Value *Holds = B.CreateCmp(Source.IsFloating ? Real : Integer, in(0), in(1));
    Registers Results;
    for (unsigned Index = 0; Index < Op.Outputs; ++Index) {
      Value *Own = Index == 0 ? Holds : B.CreateNot(Holds);
      if (Op.Inputs.size() > 2)
        Own = B.CreateBinOp(Op.has("and")  ? Instruction::And
                            : Op.has("or") ? Instruction::Or
                                           : Instruction::Xor,
                            Own, B.CreateIsNotNull(Op.input(B, 2)));
      if (Name == "set")
        Own = Result.IsFloating ? B.CreateUIToFP(Own, typeOf(Result))
                                : B.CreateSExt(Own, typeOf(Result));
      Results.push_back(toRegister(B, Own));
    }
    return Results;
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
    return Source.IsSigned ? B.CreateSIToFP(in(0), To) : B.CreateUIToFP(in(0), To);
  }

  Value *floating() const {
    using I = Instruction;
    if (Op.has("NaN") || Op.has("xorsign") || Result.Bits != Source.Bits || !Source.IsFloating ||
        !Result.IsFloating)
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

  IRBuilderBase &B;
  const Operation &Op;
  StringRef Name;
  PtxType Result;
  PtxType Source;
};

} // namespace

/// Reads the response to a `clusterlaunchcontrol.try_cancel`, which `CancelResponse` lays out.
static Registers queryResponse(IRBuilderBase &B, const Operation &Op) {
  const auto Field = [&](std::pair<unsigned, unsigned> Bits) {
    return B.CreateAnd(B.CreateLShr(Op.input(B, 0), Bits.first),
                       maskTrailingOnes<uint64_t>(Bits.second));
  };
  Registers Results;
  for (unsigned Index = 0; Index < Op.Outputs; ++Index) {
    const unsigned Axis = Op.has("y") ? 1 : Op.has("z") ? 2 : Index % 3;
    Results.push_back(
        Field(Op.has("canceled") ? CancelResponse::Succeeded : CancelResponse::Block[Axis]));
  }
  return Results;
}

std::optional<Registers> emitArithmetic(IRBuilderBase &Builder, const Operation &Op) {
  if (!Op.IsIntrinsic && Op.Words.front() == "clusterlaunchcontrol")
    return queryResponse(Builder, Op);
  const auto Types = typesOf(Op);
  if (Op.IsIntrinsic || Types.empty())
    return std::nullopt;
  return ArithmeticEmitter(Builder, Op, Types).emit();
}

} // namespace smem
