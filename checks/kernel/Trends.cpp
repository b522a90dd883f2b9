#include "checks/kernel/Trends.h"
#include "checks/kernel/KernelCode.h"
#include "checks/kernel/MemoryUse.h"
#include "llvm/Analysis/LoopIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include <numeric>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace smem {

/// A few periods run before any is skipped, so a longer one would save little.
static constexpr uint64_t MaxPeriod = 256;
/// Bounds the searches through operands.
static constexpr unsigned MaxDepth = 12;

static Trend withPeriod(Trend Result, uint64_t Period) {
  if (Period > MaxPeriod)
    return {Trend::Irregular};
  Result.Period = Period;
  return Result;
}

/// What can be said of a value that is either of two, or their sum.
static Trend join(const Trend &Left, const Trend &Right) {
  const auto [Less, More] = std::minmax(Left.Kind, Right.Kind);
  if (More == Trend::Irregular || (Less == Trend::Linear && More == Trend::Fresh))
    return {Trend::Irregular};
  if (More == Trend::Fresh)
    return {Trend::Fresh};
  return withPeriod(
      {More, 1, 0, Left.FromCyclic || Right.FromCyclic, Left.FromMemory || Right.FromMemory},
      std::lcm<uint64_t>(Left.Period, Right.Period));
}

Trends::Trends(const Loop &Around, const KernelCode &Code, const Slice &Kept)
    : Around(Around), Code(Code) {
  LoopBlocksRPO Blocks(const_cast<Loop *>(&Around));
  Blocks.perform(&Code.Loops);
  std::vector<const Instruction *> Members;
  for (const BasicBlock *Block : Blocks)
    for (const Instruction &Inst : *Block)
      if (Kept.contains(&Inst) && !Inst.getType()->isVoidTy())
        Members.push_back(&Inst);
  for (const Instruction *Inst : Members)
    Known[Inst] = compute(*Inst);
  // Values now only get worse, which bounds the passes.
  for (bool Changed = true; std::exchange(Changed, false);)
    for (const Instruction *Inst : Members)
      if (const Trend Now = compute(*Inst), Before = of(Inst); Now != Before) {
        Known[Inst] = join(Now, Before);
        Changed |= Known[Inst] != Before;
      }
}

static bool isInvariant(const Value *Operand, const Loop &Around, unsigned Depth = 0) {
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
                [&](const Value *Part) { return isInvariant(Part, Around, Depth + 1); });
}

/// The one operand of `Inst` that changes in the loop, if the others only shift it.
static const Value *shiftedOperand(const Instruction &Inst, const Loop &Around) {
  const unsigned Opcode = Inst.getOpcode();
  if (Opcode != Instruction::Add && Opcode != Instruction::Sub &&
      !isa<GetElementPtrInst, SExtInst, ZExtInst, TruncInst>(Inst))
    return nullptr;
  const Value *Variable = nullptr;
  for (const Use &Operand : Inst.operands()) {
    if (isInvariant(Operand, Around))
      continue;
    if (Variable || (Operand.getOperandNo() != 0 && !Inst.isCommutative()))
      return nullptr;
    Variable = Operand;
  }
  return Variable;
}

bool Trends::isCounter(const PHINode &Carried) const {
  const BasicBlock *Latch = Around.getLoopLatch();
  const Value *Next = Latch ? Carried.getIncomingValueForBlock(Latch) : nullptr;
  for (unsigned Depth = 0; Depth < MaxDepth && Next != &Carried; ++Depth)
    Next = isa_and_nonnull<Instruction>(Next) ? shiftedOperand(*cast<Instruction>(Next), Around)
                                              : nullptr;
  return Next == &Carried && Carried.getType()->isIntOrPtrTy() &&
         Carried.getType()->getPrimitiveSizeInBits() <= 64;
}

Trend Trends::ofCarried(const PHINode &Carried) const {
  if (isCounter(Carried)) {
    const APInt *Increment = nullptr;
    const bool IsKnown = match(Carried.getIncomingValueForBlock(Around.getLoopLatch()),
                               m_Add(m_Specific(&Carried), m_APInt(Increment)));
    return {Trend::Linear, 1, IsKnown ? Increment->getSExtValue() : 0};
  }
  Trend Result{.Kind = Trend::Periodic, .FromCyclic = true};
  for (const Value *Incoming : Carried.incoming_values())
    Result = join(Result, of(Incoming));
  // It adds up a counter, or lags behind one.
  return Result.Kind == Trend::Linear ? Trend{Trend::Irregular} : Result;
}

Trend Trends::ofRead(const Instruction &Inst, const Value *Pointer) const {
  Trend Result = join(of(Pointer), {Trend::Periodic});
  const bool Moves = Result.Kind > Trend::Periodic;
  if (Code.Pointers.of(Pointer) != PointsTo::Objects{PointsTo::GlobalMemory}) {
    Result.FromMemory = true;
    return Result.Kind == Trend::Linear ? Trend{Trend::Irregular} : Result;
  }
  if (const auto *Table = dyn_cast<GlobalVariable>(getUnderlyingObject(Pointer));
      Table && Table->hasInitializer() && !Table->getInitializer()->isNullValue() &&
      !isa<UndefValue>(Table->getInitializer()))
    return Moves && Result.Kind != Trend::Fresh ? Trend{Trend::Irregular} : Result;
  return Moves || Inst.isAtomic() || Inst.isVolatile() ? Trend{Trend::Fresh} : Result;
}

