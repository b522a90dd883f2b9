// Asks, of one instantiation under one launch, whether any thread of any block can go wrong.
#pragma once

#include "checks/model/Proof.h"
#include "checks/prover/Accesses.h"
#include "checks/prover/SyncState.h"

namespace smem {

/// A way to go wrong that the solver could not rule out. It need not be real.
struct Suspicion {
  Property Against = Property::Bounds;
  SiteId Site = NoSite;
  SiteId OtherSite = NoSite;
  Term Condition;
};

struct ProofAttempt {
  PropertySet Proved;
  std::vector<Suspicion> Suspicions;
};

class Prover {
public:
  /// `Source` has been planned, and `SymbolicThread::canFollow(Code)`.
  Prover(const KernelCode &Code, const Launch &Source, std::array<bool, 3> UsedAxes,
         SolverBudget &Budget);

  /// It holds only if some values meet the launch's guards and the kernel's assertions.
  ProofAttempt prove();
  /// The condition for a fault of that kind at the sites; null if there is none.
  Term faultAt(Property Against, SiteId Site, SiteId OtherSite);
  /// `Condition`, and that the scalars which it reads from shared memory are what a thread stores
  /// there. That guides a search, and proves nothing.
  Term withStoresBehind(Term Condition);

  /// Whether it may decide where, or whether, a shared access or a sync is made.
  bool bearsOnAccesses(Term Variable);
  /// Whether it decides if a store to global memory is made.
  bool bearsOnOutput(Term Variable);
  /// The same of a second thread, in rounds of its own.
  Term ofOther(Term Own) { return OtherThread(Thread.Paths.OtherRounds(Own)); }

  TermTable Table;
  BlockTerms Block;
  SymbolicThread Thread;
  Solver Decider;
  Solver Searcher; ///< It also knows the conventions of runs.

private:
  enum class Company : uint8_t { Block, Warp };
  using SiteTest = llvm::function_ref<bool(const Site &)>;

  void assume(Term Fact);
  void assumeAssertions();
  const std::vector<SymbolicAccess> &accesses();
  Term isInBounds(const SymbolicAccess &Access);
  Term isSameInterval(const SymbolicAccess &First, const SymbolicAccess &Second,
                      SyncState::Quantity What);
  Term overlapsCopy(const SymbolicAccess &Copy, const SymbolicAccess &Other, bool CopyIsOwn);
  Term conflict(const SymbolicAccess &First, const SymbolicAccess &Second);
  Term storeDifferentValues(const SymbolicAccess &First, const SymbolicAccess &Second);
  bool rulesOut(Term Fault, Term Context);
  bool holds(Suspicion Fault, Term Context);
  bool proveEachAccess(Property Which);
  bool proveConvergence(Company Among, SiteTest Needs, SiteTest KeepsThread);
  bool proveRaceFreedom();

  const KernelCode &Code;
  SyncState Syncs;
  Substitution OtherThread;
  Term IsOtherThread;
  Term IsSameWarp;
  std::optional<std::vector<SymbolicAccess>> Listed;
  llvm::DenseMap<std::pair<const llvm::Instruction *, uint8_t>, llvm::SmallVector<Term>> Intervals;
  bool WarpSyncsOrder = false;
  std::vector<Suspicion> Suspicions;
};

} // namespace smem
