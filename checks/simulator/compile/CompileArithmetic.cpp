#include "checks/simulator/ScalarFunctions.h"
#include "checks/simulator/compile/InstructionCompiler.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace smem {

/// A wider mask unpacks a field, and says nothing of which values the field takes.
static constexpr uint64_t WidestBoundingMask = 0x7FFF;

static std::optional<Opcode> opcodeOf(const Instruction &Inst) {
  switch (Inst.getOpcode()) {
  case Instruction::Add:
    return Opcode::Add;
  case Instruction::Sub:
    return Opcode::Sub;
  case Instruction::Mul:
    return Opcode::Mul;
  case Instruction::UDiv:
    return Opcode::UDiv;
  case Instruction::SDiv:
    return Opcode::SDiv;
  case Instruction::URem:
    return Opcode::URem;
  case Instruction::SRem:
    return Opcode::SRem;
  case Instruction::Shl:
    return Opcode::Shl;
  case Instruction::LShr:
    return Opcode::LShr;
  case Instruction::AShr:
    return Opcode::AShr;
  case Instruction::And:
    return Opcode::And;
  case Instruction::Or:
    return Opcode::Or;
  case Instruction::Xor:
    return Opcode::Xor;
  case Instruction::Trunc:
  case Instruction::PtrToInt:
    return Opcode::Truncate;
  case Instruction::SExt:
    return Opcode::SignExtend;
  default:
    return std::nullopt;
  }
}

static std::optional<ScalarFunction> functionOfIntrinsic(Intrinsic::ID Id) {
  using enum ScalarFunction;
  static constexpr std::pair<Intrinsic::ID, ScalarFunction> Table[] = {
      {Intrinsic::smin, SMin},
      {Intrinsic::smax, SMax},
      {Intrinsic::umin, UMin},
      {Intrinsic::umax, UMax},
      {Intrinsic::abs, Abs},
      {Intrinsic::ctpop, PopCount},
      {Intrinsic::ctlz, LeadingZeros},
      {Intrinsic::cttz, TrailingZeros},
      {Intrinsic::bitreverse, Reverse},
      {Intrinsic::fshl, FunnelLeft},
      {Intrinsic::fshr, FunnelRight},
      {Intrinsic::fabs, FAbs},
      {Intrinsic::minnum, FMin},
      {Intrinsic::maxnum, FMax},
      {Intrinsic::fma, Fma},
      {Intrinsic::fmuladd, Fma},
      {Intrinsic::floor, Floor},
      {Intrinsic::ceil, Ceil},
      {Intrinsic::trunc, Trunc},
      {Intrinsic::round, Round},
      {Intrinsic::rint, Rint},
      {Intrinsic::sqrt, Sqrt},
      {Intrinsic::log, Log},
      {Intrinsic::log2, Log2},
      {Intrinsic::exp, Exp},
      {Intrinsic::exp2, Exp2},
      {Intrinsic::pow, Pow}};
  for (const auto [Known, Function] : Table)
    if (Known == Id)
      return Function;
  return std::nullopt;
}

static std::optional<ScalarFunction> functionOf(const Instruction &Inst) {
  using enum ScalarFunction;
  if (const auto *Call = dyn_cast<IntrinsicInst>(&Inst))
    return functionOfIntrinsic(Call->getIntrinsicID());
  switch (Inst.getOpcode()) {
  case Instruction::FAdd:
    return FAdd;
  case Instruction::FSub:
    return FSub;
  case Instruction::FMul:
    return FMul;
  case Instruction::FDiv:
    return FDiv;
  case Instruction::FRem:
    return FRem;
  case Instruction::FNeg:
    return FNeg;
  case Instruction::FCmp:
    return FCompare;
  case Instruction::SIToFP:
    return SignedToFloat;
  case Instruction::UIToFP:
    return UnsignedToFloat;
  case Instruction::FPToSI:
  case Instruction::FPToUI:
    return FloatToInteger;
  case Instruction::FPExt:
  case Instruction::FPTrunc:
    return FloatToFloat;
  default:
    return std::nullopt;
  }
}

