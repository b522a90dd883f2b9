#include "checks/kernel/LoopShape.h"
#include "checks/kernel/KernelCode.h"
#include "checks/kernel/MemoryUse.h"
#include "checks/kernel/Trends.h"
#include "llvm/IR/IntrinsicInst.h"
#include <numeric>

using namespace llvm;

namespace smem {

/// Pipelines have no more stages than this.
static constexpr uint64_t MaxStages = 8;
static constexpr uint64_t MaxLoopPeriod = 512;

namespace {
class ShapeFinder {
public:
  ShapeFinder(const Loop &Around, const KernelCode &Code, const Slice &Addresses)
      : Around(Around), Code(Code), Addresses(Addresses), Values(Around, Code, Addresses) {}

  LoopShape find() {
    Shape.Repeats = true;
    for (const PHINode &Carried : Around.getHeader()->phis()) {
      const Carry Kind = Shape.Carried[&Carried] = carryOf(Carried);
      Shape.Repeats &= Kind != Carry::Irregular;
    }
    for (const BasicBlock *Block : Around.blocks()) {
      for (const Instruction &Inst : *Block) {
        if (!Addresses.contains(&Inst))
          continue;

        notePeriod(Inst);
        noteComparison(Inst);
        noteAccess(Inst);
        noteSync(Inst);
        if (Inst.isTerminator() && Inst.getNumSuccessors() > 1)
          Shape.Repeats &= repeats(Inst.getOperand(0));
      }
    }
    if (Shape.Scope == LoopScope::Block)
      findTileTests();
    SmallVector<BasicBlock *> Exiting;
    Around.getExitingBlocks(Exiting);
    for (const BasicBlock *Block : Exiting)
      markExitTest(Block->getTerminator()->getOperand(0));
    MaySkip &= any_of(Shape.Comparisons, [](const auto &Test) { return Test.EndsLoop; });
    Shape.Period = MaySkip ? Period : 0;
    if (!MaySkip)
      Shape.Comparisons.clear();
    return std::move(Shape);
  }

private:
  bool repeats(const Value *Operand) const {
    const Trend::Category Kind = Values.of(Operand).Kind;
    return Kind != Trend::Linear && Kind != Trend::Irregular;
  }

  Carry carryOf(const PHINode &Carried) const {
    if (Values.isCounter(Carried))
      return Carry::Counter;
    if (!Addresses.contains(&Carried))
      return Carry::Unneeded;
    const Trend::Category Kind = Values.of(&Carried).Kind;
    if (Kind == Trend::Irregular)
      return Carry::Irregular;
    return Kind == Trend::Fresh ? Carry::Input : Carry::Cyclic;
  }

  /// The length of the cycle that `Inst` may put a stage index through, or one.
  uint64_t cycleOf(const Instruction &Inst) const {
    const auto *Bound =
        Inst.getNumOperands() == 2 ? dyn_cast<ConstantInt>(Inst.getOperand(1)) : nullptr;
    if (!Bound || Bound->getValue().ugt(MaxStages) || Bound->isZero() ||
        !Values.of(Inst.getOperand(0)).FromCyclic)
      return 1;
    const uint64_t Number = Bound->getZExtValue();
    if (Inst.getOpcode() == Instruction::And)
      return Number < MaxStages ? NextPowerOf2(Number) : 1;
    // An index is compared with the number of stages after it has grown, or with the last before.
    if (isa<ICmpInst>(Inst))
      return isa<PHINode>(Inst.getOperand(0)) ? Number + 1 : Number;
    return is_contained({Instruction::URem, Instruction::SRem}, Inst.getOpcode()) ? Number : 1;
  }

  void notePeriod(const Instruction &Inst) {
    const uint64_t Longer =
        std::lcm(Period, std::lcm<uint64_t>(Values.of(&Inst).Period, cycleOf(Inst)));
    Shape.Repeats &= Longer <= MaxLoopPeriod;
    Period = Longer <= MaxLoopPeriod ? Longer : Period;
  }

  void noteComparison(const Instruction &Inst) {
    if (!Values.comparesSteadily(Inst))
      return;
    const bool IsUnsigned = isa<ICmpInst>(Inst) ? cast<ICmpInst>(Inst).isUnsigned()
                                                : !cast<MinMaxIntrinsic>(Inst).isSigned();
    Shape.Comparisons.push_back({&Inst, Inst.getOperand(0), Inst.getOperand(1), IsUnsigned});
    // It also changes sides where an operand wraps round zero.
    for (const unsigned Side : {0, 1})
      if (IsUnsigned && Values.of(Inst.getOperand(Side)).Kind == Trend::Linear)
        Shape.Comparisons.push_back({&Inst, Inst.getOperand(Side)});
  }

