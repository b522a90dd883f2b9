// Bulk copies and matrix products go through the async proxy, which only a fence orders after plain
// accesses.
#include "checks/rules/Rules.h"
#include "llvm/Support/FormatVariadic.h"

namespace smem {

namespace {

class ProxyFenceRule : public Rule {
public:
  ProxyFenceRule(const RunState &State, ObservationLog &Log)
      : Rule(State, Log), Blocks(State.Blocks) {}

  void onAccess(const Access &Event) override {
    if (!Event.InStorage || usesMbarrier(State.Sites[Event.Site].Spec.Kind))
      return;
    std::vector<Word> &Words = Blocks[Event.Owner];
    const size_t End = (Event.Offset + Event.Size + 3) / 4;
    if (Words.size() < End)
      Words.resize(End + 256);
    const PlainAccess Now{Event.Transfer == 0 ? State.Order.now(Event.Thread) : Stamp(), Event.Site,
                          static_cast<Basis>(Event.AddressBasis | Event.ControlBasis)};
    for (Word &Past : llvm::MutableArrayRef(Words).take_front(End).drop_front(Event.Offset / 4)) {
      if (Event.ByAsyncProxy)
        check(Past, Event);
      if (Event.writes())
        Past = {Now, {}};
      else if (Event.Transfer == 0)
        Past.Read = Now;
      else
        Past.Store = {};
    }
  }

private:
  struct PlainAccess {
    Stamp At;
    SiteId Site = NoSite;
    Basis Cause = 0;
  };
  struct Word {
    PlainAccess Store;
    PlainAccess Read; ///< The last since then.
  };

  void check(const Word &Past, const Access &Event) {
    if (!Event.writes() || Past.Read.At.When == 0)
      return reportUnlessFenced(Past.Store, AccessKind::Write, Event);
    // A store that has been read is done, and so is a read once a sync across warps has followed
    // it. NVIDIA's own pipelines refill a buffer after no more than that.
    if (State.Threads[Event.Thread].LastSyncTime < Past.Read.At.When)
      reportUnlessFenced(Past.Read, AccessKind::Read, Event);
  }

  void reportUnlessFenced(const PlainAccess &Plain, AccessKind Kind, const Access &Event) {
    // The fence is the first thread's to make, but one by the issuing thread is common and is let
    // pass.
    const auto HasFenced = [&](Agent Thread) {
      return State.Threads[Thread].LastProxyFence >= Plain.At.When;
    };
    if (HasFenced(Plain.At.Who) || HasFenced(Event.Thread) ||
        !State.Order.precedes(Plain.At, Event.Thread))
      return;
    const Grounds On =
        unlessUnknown({Event.AddressBasis, static_cast<Basis>(Event.ControlBasis | Plain.Cause)});
    if (!Log.wants(Check::AsyncWait, Event.Site, Plain.Site, On))
      return;
    Observation Seen = observationAt(Check::AsyncWait, Event);
    Seen.OtherSite = Plain.Site;
    Seen.On = On;
    Access Earlier = Event;
    Earlier.Site = Plain.Site;
    Earlier.Thread = Plain.At.Who;
    Earlier.Kind = Kind;
    Earlier.Transfer = 0;
    Seen.Notes.push_back(noteAt(Seen.Facts.First.emplace(evidenceOf(Earlier))));
    Seen.Facts.Missing = MissingOrder::ProxyFence;
    Seen.Message = {"a " + asyncOperationAt(Event.Site), Event.writes() ? "overwrite" : "read",
                    llvm::formatv("{0} with no fence.proxy.async after {1} {2}s it",
                                  nameElement(evidenceOf(Event)), nameThread(Plain.At.Who),
                                  verbFor(Kind))};
    Log.add(std::move(Seen));
  }

  std::vector<std::vector<Word>> Blocks;
};

} // namespace

RulePointer watchProxyFences(const RunState &State, ObservationLog &Log) {
  return std::make_unique<ProxyFenceRule>(State, Log);
}

} // namespace smem