static bool boundsItsResult(const Instruction &Inst) {
  if (Inst.getOpcode() != Instruction::And)
    return Inst.isIntDivRem();
  const auto *Mask = dyn_cast<ConstantInt>(Inst.getOperand(1));
  return Mask && Mask->getValue().ule(WidestBoundingMask);
}

namespace {

class ArithmeticCompiler {
public:
  ArithmeticCompiler(const Instruction &Inst, SlotMap &Slots, Program &Output)
      : Inst(Inst), Slots(Slots), Output(Output), Dest(Slots.of(&Inst)),
        Count(Slots.countOf(Inst.getType())) {}

  void compile() {
    if (isa<GetElementPtrInst>(Inst) && Count == 1)
      elementAddress();
    else if (isa<SelectInst>(Inst))
      select();
    else if (isa<InsertValueInst, InsertElementInst, ExtractElementInst, ShuffleVectorInst>(Inst))
      rearrange();
    else if (isa<BitCastInst>(Inst))
      repack();
    else if (!laneByLane())
      compileAsEffect(Inst, {Effect::Opaque, Mode::None, 0, Inst.getOpcode()}, 0, Slots, Output);
  }

private:
  Slot operand(unsigned Index) { return Slots.of(Inst.getOperand(Index)); }
  void emit(Op Next) { Output.Ops.push_back(Next); }
  void move(Slot To, Slot From) { emit({Opcode::Move, 64, 0, To, From}); }
  Slot temporary(Opcode Code, Slot A, Slot B) {
    emit({Code, 64, 0, Slots.fresh(), A, B});
    return Output.Ops.back().Dest;
  }

  void elementAddress() {
    SmallMapVector<llvm::Value *, APInt, 4> Scaled;
    APInt Offset(Slots.Layout.getIndexTypeSizeInBits(Inst.getType()), 0);
    cast<GEPOperator>(Inst).collectOffset(Slots.Layout, Offset.getBitWidth(), Scaled, Offset);
    Slot Base = operand(0);
    for (const auto &[Index, Scale] : Scaled) {
      emit({Opcode::Index, static_cast<uint8_t>(widthOf(*Index->getType())), 0, Dest, Base,
            Slots.of(Index), static_cast<Slot>(Scale.getZExtValue())});
      Base = Dest;
    }
    if (Base != Dest || !Offset.isZero())
      emit({Opcode::Add, 64, 0, Dest, Base, Slots.number(Offset.getSExtValue())});
  }

  void select() {
    const unsigned Stride = Inst.getOperand(0)->getType()->isVectorTy() ? 1 : 0;
    for (unsigned Lane = 0; Lane < Count; ++Lane)
      emit({Opcode::Select, 64, 0, Dest + Lane, operand(0) + Lane * Stride, operand(1) + Lane,
            operand(2) + Lane});
  }

  void rearrange() {
    const unsigned Sources = Slots.countOf(Inst.getOperand(0)->getType());
    if (const auto *Shuffle = dyn_cast<ShuffleVectorInst>(&Inst)) {
      for (const auto [Lane, Picked] : enumerate(Shuffle->getShuffleMask())) {
        const unsigned From = std::max(Picked, 0);
        move(Dest + Lane, operand(From / Sources) + From % Sources);
      }
      return;
    }
    if (isa<ExtractElementInst>(Inst)) {
      move(Dest, operand(0));
      for (unsigned Lane = 1; Lane < Sources; ++Lane)
        emit({Opcode::Select, 64, 0, Dest, temporary(Opcode::Equal, operand(1), Slots.number(Lane)),
              operand(0) + Lane, Dest});
      return;
    }
    unsigned First = 0;
    if (const auto *Insert = dyn_cast<InsertValueInst>(&Inst)) {
      First = leavesBefore(Inst.getType(), Insert->getIndices(), Slots.Layout);
    } else if (const auto *Known = dyn_cast<ConstantInt>(Inst.getOperand(2))) {
      First = Known->getZExtValue();
    } else {
      for (unsigned Lane = 0; Lane < Count; ++Lane)
        emit({Opcode::Select, 64, 0, Dest + Lane,
              temporary(Opcode::Equal, operand(2), Slots.number(Lane)), operand(1),
              operand(0) + Lane});
      return;
    }
    const unsigned Inserted = Slots.countOf(Inst.getOperand(1)->getType());
    for (unsigned Lane = 0; Lane < Count; ++Lane)
      move(Dest + Lane, Lane - First < Inserted ? operand(1) + Lane - First : operand(0) + Lane);
  }

