#include "checks/simulator/compile/Slice.h"
#include "checks/simulator/compile/KernelCode.h"
#include "checks/simulator/compile/MemoryUse.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace smem {

namespace {

/// An instruction is in the slice for its place alone, or with the values that it moves.
class Slicer {
public:
  Slicer(const KernelCode &Code, Detail Level)
      : Code(Code), Pointers(Code.Pointers), Level(Level), Writers(Pointers.objectCount()) {}

  Slice run() {
    for (const Instruction &Step : instructions(*Code.Subject->Body)) {
      noteWrites(Step);
      if (Code.siteOf(Step) != NoSite)
        addRoot(Code.Sites[Code.siteOf(Step)]);
      const auto Spec = effectOf(Step);
      if (isa<UnreachableInst>(Step) || (Spec && Spec->Kind == Effect::Assume))
        needValue(&Step);
    }
    while (!Pending.empty() || !PendingBlocks.empty()) {
      if (!Pending.empty()) {
        follow(*Pending.pop_back_val());
        continue;
      }
      for (const BasicBlock *Controller : Code.controllersOf(*PendingBlocks.pop_back_val()))
        needValue(Controller->getTerminator());
    }
    return std::move(Kept);
  }

private:
  static bool isCall(const Instruction &Step) {
    const auto Spec = effectOf(Step);
    return Spec && Spec->Kind == Effect::Call;
  }

  void noteWrites(const Instruction &Step) {
    if (const llvm::Value *Target = memoryUseOf(Step).Writes)
      for (const PointsTo::Object Written : Pointers.of(Target))
        Writers[Written].push_back(&Step);
    if (isCall(Step))
      for (const llvm::Value *Argument : cast<CallInst>(Step).args())
        for (const PointsTo::Object Written : Pointers.reachableFrom(Pointers.of(Argument)))
          Writers[Written].push_back(&Step);
  }

  /// Such a write may let a shared address escape, or take that back.
  bool mayStoreSharedAddress(const Instruction &Step) const {
    const auto HoldsShared = [&](const PointsTo::Objects &Holders) {
      return any_of(Pointers.reachableFrom(Holders), [&](PointsTo::Object Target) {
        return Pointers.isShared(Target) && !is_contained(Holders, Target);
      });
    };
    if (const auto *Store = dyn_cast<StoreInst>(&Step))
      return Store->getValueOperand()->getType()->isPointerTy();
    const auto *Copy = dyn_cast<MemTransferInst>(&Step);
    return Copy && HoldsShared(Pointers.of(Copy->getRawSource()));
  }

  void addRoot(const Site &Place) {
    const Instruction &Step = *Place.Step;
    const MemoryUse Use = memoryUseOf(Step);
    if (exchangesInWarp(Place.Spec.Kind)) {
      keep(Step);
      needValue(Step.getOperand(1));
      return;
    }
    if (!Use) {
      needValue(&Step);
      return;
    }
    const bool WritesGlobal = Use.Writes && !Use.IsAlwaysShared && Pointers.mayBeGlobal(Use.Writes);
    const bool IsFlag = Code.UsesFlags && (Step.isAtomic() || Step.isVolatile());
    if (IsFlag || Level == Detail::Everything || (WritesGlobal && mayStoreSharedAddress(Step)) ||
        (Level == Detail::StoredValues &&
         (Place.Spec.Kind == Effect::Wide || (Place.MayBeShared && Use.Writes && !WritesGlobal))))
      needValue(&Step);
    if (!Place.MayBeShared)
      return;
    keep(Step);
    for (const llvm::Value *Pointer : {Use.Reads, Use.Writes})
      if (Pointer &&
          (Pointers.mayBeShared(Pointer) || (Use.IsAlwaysShared && Pointers.of(Pointer).empty())))
        needValue(Pointer);
    for (const llvm::Value *Operand : Use.Extent)
      needValue(Operand);
  }

  void keep(const Instruction &Step) {
    Kept.insert(&Step);
    if (LiveBlocks.insert(Step.getParent()).second)
      PendingBlocks.push_back(Step.getParent());
  }

  void needValue(const llvm::Value *Needed) {
    const auto *Step = dyn_cast<Instruction>(Needed);
    if (!Step || !WithValue.insert(Step).second)
      return;
    keep(*Step);
    Pending.push_back(Step);
  }

  void needContents(const PointsTo::Objects &Read) {
    for (const PointsTo::Object Source : Read)
      if (Source != PointsTo::GlobalMemory)
        for (const Instruction *Writer : std::exchange(Writers[Source], {}))
          needValue(Writer);
  }

  void follow(const Instruction &Step) {
    for (const llvm::Value *Operand : Step.operand_values())
      needValue(Operand);
    if (const auto *Merge = dyn_cast<PHINode>(&Step))
      for (const BasicBlock *From : Merge->blocks())
        needValue(From->getTerminator());
    const auto Spec = effectOf(Step);
    if (const llvm::Value *Source = memoryUseOf(Step).Reads;
        Source && !(Spec && Spec->Kind == Effect::Wide))
      needContents(Pointers.of(Source));
  }

  const KernelCode &Code;
  const PointsTo &Pointers;
  Detail Level;
  std::vector<std::vector<const Instruction *>> Writers; ///< Of each object not yet needed.
  Slice Kept;
  DenseSet<const Instruction *> WithValue;
  DenseSet<const BasicBlock *> LiveBlocks;
  SmallVector<const Instruction *> Pending;
  SmallVector<const BasicBlock *> PendingBlocks;
};

} // namespace

Slice sliceOf(const KernelCode &Code, Detail Level) { return Slicer(Code, Level).run(); }

} // namespace smem
