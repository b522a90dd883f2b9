#include "checks/verdict/Obligations.h"
#include "checks/verdict/Refutation.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/FormatVariadic.h"

namespace smem {

using enum Property;

static constexpr Property AllProperties[] = {Bounds, Alignment, Initialization, RaceFreedom,
                                             Convergence};

static bool affects(GapKind Kind, Property Of) {
  switch (Kind) {
  case GapKind::UnknownStoredValue:
    return Of == RaceFreedom;
  case GapKind::UnknownCopySize:
    return Of != Alignment;
  case GapKind::TooManyPartitions:
    return Of == Bounds;
  case GapKind::UnknownInstruction:
    return Of != Bounds && Of != Alignment;
  default:
    return true;
  }
}

/// With `{0}` for the place.
static const char *reasonFor(GapKind Kind) {
  switch (Kind) {
  case GapKind::UnknownInstruction:
    return "the instruction or call at {0} is not modelled, and may wait or use shared memory";
  case GapKind::UnknownAddress:
    return "the shared address at {0} rests on a value that is not modelled, or never written";
  case GapKind::UnknownStoredValue:
    return "the store at {0} races, and no run could compute whether it changes the value";
  case GapKind::UnknownCopySize:
    return "the size of the tensor copy at {0} is not known, so only its first bytes are followed";

  case GapKind::LostRounds:
    return "the loop at {0} is too long to run, and rounds were skipped that may differ";
  case GapKind::LeftLoop:
    return "no input that was tried ends the loop at {0}, so it was left early";
  case GapKind::OutOfSteps:
    return "it did not end within the limit on steps, and stopped near {0}";
  case GapKind::Stall:
    return "its threads end up waiting for each other at {0}, so the code after that was not run";
  case GapKind::TooManyObservations:
    return "it shows more faults than are kept, and those from {0} on were not looked at";
  case GapKind::TooManyPartitions:
    return "it carves more partitions than are followed, such as the one used at {0}";
  case GapKind::UntakenBranch:
    return "no values or input that were tried take the other way at {0}, which changes a sync or "
           "a shared address";
  case GapKind::NoSecondRound:
    return "no values or input that were tried take the loop at {0} twice round";
  default:
    return "no values or input that were tried reach the shared access or sync at {0}";
  }
}

static std::string reasonAt(GapKind Kind, const Location &Where) {
  return llvm::formatv(reasonFor(Kind), shortPlace(Where));
}

/// The runs of a trial that ended, with no round lost and without the approximation.
static std::vector<const Run *> runsWithout(const Approximation &Made, const Trial &Among) {
  std::vector<const Run *> Runs = Among.runsAndFullReplays();
  std::erase_if(Runs, [&](const Run *Each) {
    return Each->End != Ending::Finished || Each->has(GapKind::LostRounds) ||
           llvm::is_contained(Each->Approximations, Made);
  });
  return Runs;
}

/// Input and block shapes are ours to choose, so runs with others can stand in for one that fell
/// short, if between them they make all its accesses. Runs with other sizes are not enough: it is
/// the large ones that do not end.
static bool isMadeUpFor(const InstanceRecord &Instance, const LaunchRecord &Launched,
                        const Trial &Own, const Run &Short, const Approximation &Made) {
  const auto &Guesses = Launched.Scenarios[Own.ScenarioIndex].Guesses;
  // Guesses under which threads stall are for the policies to judge, like any other fault. A loop
  // is left for its input, and not for its size. After a proof, runs are only to test
  // initialisation. A pipeline that has gone round its stages many times lacks only its end.
  const bool LacksOnlyEnd = Made.Kind == GapKind::OutOfSteps && Short.WentInCircles;
  const bool AnyValuesDo = Made.Kind == GapKind::Stall || Made.Kind == GapKind::LeftLoop ||
                           Launched.Proved.isComplete() || LacksOnlyEnd;
  std::vector<const Run *> Better;
  bool HasLikeRun = false;
  for (const LaunchRecord &Under : Instance.Launches)
    for (const Trial &Other : Under.Trials)
      for (const Run *Each : LacksOnlyEnd || &Under == &Launched ? runsWithout(Made, Other)
                                                                 : std::vector<const Run *>()) {
        Better.push_back(Each);
        HasLikeRun |= AnyValuesDo || (Under.Scenarios[Other.ScenarioIndex].Guesses == Guesses &&
                                      Each->Settings.BlockIndex == Short.Settings.BlockIndex);
      }
  const auto IsCovered = [&](size_t Site) {
    const bool IsConcerned = Made.Site == NoSite ? Instance.Sites[Site].IsSharedAccess &&
                                                       Short.Stats[Site].Executions != 0
                                                 : Site == Made.Site;
    return !IsConcerned ||
           llvm::any_of(Better, [&](const Run *Each) { return Each->Stats[Site].Executions != 0; });
  };
  return HasLikeRun && llvm::all_of(llvm::seq(Instance.Sites.size()), IsCovered);
}

static bool isProvedHarmless(GapKind Kind, const LaunchRecord &Launched) {
  return llvm::all_of(AllProperties, [&](Property Of) {
    return !affects(Kind, Of) || Launched.Proved.contains(Of);
  });
}

namespace {
class Auditor {
public:
  explicit Auditor(const Ledger &Book) : Book(Book) {}

