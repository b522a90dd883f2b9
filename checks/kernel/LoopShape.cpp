#include "checks/kernel/LoopShape.h"
#include "checks/kernel/KernelCode.h"
#include "checks/simulator/ScalarFunctions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Instructions.h"
#include <numeric>

using namespace llvm;

namespace smem {

/// Pipelines have no more stages than this.
static constexpr uint64_t MaxStages = 8;
static constexpr unsigned MaxDepth = 12;
/// What an inner loop is taken to multiply the work by.
static constexpr uint64_t InnerTrips = 8;

static bool isInvariant(const llvm::Value *Operand, const Loop &Around, unsigned Depth = 0) {
  const auto *Inst = dyn_cast<Instruction>(Operand);
  if (!Inst || !Around.contains(Inst))
    return true;
  if (const auto Spec = effectOf(*Inst))
    return Spec->Kind == Effect::Special;
  const auto *Load = dyn_cast<LoadInst>(Inst);
  const auto *Holder =
      Load ? dyn_cast<llvm::Argument>(getUnderlyingObject(Load->getPointerOperand())) : nullptr;
  if (Depth > MaxDepth || isa<PHINode>(Inst) ||
      (Inst->mayReadOrWriteMemory() && !(Holder && Holder->hasByValAttr())))
    return false;
  return all_of(Inst->operand_values(),
                [&](const llvm::Value *Part) { return isInvariant(Part, Around, Depth + 1); });
}

/// The one operand of `Inst` that changes in the loop, if the others only shift or scale it.
static const llvm::Value *variablePart(const Instruction &Inst, const Loop &Around, bool MayScale) {
  const unsigned Code = Inst.getOpcode();
  const bool Shifts = Code == Instruction::Add || Code == Instruction::Sub ||
                      Code == Instruction::GetElementPtr ||
                      isa<SExtInst, ZExtInst, TruncInst>(Inst);
  if (!Shifts && !(MayScale && (Code == Instruction::Mul || Code == Instruction::Shl)))
    return nullptr;
  const llvm::Value *Variable = nullptr;
  for (const Use &Operand : Inst.operands()) {
    if (isInvariant(Operand, Around))
      continue;
    const bool Commutes = Inst.isCommutative() || (MayScale && Code != Instruction::Shl);
    if (Variable || (Operand.getOperandNo() != 0 && !Commutes))
      return nullptr;
    Variable = Operand;
  }
  return Variable;
}

static const PHINode *counterBehind(const llvm::Value *Operand, const Loop &Around, bool MayScale) {
  for (unsigned Depth = 0; Depth < MaxDepth && isa_and_nonnull<Instruction>(Operand); ++Depth) {
    if (const auto *Merge = dyn_cast<PHINode>(Operand))
      return Merge->getParent() == Around.getHeader() ? Merge : nullptr;
    Operand = variablePart(*cast<Instruction>(Operand), Around, MayScale);
  }
  return nullptr;
}

static bool isAffine(const PHINode &Carried, const Loop &Around) {
  const BasicBlock *Latch = Around.getLoopLatch();
  return Latch && counterBehind(Carried.getIncomingValueForBlock(Latch), Around, false) == &Carried;
}

static const ICmpInst *steadyTest(const Loop &Around, const KernelCode &Code) {
  const BasicBlock *Exiting = Around.getExitingBlock();
  const auto *Branch = Exiting ? dyn_cast<BranchInst>(Exiting->getTerminator()) : nullptr;
  const auto *Test =
      Branch && Branch->isConditional() ? dyn_cast<ICmpInst>(Branch->getCondition()) : nullptr;
  if (!Test || !Around.getLoopLatch() ||
      !Code.Dominators.dominates(Exiting, Around.getLoopLatch()) ||
      Test->getOperand(0)->getType()->getPrimitiveSizeInBits() > 64)
    return nullptr;
  for (const unsigned Side : {0, 1}) {
    const PHINode *Counter = counterBehind(Test->getOperand(Side), Around, true);
    if (Counter && isAffine(*Counter, Around) && isInvariant(Test->getOperand(1 - Side), Around))
      return Test;
  }
  return nullptr;
}

/// The length of the cycle that `Inst` may put a stage index through, or one.
static uint64_t cycleOf(const Instruction &Inst, const Loop &Around) {
  const auto *Bound =
      Inst.getNumOperands() == 2 ? dyn_cast<ConstantInt>(Inst.getOperand(1)) : nullptr;
  if (!Bound || Bound->getValue().ugt(MaxStages) || Bound->isZero() ||
      isInvariant(Inst.getOperand(0), Around))
    return 1;
  const uint64_t Number = Bound->getZExtValue();
  if (Inst.getOpcode() == Instruction::URem || Inst.getOpcode() == Instruction::SRem)
    return Number;
  if (Inst.getOpcode() == Instruction::And)
    return Number < MaxStages ? NextPowerOf2(Number) : 1;
  const PHINode *Counter =
      isa<ICmpInst>(Inst) ? counterBehind(Inst.getOperand(0), Around, false) : nullptr;
  return Counter && !isAffine(*Counter, Around) ? Number : 1;
}

LoopShape shapeOf(const Loop &Around, const KernelCode &Code, const Slice &Kept) {
  LoopShape Shape{{}, steadyTest(Around, Code)};
  LoopRecord &Record = Shape.Record;
  for (const PHINode &Carried : Around.getHeader()->phis())
    if (Kept.contains(&Carried))
      for (const Leaf &Part : leavesOf(Carried.getType(), Carried.getDataLayout()))
        Record.Values.push_back({static_cast<uint8_t>(widthOf(*Part.Type)),
                                 Part.Type == Carried.getType() && isAffine(Carried, Around)});

  uint64_t Period = 2;
  for (const BasicBlock *Block : Around.blocks()) {
    const unsigned Nesting = std::min(Code.Loops.getLoopDepth(Block) - Around.getLoopDepth(), 3U);
    for (const Instruction &Inst : *Block) {
      if (!Kept.contains(&Inst))
        continue;
      Record.Weight += uint64_t{1} << (Nesting * Log2_64(InnerTrips));
      if (Shape.Test)
        Period = std::lcm(Period, cycleOf(Inst, Around));
      const Effect Kind = effectOf(Inst).value_or(EffectSpec()).Kind;
      if (exchangesInWarp(Kind) || Kind == Effect::WarpSync || Kind == Effect::MatrixRows ||
          Kind == Effect::MatrixTile)
        Record.Scope = std::max(Record.Scope, LoopScope::Warp);
      if (Kind == Effect::Barrier || Kind == Effect::ClusterWait || usesMbarrier(Kind))
        Record.Scope = LoopScope::Block;
      // Its partner may be another loop, which would not skip the same rounds.
      if (usesMbarrier(Kind) || Kind == Effect::GroupMma ||
          (Code.UsesFlags && (Inst.isAtomic() || Inst.isVolatile())) ||
          (Kind == Effect::Barrier &&
           Inst.getOperand(2) != Constant::getNullValue(Inst.getOperand(2)->getType())))
        Shape.Test = nullptr;
    }
  }
  if (Shape.Test && !Kept.contains(Shape.Test))
    Shape.Test = nullptr;
  Record.Period = Shape.Test ? Period : 0;
  return Shape;
}

} // namespace smem
