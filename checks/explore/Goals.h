// What the runs of one instantiation have yet to reach, although other values or input might.
#pragma once

#include "checks/model/Ledger.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

namespace llvm {
class BasicBlock;
class Loop;
} // namespace llvm

namespace smem {

class KernelCode;

struct Paths {
  struct Branch {
    Basis On = 0;
    uint64_t Ways = 0; ///< As in `BranchStats`.
  };

  llvm::DenseMap<const llvm::BasicBlock *, Branch> Branches;      ///< Those that ran.
  llvm::DenseMap<const llvm::BasicBlock *, uint64_t> MostRepeats; ///< By the loop's header.
};

/// What may keep one run from code that another would reach.
constexpr Basis OpenChoices =
    basis::Input | basis::Guess | basis::Shape | basis::MadeUp | basis::Block;

class Goals {
public:
  explicit Goals(const KernelCode &Code);

  void add(const Run &Made, const Paths &Taken);
  /// Says that the runs of `Blocks`, which have been added, show how each block of the grid goes:
  /// they are all of its blocks, or else all of its corners.
  void coverGrid(llvm::ArrayRef<Paths> Blocks, bool AreAll);
  /// The next launch has a grid of its own.
  void endLaunch();

  /// Whether something is missed that lies behind a branch on one of `Causes`.
  bool anyMissed(Basis Causes) const;
  bool lacksSecondRound(Basis Causes) const;
  std::vector<Goal> list() const;

private:
  /// A branch that can skip a sync or change an address, with the ways out of it that matter.
  using BranchGoal = std::pair<const llvm::BasicBlock *, uint64_t>;

  Basis basisOf(const llvm::BasicBlock *Block) const;
  bool isBehind(const llvm::BasicBlock *Block, Basis Causes) const;
  bool missesWay(const BranchGoal &Aim, Basis Causes) const;
  bool missesRound(const llvm::Loop &Around, Basis Causes) const;
  void findBranchGoals();

  const KernelCode &Code;
  std::vector<bool> Reached; ///< By site.
  Paths Seen;
  /// Branches on the block's index that no block of this launch's grid takes another way.
  llvm::DenseSet<const llvm::BasicBlock *> SettledInGrid;
  /// Branches on the block's index that ran under this launch, and those that an earlier one left.
  llvm::DenseSet<const llvm::BasicBlock *> OnBlock, LeftOnBlock;
  std::vector<BranchGoal> BranchGoals;
  std::vector<const llvm::Loop *> LoopGoals;
};

} // namespace smem
