#include "checks/kernel/Idioms.h"
#include "checks/kernel/KernelCode.h"
#include "checks/kernel/MemoryUse.h"
#include "checks/model/Markers.h"
#include "checks/simulator/ScalarFunctions.h"
#include "checks/simulator/compile/InstructionCompiler.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace smem {

static ScalarKind kindOf(const Type &Scalar) {
  if (Scalar.isPointerTy())
    return ScalarKind::Pointer;
  return Scalar.isFloatingPointTy() ? ScalarKind::Floating : ScalarKind::Integer;
}

static Slot addAccess(const Instruction &Inst, Type *Element, unsigned Count, Align Stated,
                      SlotMap &Slots, Program &Output) {
  AccessInfo Info;
  Info.Site = Output.Code->siteOf(Inst);
  Info.Count = Count;
  Info.ElementBytes = Inst.getDataLayout().getTypeStoreSize(Element);
  Info.ElementBits = widthOf(*Element);
  Info.Alignment = neededAlignment(Stated.value(), uint64_t{Count} * Info.ElementBytes);
  Info.Kind = kindOf(*Element);
  Info.Ordering = orderingOf(Inst);
  Info.IsVolatile = Inst.isVolatile();
  Info.IsOfBlock =
      getAtomicSyncScopeID(&Inst) == Inst.getContext().getOrInsertSyncScopeID(BlockScope);
  Info.IsAlwaysShared = memoryUseOf(Inst).IsAlwaysShared;
  if (Info.Site != NoSite)
    if (const llvm::Value *Index = Output.Code->Sites[Info.Site].Member.Index)
      Info.MemberIndex = Slots.of(Index);
  const auto *Update = dyn_cast<AtomicRMWInst>(&Inst);
  Info.Update = Update ? Update->getOperation() : AtomicRMWInst::BAD_BINOP;
  Output.Accesses.push_back(Info);
  return Output.Accesses.size() - 1;
}

/// A vector is one access, and a structure one for each member.
static void compileLoadOrStore(const Instruction &Inst, SlotMap &Slots, Program &Output) {
  const bool Loads = isa<LoadInst>(Inst);
  const Opcode Code = Loads ? Opcode::Load : Opcode::Store;
  const Slot Values = Slots.of(Loads ? &Inst : Inst.getOperand(0));
  const Slot Address = Slots.of(getLoadStorePointerOperand(&Inst));
  const Align Stated = getLoadStoreAlignment(&Inst);
  Type *Whole = getLoadStoreType(&Inst);
  const auto Leaves = leavesOf(Whole, Slots.Layout);
  if (!Whole->isAggregateType()) {
    Output.Ops.push_back({Code, 64, 0, Values, Address, 0,
                          addAccess(Inst, Leaves[0].Type, Leaves.size(), Stated, Slots, Output)});
    return;
  }
  for (const auto [Index, Member] : enumerate(Leaves)) {
    const Slot Inside = Slots.fresh();
    Output.Ops.push_back({Opcode::Add, 64, 0, Inside, Address, Slots.number(Member.Offset)});
    Output.Ops.push_back(
        {Code, 64, 0, static_cast<Slot>(Values + Index), Inside, 0,
         addAccess(Inst, Member.Type, 1, commonAlignment(Stated, Member.Offset), Slots, Output)});
  }
}

static void compileAtomic(const Instruction &Inst, SlotMap &Slots, Program &Output) {
  Type *Whole = Inst.getOperand(1)->getType();
  if (Slots.countOf(Whole) != 1) {
    compileAsEffect(Inst, {Effect::Call}, 0, Slots, Output);
    return;
  }
  Slot Operand = Slots.of(Inst.getOperand(1));
  if (isa<AtomicCmpXchgInst>(Inst)) {
    const Slot Pair = Slots.fresh(2);
    Output.Ops.push_back({Opcode::Move, 64, 0, Pair, Operand});
    Output.Ops.push_back({Opcode::Move, 64, 0, Pair + 1, Slots.of(Inst.getOperand(2))});
    Operand = Pair;
  }
  Output.Ops.push_back(
      {Opcode::Update, 64, 0, Slots.of(&Inst), Slots.of(Inst.getOperand(0)), Operand,
       addAccess(Inst, Whole->getScalarType(), 1, Align(LargestAlignment), Slots, Output)});
}

void compileAsEffect(const Instruction &Inst, EffectSpec Spec, unsigned First, SlotMap &Slots,
                     Program &Output) {
  EffectInfo Info{Spec, Output.Code->siteOf(Inst), &Inst};
  const auto *Call = dyn_cast<CallInst>(&Inst);
  for (const llvm::Value *Operand : drop_begin(Call ? Call->args() : Inst.operands(), First))
    for (unsigned Index = 0; Index < Slots.countOf(Operand->getType()); ++Index)
      Info.Operands.push_back(Slots.of(Operand) + Index);
  if (Slots.isRead(Inst))
    for (const Leaf &Result : leavesOf(Inst.getType(), Slots.Layout))
      Info.ResultWidths.push_back(widthOf(*Result.Type));
  if (!Info.ResultWidths.empty())
    Info.Results = Slots.of(&Inst);
  Output.Ops.push_back({Opcode::Effect, 64, 0, 0, static_cast<Slot>(Output.Effects.size())});
  Output.Effects.push_back(std::move(Info));
}

bool compileAccessOrEffect(const Instruction &Inst, SlotMap &Slots, Program &Output) {
  if (auto Spec = effectOf(Inst)) {
    // A pointer that moves with a loop names no fixed part of an array.
    if (Spec->Kind == Effect::Carve && Output.Code->Loops.getLoopFor(Inst.getParent()))
      Output.Ops.push_back({Opcode::Move, 64, 0, Slots.of(&Inst), Slots.of(Inst.getOperand(1))});
    else
      compileAsEffect(Inst, *Spec, 1, Slots, Output);
  } else if (isa<LoadInst, StoreInst>(Inst)) {
    compileLoadOrStore(Inst, Slots, Output);
  } else if (isa<AtomicRMWInst, AtomicCmpXchgInst>(Inst)) {
    compileAtomic(Inst, Slots, Output);
  } else if (const auto *Bulk = dyn_cast<MemIntrinsic>(&Inst)) {
    Output.Ops.push_back(
        {isa<MemSetInst>(Inst) ? Opcode::Fill : Opcode::Copy, 64, 0, Slots.of(Bulk->getLength()),
         Slots.of(Bulk->getRawDest()), Slots.of(Bulk->getArgOperand(1)),
         addAccess(Inst, Type::getInt8Ty(Inst.getContext()), 1, Align(1), Slots, Output)});
  } else {
    return false;
  }
  return true;
}

} // namespace smem
