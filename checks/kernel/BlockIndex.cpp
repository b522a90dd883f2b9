#include "checks/kernel/BlockIndex.h"
#include "checks/kernel/KernelCode.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace smem {

static SmallVector<const Instruction *> instructionsBehind(const Value *Result) {
  SmallSetVector<const Instruction *, 16> Parts;
  const auto Add = [&](const Value *Operand) {
    if (const auto *Inst = dyn_cast<Instruction>(Operand))
      Parts.insert(Inst);
  };
  Add(Result);
  for (size_t Next = 0; Next != Parts.size(); ++Next)
    for_each(Parts[Next]->operand_values(), Add);
  return to_vector(Parts);
}

/// What shared or local memory holds may have come from the index too.
static bool mayDependOnBlock(const Value *Operand, const KernelCode &Code) {
  return any_of(instructionsBehind(Operand), [&](const Instruction *Part) {
    if (const auto *Load = dyn_cast<LoadInst>(Part))
      return !isa<llvm::Argument>(getUnderlyingObject(Load->getPointerOperand())) &&
             !Code.Pointers.mayBeGlobal(Load->getPointerOperand());
    const Mode Variant = effectOf(*Part).value_or(EffectSpec()).Variant;
    return Variant == Mode::BlockIndex || Variant == Mode::ClusterIndex;
  });
}

static bool isMonotonic(const Value *Operand, const KernelCode &Code) {
  return all_of(instructionsBehind(Operand), [&](const Instruction *Part) {
    const unsigned Opcode = Part->getOpcode();
    if (is_contained({Instruction::Add, Instruction::Sub, Instruction::Mul}, Opcode) ||
        isa<CastInst, PHINode, MinMaxIntrinsic>(Part) || effectKindOf(*Part) == Effect::Special)
      return true;
    if (Part->isShift() || Opcode == Instruction::UDiv || Opcode == Instruction::SDiv)
      return !mayDependOnBlock(Part->getOperand(1), Code);
    return !mayDependOnBlock(Part, Code);
  });
}

/// `a && b` holds between the corners if it holds at them, but may fail at each for another reason.
static bool keepsItsValue(const Value *Condition, bool Held, const KernelCode &Code) {
  const auto *Inst = dyn_cast<Instruction>(Condition);
  if (!Inst || !mayDependOnBlock(Inst, Code))
    return true;
  const auto AllKeep = [&](auto Parts) {
    return all_of(Parts, [&](const Value *Part) { return keepsItsValue(Part, Held, Code); });
  };
  const Value *Negated = nullptr;
  if (match(Inst, m_Not(m_Value(Negated))))
    return keepsItsValue(Negated, !Held, Code);
  if (const auto *Compare = dyn_cast<ICmpInst>(Inst))
    return Compare->isRelational() && isMonotonic(Compare->getOperand(0), Code) &&
           isMonotonic(Compare->getOperand(1), Code);
  if (isa<ZExtInst, TruncInst>(Inst) ||
      Inst->getOpcode() == (Held ? Instruction::And : Instruction::Or))
    return AllKeep(Inst->operand_values());
  // The merge of a short circuit gives its other value wherever an earlier test decides.
  const auto *Merge = dyn_cast<PHINode>(Inst);
  return Merge && !Code.Loops.isLoopHeader(Merge->getParent()) &&
         !is_contained(Merge->incoming_values(), ConstantInt::getBool(Merge->getContext(), Held)) &&
         AllKeep(Merge->operand_values()) && all_of(Merge->blocks(), [&](const BasicBlock *From) {
           const auto *Earlier = dyn_cast<BranchInst>(From->getTerminator());
           return Earlier && (Earlier->isUnconditional() ||
                              keepsItsValue(Earlier->getCondition(),
                                            Earlier->getSuccessor(1) == Merge->getParent(), Code));
         });
}

bool isDecidedAtCorners(const Instruction &Branch, bool Held, const KernelCode &Code) {
  return isa<BranchInst>(Branch) && keepsItsValue(Branch.getOperand(0), Held, Code);
}

} // namespace smem
