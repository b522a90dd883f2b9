// smem-async-wait: moves, mends or adds the commit, the wait or the proxy fence that is lacking.
#include "checks/fixes/async/Steps.h"
#include "checks/fixes/barriers/Hoisting.h"
#include "checks/fixes/barriers/Separation.h"
#include "checks/fixes/source/Names.h"
#include "checks/fixes/source/Syntax.h"

using namespace clang;

namespace smem::fixes {
namespace {

/// Each count costs a try, and the right one is within this many of the largest that could do.
constexpr int64_t MaxCounts = 3;

/// `Text` less `Amount`, taken from its last term if that is a number.
std::string reduced(llvm::StringRef Text, int64_t Amount) {
  int64_t Number = 0;
  if (!Text.getAsInteger(10, Number))
    return std::to_string(Number - Amount);
  if (const auto [Head, Tail] = Text.rsplit('-');
      !Tail.trim().getAsInteger(10, Number) &&
      Head.find_first_of("<>&|^?") == llvm::StringRef::npos)
    return Head.rtrim().str() + " - " + std::to_string(Number + Amount);
  return asOperand(Text.str()) + " - " + std::to_string(Amount);
}

bool isInLoop(const CodePath &Path) {
  return llvm::any_of(Path, [](const PathNode &Outer) { return isLoop(*Outer.Node); });
}

class WaitPlanner {
public:
  WaitPlanner(const FixRequest &Request, std::vector<Gap> Path)
      : Request(Request), Witness(Request.Witness), Issue(std::move(Path)),
        Writer(Request, Issue.back()), Commits(stepsOf(Request, Effect::Commit)),
        Waits(stepsOf(Request, Effect::WaitGroups)) {
    // With no later access, it is the block's exit that comes too soon.
    const Gap End = Issue.front().at(Issue.front().statements().size());
    Between = Witness.Second ? latestFirst() : std::vector{Stretch{End, End.Index}};
  }

  Plan run() {
    if (Witness.Missing == MissingOrder::ProxyFence) {
      for (const Stretch &Gaps : Between)
        addStep(Gaps, Writer.proxyFence());
    } else if (Writer.isLibraryCopy()) {
      addLibraryWaits();
    } else if (Witness.Missing != MissingOrder::MbarrierWait) {
      if (Witness.Second && lacksOnlyBarrier())
        llvm::append_range(Fixes.Options,
                           llvm::ArrayRef(planBlockBarrier(Request).Options).take_front(2));
      mendCommits();
      mendWaits();
      addWaits();
    }
    return std::move(Fixes);
  }

private:
  /// The later a wait stands, the more work overlaps the copy. Where a barrier leads up to the
  /// access already, the wait needs none of its own.
  std::vector<Stretch> latestFirst() const {
    const std::vector<Gap> Access = gapsAlong(Request.pathOf(*Witness.Second));
    std::multimap<std::pair<bool, bool>, Stretch, std::greater<>> Ranked;
    for (const Stretch &Gaps : bestStretches(Request)) {
      const bool LeadsUp = llvm::is_contained(Access, Gaps.First.at(Gaps.Last));
      Ranked.emplace(
          std::pair(LeadsUp, LeadsUp && isBarrier(placeOfWait(Gaps).next(), Scope::Warp)), Gaps);
    }
    std::vector<Stretch> All;
    llvm::append_range(All, llvm::make_second_range(Ranked));
    return All;
  }

  /// With no barrier, a thread can run rounds ahead of the others, and then seems to lack a wait.
  bool lacksOnlyBarrier() const {
    return llvm::any_of(Waits, [&](const Step &Wait) { return liesBetween(Wait); }) &&
           llvm::any_of(Request.Related,
                        [](const Evidence *Race) { return Race->Missing == MissingOrder::None; }) &&
           llvm::none_of(Between, [](const Stretch &Gaps) {
             return holdsBarrier(Gaps.First, Scope::Block, Gaps.First.Index, Gaps.Last);
           });
  }

  bool isCommitted() const { return Witness.Committed > Witness.Group; }
  bool liesBetween(const Step &Existing) const {
    return llvm::any_of(Between, [&](const Stretch &Gaps) {
      return llvm::any_of(Existing.Levels, [&](const Gap &Level) {
        return Level.Block == Gaps.First.Block && Level.Index >= Gaps.First.Index &&
               Level.Index < Gaps.Last;
      });
    });
  }

  /// A loop whose waits leave groups pending is a pipeline. If its first group arrives in time, a
  /// wait for everything would only hide a wrong stage or a missing drain, at the cost of the rest.
  bool wouldSerialize(const Gap &Place) const {
    return Witness.Group != 0 && isInLoop(Place.Block) && llvm::any_of(Waits, [](const Step &Wait) {
             return Wait.Pending > 0 && isInLoop(Wait.Statement.Block);
           });
  }

  /// A wait or a fence serves only its own thread, so it goes before the barrier that publishes it.
  static Gap placeOfWait(const Stretch &Gaps) {
    for (size_t Index = Gaps.Last; Index-- > Gaps.First.Index;)
      if (isBarrier(Gaps.First.at(Index).next(), Scope::Warp))
        return Gaps.First.at(Index);
    return Gaps.settle(Gaps.Last);
  }