bool Trends::comparesSteadily(const Instruction &Inst) const {
  if (!isa<ICmpInst, MinMaxIntrinsic>(Inst))
    return false;
  const Type *Compared = Inst.getOperand(0)->getType();
  return Compared->isIntOrPtrTy() && Compared->getPrimitiveSizeInBits() <= 64 &&
         join(of(Inst.getOperand(0)), of(Inst.getOperand(1))).Kind == Trend::Linear;
}

/// The number of periods after which a linear value has grown by a multiple of `Divisor`.
static uint64_t periodsToMultiple(const Trend &Dividend, const APInt &Divisor) {
  const uint64_t Magnitude = std::max<uint64_t>(Divisor.abs().getLimitedValue(UINT32_MAX), 1);
  return Dividend.Rate == 0 ? Magnitude
                            : Magnitude / std::gcd<uint64_t>(Magnitude, std::abs(Dividend.Rate));
}

/// `Joined` is the join of the operands' trends, and is linear.
Trend Trends::ofLinearArithmetic(const Instruction &Inst, Trend Joined) const {
  const Trend First = of(Inst.getOperand(0));
  const auto Divided = [&](Trend::Category Kind, const APInt &Divisor) {
    Joined.Kind = Kind;
    return withPeriod(Joined, First.Period * periodsToMultiple(First, Divisor));
  };
  const APInt *Number = nullptr;
  if (match(&Inst, m_IRem(m_Value(), m_APInt(Number))))
    return Divided(Trend::Periodic, *Number);
  if (match(&Inst, m_And(m_Value(), m_APInt(Number))) && !Number->isNegative())
    return Divided(Trend::Periodic,
                   APInt::getOneBitSet(Number->getBitWidth() + 1, Number->getActiveBits()));
  if (match(&Inst, m_IDiv(m_Value(), m_APInt(Number))))
    return Divided(Trend::Linear, *Number);
  if (match(&Inst, m_Shr(m_Value(), m_APInt(Number))) && Number->ult(32))
    return Divided(Trend::Linear, APInt::getOneBitSet(64, Number->getZExtValue()));

  const Value *Factor = nullptr;
  const bool IsFirstLinear = First.Kind == Trend::Linear;
  if (match(&Inst, m_Mul(m_Value(), m_Value())) || (IsFirstLinear && Inst.isShift()))
    Factor = Inst.getOperand(IsFirstLinear ? 1 : 0);
  if (Factor && (Inst.getOpcode() == Instruction::Mul || Inst.getOpcode() == Instruction::Shl)) {
    if (Inst.getOpcode() == Instruction::Mul && match(Factor, m_APInt(Number)) &&
        Number->isSignedIntN(20) && std::abs(First.Rate) < INT32_MAX)
      Joined.Rate = First.Rate * Number->getSExtValue();
    return of(Factor).Kind == Trend::Fixed ? Joined : Trend{Trend::Irregular};
  }
  const bool Shifts = is_contained({Instruction::Add, Instruction::Sub}, Inst.getOpcode());
  const bool KeepsValue =
      isa<SExtInst, ZExtInst, PtrToIntInst, IntToPtrInst, AddrSpaceCastInst, FreezeInst>(Inst) ||
      (isa<TruncInst>(Inst) && Inst.getType()->getScalarSizeInBits() >= 32);
  if (KeepsValue)
    return First;
  if (Shifts && Joined.Period == 1)
    if (const Trend Second = of(Inst.getOperand(1)); First.Kind != Second.Kind)
      Joined.Rate = IsFirstLinear ? First.Rate : Second.Rate;
  const bool Carves = effectKindOf(Inst) == Effect::Carve;
  return Shifts || Carves || isa<GetElementPtrInst, PHINode, SelectInst>(Inst)
             ? Joined
             : Trend{Trend::Irregular};
}

Trend Trends::compute(const Instruction &Inst) const {
  const auto *Merge = dyn_cast<PHINode>(&Inst);
  if (Merge && Merge->getParent() == Around.getHeader())
    return ofCarried(*Merge);
  const MemoryUse Use = memoryUseOf(Inst);
  if (Use.Reads && isa<LoadInst>(Inst) && isInvariant(&Inst, Around))
    return {};
  if (Use.Reads)
    return ofRead(Inst, Use.Reads);
  const auto Spec = effectOf(Inst);
  if (Spec && Spec->Kind == Effect::Fetch)
    return {Trend::Fresh};

  Trend Joined{Merge || (Spec && Spec->Kind != Effect::Special) ? Trend::Periodic : Trend::Fixed};
  for (const Value *Operand : Inst.operand_values())
    Joined = join(Joined, of(Operand));
  if (Joined.Kind != Trend::Linear)
    return Joined;
  if (!comparesSteadily(Inst))
    return ofLinearArithmetic(Inst, Joined);
  // Rounds are skipped only up to where it changes sides.
  Joined.Kind = isa<ICmpInst>(Inst) ? Trend::Periodic : Trend::Linear;
  return Joined;
}

} // namespace smem
