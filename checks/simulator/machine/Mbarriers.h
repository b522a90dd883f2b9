// Barriers in shared memory, with their phases and their counts of pending bytes.
#pragma once

#include "checks/simulator/machine/Memory.h"
#include <map>

namespace smem {

class Mbarriers {
public:
  Mbarriers(Context &Run, Memory &Storage) : Run(Run), Storage(Storage) {}

  void execute(Thread &Self, const EffectInfo &Call);
  /// Makes a bulk copy complete on the barrier at `Address`.
  void track(Thread &Issuer, const EffectInfo &Call, Value Address, TransferId Copy,
             uint64_t Bytes);
  /// The same for a tensor copy, whose size is taken from the bytes that the barrier expects.
  void trackTensor(Thread &Issuer, const EffectInfo &Call, Value Address, TransferId Copy,
                   Value Target);
  /// Once no thread can run, every tensor copy has been issued, and the oldest phase that waits
  /// only for such copies can end. False if there is none.
  bool finishTensorPhase();

private:
  struct TensorCopy {
    Agent Issuer;
    TransferId Copy;
    Value Target;
  };

  struct Mbarrier {
    bool IsValid = false;
    int64_t Count = 0;
    int64_t Pending = 0;
    int64_t PendingBytes = 0;
    uint64_t Phase = 0;
    Agent Engine = 0; ///< Stands for the hardware that completes its copies.
    Release Published;
    Clock Completed;
    std::vector<TensorCopy> TensorCopies;
    std::vector<Agent> Waiting;
  };

  Mbarrier *find(const Thread &Self, const EffectInfo &Call, Value Address, bool Announce = true);
  Stamp follow(Mbarrier &Barrier, TransferId Copy);
  void arrive(Thread &Self, const EffectInfo &Call, Mbarrier &Barrier);
  void trackCopies(Thread &Self, const EffectInfo &Call, Mbarrier &Barrier);
  void wait(Thread &Self, const EffectInfo &Call);
  void tryComplete(Mbarrier &Barrier);

  Context &Run;
  Memory &Storage;
  std::map<uint64_t, Mbarrier> ByAddress;
};

} // namespace smem
