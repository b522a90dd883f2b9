// A peer block's shared memory is there only once that block has started, and until it exits.
#include "checks/rules/Rules.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

namespace smem {

namespace {

class ClusterLifetimeRule : public Rule {
public:
  using Rule::Rule;

  void onAccess(const Access &Event) override {
    if (Event.Owner == State.rankOf(Event.Thread))
      return;
    const ThreadState &Own = State.Threads[Event.Thread];
    if (Own.ClusterWaits == 0 && llvm::none_of(threadsOf(Event.Owner), [&](Agent Peer) {
          return State.Order.precedes({Peer, 1}, Event.Thread);
        }))
      report(Event, MissingOrder::ClusterEntry, "before that block is known to have started");
    // A copy is for the peer to wait on, which is what keeps it from exiting.
    const Effect Kind = State.Sites[Event.Site].Spec.Kind;
    if (Kind == Effect::Nothing || Kind == Effect::MbarrierArrive)
      Latest[{Event.Thread, Event.Owner, Kind}] = {
          Event, State.Order.now(Event.Thread), Own.ClusterArrivals,
          Kind == Effect::MbarrierArrive ? State.Order.clockOf(Event.Thread) : nullptr};
  }

  void onMbarrier(const MbarrierEvent &Event, const MbarrierState &Barrier) override {
    // A relaxed arrival orders nothing, but a wait for it keeps the peer alive all the same.
    if (Event.Does == MbarrierEvent::Step::Pass)
      Awaited[{Barrier.Place.Owner, Barrier.Place.Offset}] = Barrier.LastEnd.When;
  }

  void onEnd() override {
    if (State.End != Ending::Finished)
      return;
    for (const Remote &Last : llvm::make_second_range(Latest))
      if ((!Last.Known || Awaited[{Last.Event.Owner, Last.Event.Offset}] < Last.At.When) &&
          llvm::none_of(threadsOf(Last.Event.Owner), [&](Agent Peer) {
            return State.Threads[Peer].ClusterWaits > Last.Arrivals ||
                   State.Order.precedes(Last.At, Peer) || outlasts(Peer, Last);
          }))
        report(Last.Event, MissingOrder::ClusterExit,
               "with nothing to keep that block from having exited");
  }

private:
  struct Remote {
    Access Event;
    Stamp At;
    uint32_t Arrivals;
    Clock Known; ///< To the thread at that time; only of an arrival.
  };

  /// Whether the peer waits for other work of the arrival's block, which the arrival does not wait
  /// for. Persistent kernels leave a last arrival unawaited that is a whole tile ahead of that.
  bool outlasts(Agent Peer, const Remote &Arrival) const {
    const auto TimeIn = [](const Clock &Times, Agent Who) {
      return Who < Times->size() ? (*Times)[Who] : 0;
    };
    return Arrival.Known &&
           llvm::any_of(threadsOf(State.rankOf(Arrival.Event.Thread)), [&](Agent Other) {
             return !State.inSameWarp(Other, Arrival.Event.Thread) &&
                    TimeIn(State.Order.clockOf(Peer), Other) > TimeIn(Arrival.Known, Other);
           });
  }

  llvm::iota_range<Agent> threadsOf(unsigned Rank) const {
    return llvm::seq<Agent>(Rank * State.BlockThreads, (Rank + 1) * State.BlockThreads);
  }

  void report(const Access &Event, MissingOrder Missing, llvm::StringRef Why) {
    const SiteId Second = Missing == MissingOrder::ClusterExit ? Event.Site : NoSite;
    const Grounds On = unlessUnknown({0, Event.ControlBasis});
    if (!Log.wants(Check::ClusterLifetime, Event.Site, Second, On))
      return;
    Observation Seen = observationAt(Check::ClusterLifetime, Event);
    Seen.OtherSite = Second;
    Seen.On = On;
    Seen.Facts.Missing = Missing;
    Seen.Message = {nameThread(Event.Thread), verbFor(Event.Kind),
                    nameElement(evidenceOf(Event)) + " of block " + std::to_string(Event.Owner) +
                        " " + Why.str()};
    Log.add(std::move(Seen));
  }

  std::map<std::tuple<Agent, unsigned, Effect>, Remote> Latest; ///< Of each thread, in each peer.
  std::map<std::pair<unsigned, int64_t>, Time> Awaited; ///< The last phase end seen, by mbarrier.
};

} // namespace

RulePointer watchClusterLifetime(const RunState &State, ObservationLog &Log) {
  return std::make_unique<ClusterLifetimeRule>(State, Log);
}

} // namespace smem