  /// The same bits, cut into leaves of another width.
  void repack() {
    const auto LeafBits = [](const Type *Whole) {
      return std::min(Whole->getScalarSizeInBits(), 64U);
    };
    const unsigned From = LeafBits(Inst.getOperand(0)->getType());
    const unsigned To = LeafBits(Inst.getType());
    const unsigned Sources = Slots.countOf(Inst.getOperand(0)->getType());
    for (unsigned Lane = 0; Lane < Count; ++Lane) {
      const unsigned Begin = Lane * To;
      Slot Packed = temporary(Opcode::LShr, operand(0) + Begin / From, Slots.number(Begin % From));
      for (unsigned Next = Begin / From + 1; Next * From < Begin + To && Next < Sources; ++Next)
        Packed =
            temporary(Opcode::Or, Packed,
                      temporary(Opcode::Shl, operand(0) + Next, Slots.number(Next * From - Begin)));
      emit({Opcode::Truncate, static_cast<uint8_t>(To), 0, Dest + Lane, Packed});
    }
  }

  static Op comparison(const ICmpInst &Compare, Op Operands) {
    if (ICmpInst::isGT(Compare.getPredicate()) || ICmpInst::isGE(Compare.getPredicate()))
      std::swap(Operands.A, Operands.B);
    if (Compare.isEquality())
      Operands.Code = Compare.isTrueWhenEqual() ? Opcode::Equal : Opcode::NotEqual;
    else if (Compare.isSigned())
      Operands.Code = Compare.isTrueWhenEqual() ? Opcode::LessOrEqual : Opcode::Less;
    else
      Operands.Code = Compare.isTrueWhenEqual() ? Opcode::BelowOrEqual : Opcode::Below;
    return Operands;
  }

  bool laneByLane() {
    const auto Code = opcodeOf(Inst);
    const auto Function = functionOf(Inst);
    if (!Code && !Function && !isa<ICmpInst>(Inst))
      return false;
    const Type *Source = Inst.getOperand(0)->getType()->getScalarType();
    if (Source->getPrimitiveSizeInBits() > 64 || Inst.getType()->getScalarSizeInBits() > 64)
      return false;
    const unsigned Given =
        isa<CallInst>(Inst) ? cast<CallInst>(Inst).arg_size() : Inst.getNumOperands();
    for (unsigned Lane = 0; Lane < Count; ++Lane) {
      const auto In = [&](unsigned Index) {
        if (Index >= Given)
          return Slots.number(isa<CastInst>(Inst) ? widthOf(*Source) : 0);
        return operand(Index) + (Inst.getOperand(Index)->getType()->isVectorTy() ? Lane : 0);
      };
      const unsigned Width =
          widthOf(isa<CmpInst>(Inst) ? *Source : *Inst.getType()->getScalarType());
      Op Next{Code.value_or(Opcode::Compute),
              static_cast<uint8_t>(Width),
              0,
              Dest + Lane,
              In(0),
              In(1)};
      if (Function) {
        Next.Extra = static_cast<uint16_t>(*Function);
        Next.C = isa<FCmpInst>(Inst) ? Slots.number(cast<FCmpInst>(Inst).getPredicate()) : In(2);
      } else if (const auto *Compare = dyn_cast<ICmpInst>(&Inst)) {
        Next = comparison(*Compare, Next);
      } else {
        Next.Extra = Code == Opcode::SignExtend ? widthOf(*Source) : boundsItsResult(Inst);
      }
      emit(Next);
    }
    return true;
  }

  const Instruction &Inst;
  SlotMap &Slots;
  Program &Output;
  Slot Dest;
  unsigned Count;
};

} // namespace

void compileArithmetic(const Instruction &Inst, SlotMap &Slots, Program &Output) {
  ArithmeticCompiler(Inst, Slots, Output).compile();
}

} // namespace smem
