#include "checks/prover/Flow.h"
#include "checks/solver/Algebra.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace smem {

static SmallVector<const BasicBlock *> latchesOf(const Loop &Around) {
  SmallSetVector<const BasicBlock *, 4> Latches;
  for (const BasicBlock *From : predecessors(Around.getHeader()))
    if (Around.contains(From))
      Latches.insert(From);
  return to_vector(Latches);
}

LoopModel &Flow::modelOf(const Loop &Around) {
  const BasicBlock &Header = *Around.getHeader();
  const auto Repeats = [&] {
    Term Any = Table.constant(0);
    for (const BasicBlock *Latch : latchesOf(Around))
      Any = Any || via(Header, *Latch, Header);
    return Any;
  };
  const auto Entered = [&] {
    const Loop *Outer = Around.getParentLoop();
    return Outer ? modelOf(*Outer).IsRunning && path(*Outer->getHeader(), Header)
                 : path(Header.getParent()->getEntryBlock(), Header);
  };
  return Models.try_emplace(&Around, Table, Repeats, Entered).first->second;
}

Term Flow::seenFrom(Term Value, const BasicBlock &From, const BasicBlock &To) {
  for (const Loop *Left = Code.Loops.getLoopFor(&From); Left && !Left->contains(&To);
       Left = Left->getParentLoop())
    Value = modelOf(*Left).atExit(Value);
  return Value;
}

Term Flow::inSomeRound(Term Value, const BasicBlock &Block) {
  for (const Loop *Around = Code.Loops.getLoopFor(&Block); Around;
       Around = Around->getParentLoop()) {
    LoopModel &Model = modelOf(*Around);
    if (Renamed.insert(Around).second)
      OtherRounds.set(Model.counter(), Table.variable(Model.counter()->Range));
    Value = Model.inSomeRound(Value);
  }
  return Value;
}

Term Flow::runs(const BasicBlock &Block) {
  if (const Term Known = Runs.lookup(&Block); !Known.isNull())
    return Known;
  Term Own = Table.constant(1);
  if (!Block.isEntryBlock()) {
    const BasicBlock &Before = dominatorOf(Block);
    const Loop *Around = Code.Loops.getLoopFor(&Block);
    // What is known of the rounds of a loop that has been left no longer applies.
    const BasicBlock *Start = &Before;
    while (Code.Loops.getLoopFor(Start) && !Code.Loops.getLoopFor(Start)->contains(&Block))
      Start = &dominatorOf(*Code.Loops.getLoopFor(Start)->getHeader());
    Own = path(*Start, Block);
    if (Code.Loops.isLoopHeader(&Block))
      Own = Own && modelOf(*Around).roundIsReached();
    Own = runs(*Start) && inSomeRound(Own, Block);
  }
  return Runs[&Block] = Own;
}

Term Flow::edge(const BasicBlock &From, const BasicBlock &To) {
  const Instruction *End = From.getTerminator();
  if (From.getUniqueSuccessor())
    return Table.constant(1);
  const Term Tested = ConditionOf(From);
  const auto *Choice = dyn_cast<SwitchInst>(End);
  if (!Choice)
    return End->getSuccessor(0) == &To ? Tested : !Tested;
  const bool IsDefault = Choice->getDefaultDest() == &To;
  Term Any = Table.constant(0);
  for (const auto &Case : Choice->cases())
    if ((Case.getCaseSuccessor() == &To) != IsDefault)
      Any = Any || equal(Tested, Case.getCaseValue()->getSExtValue());
  return IsDefault ? !Any : Any;
}

const BasicBlock &Flow::dominatorOf(const BasicBlock &Block) const {
  return *Code.Dominators.getNode(&Block)->getIDom()->getBlock();
}

SmallVector<const BasicBlock *> Flow::forwardPredecessors(const BasicBlock &Block) const {
  SmallSetVector<const BasicBlock *, 4> Ways(from_range, predecessors(&Block));
  Ways.remove_if([&](const BasicBlock *From) { return Code.Dominators.dominates(&Block, From); });
  return to_vector(Ways);
}

/// In the same round. A loop in between is taken to end, since nothing after it runs otherwise.
bool Flow::alwaysFollowsDominator(const BasicBlock &Block) const {
  const BasicBlock &Start = dominatorOf(Block);
  SmallSetVector<const BasicBlock *, 16> Between;
  Between.insert(&Start);
  for (size_t Next = 0; Next != Between.size(); ++Next) {
    if (succ_empty(Between[Next]))
      return false;
    for (const BasicBlock *To : successors(Between[Next])) {
      const bool GoesBack = Code.Dominators.dominates(To, Between[Next]);
      if (GoesBack ? Code.Loops.getLoopFor(To)->contains(&Block)
                   : !Code.Dominators.dominates(&Start, To))
        return false;
      if (!GoesBack && To != &Block)
        Between.insert(To);
    }
  }
  return true;
}

/// That a thread at the block's immediate dominator goes on to the block.
Term Flow::step(const BasicBlock &Block) {
  if (const Term Known = Steps.lookup(&Block); !Known.isNull())
    return Known;
  Term Any = Table.constant(alwaysFollowsDominator(Block));
  if (Any.isFalse())
    for (const BasicBlock *From : forwardPredecessors(Block))
      Any = Any || via(dominatorOf(Block), *From, Block);
  return Steps[&Block] = Any;
}

/// `Start` dominates `End`, and the result is a term of `End`.
Term Flow::path(const BasicBlock &Start, const BasicBlock &End) {
  SmallVector<const BasicBlock *> Chain;
  for (const BasicBlock *Block = &End; Block != &Start; Block = &dominatorOf(*Block))
    Chain.push_back(Block);
  SmallVector<Term> All;
  for (const BasicBlock *Block : reverse(Chain))
    All.push_back(seenFrom(step(*Block), *Block, End));
  return allOf(Table, All);
}

Term Flow::via(const BasicBlock &Start, const BasicBlock &Last, const BasicBlock &End) {
  return seenFrom(path(Start, Last) && edge(Last, End), Last, End);
}

Term Flow::choose(const BasicBlock &Start, ArrayRef<const BasicBlock *> Ways, const BasicBlock &End,
                  Incoming ValueFrom) {
  Term Result;
  for (const BasicBlock *From : reverse(Ways)) {
    const Term Own = seenFrom(ValueFrom(*From), *From, End);
    Result = Result.isNull() || Result == Own ? Own : select(via(Start, *From, End), Own, Result);
  }
  return Result;
}

Term Flow::merge(const BasicBlock &Block, Incoming ValueFrom) {
  return choose(dominatorOf(Block), forwardPredecessors(Block), Block, ValueFrom);
}

Term Flow::mergeLatches(const Loop &Around, Incoming ValueFrom) {
  return choose(*Around.getHeader(), latchesOf(Around), *Around.getHeader(), ValueFrom);
}

} // namespace smem
