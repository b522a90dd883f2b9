// What the runs of one instantiation have yet to reach, although other values or input might.
#pragma once

#include "checks/model/Ledger.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

namespace llvm {
class DIFile;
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
  const llvm::Instruction *FailedAssertion = nullptr;
};

/// What may keep one run from code that another would reach.
constexpr Basis OpenChoices =
    basis::Input | basis::Guess | basis::Shape | basis::MadeUp | basis::Block | basis::HostCase;

/// The accesses of a block, one way out of it, or the second round of the loop that it heads.
struct GoalKey {
  GapKind Kind = GapKind::UnreachedAccess;
  const llvm::BasicBlock *At = nullptr;
  unsigned Way = 0;

  auto operator<=>(const GoalKey &) const = default;
};

class Goals {
public:
  using SourcePlace = std::tuple<const llvm::DIFile *, unsigned, unsigned>;

  explicit Goals(const KernelCode &Code);

  void add(const Run &Made, const Paths &Taken);
  /// Says that the runs of `Blocks`, which have been added, show how each block of the grid goes:
  /// they are all of its blocks, or else all of its corners.
  void coverGrid(llvm::ArrayRef<Paths> Blocks, bool AreAll);
  /// Says that this launch cannot reach the goal, or need not.
  void ruleOut(const GoalKey &Aim) { RuledOut.insert(Aim); }
  /// Says that a proof covers every way and every round under this launch.
  void keepOnlyAccesses() { SeeksOnlyAccesses = true; }
  /// The next launch has a grid and guards of its own.
  void endLaunch();

  /// Whether something is missed that lies behind a branch on one of `Causes`.
  bool anyMissed(Basis Causes) const;
  bool lacksSecondRound(Basis Causes) const;
  /// In the order of the code.
  std::vector<GoalKey> missed() const;
  bool isMissed(const GoalKey &Aim, Basis Causes = OpenChoices) const;
  /// The missed goals that lie behind a way which no value can take.
  std::set<GoalKey> deadGoals() const;
  std::vector<Goal> list() const;
  /// As `list` would give it; for a block's accesses, the first that is not reached.
  GoalId idOf(const GoalKey &Aim) const;
  /// Whether this one run reaches it.
  bool isReachedBy(const GoalKey &Aim, const Run &Made, const Paths &Taken) const;

private:
  bool isReached(const GoalKey &Aim) const;
  Basis basisOf(const llvm::BasicBlock *Block) const;
  bool isBehind(const llvm::BasicBlock *Block, Basis Causes) const;
  void findBranchGoals();
  bool isTakenIn(const GoalKey &Aim, const Paths &Taken) const;
  const llvm::Instruction &testOf(const GoalKey &Aim) const;

  const KernelCode &Code;
  std::vector<bool> Reached; ///< By site.
  Paths Seen;
  /// Branches on the block's index that no block of this launch's grid takes another way.
  llvm::DenseSet<const llvm::BasicBlock *> SettledInGrid;
  /// Branches on the block's index that ran under this launch, and those that an earlier one left.
  llvm::DenseSet<const llvm::BasicBlock *> OnBlock, LeftOnBlock;
  std::vector<GoalKey> All;
  llvm::DenseMap<const llvm::BasicBlock *, llvm::SmallVector<SiteId>> SitesIn;
  /// The inlined copies of each branch that chooses a pipeline's stage. The ring wraps round at
  /// whichever of them the sizes bring it to, so a way that one takes counts for all.
  llvm::DenseMap<SourcePlace, llvm::SmallVector<const llvm::BasicBlock *>> RingSteps;
  std::set<GoalKey> RuledOut;
  std::set<GoalKey> LeftOpen; ///< By some launch.
  bool SeeksOnlyAccesses = false;
};

} // namespace smem
