// Skips rounds of a long loop, so that the code after them is reached.
#pragma once

#include "checks/simulator/machine/Thread.h"
#include "llvm/ADT/DenseMap.h"

namespace smem {

/// The loop's counters jump ahead by whole periods, up to just before the next round in which a
/// comparison with a counter changes sides. So that round still runs, and the loop ends by its own
/// test. Only a loop that would use up the run's steps is skipped further, which the run records.
class LoopSkipper {
public:
  explicit LoopSkipper(Context &Run) : Run(Run), FirstCompany(Run.Code.Loops.size(), NoCompany) {}

  /// The `Origin` of a loop's iteration count is set once nothing is left to skip.
  static constexpr OriginId Settled = 1;

  void enter(const Thread &Self, const LoopRecord &Loop) const;
  /// Called on the way round, once in each period.
  void checkpoint(const Thread &Self, uint32_t LoopIndex);

private:
  static constexpr uint64_t Never = UINT64_MAX;
  static constexpr uint32_t NoCompany = UINT32_MAX;

  /// What the last two periods say of those to come, as numbers of rounds.
  struct Forecast {
    uint64_t RepeatsUntil = Never;
    uint64_t EndsAt = Never;
  };
  struct Decision {
    uint64_t Periods = 0;
    bool LosesRounds = false;
    bool Settles = false;
  };
  /// Threads that go round together must skip alike. Each leaves its forecast here a period ahead,
  /// and the first to arrive decides for all.
  struct Meeting {
    std::optional<Forecast> Earliest;
    std::optional<Decision> Decided;
  };

  static std::optional<Forecast> forecast(const Thread &Self, const LoopRecord &Loop,
                                          uint64_t Round);
  uint32_t companyOf(const Thread &Self, const LoopRecord &Loop) const;
  uint64_t stepsOfPeriod(const Thread &Self, const LoopRecord &Loop) const;
  uint64_t costOf(const Thread &Self, uint32_t LoopIndex, uint64_t Periods);
  Decision decide(const Thread &Self, uint32_t LoopIndex, uint64_t Round,
                  const std::optional<Forecast> &Ahead);
  Decision agree(const Thread &Self, uint32_t LoopIndex, uint64_t Round,
                 const std::optional<Forecast> &Own);
  void skip(const Thread &Self, const LoopRecord &Loop, const Decision &Made);
  void beginPeriod(const Thread &Self, const LoopRecord &Loop) const;

  Context &Run;
  std::vector<uint32_t> FirstCompany; ///< By loop: the thread, warp or block that came first.
  llvm::DenseMap<std::tuple<uint32_t, uint32_t, uint64_t, uint64_t>, Meeting> Meetings;
};

} // namespace smem
