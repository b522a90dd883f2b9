#include "checks/kernel/MemoryUse.h"
#include "checks/kernel/Effect.h"
#include "checks/model/Markers.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace smem {

static MemoryUse useOfEffect(const CallInst &Call, EffectSpec Spec) {
  const auto Operand = [&](unsigned Index) { return Call.getArgOperand(Index + 1); };
  const auto From = [&](unsigned Index) {
    return SmallVector<const Value *, 2>(drop_begin(Call.args(), Index + 1));
  };
  const bool Writes = Spec.has(flag::Writes);
  switch (Spec.Kind) {
  case Effect::Wide:
    return {Operand(0)};
  case Effect::CopyAsync:
    return {Operand(1), Operand(0), {Operand(2)}, true};
  case Effect::BulkCopy:
    return {Operand(1), Operand(0), From(2), true};
  case Effect::MatrixRows:
    return {Writes ? nullptr : Operand(0), Writes ? Operand(0) : nullptr, {}, true};
  case Effect::MatrixTile:
    return {Writes ? nullptr : Operand(0), Writes ? Operand(0) : nullptr, {Operand(1)}};
  case Effect::TensorStore:
  case Effect::GroupMma:
  case Effect::TmemCopy:
  case Effect::TmemMma:
    return {Operand(0), nullptr, From(1), true};
  default:
    return {nullptr, Operand(0), From(1), true};
  }
}

static MemoryUse throughPointer(const Value *Pointer, bool Reads, bool Writes) {
  return {Reads ? Pointer : nullptr,
          Writes ? Pointer : nullptr,
          {},
          Pointer->getType()->getPointerAddressSpace() == SharedAddressSpace};
}

MemoryUse memoryUseOf(const Instruction &Inst) {
  if (const Value *Pointer = getLoadStorePointerOperand(&Inst))
    return throughPointer(Pointer, isa<LoadInst>(Inst), isa<StoreInst>(Inst));
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(Inst))
    return throughPointer(Inst.getOperand(0), true, true);
  if (const auto *Copy = dyn_cast<MemTransferInst>(&Inst))
    return {Copy->getRawSource(), Copy->getRawDest(), {Copy->getLength()}};
  if (const auto *Fill = dyn_cast<MemSetInst>(&Inst))
    return {nullptr, Fill->getRawDest(), {Fill->getLength()}};
  if (const auto Spec = effectOf(Inst); Spec && namesMemory(Spec->Kind))
    return useOfEffect(cast<CallInst>(Inst), *Spec);
  return {};
}

} // namespace smem
