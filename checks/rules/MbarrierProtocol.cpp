// An mbarrier is used while it is not valid, or it is left to chance which phase a step falls in.
#include "checks/kernel/KernelCode.h"
#include "checks/rules/Rules.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/FormatVariadic.h"

namespace smem {

namespace {

using Step = MbarrierEvent::Step;
using Life = MbarrierState::Life;

class MbarrierProtocolRule : public Rule {
public:
  MbarrierProtocolRule(const RunState &State, ObservationLog &Log)
      : Rule(State, Log), Company(State.Code.uses(Effect::GroupMma) ? 4 * WarpSize : WarpSize),
        HasRelaxedArrivals(llvm::any_of(State.Sites, [](const Site &Place) {
          return Place.Spec.Kind == Effect::MbarrierArrive && Place.Spec.has(flag::Relaxed);
        })) {}

  void onMbarrier(const MbarrierEvent &Event, const MbarrierState &Barrier) override {
    History &Past = Histories[&Barrier];
    if (Event.Does == Step::Initialize)
      return initialize(Event, Barrier, Past);
    if (Barrier.Now != Life::Valid)
      return useInvalid(Event, Barrier, Past);
    if (Event.Does == Step::Arrive)
      arrive(Event, Barrier, Past);
    else if (Event.Does == Step::Deliver)
      deliver(Event, Barrier, Past);
    else if (Event.Does == Step::Pass)
      pass(Event, Past);
    Past.IsAwaited |= Event.Does == Step::Wait;
    Past.Present.EndedByCopy = Event.Does == Step::Deliver;
  }

  void onPhaseEnd(const MbarrierState &Barrier, const Release &Published) override {
    History &Past = Histories[&Barrier];
    for (const Moment &Passed : Past.Present.Passes)
      if (!HasRelaxedArrivals && !isCovered(Passed, Published))
        report(Passed.Event, Barrier, PhaseFault::Missed,
               {nameThread(Passed.Event.Thread), "wait",
                llvm::formatv("on {0}, whose phase {1} can end before it looks, and then hides the "
                              "end of the one before",
                              nameMbarrier(Barrier), Barrier.Phase)});
    Past.Present.Bytes = Barrier.ExpectedBytes;
    Past.Present.ExpectedAt = Barrier.ExpectedAt;
    Past.Last = std::exchange(Past.Present, {});
    Past.EndBeforeLast = Barrier.LastEnd;
  }

  void onEnd() override {
    for (const auto &[Barrier, Past] : Histories)
      if (Past.EarlyUse)
        reportUninitialized(Past.EarlyUse->Event, *Barrier);
  }

private:
  static constexpr int64_t MaxCount = (1 << 20) - 1;

  struct Moment {
    MbarrierEvent Event;
    Time When;
  };
  struct Phase {
    std::vector<Stamp> Arrivals;
    std::vector<Moment> Passes; ///< Of waits for the phase before: the first of each company.
    bool HasCopies = false;
    bool EndedByCopy = false;
    int64_t Bytes = 0;
    SiteId ExpectedAt = NoSite;
  };
  struct History {
    Phase Present, Last;
    Stamp EndBeforeLast;
    bool IsAwaited = false;
    std::optional<Moment> EarlyUse;
  };

  Moment now(const MbarrierEvent &Event) const {
    return {Event, State.Order.now(Event.Thread).When};
  }
  Agent firstOfCompany(Agent Thread) const { return Thread - State.indexInBlock(Thread) % Company; }

  void initialize(const MbarrierEvent &Event, const MbarrierState &Barrier, History &Past) {
    // A use that only happened to come first is a race with this.
    if (Past.EarlyUse &&
        State.Order.precedes({Past.EarlyUse->Event.Thread, Past.EarlyUse->When}, Event.Thread))
      reportUninitialized(Past.EarlyUse->Event, Barrier);
    Past = {};
    if (Event.Amount < 1 || Event.Amount > MaxCount)
      report(Event, Barrier, PhaseFault::None,
             {nameThread(Event.Thread), "initialise",
              llvm::formatv("{0} for {1} arrivals, which is not from 1 to {2}",
                            nameMbarrier(Barrier), Event.Amount, MaxCount)});
  }

  void useInvalid(const MbarrierEvent &Event, const MbarrierState &Barrier, History &Past) {
    if (Barrier.Now == Life::Invalidated)
      report(Event, Barrier, PhaseFault::Unordered,
             {nameThread(Event.Thread), "use", nameMbarrier(Barrier) + " after mbarrier.inval"});
    else if (!Past.EarlyUse && Event.Does != Step::Invalidate)
      Past.EarlyUse = now(Event);
  }

  void reportUninitialized(const MbarrierEvent &Event, const MbarrierState &Barrier) {
    report(Event, Barrier, PhaseFault::None,
           {nameThread(Event.Thread), "use",
            nameMbarrier(Barrier) + " as an mbarrier, but nothing has initialised it"});
  }

