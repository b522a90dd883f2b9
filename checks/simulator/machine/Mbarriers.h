// Barriers in shared memory, with their phases and their counts of pending bytes.
#pragma once

#include "checks/simulator/machine/Memory.h"
#include <map>

namespace smem {

class Mbarriers {
public:
  Mbarriers(Context &Run, Memory &Storage) : Run(Run), Storage(Storage) {}

  void execute(Thread &Self, const EffectInfo &Call);
  /// Makes a copy complete on the barrier at `Address`. Null if that is not known.
  const MbarrierState *track(Thread &Issuer, const EffectInfo &Call, Value Address, TransferId Copy,
                             Value Bytes);
  /// The same for a tensor copy of unknown size, which is taken to bring what the phase lacks.
  const MbarrierState *trackUnsized(Thread &Issuer, const EffectInfo &Call, Value Address,
                                    TransferId Copy, Value Target);
  /// One arrival, which comes after the work that `Done` stands for.
  void arriveAfter(Thread &Issuer, const EffectInfo &Call, Value Address, Stamp Done);
  /// Once no thread can run, every copy has been issued, and the oldest phase that waits only for
  /// unsized ones can end. False if there is none.
  bool finishUnsizedPhase();

private:
  struct UnsizedCopy {
    Agent Issuer;
    TransferId Copy;
    Value Target;
  };

  struct Mbarrier : MbarrierState {
    Agent Engine = 0; ///< Stands for the hardware that completes its copies and its phases.
    Release Published;
    Clock Completed;
    Stamp Arrival;
    bool HasAsyncWork = false;
    std::vector<UnsizedCopy> UnsizedCopies;
    std::vector<Agent> Waiting;
  };

  Mbarrier *find(const Thread &Self, const EffectInfo &Call, Value Address, bool Announce = true);
  void announce(MbarrierEvent::Step Does, const Thread &Self, const EffectInfo &Call,
                Mbarrier &Barrier, Value Amount = {});
  void initialize(Thread &Self, const EffectInfo &Call, Mbarrier &Barrier);
  Stamp follow(Mbarrier &Barrier, TransferId Copy);
  void expect(Thread &Self, const EffectInfo &Call, Mbarrier &Barrier);
  void count(Thread &Self, const EffectInfo &Call, Mbarrier &Barrier, Value Arrivals);
  void arrive(Thread &Self, const EffectInfo &Call, Mbarrier &Barrier);
  void trackCopies(Thread &Self, const EffectInfo &Call, Mbarrier &Barrier);
  bool failsLate(Thread &Self, const EffectInfo &Call, const Mbarrier &Barrier, bool Ended) const;
  void wait(Thread &Self, const EffectInfo &Call);
  void tryComplete(Mbarrier &Barrier);
  void wakeWaiters(Mbarrier &Barrier);
  void finishUnsized(Mbarrier &Barrier);

  Context &Run;
  Memory &Storage;
  std::map<uint64_t, Mbarrier> ByAddress;
};

} // namespace smem
