// Bulk copies and wgmma read through the async proxy, which sees a plain store only after a fence.
#include "checks/rules/Rules.h"

namespace smem {

namespace {

class ProxyFenceRule : public Rule {
public:
  ProxyFenceRule(const RunState &State, ObservationLog &Log)
      : Rule(State, Log), Stores(State.Blocks) {}

  void onAccess(const Access &Event) override {
    if (!Event.InStorage || usesMbarrier(State.Sites[Event.Site].Spec.Kind))
      return;
    std::vector<Store> &Words = Stores[Event.Owner];
    const size_t End = (Event.Offset + Event.Size + 3) / 4;
    if (Words.size() < End)
      Words.resize(End + 256);
    for (size_t Word = Event.Offset / 4; Word < End; ++Word) {
      if (Event.Kind == AccessKind::Write)
        Words[Word] = {Event.Transfer == 0 ? State.Order.now(Event.Thread) : Stamp(), Event.Site,
                       static_cast<Basis>(Event.AddressBasis | Event.ControlBasis)};
      else if (Event.ByAsyncProxy && !Event.writes())
        check(Words[Word], Event);
    }
  }

private:
  struct Store {
    Stamp At;
    SiteId Site = NoSite;
    Basis Cause = 0;
  };

  void check(const Store &Plain, const Access &Event) {
    // The fence is the writer's to make, but one by the issuing thread is common and is let pass.
    const auto HasFenced = [&](Agent Thread) {
      return State.Threads[Thread].LastProxyFence >= Plain.At.When;
    };
    const Grounds On =
        unlessUnknown({Event.AddressBasis, static_cast<Basis>(Event.ControlBasis | Plain.Cause)});
    if (HasFenced(Plain.At.Who) || HasFenced(Event.Thread) ||
        !State.Order.precedes(Plain.At, Event.Thread) ||
        !Log.wants(Check::AsyncWait, Event.Site, Plain.Site, On))
      return;
    Observation Seen = observationAt(Check::AsyncWait, Event);
    Seen.OtherSite = Plain.Site;
    Seen.On = On;
    Access Write = Event;
    Write.Site = Plain.Site;
    Write.Thread = Plain.At.Who;
    Write.Kind = AccessKind::Write;
    Write.Transfer = 0;
    Seen.Notes.push_back(noteAt(Seen.Facts.First.emplace(evidenceOf(Write))));
    Seen.Facts.Missing = MissingOrder::ProxyFence;
    Seen.Message = {
        State.Sites[Event.Site].Spec.Kind == Effect::GroupMma ? "a wgmma" : "a bulk copy", "read",
        nameElement(evidenceOf(Event)) + " with no fence.proxy.async after " +
            nameThread(Plain.At.Who) + " writes it"};
    Log.add(std::move(Seen));
  }

  std::vector<std::vector<Store>> Stores; ///< By block, then by word.
};

} // namespace

RulePointer watchProxyFences(const RunState &State, ObservationLog &Log) {
  return std::make_unique<ProxyFenceRule>(State, Log);
}

} // namespace smem
