#include "checks/kernel/Slice.h"
#include "checks/kernel/GlobalStores.h"
#include "checks/kernel/KernelCode.h"
#include "checks/kernel/MemoryUse.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace smem {

namespace {

/// An instruction is in the slice for its place alone, or with the values that it moves.
class Slicer {
public:
  Slicer(const KernelCode &Code, Detail Level)
      : Code(Code), Pointers(Code.Pointers), Level(Level), Writers(Pointers.objectCount()),
        Outputs(Code) {
    for (const Instruction &Inst : instructions(*Code.Subject->Body))
      noteWrites(Inst);
  }

  Slice ofKernel() {
    for (const Instruction &Inst : instructions(*Code.Subject->Body)) {
      if (Code.siteOf(Inst) != NoSite)
        addRoot(Code.Sites[Code.siteOf(Inst)]);
      if (Level == Detail::Unsliced || isa<UnreachableInst>(Inst) ||
          effectKindOf(Inst) == Effect::Assume)
        needValue(&Inst);
    }
    return close();
  }

  Slice ofSite(const Site &Place) {
    addRoot(Place);
    return close();
  }

  std::vector<const Instruction *> behind(const Instruction &Test) {
    needValue(&Test);
    close();
    return std::move(InOrder);
  }

private:
  Slice close() {
    for (size_t Next = 0; Next != InOrder.size() || !PendingBlocks.empty();) {
      if (Next != InOrder.size()) {
        follow(*InOrder[Next++]);
        continue;
      }
      for (const BasicBlock *Controller : Code.controllersOf(*PendingBlocks.pop_back_val()))
        needValue(Controller->getTerminator());
    }
    return std::move(Result);
  }

  void noteWrites(const Instruction &Inst) {
    if (const llvm::Value *Target = memoryUseOf(Inst).Writes)
      for (const PointsTo::Object Written : Pointers.of(Target))
        Writers[Written].push_back(&Inst);
    if (effectKindOf(Inst) == Effect::Call)
      for (const llvm::Value *Argument : cast<CallInst>(Inst).args())
        for (const PointsTo::Object Written : Pointers.reachableFrom(Pointers.of(Argument)))
          Writers[Written].push_back(&Inst);
  }

  /// Such a write may let a shared address escape, or take that back.
  bool mayStoreSharedAddress(const Instruction &Inst) const {
    const auto HoldsShared = [&](const PointsTo::Objects &Holders) {
      return any_of(Pointers.reachableFrom(Holders), [&](PointsTo::Object Target) {
        return Pointers.isShared(Target) && !is_contained(Holders, Target);
      });
    };
    if (const auto *Store = dyn_cast<StoreInst>(&Inst))
      return Store->getValueOperand()->getType()->isPointerTy();
    const auto *Copy = dyn_cast<MemTransferInst>(&Inst);
    return Copy && HoldsShared(Pointers.of(Copy->getRawSource()));
  }

  void addRoot(const Site &Place) {
    const Instruction &Inst = *Place.Inst;
    const MemoryUse Use = memoryUseOf(Inst);
    if (exchangesInWarp(Place.Spec.Kind)) {
      keep(Inst);
      needValue(Inst.getOperand(1));
      return;
    }
    if (!Use) {
      needValue(&Inst);
      return;
    }
    const bool IsFlag = Code.UsesFlags && (Inst.isAtomic() || Inst.isVolatile());
    if (IsFlag || Level >= Detail::Outputs ||
        (Place.MayWriteGlobal && mayStoreSharedAddress(Inst)) ||
        (Level == Detail::StoredValues &&
         (Place.Spec.Kind == Effect::Wide ||
          (Place.MayBeShared && Use.Writes && !Place.MayWriteGlobal))))
      needValue(&Inst);
    if (!Place.MayBeShared)
      return;
    keep(Inst);
    for (const llvm::Value *Pointer : Code.sharedPointersOf(Use))
      needValue(Pointer);
    for (const llvm::Value *Operand : Use.Extent)
      needValue(Operand);
  }

  void keep(const Instruction &Inst) {
    Result.Kept.insert(&Inst);
    if (LiveBlocks.insert(Inst.getParent()).second)
      PendingBlocks.push_back(Inst.getParent());
  }

  void needValue(const llvm::Value *Needed) {
    const auto *Inst = dyn_cast<Instruction>(Needed);
    if (!Inst || !Result.WithValue.insert(Inst).second)
      return;
    keep(*Inst);
    InOrder.push_back(Inst);
  }

  void needContents(const Instruction &Reader, const llvm::Value *Pointer) {
    for (const PointsTo::Object Source : Pointers.of(Pointer))
      if (Source != PointsTo::GlobalMemory)
        for (const Instruction *Writer : std::exchange(Writers[Source], {}))
          needValue(Writer);
    if (Pointers.mayBeGlobal(Pointer))
      for (const Instruction *Writer : Outputs.takeThoseReadBy(Reader))
        needValue(Writer);
  }

  void follow(const Instruction &Inst) {
    for (const llvm::Value *Operand : Inst.operand_values())
      needValue(Operand);
    if (const auto *Merge = dyn_cast<PHINode>(&Inst))
      for (const BasicBlock *From : Merge->blocks())
        needValue(From->getTerminator());
    if (const llvm::Value *Source = memoryUseOf(Inst).Reads;
        Source && effectKindOf(Inst) != Effect::Wide)
      needContents(Inst, Source);
  }

  const KernelCode &Code;
  const PointsTo &Pointers;
  Detail Level;
  std::vector<std::vector<const Instruction *>> Writers; ///< Of each object not yet needed.
  GlobalStores Outputs;
  Slice Result;
  DenseSet<const BasicBlock *> LiveBlocks;
  std::vector<const Instruction *> InOrder; ///< `Slice::WithValue`, as they were found.
  SmallVector<const BasicBlock *> PendingBlocks;
};

} // namespace

Slice sliceOf(const KernelCode &Code, Detail Level) { return Slicer(Code, Level).ofKernel(); }

std::vector<const Instruction *> instructionsBehind(const KernelCode &Code,
                                                    const Instruction &Test) {
  return Slicer(Code, Detail::Addresses).behind(Test);
}

uint64_t variablesBehind(const KernelCode &Code, SiteId Place) {
  DenseSet<PointsTo::Object> Read;
  const Slice Behind = Slicer(Code, Detail::Addresses).ofSite(Code.Sites[Place]);
  for (const Instruction *Inst : Behind.WithValue)
    if (const llvm::Value *Source = memoryUseOf(*Inst).Reads)
      Read.insert_range(Code.Pointers.of(Source));
  uint64_t Bits = 0;
  for (const auto [Index, Variable] : enumerate(Code.Subject->Variables))
    if (Read.contains(Code.Pointers.of(Variable.Global).front()))
      Bits |= storageBit(*Code.Subject, Index);
  return Bits;
}

} // namespace smem