  Obligations audit(llvm::ArrayRef<Judgement> Judgements) {
    for (const auto [Index, Instance] : llvm::enumerate(Book.Instances))
      listObligations(Index, Instance);
    for (const Gap &Unrun : Book.Gaps)
      addGap(Unrun);
    for (const InstanceRecord &Instance : Book.Instances)
      for (const LaunchRecord &Launched : Instance.Launches)
        addApproximations(Instance, Launched);
    for (const Judgement &Judged : Judgements)
      addJudgement(Judged);
    addMissedGoals();
    addProofs();
    addBlockOrigin();
    return std::move(Result);
  }

private:
  void listObligations(size_t Index, const InstanceRecord &Instance) {
    std::vector<bool> Ran(Instance.Sites.size());
    for (const LaunchRecord &Launched : Instance.Launches)
      for (const Trial &Made : Launched.Trials)
        for (size_t Site = 0; Site < Ran.size(); ++Site)
          Ran[Site] = Ran[Site] || Made.ran(Site);
    const size_t Begin = Result.OfSites.size();
    for (const auto [Site, Record] : llvm::enumerate(Instance.Sites)) {
      Result.Covered.AnyExercised |= Ran[Site] && Record.IsSharedAccess;
      for (const Property Of : AllProperties)
        if (Of == Convergence ? Record.Orders : Record.IsSharedAccess)
          Result.OfSites.push_back({Index, static_cast<SiteId>(Site), Of,
                                    Ran[Site] ? Standing::Tested : Standing::Dead});
    }
    Ranges[&Instance] = {Begin, Result.OfSites.size() - Begin};
  }

  /// Of one site, or of the whole instance.
  llvm::MutableArrayRef<Obligation> obligationsAt(const InstanceRecord &Instance, SiteId Site) {
    const auto [Begin, Count] = Ranges.lookup(&Instance);
    const auto All = llvm::MutableArrayRef(Result.OfSites).slice(Begin, Count);
    if (Site == NoSite)
      return All;
    const auto Own = std::ranges::equal_range(All, Site, {}, &Obligation::Site);
    return {Own.begin(), Own.end()};
  }

  void addGap(const Gap &Found) {
    if (Known.insert(Found).second)
      Result.Covered.Gaps.push_back(Found);
  }

  void open(const InstanceRecord &Instance, GapKind Kind, const Location &Where, SiteId Site) {
    addGap({Kind, Where, reasonAt(Kind, Where)});
    for (Obligation &Owed : obligationsAt(Instance, Site))
      if (affects(Kind, Owed.Of))
        Owed.State = std::max(Owed.State, Standing::Open);
  }

