#include "checks/kernel/DeadWays.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace smem {

DeadWays::DeadWays(const KernelCode &Code)
    : Body(*Code.Subject->Body), Library(Body.getParent()->getTargetTriple()), Functions(Library),
      Assumptions(Body), Dominators(Body), Loops(Dominators),
      Evolution(Body, Functions, Assumptions, Dominators, Loops) {}

bool DeadWays::isNeverTaken(const BasicBlock &Block, unsigned Way) {
  const auto *Branch = dyn_cast<BranchInst>(Block.getTerminator());
  const auto *Test =
      Branch && Branch->isConditional() ? dyn_cast<ICmpInst>(Branch->getCondition()) : nullptr;
  if (!Test || !Test->getOperand(0)->getType()->isIntegerTy())
    return false;
  const CmpInst::Predicate Other = Way == 0 ? Test->getInversePredicate() : Test->getPredicate();
  const SCEV *Left = Evolution.getSCEV(Test->getOperand(0));
  const SCEV *Right = Evolution.getSCEV(Test->getOperand(1));
  // A loop that its first test leaves has no other.
  if (const Loop *Around = Loops.getLoopFor(&Block);
      Around && Around->getHeader() == &Block && !Around->contains(Branch->getSuccessor(1 - Way))) {
    Left = Evolution.SplitIntoInitAndPostInc(Around, Left).first;
    Right = Evolution.SplitIntoInitAndPostInc(Around, Right).first;
  }
  if (isa<SCEVCouldNotCompute>(Left) || isa<SCEVCouldNotCompute>(Right))
    return false;
  if (Evolution.isKnownPredicate(Other, Left, Right))
    return true;
  // Clang's `n - 1` cannot wrap, which a range does not show.
  const auto *Counter = dyn_cast<PHINode>(Test->getOperand(0));
  const Loop *Around = Loops.getLoopFor(&Block);
  if (!Counter || !Around || Counter->getParent() != &Block || Around->getHeader() != &Block ||
      !Around->getLoopPredecessor() || Around->contains(Branch->getSuccessor(1 - Way)))
    return false;
  const auto *Start = dyn_cast<OverflowingBinaryOperator>(
      Counter->getIncomingValueForBlock(Around->getLoopPredecessor()));
  const auto RangeOf = [&](Value *Part) {
    return Evolution.getSignedRange(Evolution.getSCEV(Part));
  };
  return Start && RangeOf(Start->getOperand(0))
                      .overflowingBinaryOp(static_cast<Instruction::BinaryOps>(Start->getOpcode()),
                                           RangeOf(Start->getOperand(1)), Start->getNoWrapKind())
                      .icmp(Other, Evolution.getSignedRange(Right));
}

std::optional<uint64_t> DeadWays::mostRepeats(const BasicBlock &Header) {
  const unsigned Trips = Evolution.getSmallConstantMaxTripCount(Loops.getLoopFor(&Header));
  return Trips == 0 ? std::nullopt : std::optional(Trips - 1);
}

} // namespace smem
