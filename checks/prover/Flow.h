// The conditions under which one thread gets to each block, and the merging of values there.
#pragma once

#include "checks/kernel/KernelCode.h"
#include "checks/prover/LoopModel.h"

namespace smem {

/// A term that belongs to a block is open for the loops around that block; see `LoopModel`.
class Flow {
public:
  /// `ConditionOf` gives the value that a block's branch or switch tests.
  Flow(TermTable &Table, const KernelCode &Code,
       std::function<Term(const llvm::BasicBlock &)> ConditionOf)
      : Table(Table), Code(Code), ConditionOf(std::move(ConditionOf)) {}

  LoopModel &modelOf(const llvm::Loop &Around);
  /// A term of the block `From`, for a block that comes after it.
  Term seenFrom(Term Value, const llvm::BasicBlock &From, const llvm::BasicBlock &To);
  /// For a thread that is at the block, in the rounds that its loops' counters name.
  Term inSomeRound(Term Value, const llvm::BasicBlock &Block);
  /// Holds, for some rounds, whenever the thread runs the block.
  Term runs(const llvm::BasicBlock &Block);
  /// That the thread goes from one block straight to the other; a term of `From`.
  Term edge(const llvm::BasicBlock &From, const llvm::BasicBlock &To);

  using Incoming = llvm::function_ref<Term(const llvm::BasicBlock &)>;
  /// The value of the predecessor that the thread comes from; to a loop's header, from outside.
  Term merge(const llvm::BasicBlock &Block, Incoming ValueFrom);
  /// The same, from inside the loop.
  Term mergeLatches(const llvm::Loop &Around, Incoming ValueFrom);

  /// Gives each loop's counter a second name.
  Substitution OtherRounds;

private:
  llvm::SmallVector<const llvm::BasicBlock *>
  forwardPredecessors(const llvm::BasicBlock &Block) const;
  const llvm::BasicBlock &dominatorOf(const llvm::BasicBlock &Block) const;
  bool alwaysFollowsDominator(const llvm::BasicBlock &Block) const;
  Term step(const llvm::BasicBlock &Block);
  Term path(const llvm::BasicBlock &Start, const llvm::BasicBlock &End);
  Term via(const llvm::BasicBlock &Start, const llvm::BasicBlock &Last,
           const llvm::BasicBlock &End);
  Term choose(const llvm::BasicBlock &Start, llvm::ArrayRef<const llvm::BasicBlock *> Ways,
              const llvm::BasicBlock &End, Incoming ValueFrom);

  TermTable &Table;
  const KernelCode &Code;
  std::function<Term(const llvm::BasicBlock &)> ConditionOf;
  std::map<const llvm::Loop *, LoopModel> Models;
  llvm::DenseSet<const llvm::Loop *> Renamed;
  llvm::DenseMap<const llvm::BasicBlock *, Term> Steps;
  llvm::DenseMap<const llvm::BasicBlock *, Term> Runs;
};

} // namespace smem