  void addApproximations(const InstanceRecord &Instance, const LaunchRecord &Launched) {
    for (const Trial &Own : Launched.Trials) {
      if (Own.IsChallenge || overrunsByGuess(Launched, Own))
        continue;
      for (const Run &Short : Own.Runs)
        for (const Approximation &Made : Short.Approximations)
          if (Short.End != Ending::Rejected && !isProvedHarmless(Made.Kind, Launched) &&
              !isMadeUpFor(Instance, Launched, Own, Short, Made))
            open(Instance, Made.Kind, Made.Where,
                 Made.Kind == GapKind::UnknownInstruction ? NoSite : Made.Site);
    }
  }

  void addJudgement(const Judgement &Judged) {
    const Observation &Seen = *Judged.Of.Seen;
    const Outcome Ruled = Judged.Ruled.Result;
    const bool IsRuledOut =
        canBeRuledOut(Seen.Id) && Judged.Of.launch().Proved.contains(propertyOf(Seen.Id));
    if (IsRuledOut && Ruled == Outcome::Report)
      Result.Contradicted.set(propertyOf(Seen.Id), true);
    if (!infoOf(Seen.Id).OnByDefault || Ruled > Outcome::Open ||
        (IsRuledOut && Ruled == Outcome::Open))
      return;
    if (Ruled == Outcome::Open)
      addGap({GapKind::Undecided, Seen.Where,
              llvm::formatv("a run shows {0} at {1}, but {2}", infoOf(Seen.Id).Name,
                            shortPlace(Seen.Where),
                            Judged.Ruled.Needs ? "the runs that would confirm it were not made"
                                               : Judged.Ruled.By->Reason.data())});
    for (Obligation &Owed : obligationsAt(*Judged.Of.Instance, Seen.Site))
      if (Owed.Of == propertyOf(Seen.Id))
        Owed.State =
            std::max(Owed.State, Ruled == Outcome::Open ? Standing::Open : Standing::Violated);
  }

  /// A goal counts as reached if some instantiation reaches all that it has in that place.
  void addMissedGoals() {
    llvm::DenseSet<GoalId> Reached;
    for (const InstanceRecord &Instance : Book.Instances) {
      llvm::DenseSet<GoalId> Missed;
      for (const Goal &Aim : Instance.Goals)
        if (!Aim.IsReached)
          Missed.insert(Aim.Id);
      for (const Goal &Aim : Instance.Goals)
        if (!Missed.contains(Aim.Id) && Reached.insert(Aim.Id).second)
          Result.Covered.Goals.Reached.push_back(Aim.Id);
    }
    for (const InstanceRecord &Instance : Book.Instances)
      for (const Goal &Aim : Instance.Goals)
        if (!Aim.IsReached && !Reached.contains(Aim.Id)) {
          open(Instance, Aim.IfMissed, Aim.Where, Aim.Site);
          Result.Covered.Goals.Missed.push_back(
              {Aim.Id, {Aim.Where, reasonAt(Aim.IfMissed, Aim.Where)}});
        }
  }

  void addBlockOrigin() {
    for (const InstanceRecord &Instance : Book.Instances)
      for (const LaunchRecord &Launched : Instance.Launches)
        if (!Launched.Source->Site.empty())
          Result.Covered.Block = std::max(
              Result.Covered.Block, Launched.BlockIsFree ? BlockOrigin::Open : BlockOrigin::Given);
  }

  void addProofs() {
    PropertySet &Proved = Result.Covered.Proved;
    Proved = provedSoFar(Book);
    for (const InstanceRecord &Instance : Book.Instances)
      Result.Covered.IsLaunched |= !Instance.Subject->GuessedTemplateArguments &&
                                   !Instance.Launches.front().Source->Site.empty();
    for (const Property Of : AllProperties)
      Proved.set(Of, Proved.contains(Of) && !Result.Contradicted.contains(Of));
    for (Obligation &Owed : Result.OfSites)
      if (Proved.contains(Owed.Of))
        Owed.State = Standing::Proved;
  }

  const Ledger &Book;
  Obligations Result;
  std::set<Gap> Known;
  llvm::DenseMap<const InstanceRecord *, std::pair<size_t, size_t>> Ranges; ///< In `OfSites`.
};
} // namespace

Obligations obligationsOf(const Ledger &Book, llvm::ArrayRef<Judgement> Judgements) {
  return Auditor(Book).audit(Judgements);
}

} // namespace smem
