// What a check that observes runs is. It states what happened, and leaves the verdict to others.
#pragma once

#include "checks/model/Phrases.h"
#include "checks/model/Report.h"
#include "checks/rules/ObservationLog.h"
#include "checks/simulator/Events.h"

namespace smem {

/// A check. It keeps its own shadow state, and knows of no other.
class Rule : public Observer {
public:
  Rule(const RunState &State, ObservationLog &Log) : State(State), Log(Log) {}

protected:
  static Grounds groundsOf(const Access &Event) { return {Event.AddressBasis, Event.ControlBasis}; }
  Grounds groundsOfOverrun(const Access &Event) const;
  /// For a fault that any instruction which is not modelled could have prevented.
  Grounds unlessUnknown(Grounds On) const;
  /// An observation at one access, with everything but its message.
  Observation observationAt(Check Id, const Access &Event) const;
  /// One at a sync, or at an instruction that touches no shared memory.
  Observation observationAt(Check Id, SiteId Place, SiteId Other, Grounds On, Phrase Message) const;
  AccessEvidence evidenceOf(const Access &Event) const;
  CallStack stackOf(SiteId Place) const;
  /// As in `thread 3` or `thread (3, 1)`.
  std::string nameThread(Agent Thread) const;
  /// As in `'tile[2][31]'`.
  std::string nameElement(const AccessEvidence &Touched) const;

  /// As in `wgmma` or `bulk copy`.
  std::string asyncOperationAt(SiteId Place) const;
  std::string nameMbarrier(const MbarrierState &Barrier) const {
    return nameElement(evidenceOf(Barrier.Place));
  }
  /// Says so, if a tensor copy's size may be part of the fault and is not the host's word.
  void noteInferredBoxes(Observation &Seen) const;
  /// Where it is initialised, and for how many arrivals.
  Note noteCount(const MbarrierState &Barrier) const;

  const RunState &State;
  ObservationLog &Log;
};

/// The plain verb for an access: `read`, `write` or `update`.
std::string verbFor(AccessKind Kind);
/// As in `written here`.
Note noteAt(const AccessEvidence &Touched);

} // namespace smem