  void findTileTests() {
    for (const SteadyComparison &Test : Shape.Comparisons)
      for (const User *Decided : Test.At->users())
        if (const auto *Branch = dyn_cast<BranchInst>(Decided))
          Shape.TileTests.insert(Branch->getParent());
  }

  /// Whether the bytes that `Inst` writes are as good after any round as after another.
  bool writesRepeatingValue(const Instruction &Inst, const MemoryUse &Use) const {
    if (isa<StoreInst, MemSetInst>(Inst)) {
      const Value *Stored = Inst.getOperand(isa<StoreInst>(Inst) ? 0 : 1);
      return repeats(Stored) && !Values.of(Stored).FromMemory;
    }
    return Use.Reads && Use.Reads != Use.Writes && Code.Pointers.mayBeGlobal(Use.Reads);
  }

  void noteAccess(const Instruction &Inst) {
    const MemoryUse Use = memoryUseOf(Inst);
    for (const Value *Pointer : Code.sharedPointersOf(Use)) {
      Shape.HasSites = true;
      if (Values.of(Pointer).Kind > Trend::Periodic)
        Shape.Sweeping.insert(&Inst);
      Shape.Repeats &= repeats(Pointer) &&
                       all_of(Use.Extent, [&](const Value *Operand) { return repeats(Operand); });
      // Skipping would leave unwritten what the kernel goes on to read.
      MaySkip &= Pointer != Use.Writes || Values.of(Pointer).Kind != Trend::Linear;
    }
    if (!Use.Writes || !Addresses.WithValue.contains(&Inst))
      return;
    const bool IsShared = Use.IsAlwaysShared || Code.Pointers.mayBeShared(Use.Writes);
    // What an atomic makes of global memory is input, since other blocks update it too.
    const bool IsInput = !IsShared && Use.Reads == Use.Writes;
    if (!IsInput && !(repeats(Use.Writes) && writesRepeatingValue(Inst, Use))) {
      Shape.Repeats = false;
      Shape.WritesState |= !IsShared;
    }
  }

  void noteSync(const Instruction &Inst) {
    const Effect Kind = effectKindOf(Inst);
    if (exchangesInWarp(Kind) || Kind == Effect::WarpSync || takesWholeWarp(Kind))
      Shape.Scope = std::max(Shape.Scope, LoopScope::Warp);
    if (Kind == Effect::Barrier || Kind == Effect::ClusterWait || usesMbarrier(Kind))
      Shape.Scope = LoopScope::Block;
    Shape.HasSites |= orders(Kind) || Kind == Effect::Unmodelled;
    if (orders(Kind))
      Shape.Repeats &=
          all_of(Inst.operand_values(), [&](const Value *Operand) { return repeats(Operand); });
    else if (exchangesInWarp(Kind))
      Shape.Repeats &= repeats(Inst.getOperand(1));
    // Its partner may be another loop, which would not skip the same rounds.
    if (usesMbarrier(Kind) || Kind == Effect::GroupMma || usesTensorMemory(Kind) ||
        isCountedBarrier(Inst) || (Code.UsesFlags && (Inst.isAtomic() || Inst.isVolatile())))
      MaySkip = false;
  }

  /// `a && b` leaves the loop through a merge of its two tests.
  void markExitTest(const Value *Condition, unsigned Depth = 0) {
    const auto *Inst = dyn_cast<Instruction>(Condition);
    if (!Inst || Depth > 4 || !Inst->getType()->isIntegerTy(1))
      return;
    if (const auto Test = std::ranges::find(Shape.Comparisons, Inst, &SteadyComparison::At);
        Test != Shape.Comparisons.end()) {
      Test->EndsLoop = true;
      return;
    }
    for (const Value *Part : Inst->operand_values())
      markExitTest(Part, Depth + 1);
    if (const auto *Merge = dyn_cast<PHINode>(Inst))
      for (const BasicBlock *From : Merge->blocks())
        markExitTest(From->getTerminator()->getOperand(0), Depth + 1);
  }

  const Loop &Around;
  const KernelCode &Code;
  const Slice &Addresses;
  Trends Values;
  LoopShape Shape;
  uint64_t Period = 2; ///< At least two, for a pair of buffers that swap.
  bool MaySkip = true;
};
} // namespace

uint64_t repeatsForTwoRounds(const Loop &Around) { return Around.isRotatedForm() ? 1 : 2; }

const Instruction *placeOf(const Loop &Around) {
  const BasicBlock *Latch = Around.getLoopLatch();
  return (Latch ? Latch : Around.getHeader())->getTerminator();
}

LoopShape shapeOf(const Loop &Around, const KernelCode &Code, const Slice &Addresses) {
  return ShapeFinder(Around, Code, Addresses).find();
}

} // namespace smem