  /// If not, the step could as well have been counted in the last phase. Lanes that run together
  /// know the same, and the phases of a barrier that nobody waits on do not matter.
  bool followsLastPhase(Agent Thread, const MbarrierState &Barrier, const History &Past) const {
    const auto Follows = [&](Stamp Earlier) { return State.warpFollows(Earlier, Thread); };
    if (Barrier.Phase == 0 || !Past.IsAwaited || Follows(Barrier.LastEnd))
      return true;
    // Lanes that arrive in several blocks at once end the phase in all of them together.
    const auto EndsWithIt = [&](const auto &Entry) {
      const auto &[Other, ItsPast] = Entry;
      return Other->Place.Offset == Barrier.Place.Offset && Other->Phase >= Barrier.Phase &&
             Follows(Other->Phase == Barrier.Phase ? Other->LastEnd : ItsPast.EndBeforeLast);
    };
    return !Past.Last.HasCopies &&
           (llvm::all_of(Past.Last.Arrivals, Follows) || llvm::any_of(Histories, EndsWithIt));
  }

  std::string beforeLastPhaseEnds(const MbarrierState &Barrier) const {
    return llvm::formatv(
        "{0} with nothing to show that its phase {1} has ended, and may be counted there",
        nameMbarrier(Barrier), Barrier.Phase - 1);
  }

  void arrive(const MbarrierEvent &Event, const MbarrierState &Barrier, History &Past) {
    if (Event.Amount > Barrier.Pending)
      report(
          Event, Barrier, PhaseFault::Unordered,
          {nameThread(Event.Thread), "arrive",
           llvm::formatv("on {0}, whose phase {1} then has more than its {2}",
                         nameMbarrier(Barrier), Barrier.Phase, countOf(Barrier.Count, "arrival"))});
    else if (!followsLastPhase(Event.Thread, Barrier, Past))
      report(Event, Barrier, PhaseFault::Unordered,
             {nameThread(Event.Thread), "arrive", "on " + beforeLastPhaseEnds(Barrier)});
    Past.Present.Arrivals.push_back(State.Order.now(Event.Thread));
  }

  void deliver(const MbarrierEvent &Event, const MbarrierState &Barrier, History &Past) {
    Past.Present.HasCopies = true;
    // A thread that has waited for anything since then has gone on to its next round.
    const bool IsBeyondExpected = Barrier.ExpectedAt == NoSite && Past.Last.EndedByCopy &&
                                  Past.Last.ExpectedAt != NoSite &&
                                  State.Threads[Event.Thread].LastSyncTime < Barrier.LastEnd.When;
    if (IsBeyondExpected && !State.warpFollows(Barrier.LastEnd, Event.Thread)) {
      MbarrierEvent Expectation = Event;
      Expectation.Site = Past.Last.ExpectedAt;
      report(Expectation, Barrier, PhaseFault::Bytes,
             {llvm::formatv("phase {0} of {1}", Barrier.Phase - 1, nameMbarrier(Barrier)), "expect",
              countOf(Past.Last.Bytes, "byte") + ", but its copies bring more"},
             Event.Site);
    } else if (!followsLastPhase(Event.Thread, Barrier, Past)) {
      report(Event, Barrier, PhaseFault::Unordered,
             {nameThread(Event.Thread), "start", "a copy on " + beforeLastPhaseEnds(Barrier)});
    }
  }

  void pass(const MbarrierEvent &Event, History &Past) const {
    // A token names its phase, which no later one can be taken for.
    if (State.Sites[Event.Site].Spec.has(flag::Parity) &&
        llvm::none_of(llvm::reverse(Past.Present.Passes), [&](const Moment &Other) {
          return firstOfCompany(Other.Event.Thread) == firstOfCompany(Event.Thread);
        }))
      Past.Present.Passes.push_back(now(Event));
  }

  bool isCovered(const Moment &Passed, const Release &Published) const {
    const Agent First = firstOfCompany(Passed.Event.Thread);
    return llvm::any_of(
        llvm::seq<Agent>(First,
                         First + std::min(Company, State.BlockThreads - State.indexInBlock(First))),
        [&](Agent Member) { return Published.covers({Member, Passed.When}); });
  }

  void report(const MbarrierEvent &Event, const MbarrierState &Barrier, PhaseFault Kind,
              Phrase Message, SiteId Copy = NoSite) {
    const Basis Control =
        Event.On | Barrier.On | (Kind == PhaseFault::Unordered ? basisOf(State.SyncGuards) : 0);
    const Grounds On = unlessUnknown({Barrier.Place.AddressBasis, Control});
    if (!Log.wants(Check::InvalidOperation, Event.Site, Copy, On))
      return;
    Observation Seen =
        observationAt(Check::InvalidOperation, Event.Site, Copy, On, std::move(Message));
    Seen.Phases = Kind;
    if (Copy != NoSite) {
      Seen.Notes.push_back(
          {userLocation(stackOf(Copy)), "this copy comes after they are all there"});
      noteInferredBoxes(Seen);
    } else if (Kind == PhaseFault::Unordered && Barrier.Now == Life::Valid) {
      Seen.Notes.push_back(noteCount(Barrier));
    }
    Log.add(std::move(Seen));
  }

  /// The threads that keep step without a sync: a warp, or the four that run `wgmma`.
  unsigned Company;
  bool HasRelaxedArrivals; ///< Those do not tell who has got how far.
  llvm::MapVector<const MbarrierState *, History> Histories;
};

} // namespace

RulePointer watchMbarriers(const RunState &State, ObservationLog &Log) {
  return std::make_unique<MbarrierProtocolRule>(State, Log);
}

} // namespace smem
