#include "checks/kernel/Dependences.h"
#include "checks/kernel/KernelCode.h"
#include "checks/kernel/MemoryUse.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace smem {

/// A reduction is some dozens of instructions. A read further away is not found, which can only
/// leave a race reported.
static constexpr size_t MaxInstructions = 256;

void findReadsBehind(Site &Store, const KernelCode &Code) {
  const PointsTo::Objects Written = Code.Pointers.of(memoryUseOf(*Store.Inst).Writes);
  // Each with whether an exchange lies between it and the store.
  SmallSetVector<PointerIntPair<const Instruction *, 1, bool>, 16> Met;
  const auto Add = [&](const Value *Operand, bool IsExchanged) {
    if (const auto *Inst = dyn_cast<Instruction>(Operand); Inst && Met.size() < MaxInstructions)
      Met.insert({Inst, IsExchanged});
  };
  for (const Value *Operand : Store.Inst->operand_values())
    Add(Operand, false);
  for (const BasicBlock *Controller : Code.controllersOf(*Store.Inst->getParent()))
    Add(Controller->getTerminator(), false);

  const auto ReadsTarget = [&](const Instruction &Inst) {
    const Value *Source = memoryUseOf(Inst).Reads;
    return Source && any_of(Code.Pointers.of(Source),
                            [&](PointsTo::Object Read) { return is_contained(Written, Read); });
  };
  Store.Updates = ReadsTarget(*Store.Inst);
  for (size_t Next = 0; Next != Met.size(); ++Next) {
    const Instruction &Inst = *Met[Next].getPointer();
    const bool IsExchanged = Met[Next].getInt();
    if (ReadsTarget(Inst)) {
      Store.Updates = true;
      if (IsExchanged && Code.siteOf(Inst) != NoSite)
        Store.ExchangedReads.push_back(Code.siteOf(Inst));
    }
    // A local that stayed in memory may hold what was read.
    if (const auto *Load = dyn_cast<LoadInst>(&Inst); Load && Code.siteOf(Inst) == NoSite)
      Store.Updates |= !isa<llvm::Argument>(Load->getPointerOperand()->stripInBoundsOffsets());
    const bool Exchanges = exchangesInWarp(effectKindOf(Inst));
    for (const Value *Operand : Inst.operand_values())
      Add(Operand, IsExchanged || Exchanges);
  }
  Store.Updates |= Met.size() == MaxInstructions;
}

} // namespace smem
