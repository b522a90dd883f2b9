// An index leaves a static shared array or a member array, or runs off the front of the dynamic
// segment.
#include "checks/rules/Rules.h"
#include "llvm/Support/FormatVariadic.h"

namespace smem {

namespace {

class OutOfBoundsRule : public Rule {
public:
  using Rule::Rule;

  void onAccess(const Access &Event) override {
    if (Event.InStorage) {
      if (Event.MemberIndex)
        checkMember(Event, *Event.MemberIndex, State.Sites[Event.Site].Member.Extent);
      return;
    }
    const SharedVariable &Variable = State.variableOf(Event.Origin);
    const bool IsBefore = Event.Offset < static_cast<int64_t>(Variable.Offset);
    if (!IsBefore && Variable.IsDynamic)
      return;
    if (Log.wants(Check::OutOfBounds, Event.Site, NoSite, groundsOfOverrun(Event)))
      Log.add(describe(Event, Variable, IsBefore));
  }

private:
  void checkMember(const Access &Event, int64_t Index, int64_t Extent) {
    if ((Index >= 0 && Index < Extent) ||
        !Log.wants(Check::OutOfBounds, Event.Site, NoSite, groundsOfOverrun(Event)))
      return;
    const SharedVariable &Variable = State.variableOf(Event.Origin);
    Observation Seen = observationAt(Check::OutOfBounds, Event);
    Seen.Message = {nameThread(Event.Thread), verbFor(Event.Kind),
                    llvm::formatv("element {0} of an array in '{1}' that has only {2}", Index,
                                  Variable.Name, countOf(Extent, "element"))};
    Seen.Notes.push_back(declarationOf(Variable));
    Seen.IsBeforeStart = Index < 0;
    Log.add(std::move(Seen));
  }

  static Note declarationOf(const SharedVariable &Variable) {
    return {Variable.Where,
            llvm::formatv("'{0}' is declared here as '{1}'", Variable.Name, Variable.Type)};
  }

  Observation describe(const Access &Event, const SharedVariable &Variable, bool IsBefore) const {
    Observation Seen = observationAt(Check::OutOfBounds, Event);
    AccessEvidence Outside = evidenceOf(Event);
    Outside.Through.IsCarved &= Variable.IsDynamic;
    if (!IsBefore)
      Outside.Offset = std::max(Outside.Offset, static_cast<int64_t>(Variable.Size));
    const std::string Place =
        Variable.Extents.empty()
            ? llvm::formatv("byte {0} of '{1}'", Outside.Offset, Variable.Name).str()
            : nameElement(Outside);
    const std::string Extent = Variable.Extents.empty()
                                   ? countOf(Variable.Size, "byte")
                                   : countOf(Variable.Size / Variable.ElementSize, "element");
    Seen.Message = {nameThread(Event.Thread), verbFor(Event.Kind),
                    Place + (IsBefore ? ", before the start of '" + Variable.Name + "'"
                                      : ", past the end of its " + Extent)};
    Seen.Notes.push_back(declarationOf(Variable));
    Seen.IsBeforeStart = IsBefore;
    return Seen;
  }
};

} // namespace

RulePointer watchBounds(const RunState &State, ObservationLog &Log) {
  return std::make_unique<OutOfBoundsRule>(State, Log);
}

} // namespace smem
