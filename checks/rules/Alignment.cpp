// An access is not aligned to its width, or is so only by luck.
#include "checks/rules/Rules.h"
#include "llvm/Support/FormatVariadic.h"

namespace smem {

namespace {

class AlignmentRule : public Rule {
public:
  AlignmentRule(const RunState &State, ObservationLog &Log, bool WatchesLuck)
      : Rule(State, Log), WatchesLuck(WatchesLuck) {}

  void onWideAccess(const Access &Event) override { check(Event); }
  void onAccess(const Access &Event) override {
    if (Event.Alignment > 1 && !State.Sites[Event.Site].IsPartOfWide)
      check(Event);
  }

private:
  void check(const Access &Event) {
    const bool IsMisaligned = (Event.Offset & (Event.Alignment - 1)) != 0;
    if (!IsMisaligned && !WatchesLuck)
      return;
    const SharedVariable &Variable = State.variableOf(Event.Origin);
    const Check Id = IsMisaligned ? Check::Misaligned : Check::UndeclaredAlignment;
    if (!Event.InStorage ||
        (!IsMisaligned && (Variable.IsDynamic || Variable.Alignment >= Event.Alignment)) ||
        !Log.wants(Id, Event.Site, NoSite, groundsOf(Event)))
      return;
    Observation Seen = observationAt(Id, Event);
    Seen.Facts.NeededAlignment = Event.Alignment;
    const std::string What = countOf(std::min(Event.Size, Event.Alignment), "byte") + " at " +
                             nameElement(evidenceOf(Event));
    Seen.Message = {nameThread(Event.Thread), verbFor(Event.Kind),
                    IsMisaligned
                        ? llvm::formatv("{0}, but its address, {1}, is not a multiple of {2}", What,
                                        Event.Offset, Event.Alignment)
                              .str()
                        : llvm::formatv("{0}, but '{1}' is only declared to be aligned to {2}",
                                        What, Variable.Name, Variable.Alignment)
                              .str()};
    explain(Seen, Event, Variable);
    Log.add(std::move(Seen));
  }

  void explain(Observation &Seen, const Access &Event, const SharedVariable &Variable) const {
    const Partition Part = State.partitionOf(Event.Origin);
    const bool StartsBadly =
        Part.IsCarved && Part.Start % Event.Alignment != 0 &&
        (Event.Offset - static_cast<int64_t>(Variable.Offset) - Part.Start) % Event.Alignment == 0;
    if (StartsBadly)
      Seen.Notes.push_back({Part.Where, llvm::formatv("'{0}' starts at byte {1} of '{2}'",
                                                      Part.Name, Part.Start, Variable.Name)});
    else if (Variable.Offset % Event.Alignment != 0)
      Seen.Notes.push_back(
          {Variable.Where,
           llvm::formatv(
               "'{0}' is only aligned to {1}, and the variables before it put it at byte {2}",
               Variable.Name, Variable.Alignment, Variable.Offset)});
    else
      Seen.Notes.push_back({Variable.Where, llvm::formatv("'{0}' is declared here as '{1}'",
                                                          Variable.Name, Variable.Type)});

    Seen.PartitionIsMisaligned = Seen.Id == Check::Misaligned && StartsBadly && Variable.IsDynamic;
  }

  bool WatchesLuck;
};

} // namespace

RulePointer watchAlignment(const RunState &State, ObservationLog &Log, CheckSet Enabled) {
  return std::make_unique<AlignmentRule>(State, Log, Enabled.contains(Check::UndeclaredAlignment));
}

} // namespace smem
