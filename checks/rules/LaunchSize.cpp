// The kernel touches more dynamic bytes than the launch gives it.
#include "checks/rules/Reach.h"
#include "checks/rules/Rules.h"

namespace smem {

namespace {

class LaunchSizeRule : public Rule {
public:
  LaunchSizeRule(const RunState &State, SightingLog &Log)
      : Rule(State, Log), Given(static_cast<int64_t>(State.Spec.Values.DynamicBytes.value_or(0))) {}

  void onAccess(const Access &Event) override {
    const int64_t End =
        Event.Offset + Event.Size - static_cast<int64_t>(State.Subject.DynamicOffset);
    const Taints Basis = Event.AddressTaint | Event.ControlTaint;
    if (End <= Given || !State.variableOf(Event.Origin).IsDynamic || taint::isSuspect(Basis))
      return;
    // With no bytes at all, it does not matter where input points.
    const Proof Needs = Given == 0 && (Event.ControlTaint & taint::DataBound) == 0
                            ? Proof::Unrefuted
                            : proofOfReach(Event);
    int64_t &Furthest = Needed[proofOfReach(Event) == Proof::OnlyPossible];
    Furthest = std::max(Furthest, End);
    if (!Log.wants(Check::LaunchSize, Event.Site, NoSite, Basis))
      return;
    Sighting Seen = sightingAt(Check::LaunchSize, Event);
    Seen.Message = {nameThread(Event.Thread), verbFor(Event.Kind), nameElement(evidenceOf(Event))};
    Seen.Needs = Needs;
    Log.add(std::move(Seen));
  }

  void onEnd() override {
    for (Sighting &Seen : Log.Sightings)
      if (Seen.Id == Check::LaunchSize)
        Seen.Facts.NeededBytes = Needed[0] != 0 ? Needed[0] : Needed[1];
  }

private:
  int64_t Given;
  std::array<int64_t, 2> Needed{}; ///< Whatever the input, and with this input.
};

} // namespace

RulePointer watchLaunchSize(const RunState &State, SightingLog &Log) {
  return std::make_unique<LaunchSizeRule>(State, Log);
}

} // namespace smem
