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
    // A copy or an arrival is for the peer to wait on, which is what keeps it from exiting.
    if (Event.Transfer == 0 && State.Sites[Event.Site].Spec.Kind == Effect::Nothing)
      Latest[{Event.Thread, Event.Owner}] = {Event, State.Order.now(Event.Thread),
                                             Own.ClusterArrivals};
  }

  void onEnd() override {
    if (State.End != Ending::Finished)
      return;
    for (const Remote &Last : llvm::make_second_range(Latest))
      if (llvm::none_of(threadsOf(Last.Event.Owner), [&](Agent Peer) {
            return State.Threads[Peer].ClusterWaits > Last.Arrivals ||
                   State.Order.precedes(Last.At, Peer);
          }))
        report(Last.Event, MissingOrder::ClusterExit,
               "with nothing to keep that block from having exited");
  }

private:
  struct Remote {
    Access Event;
    Stamp At;
    uint32_t Arrivals;
  };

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

  std::map<std::pair<Agent, unsigned>, Remote> Latest; ///< Of each thread, in each peer.
};

} // namespace

RulePointer watchClusterLifetime(const RunState &State, ObservationLog &Log) {
  return std::make_unique<ClusterLifetimeRule>(State, Log);
}

} // namespace smem
