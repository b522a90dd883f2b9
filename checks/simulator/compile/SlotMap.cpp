#include "checks/simulator/compile/SlotMap.h"
#include "checks/kernel/KernelCode.h"
#include "checks/simulator/ScalarFunctions.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include <bit>

using namespace llvm;

namespace smem {

/// Locals beyond this many bytes a thread are kept in `address::LargeLocal`.
static constexpr uint64_t MaxFrameBytes = uint64_t{16} * 1024;
/// The size of a GPU's constant bank. Larger tables read as input.
static constexpr uint64_t MaxTableBytes = uint64_t{64} * 1024;

static void addLeaves(Type *Whole, uint64_t Offset, const DataLayout &Layout,
                      SmallVectorImpl<Leaf> &Leaves) {
  const auto Repeat = [&](Type *Element, uint64_t Count) {
    for (uint64_t Index = 0; Index < Count; ++Index)
      addLeaves(Element, Offset + Index * Layout.getTypeAllocSize(Element), Layout, Leaves);
  };
  if (auto *Structure = dyn_cast<StructType>(Whole))
    for (const auto [Index, Member] : enumerate(Structure->elements()))
      addLeaves(Member, Offset + Layout.getStructLayout(Structure)->getElementOffset(Index), Layout,
                Leaves);
  else if (auto *Array = dyn_cast<ArrayType>(Whole))
    Repeat(Array->getElementType(), Array->getNumElements());
  else if (auto *Vector = dyn_cast<FixedVectorType>(Whole))
    Repeat(Vector->getElementType(), Vector->getNumElements());
  else if (Whole->getPrimitiveSizeInBits() > 64)
    Repeat(Type::getInt64Ty(Whole->getContext()), divideCeil(Whole->getPrimitiveSizeInBits(), 64));
  else if (Whole->isSized())
    Leaves.push_back({Offset, Whole});
}

SmallVector<Leaf, 4> leavesOf(Type *Whole, const DataLayout &Layout) {
  SmallVector<Leaf, 4> Leaves;
  addLeaves(Whole, 0, Layout, Leaves);
  return Leaves;
}

unsigned leavesBefore(Type *Whole, ArrayRef<unsigned> Indices, const DataLayout &Layout) {
  unsigned Count = 0;
  for (const unsigned Index : Indices) {
    for (unsigned Earlier = 0; Earlier < Index; ++Earlier)
      Count += leavesOf(ExtractValueInst::getIndexedType(Whole, Earlier), Layout).size();
    Whole = ExtractValueInst::getIndexedType(Whole, Index);
  }
  return Count;
}

SlotMap::SlotMap(Program &Output, const Slice &Kept)
    : Layout(Output.Code->Subject->Body->getDataLayout()), Output(Output), Kept(Kept),
      NextBuffer(Output.Code->Subject->Fields.size()) {
  Output.Parameters.resize(Output.Code->Subject->Body->arg_size());
  for (const auto [Index, Variable] : enumerate(Output.Code->Subject->Variables))
    Globals[Variable.Global] = {address::ofShared(0, Variable.Offset), 0,
                                static_cast<OriginId>(Index + 1)};
}

Slot SlotMap::fresh(unsigned Count) {
  return std::exchange(Output.Registers, Output.Registers + Count);
}

Slot SlotMap::placeAll(ArrayRef<Value> Known) {
  const Slot First = fresh(Known.size());
  for (const auto [Index, Scalar] : enumerate(Known))
    Output.Constants.emplace_back(First + Index, Scalar);
  return First;
}

Slot SlotMap::constant(Value Known) {
  const auto [Entry, IsNew] = Constants.try_emplace({Known.Bits, Known.Taint, Known.Origin});
  if (IsNew)
    Entry->second = placeAll(Known);
  return Entry->second;
}

Slot SlotMap::of(const llvm::Value *Operand) {
  if (const auto Known = Slots.find(Operand); Known != Slots.end())
    return Known->second;
  const Slot First = place(Operand);
  Slots[Operand] = First;
  return First;
}

/// Values are kept zero-extended and untyped, so these casts change nothing.
static bool keepsBits(const Instruction &Inst) {
  const auto Bits = [](const Type *Typed) {
    return Typed->isPtrOrPtrVectorTy() ? 64 : Typed->getScalarSizeInBits();
  };
  if (!isa<ZExtInst, BitCastInst, AddrSpaceCastInst, IntToPtrInst, PtrToIntInst, FreezeInst>(Inst))
    return false;
  const unsigned From = Bits(Inst.getOperand(0)->getType());
  const unsigned To = Bits(Inst.getType());
  return From == To || (!isa<BitCastInst>(Inst) && From < To && To <= 64);
}

static const ConstantInt *constantLane(const Instruction &Inst) {
  const auto *Pick = dyn_cast<ExtractElementInst>(&Inst);
  const auto *Lane = Pick ? dyn_cast<ConstantInt>(Pick->getIndexOperand()) : nullptr;
  return Lane && Lane->getValue().ult(
                     cast<FixedVectorType>(Pick->getVectorOperandType())->getNumElements())
             ? Lane
             : nullptr;
}

bool SlotMap::isFree(const Instruction &Inst) const {
  const auto Spec = effectOf(Inst);
  return keepsBits(Inst) || constantLane(Inst) ||
         isa<ExtractValueInst, AllocaInst, PHINode>(Inst) ||
         (Spec && Spec->Kind == Effect::Special);
}

bool SlotMap::isRead(const Instruction &Inst) const {
  return any_of(Inst.users(),
                [&](const User *Reader) { return Kept.contains(cast<Instruction>(Reader)); });
}

Value SlotMap::allocateLocal(uint64_t Size, uint64_t Alignment) {
  const uint64_t Offset = alignTo(Output.FrameBytes, std::max<uint64_t>(Alignment, 4));
  if (Size > MaxFrameBytes || Offset + Size > MaxFrameBytes)
    return {address::LargeLocal + (LargeLocals++ % 256 << address::BufferShift)};
  Output.FrameBytes = alignTo(Offset + Size, 4);
  return {address::Local + Offset};
}

Slot SlotMap::placeInstruction(const Instruction &Inst) {
  const unsigned Count = countOf(Inst.getType());
  if (!Kept.contains(&Inst)) {
    const Value Missing{0, basis::Sliced};
    return Count == 1 ? constant(Missing) : placeAll(SmallVector<Value>(Count, Missing));
  }
  if (keepsBits(Inst))
    return of(Inst.getOperand(0));
  if (const ConstantInt *Lane = constantLane(Inst))
    return of(Inst.getOperand(0)) + Lane->getZExtValue() * Count;
  if (const auto *Member = dyn_cast<ExtractValueInst>(&Inst))
    return of(Inst.getOperand(0)) +
           leavesBefore(Inst.getOperand(0)->getType(), Member->getIndices(), Layout);
  if (const auto *Local = dyn_cast<AllocaInst>(&Inst)) {
    const Value Address =
        allocateLocal(Local->getAllocationSize(Layout).value_or(TypeSize::getFixed(UINT32_MAX)),
                      Local->getAlign().value());
    return address::isLargeLocal(Address.Bits) ? Output.LargeLocals.emplace_back(placeAll(Address))
                                               : constant(Address);
  }
  if (const auto Spec = effectOf(Inst); Spec && Spec->Kind == Effect::Special) {
    const auto [Entry, IsNew] =
        Specials.try_emplace(std::bit_cast<uint64_t>(*Spec), Output.Registers);
    if (IsNew)
      Output.Specials.emplace_back(fresh(), *Spec);
    return Entry->second;
  }
  return fresh(Count);
}

static bool isOnlyFollowed(const llvm::Argument &Pointer) {
  SmallSetVector<const llvm::Value *, 16> Derived;
  Derived.insert(&Pointer);
  for (size_t Next = 0; Next != Derived.size(); ++Next)
    for (const User *Each : Derived[Next]->users()) {
      const auto *Store = dyn_cast<StoreInst>(Each);
      if (isa<GetElementPtrInst, AddrSpaceCastInst, PHINode, SelectInst, FreezeInst>(Each))
        Derived.insert(Each);
      else if (Store ? Store->getValueOperand() == Derived[Next]
                     : !isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst, CallInst>(Each))
        return false;
    }
  return true;
}

Slot SlotMap::place(const llvm::Value *Operand) {
  if (const auto *Inst = dyn_cast<Instruction>(Operand))
    return placeInstruction(*Inst);
  if (const auto *Given = dyn_cast<llvm::Argument>(Operand)) {
    Program::Parameter &Parameter = Output.Parameters[Given->getArgNo()].emplace();
    if (!Given->hasByValAttr()) {
      Parameter.Register =
          placeAll(SmallVector<Value>(countOf(Given->getType()), {0, basis::Data}));
      Parameter.IsOnlyFollowed = Given->getType()->isPointerTy() && isOnlyFollowed(*Given);
      return Parameter.Register;
    }
    const Value Address = allocateLocal(Given->getPassPointeeByValueCopySize(Layout),
                                        Given->getParamAlign().valueOrOne().value());
    if (Address.Bits >= address::LargeLocal)
      Output.Parameters[Given->getArgNo()].reset();
    else
      Parameter = {0, Address.Bits - address::Local,
                   Output.FrameBytes - (Address.Bits - address::Local)};
    return constant(Address);
  }
  SmallVector<Value> Scalars;
  if (const auto *Known = dyn_cast<Constant>(Operand))
    flatten(*Known, Scalars);
  return Scalars.size() == 1 ? constant(Scalars.front()) : placeAll(Scalars);
}

void SlotMap::flatten(const Constant &Whole, SmallVectorImpl<Value> &Scalars) {
  const unsigned Count = countOf(Whole.getType());
  const auto *Wide = dyn_cast<ConstantInt>(&Whole);
  if (Whole.getType()->isAggregateType() || Whole.getType()->isVectorTy()) {
    const size_t End = Scalars.size() + Count;
    for (unsigned Index = 0; Scalars.size() < End && Whole.getAggregateElement(Index); ++Index)
      flatten(*Whole.getAggregateElement(Index), Scalars);
    Scalars.resize(End, {0, basis::MadeUp});
  } else if (Count > 1) {
    for (unsigned Index = 0; Index < Count; ++Index)
      Scalars.push_back({Wide ? Wide->getValue().getRawData()[Index] : 0});
  } else {
    Scalars.push_back(evaluate(Whole));
  }
}

Value SlotMap::evaluate(const Constant &Scalar) {
  if (const auto *Integer = dyn_cast<ConstantInt>(&Scalar))
    return {Integer->getValue().getRawData()[0]};
  if (const auto *Floating = dyn_cast<ConstantFP>(&Scalar))
    return {Floating->getValue().bitcastToAPInt().getZExtValue()};
  if (const auto *Global = dyn_cast<GlobalVariable>(&Scalar))
    return addressOf(*Global);
  if (isa<GlobalValue>(Scalar))
    return {address::ofBuffer(NextBuffer++)};
  const auto *Expression = dyn_cast<ConstantExpr>(&Scalar);
  if (!Expression)
    return {};
  Value Result = evaluate(*Expression->getOperand(0));
  APInt Offset(Layout.getIndexSizeInBits(0), 0);
  if (const auto *Element = dyn_cast<GEPOperator>(Expression);
      Element && Element->accumulateConstantOffset(Layout, Offset)) {
    Result.Bits += Offset.getSExtValue();
  } else if (Expression->getOpcode() == Instruction::Add) {
    const Value Right = evaluate(*Expression->getOperand(1));
    Result = {Result.Bits + Right.Bits, Result.Taint | Right.Taint,
              Result.Origin ? Result.Origin : Right.Origin};
  } else if (Expression->getOpcode() == Instruction::Sub) {
    const Value Right = evaluate(*Expression->getOperand(1));
    Result = {Result.Bits - Right.Bits, Result.Taint | Right.Taint,
              Right.Origin ? 0 : Result.Origin};
  } else if (Expression->getOpcode() == Instruction::Xor) {
    Result.Bits ^= evaluate(*Expression->getOperand(1)).Bits;
  } else if (!Expression->isCast()) {
    Result.Taint |= basis::MadeUp;
  }
  Result.Bits &= maskTrailingOnes<uint64_t>(widthOf(*Scalar.getType()));
  return Result;
}

/// A variable that is not `const` holds whatever the host last put there, unless it is a table
/// in constant memory that its declaration fills.
static std::optional<std::vector<uint8_t>> contentsOf(const GlobalVariable &Global,
                                                      const DataLayout &Layout) {
  constexpr unsigned ConstantAddressSpace = 4;
  if (!Global.hasInitializer())
    return std::nullopt;
  auto *Initial = const_cast<Constant *>(Global.getInitializer());
  const uint64_t Size = Layout.getTypeAllocSize(Global.getValueType());
  const bool IsFixed = Global.isConstant() && !Global.isExternallyInitialized();
  const bool IsFilled = !Initial->isNullValue() && !isa<UndefValue>(Initial) &&
                        (Global.isConstant() || Global.getAddressSpace() == ConstantAddressSpace);
  if (Size > MaxTableBytes || Initial->needsRelocation() || (!IsFixed && !IsFilled))
    return std::nullopt;
  std::vector<uint8_t> Bytes(Size);
  if (const auto *Plain = dyn_cast<ConstantDataSequential>(Initial)) {
    copy(Plain->getRawDataValues(), Bytes.begin());
    return Bytes;
  }
  for (uint64_t Offset = 0; Offset < Size; ++Offset)
    if (const auto *Byte = dyn_cast_or_null<ConstantInt>(ConstantFoldLoadFromConst(
            Initial, Type::getInt8Ty(Global.getContext()), APInt(64, Offset), Layout)))
      Bytes[Offset] = Byte->getZExtValue();
  return Bytes;
}

Value SlotMap::addressOf(const GlobalVariable &Global) {
  const auto [Entry, IsNew] = Globals.try_emplace(&Global);
  if (!IsNew)
    return Entry->second;
  if (auto Contents = contentsOf(Global, Layout)) {
    Entry->second.Bits = address::Table + (uint64_t{Output.Tables.size()} << address::BufferShift);
    Output.Tables.push_back(std::move(*Contents));
  } else {
    Entry->second.Bits = address::ofBuffer(NextBuffer++);
  }
  return Entry->second;
}

} // namespace smem
