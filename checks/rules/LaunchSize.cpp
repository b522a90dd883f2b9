// The kernel touches more dynamic bytes than the launch gives it.
#include "checks/rules/Rules.h"

namespace smem {

namespace {

class LaunchSizeRule : public Rule {
public:
  LaunchSizeRule(const RunState &State, ObservationLog &Log)
      : Rule(State, Log), Given(static_cast<int64_t>(State.Spec.Values.DynamicBytes.value_or(0))) {}

  void onAccess(const Access &Event) override {
    const int64_t End =
        Event.Offset + Event.Size - static_cast<int64_t>(State.Subject.DynamicOffset);
    if (End <= Given || !State.variableOf(Event.Origin).IsDynamic ||
        (Event.AddressBasis & basis::Unknown) != 0)
      return;
    const Grounds On = groundsOfOverrun(Event);
    int64_t &Furthest = Needed[inputDecidesReach(On) || (On.Control & basis::Unknown) != 0];
    Furthest = std::max(Furthest, End);
    if (!Log.wants(Check::LaunchSize, Event.Site, NoSite, On))
      return;
    Observation Seen = observationAt(Check::LaunchSize, Event);
    Seen.Message = {nameThread(Event.Thread), verbFor(Event.Kind), nameElement(evidenceOf(Event))};

    Log.add(std::move(Seen));
  }

  void onEnd() override {
    for (Observation &Seen : Log.Observations)
      if (Seen.Id == Check::LaunchSize)
        Seen.Facts.NeededBytes = Needed[0] != 0 ? Needed[0] : Needed[1];
  }

private:
  int64_t Given;
  std::array<int64_t, 2> Needed{}; ///< Whatever the input, and with this input.
};

} // namespace

RulePointer watchLaunchSize(const RunState &State, ObservationLog &Log) {
  return std::make_unique<LaunchSizeRule>(State, Log);
}

} // namespace smem
