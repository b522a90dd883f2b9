#include "checks/kernel/ptx/Arithmetic.h"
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
    else if (Op.has("cc") || Op.has("sat") || !typeOf(Result) || !typeOf(Source))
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
    if (any_of(Op.Words, [](StringRef Word) { return Word.ends_with("x2") || Word == "tf32"; }))
      return nullptr;
    if (Kind.Bits == 32)
      return B.getFloatTy();
    return Kind.Bits == 64 ? B.getDoubleTy() : nullptr;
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
    if (Signed == P::BAD_ICMP_PREDICATE || Source.IsFloating)
      return nullptr;
    Value *Holds = B.CreateICmp(Source.IsSigned ? Signed : ICmpInst::getUnsignedPredicate(Signed),
                                in(0), in(1));
    if (Op.Inputs.size() < 3)
      return Holds;
    Value *Other = B.CreateIsNotNull(Op.input(B, 2));
    if (Op.has("and"))
      return B.CreateAnd(Holds, Other);
    return Op.has("or") ? B.CreateOr(Holds, Other) : B.CreateXor(Holds, Other);
  }

  Value *convert() const {
    if (Op.has("pack") || Source.IsFloating)
      return nullptr;
    if (Result.IsFloating)
      return Source.IsSigned ? B.CreateSIToFP(in(0), typeOf(Result))
                             : B.CreateUIToFP(in(0), typeOf(Result));
    return B.CreateIntCast(in(0), typeOf(Result), Source.IsSigned);
  }

  Value *floating() const {
    if (Name == "add")
      return B.CreateFAdd(in(0), in(1));
    if (Name == "sub")
      return B.CreateFSub(in(0), in(1));
    if (Name == "mul")
      return B.CreateFMul(in(0), in(1));
    if (Name == "min" || Name == "max")
      return Name == "min" ? B.CreateMinNum(in(0), in(1)) : B.CreateMaxNum(in(0), in(1));
    return nullptr;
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
    return Signed ? nullptr : bitField();
  }

  Value *bitField() const {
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
