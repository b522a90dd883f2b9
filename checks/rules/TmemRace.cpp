// Conflicting accesses to tensor memory that nothing orders.
#include "checks/rules/Rules.h"
#include "llvm/Support/FormatVariadic.h"

namespace smem {

namespace {

class TmemRaceRule : public Rule {
public:
  TmemRaceRule(const RunState &State, ObservationLog &Log)
      : Rule(State, Log), Recent(State.Blocks) {}

  void onTmemAccess(const TmemAccess &Event) override {
    std::erase_if(Recent[Event.Owner], [&](const Past &Earlier) {
      const TmemAccess &Other = Earlier.Event;
      if ((Other.Lanes & Event.Lanes) == 0 || Other.Column >= Event.Column + Event.Columns ||
          Event.Column >= Other.Column + Other.Columns)
        return false;
      if ((Other.Writes || Event.Writes) && !isOrdered(Earlier, Event))
        report(Other, Event);
      const bool Repeats =
          Other.Site == Event.Site && Other.Thread == Event.Thread &&
          std::tie(Other.Lanes, Other.Column) == std::tie(Event.Lanes, Event.Column);
      return Repeats || kindOf(Event) == Effect::TmemFree;
    });
    if (kindOf(Event) != Effect::TmemFree)
      Recent[Event.Owner].push_back({Event, State.Order.now(Event.Thread)});
  }

private:
  struct Past {
    TmemAccess Event;
    Stamp Issued;
  };

  Effect kindOf(const TmemAccess &Event) const { return State.Sites[Event.Site].Spec.Kind; }

  bool isOrdered(const Past &Earlier, const TmemAccess &Later) const {
    const TmemAccess &First = Earlier.Event;
    // Products, copies and shifts run in the order of their issue.
    if (!takesWholeWarp(kindOf(First)) && !takesWholeWarp(kindOf(Later)) &&
        State.warpFollows(Earlier.Issued, Later.Thread))
      return true;
    // A warp's store waits for the registers that its own loads fill.
    if (kindOf(First) == Effect::TmemMove && kindOf(Later) == Effect::TmemMove && Later.Writes &&
        State.inSameWarp(First.Thread, Later.Thread))
      return true;
    return State.warpFollows(State.Transfers[First.Transfer].Tracked, Later.Thread);
  }

  std::string instructionOf(const TmemAccess &Event) const {
    switch (kindOf(Event)) {
    case Effect::TmemMove:
      return Event.Writes ? "tcgen05.st" : "tcgen05.ld";
    case Effect::TmemMma:
      return "tcgen05.mma";
    default:
      return kindOf(Event) == Effect::TmemCopy ? "tcgen05.cp" : "tcgen05.shift";
    }
  }

  AccessEvidence evidenceOf(const TmemAccess &Event) const {
    return {stackOf(Event.Site),
            Event.Writes ? AccessKind::Write : AccessKind::Read,
            Event.Transfer != 0,
            State.indexInBlock(Event.Thread),
            {}};
  }

  void report(const TmemAccess &Earlier, const TmemAccess &Later) {
    const Transfer &Work = State.Transfers[Earlier.Transfer];
    // If its own warp has seen it complete, all that is missing is a sync with that warp.
    const bool WasAwaited =
        Work.Wait == MissingOrder::TmemWait && State.warpFollows(Work.Tracked, Earlier.Thread);
    const Check Id = WasAwaited ? Check::MissingSync : Check::AsyncWait;
    const Grounds On = unlessUnknown({static_cast<Basis>(Earlier.On.Address | Later.On.Address),
                                      static_cast<Basis>(Earlier.On.Control | Later.On.Control)});
    const auto [Low, High] = std::minmax(Earlier.Site, Later.Site);
    if (!Log.wants(Id, Low, High, On))
      return;
    const char *Verb = kindOf(Later) == Effect::TmemFree ? "free"
                       : Later.Writes                    ? "overwrite"
                                                         : "read";
    Observation Seen = observationAt(
        Id, Later.Site, High, On,
        {nameThread(Later.Thread), Verb,
         llvm::formatv("column {0} of tensor memory with no {1} the {2} of {3}, which {4} it",
                       std::max(Earlier.Column, Later.Column),
                       WasAwaited ? "sync after" : "wait for", instructionOf(Earlier),
                       nameThread(Earlier.Thread), Earlier.Writes ? "writes" : "reads")});
    Seen.Site = Low;
    Seen.Facts.Second = evidenceOf(Later);
    Seen.Notes.push_back(noteAt(Seen.Facts.First.emplace(evidenceOf(Earlier))));
    Seen.Facts.Missing = Work.Wait;
    Log.add(std::move(Seen));
  }

  std::vector<std::vector<Past>> Recent; ///< By block: the last of each thread, site and place.
};

} // namespace

RulePointer watchTmemRaces(const RunState &State, ObservationLog &Log) {
  return std::make_unique<TmemRaceRule>(State, Log);
}

} // namespace smem
