// Everything that is known about one kernel, and everything that is not. The explorer writes it,
// and the verdict is a function of it alone.
#pragma once

#include "checks/model/Proof.h"
#include "checks/model/Run.h"
#include <deque>
#include <map>

namespace smem {

/// A number for everything that a launch leaves open.
struct Scenario {
  ConcreteLaunch Values;
  std::vector<int64_t> Numbers; ///< Of the launch's unknowns.
  size_t Ordinal = 0;           ///< It picks the flags, pointers and floating values.
  std::vector<std::pair<std::string, int64_t>> Guesses;
  /// The width of the block is a guess other than a warp, though each row should be one.
  bool HasUnlikelyRows = false;
  bool HasOddCountOfPairs = false; ///< A guess that the kernel halves is odd.
  /// The host takes this path on another GPU than the one that the kernel was parsed for.
  bool IsForOtherTarget = false;
  bool IsAimed =
      false; ///< It was chosen to get somewhere, and may be like no values that are meant.

  /// As in `n = 256, rows = 8`; empty if the source gives every value.
  std::string describeGuesses() const;
};

/// One scenario with one fill: a run of the first block, and of others where they can differ.
struct Trial {
  size_t ScenarioIndex = 0;
  Fill Input = Fill::Small;
  /// It was made to clear an observation. If it falls short, that observation simply stands.
  bool IsChallenge = false;
  std::deque<Run> Runs;
  /// Runs that were repeated with other settings; empty if the limit on work did not allow it.
  std::map<RunSettings, std::optional<Run>> Replays;

  // Over those of `Runs` that passed their assertions.
  Ending End = Ending::Rejected;
  std::vector<SiteStats> Stats;
  Basis Consulted = 0;

  /// False if the kernel rejected the values, or could not be run with them.
  bool isValid() const { return End != Ending::Rejected; }
  bool ran(SiteId Site) const { return isValid() && Stats[Site].Executions != 0; }
  void add(Run Made);
  /// `Runs`, and then the replays that differ from one of them only in skipping fewer rounds.
  std::vector<const Run *> runsAndFullReplays() const;
};

/// Whether a replay differs from one of the trial's runs only in skipping fewer rounds.
bool isFullRun(const Trial &Made, const RunSettings &Replay);

/// A scenario, by index, and a fill.
using TrialKey = std::pair<size_t, Fill>;

/// Whether the values that show a fault are ones that the kernel is meant for.
struct Meaning {
  bool IsMeant = false;
  bool IsOnlyWitness = false; ///< That is said of `Witness` alone, whose input or GPU was chosen.
  std::optional<Note> Why;    ///< If they are: where the source provides for them.
  std::string Condition;      ///< If not: the acceptable assumption that excludes them.
  bool IsCode = false;        ///< `Condition` is an expression that means that at the launch.
  size_t Witness = 0;         ///< The trial that shows the fault most plainly.
};

/// A check, and the sites of its observation.
using FaultSites = std::tuple<Check, SiteId, SiteId>;

struct LaunchRecord {
  /// With an unknown for each argument that it left open. Its `Site` is empty if no launch is in
  /// sight.
  std::shared_ptr<const Launch> Source;
  bool IsPlanned = false;          ///< False until values have been sought for it.
  std::vector<Scenario> Scenarios; ///< The most typical first.
  bool BlockIsFree = false;        ///< The block is a guess that nothing ties to the arguments.
  bool BytesAreFree = false;       ///< The same of a term of the byte count.

  std::deque<Trial> Trials;
  /// Each trial that was asked for, with the index of the one that stands for it; empty if the
  /// limit on work did not allow it.
  std::map<TrialKey, std::optional<size_t>> Tried;
  bool WasRun = false;         ///< False if the limit on work left it out.
  bool IsNeverReached = false; ///< Its guards contradict each other.
  PropertySet Proved;
  std::map<FaultSites, Meaning> Meanings;
};

struct SiteRecord {
  uint64_t Identity = 0; ///< A hash of its inlined call site, the same in each instantiation.
  bool IsSharedAccess = false;
  bool Orders = false;
  bool WritesOutput = false; ///< To global memory.
  bool IsInLoop = false;
  bool Counts = false; ///< A store of what was loaded plus a constant, as in `++bins[i]`.
};

/// A part of the code that some run ought to reach: an access, a way out of a branch, or a loop's
/// second round. What is dead under the launches that were run is no goal.
struct Goal {
  GapKind IfMissed = GapKind::UnreachedAccess;
  GoalId Id = 0;
  bool IsReached = false;
  Location Where;       ///< Only if it is not reached.
  SiteId Site = NoSite; ///< Of an access or a sync.
};

struct InstanceRecord {
  std::shared_ptr<const Kernel> Subject;
  std::vector<SiteRecord> Sites;
  /// It has a block barrier or works out its warp's index, so one warp is not all it is meant for.
  bool NeedsManyWarps = false;
  bool UsesGroupMma = false;
  std::deque<LaunchRecord> Launches;
  std::vector<Goal> Goals;
};

struct Ledger {
  std::deque<InstanceRecord> Instances; ///< Those that reach shared memory and were run.
  PropertySet ProvedOfUnrun = PropertySet::allProvable(); ///< Of those that were cut short.
  std::vector<Gap> Gaps;                                  ///< Those that belong to no run.
  std::vector<Finding> StaticFindings;                    ///< Of the checks that need no run.
};

/// What is proved of every instantiation and launch that the ledger has.
PropertySet provedSoFar(const Ledger &Book);

} // namespace smem
