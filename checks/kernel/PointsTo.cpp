#include "checks/kernel/PointsTo.h"
#include "checks/kernel/Effect.h"
#include "checks/model/Markers.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace smem {

static bool addAll(PointsTo::Objects &Set, ArrayRef<PointsTo::Object> More) {
  const size_t Before = Set.size();
  for (const PointsTo::Object Target : More)
    if (auto *Place = lower_bound(Set, Target); Place == Set.end() || *Place != Target)
      Set.insert(Place, Target);
  return Set.size() != Before;
}

PointsTo::PointsTo(const Kernel &Subject) : Contents(1, {GlobalMemory}) {
  const auto NewObject = [&](Objects Holds) -> Object {
    Contents.push_back(std::move(Holds));
    return Contents.size() - 1;
  };
  std::optional<Object> Dynamic;
  for (const SharedVariable &Variable : Subject.Variables) {
    if (Variable.IsDynamic && !Dynamic)
      Dynamic = NewObject({});
    Targets[Variable.Global] = {Variable.IsDynamic ? Dynamic.value_or(0) : NewObject({})};
  }
  FirstLocal = Contents.size();
  for (const llvm::Argument &Parameter : Subject.Body->args()) {
    if (Parameter.hasByValAttr())
      Targets[&Parameter] = {NewObject({GlobalMemory})};
    else if (Parameter.getType()->isPointerTy())
      Targets[&Parameter] = {GlobalMemory};
  }
  for (const Instruction &Inst : instructions(*Subject.Body))
    if (isa<AllocaInst>(Inst))
      Targets[&Inst] = {NewObject({})};

  for (bool Changed = true; Changed;) {
    Changed = false;
    for (const Instruction &Inst : instructions(*Subject.Body))
      Changed |= update(Inst);
  }
}

PointsTo::Objects PointsTo::of(const Value *Pointer) const {
  if (const auto Known = Targets.find(Pointer); Known != Targets.end())
    return Known->second;
  Objects Set;
  if (isa<GlobalVariable>(Pointer))
    Set.push_back(GlobalMemory);
  else if (isa<ConstantExpr, ConstantAggregate>(Pointer))
    for (const Value *Part : cast<Constant>(Pointer)->operand_values())
      addAll(Set, of(Part));
  return Set;
}

PointsTo::Objects PointsTo::reachableFrom(Objects Start) const {
  for (bool Changed = true; Changed;) {
    Changed = false;
    for (const Object Holder : Objects(Start))
      if (Holder != GlobalMemory)
        Changed |= addAll(Start, Contents[Holder]);
  }
  return Start;
}

bool PointsTo::mayBeLocal(const Value *Pointer) const {
  return any_of(of(Pointer), [&](Object Target) { return isLocal(Target); });
}

bool PointsTo::mayBeShared(const Value *Pointer) const {
  return any_of(of(Pointer), [&](Object Target) { return isShared(Target); });
}

bool PointsTo::mayBeGlobal(const Value *Pointer) const {
  const Objects Set = of(Pointer);
  return Set.empty() || Set.front() == GlobalMemory;
}

PointsTo::Objects PointsTo::loadedThrough(const Value *Pointer) const {
  Objects Set;
  for (const Object Holder : of(Pointer))
    addAll(Set, Contents[Holder]);
  return Set;
}

PointsTo::Objects PointsTo::flowInto(const Instruction &Inst) const {
  const Type *Result = Inst.getType()->getScalarType();
  if (Result->isVoidTy() || Result->isFloatingPointTy() ||
      (Result->isIntegerTy() && Result->getIntegerBitWidth() < 32))
    return {};
  if (const auto *Load = dyn_cast<LoadInst>(&Inst)) {
    if (Result->isPointerTy())
      return loadedThrough(Load->getPointerOperand());
    // An integer out of global memory is data.
    Objects Set;
    for (const Object Holder : of(Load->getPointerOperand()))
      if (Holder != GlobalMemory)
        addAll(Set, Contents[Holder]);
    erase(Set, GlobalMemory);
    return Set;
  }
  if (const auto *Element = dyn_cast<GEPOperator>(&Inst))
    return of(Element->getPointerOperand());
  if (const auto Spec = effectOf(Inst)) {
    if (!is_contained({Effect::Carve, Effect::MapRank, Effect::Shuffle, Effect::Opaque},
                      Spec->Kind))
      return {};
  } else if (isa<AllocaInst, AtomicRMWInst, AtomicCmpXchgInst>(Inst)) {
    return {};
  }
  Objects Set;
  for (const Value *Operand : isa<CallInst>(Inst) ? cast<CallInst>(Inst).args() : Inst.operands())
    addAll(Set, of(Operand));
  if (Result->isPointerTy() && Result->getPointerAddressSpace() == SharedAddressSpace &&
      isa<IntToPtrInst>(Inst) && !isa<Instruction>(Inst.getOperand(0)))
    for (Object Target = 1; Target < FirstLocal; ++Target)
      addAll(Set, Target);
  return Set;
}

bool PointsTo::update(const Instruction &Inst) {
  const auto StoreInto = [&](const Value *Pointer, const Objects &Stored) {
    bool Changed = false;
    for (const Object Holder : Stored.empty() ? Objects() : of(Pointer))
      Changed |= addAll(Contents[Holder], Stored);
    return Changed;
  };
  if (const auto *Store = dyn_cast<StoreInst>(&Inst))
    return StoreInto(Store->getPointerOperand(), of(Store->getValueOperand()));
  if (const auto *Copy = dyn_cast<MemTransferInst>(&Inst))
    return StoreInto(Copy->getRawDest(), loadedThrough(Copy->getRawSource()));
  const Objects Incoming = flowInto(Inst);
  return !Incoming.empty() && addAll(Targets[&Inst], Incoming);
}

} // namespace smem
