#include "checks/kernel/Idioms.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace smem {

/// These idioms are a few lines long.
static constexpr size_t SearchLimit = 32;

static SmallSetVector<const Instruction *, 16> nearbyUsers(const Instruction &Start) {
  SmallSetVector<const Instruction *, 16> Users;
  Users.insert(&Start);
  for (size_t Next = 0; Next < Users.size() && Users.size() < SearchLimit; ++Next)
    if (Next == 0 || !isa<LoadInst, GetElementPtrInst>(Users[Next]))
      for (const User *Reader : Users[Next]->users())
        Users.insert(cast<Instruction>(Reader));
  return Users;
}

AtomicOrdering orderingOf(const Instruction &Inst) {
  if (const auto *Load = dyn_cast<LoadInst>(&Inst))
    return Load->getOrdering();
  if (const auto *Store = dyn_cast<StoreInst>(&Inst))
    return Store->getOrdering();
  if (const auto *Update = dyn_cast<AtomicRMWInst>(&Inst))
    return Update->getOrdering();
  if (const auto *Swap = dyn_cast<AtomicCmpXchgInst>(&Inst))
    return Swap->getSuccessOrdering();
  return AtomicOrdering::NotAtomic;
}

static bool variesIn(const Value *Operand, const Loop &Around, unsigned Depth = 0) {
  const auto *Inst = dyn_cast<Instruction>(Operand);
  if (!Inst || !Around.contains(Inst))
    return false;
  return isa<PHINode>(Inst) || Depth > 8 || any_of(Inst->operand_values(), [&](const Value *Part) {
           return variesIn(Part, Around, Depth + 1);
         });
}

bool isPoll(const Instruction &Inst, const LoopInfo &Loops) {
  const Loop *Around = Loops.getLoopFor(Inst.getParent());
  if (!Around || !isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst>(Inst) ||
      !(Inst.isVolatile() || Inst.isAtomic()) || variesIn(Inst.getOperand(0), *Around))
    return false;
  return any_of(nearbyUsers(Inst), [&](const Instruction *Reader) {
    return Reader->isTerminator() && Around->contains(Reader) &&
           Around->isLoopExiting(Reader->getParent());
  });
}

bool feedsAtomic(const Instruction &Inst) {
  const auto *Load = dyn_cast<LoadInst>(&Inst);
  if (!Load)
    return false;
  const Value *Object = getUnderlyingObject(Load->getPointerOperand());
  const auto IsOnSameObject = [&](const Instruction &Other) {
    return isa<AtomicRMWInst, AtomicCmpXchgInst>(Other) &&
           getUnderlyingObject(Other.getOperand(0)) == Object;
  };
  return any_of(nearbyUsers(Inst), [&](const Instruction *Reader) {
    if (!isa<BranchInst>(Reader))
      return isa<AtomicCmpXchgInst>(Reader) && IsOnSameObject(*Reader);
    return any_of(successors(Reader), [&](const BasicBlock *Next) {
      return Next->getSinglePredecessor() && any_of(*Next, IsOnSameObject);
    });
  });
}

/// Whether a member of type `Array` starts at `Offset` in an object of type `Whole`.
static bool hasMemberAt(Type *Whole, APInt Offset, const Type *Array, const DataLayout &Layout) {
  for (Type *Part = Whole; Part->isAggregateType();) {
    const bool IsMember = Part->isStructTy() && !cast<StructType>(Part)->isLiteral() &&
                          !Part->getStructName().starts_with("union.");
    if (Offset.isNegative() || (Part->isStructTy() && !IsMember) ||
        !Layout.getGEPIndexForOffset(Part, Offset))
      return false;
    if (IsMember && Part == Array && Offset.isZero())
      return true;
  }
  return false;
}

static bool isMemberArray(const Value *Pointer, const Type *Array, const DataLayout &Layout) {
  if (const auto *Field = dyn_cast<GetElementPtrInst>(Pointer))
    return Field->getSourceElementType()->isStructTy() && Field->getNumIndices() == 2 &&
           Field->getResultElementType() == Array;
  // The address of a variable's member is folded to a constant, which has lost its type.
  APInt Offset(Layout.getIndexTypeSizeInBits(Pointer->getType()), 0);
  const auto *Variable = dyn_cast<GlobalVariable>(
      Pointer->stripAndAccumulateConstantOffsets(Layout, Offset, /*AllowNonInbounds=*/true));
  return Variable && hasMemberAt(Variable->getValueType(), Offset, Array, Layout);
}

MemberSubscript memberSubscriptOf(const Instruction &Inst) {
  const Value *Pointer = isa<AtomicRMWInst, AtomicCmpXchgInst>(Inst)
                             ? Inst.getOperand(0)
                             : getLoadStorePointerOperand(&Inst);
  while (const auto *Element = dyn_cast_or_null<GetElementPtrInst>(Pointer)) {
    Pointer = Element->getPointerOperand();
    // Anything but a step into an element is pointer arithmetic, which may leave it on purpose.
    const auto *First = dyn_cast<Constant>(Element->getOperand(1));
    if (Element->getNumIndices() != 2 || !First || !First->isNullValue())
      break;
    // An array of one element stands for one of any length.
    if (const auto *Array = dyn_cast<ArrayType>(Element->getSourceElementType());
        Array && Array->getNumElements() > 1 && isMemberArray(Pointer, Array, Inst.getDataLayout()))
      return {Element->getOperand(2), Array->getNumElements()};
  }
  return {};
}

} // namespace smem
