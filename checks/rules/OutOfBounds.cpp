// An index leaves a static shared array, or runs off the front of the dynamic segment.
#include "checks/rules/Reach.h"
#include "checks/rules/Rules.h"
#include "llvm/Support/FormatVariadic.h"

namespace smem {

namespace {

class OutOfBoundsRule : public Rule {
public:
  using Rule::Rule;

  void onAccess(const Access &Event) override {
    if (Event.InStorage)
      return;
    const SharedVariable &Variable = State.variableOf(Event.Origin);
    const bool IsBefore = Event.Offset < static_cast<int64_t>(Variable.Offset);
    if (!IsBefore && Variable.IsDynamic)
      return;
    if (Log.wants(Check::OutOfBounds, Event.Site, NoSite, Event.AddressTaint | Event.ControlTaint))
      Log.add(describe(Event, Variable, IsBefore));
    if (proofOfReach(Event) != Proof::OnlyPossible)
      Log.spoil();
  }

private:
  Sighting describe(const Access &Event, const SharedVariable &Variable, bool IsBefore) const {
    Sighting Seen = sightingAt(Check::OutOfBounds, Event);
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
    Seen.Notes.push_back({Variable.Where, llvm::formatv("'{0}' is declared here as '{1}'",
                                                        Variable.Name, Variable.Type)});
    // The remainder of a negative number is negative, so a modulus bounds input only from above.
    Seen.Needs = IsBefore && (Event.AddressTaint & taint::Masked) != 0 ? Proof::OnlyPossible
                                                                       : proofOfReach(Event);
    return Seen;
  }
};

} // namespace

RulePointer watchBounds(const RunState &State, SightingLog &Log) {
  return std::make_unique<OutOfBoundsRule>(State, Log);
}

} // namespace smem