  /// After the statement at `Level` and the like ones that follow it.
  Gap placeOfCommit(const Gap &Level) const {
    Gap Place = Level.at(Level.Index + 1);
    const auto Issues = [](const Site *Each) { return namesMemory(Each->Spec.Kind); };
    for (Gap Next = Place; Next.next(); ++Next.Index) {
      const std::vector<const Site *> Sites = Request.Flow.sitesOf(Next);
      if (llvm::any_of(Sites, std::mem_fn(&Site::isSync)))
        break;
      if (llvm::any_of(Sites, Issues))
        Place.Index = Next.Index + 1;
    }
    return Place;
  }

  void mendCommits() {
    for (const Step &Commit : Commits) {
      const Gap &Own = Commit.Statement;
      const auto Level = std::ranges::find(Issue, Own.Block, &Gap::Block);
      if (Level == Issue.end())
        continue;
      const Gap Place = placeOfCommit(*Level);
      if (Own.Index < Level->Index ? !isCommitted() : Own.Index > Place.Index)
        Fixes.move(Own, Place);
      // A round that copies nothing has to commit too, or the count of a wait is one short.
      else if (const std::optional<Gap> Outer = beforeOwningIf(Own);
               Outer && Own.Index > Level->Index)
        Fixes.move(Own, Outer->at(Outer->Index + 1));
    }
    for (const Step &Wait : Waits)
      for (const Gap &Level : Issue)
        if (!isCommitted() && liesBetween(Wait) && Level.Block == Wait.Statement.Block)
          Fixes.insert(placeOfCommit(Level), Writer.commit());
  }

  void mendWaits() {
    for (const Step &Wait : Waits)
      for (const Stretch &Gaps : Between)
        if (!liesBetween(Wait) && Gaps.First.Block == Wait.Statement.Block)
          Fixes.move(Wait.Statement, placeOfWait(Gaps));
    for (const Step &Wait : Waits) {
      const std::optional<Span> Count = liesBetween(Wait) ? Wait.count() : std::nullopt;
      for (const int64_t Pending : Count ? countsBelow(Wait.Pending) : std::vector<int64_t>()) {
        const std::string Text = reduced(Count->text(), Wait.Pending - Pending);
        if (Pending != 0 || !wouldSerialize(Wait.Statement))
          Fixes.add({Count->replace(Text)}, Count->where(),
                    "leave only " + Text + " groups pending");
      }
    }
  }

  /// Largest first, since each group less is a stage that the pipeline loses.
  std::vector<int64_t> countsBelow(int64_t Limit) const {
    std::vector<int64_t> Counts;
    const int64_t Most = std::min(Limit, int64_t{Witness.Committed} - Witness.Group) - 1;
    for (int64_t Pending = Most; Pending >= 0 && Pending > Most - MaxCounts; --Pending)
      Counts.push_back(Pending);
    return Counts;
  }

  /// By the number of stages, if the operation's array has a dimension of that name.
  std::string spellCount(int64_t Pending) const {
    const SharedVariable &Array = Witness.Subject->Variables[Witness.First->Through.Variable];
    for (const NamedConstant &Stages : stageCounts(Request.Kernel))
      if (Pending != 0 && Stages.Value > Pending && Stages.Value <= Pending + 2 &&
          (Array.IsDynamic || llvm::is_contained(Array.Extents, Stages.Value)))
        return reduced(Stages.Name, Stages.Value - Pending);
    return std::to_string(Pending);
  }

  void addStep(const Stretch &Gaps, const std::string &Code) {
    const Gap Place = placeOfWait(Gaps);
    const std::string Guarded = onlyOnDevice(Code, Place.function());
    Fixes.insert(Place, Guarded);
    if (const auto Barrier = isBarrier(Place.next(), Scope::Warp)
                                 ? std::nullopt
                                 : placeBarrier(Request, Place, Scope::Block))
      Fixes.insert(Place, Guarded + "\n" + Barrier->Barrier);
  }

  /// Each such wait takes a stage or a phase. A second one for the same copies would put the
  /// author's out of step, and stop the pipeline.
  void addLibraryWaits() {
    for (const Stretch &Gaps : Between)
      for (Gap Place = Gaps.First; Place.Index < Gaps.Last; ++Place.Index)
        if (textOf(Request.ast(), *Place.next()) + ";" == Writer.libraryWait(Place))
          return;
    for (const Stretch &Gaps : Between)
      if (const Gap Place = placeOfWait(Gaps);
          !Writer.libraryWait(Place).empty() && placeBarrier(Request, Place, Scope::Block))
        Fixes.insert(Place, Writer.libraryWait(Place));
  }

  void addWaits() {
    for (const Stretch &Gaps : llvm::ArrayRef(Between).take_front())
      for (const int64_t Pending : countsBelow(INT64_MAX))
        if (Pending != 0)
          addStep(Gaps, Writer.wait(spellCount(Pending)));
    for (const Stretch &Gaps : Between)
      if (!wouldSerialize(Gaps.First))
        addStep(Gaps, isCommitted() ? Writer.wait("0") : Writer.waitForAll());
  }

  const FixRequest &Request;
  const Evidence &Witness;
  std::vector<Gap> Issue; ///< Down to the statement that starts the operation.
  StepWriter Writer;
  std::vector<Step> Commits;
  std::vector<Step> Waits;
  std::vector<Stretch> Between;
  Plan Fixes;
};

} // namespace

Plan planAsyncWait(const FixRequest &Request) {
  std::vector<Gap> Issue =
      gapsAlong(Request.Witness.First ? Request.pathOf(*Request.Witness.First) : CodePath());
  return Issue.empty() ? Plan() : WaitPlanner(Request, std::move(Issue)).run();
}

} // namespace smem::fixes
