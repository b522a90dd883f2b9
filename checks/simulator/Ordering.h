// Happens-before, as vector clocks. Barriers, warp syncs, mbarriers and flags all come down to it.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

namespace smem {

/// A thread's index in its cluster. Higher numbers stand for hardware that works asynchronously.
using Agent = uint16_t;
using Time = uint32_t;

/// A moment of one agent. Time zero is a moment that never comes.
struct Stamp {
  Agent Who = 0;
  Time When = 0;
};

/// For each agent, the time up to which its work is known to be done. Threads that have met share
/// one clock, which keeps a barrier's cost linear in their number.
using Clock = std::shared_ptr<const std::vector<Time>>;

/// Gathers what has been released to one barrier or flag.
class Release {
public:
  void add(Stamp Done);
  void add(const Clock &Done);
  const Clock &sealed();
  bool covers(Stamp Done) const { return Done.Who < Times.size() && Done.When <= Times[Done.Who]; }

private:
  std::vector<Time> Times;
  Clock LastAdded;
  Clock Sealed;
};

class Ordering {
public:
  explicit Ordering(unsigned Threads);

  Stamp now(Agent Who) const { return {Who, Now}; }
  bool precedes(Stamp Earlier, Agent Thread) const {
    if (Earlier.Who == Thread || Earlier.When == 0)
      return Earlier.When != 0;
    const std::vector<Time> &Times = *Known[Thread];
    return Earlier.Who < Times.size() && Earlier.When <= Times[Earlier.Who];
  }
  const Clock &clockOf(Agent Thread) const { return Known[Thread]; }

  Agent newAgent() { return Agents < UINT16_MAX ? Agents++ : Agents; }
  /// Ends the present moment, so that what comes later is not covered by the stamp.
  Stamp close(Agent Who) { return {Who, Now++}; }
  void release(Agent Thread, Release &To);
  void acquire(Agent Thread, const Clock &From);
  void acquire(Agent Thread, Stamp Done);
  /// What a relaxed sync passes on: that asynchronous work is done, and nothing of plain accesses.
  const Clock &completionsIn(const Clock &Whole);
  /// For a thread whose whole clock went into `From`.
  void adopt(Agent Thread, const Clock &From) { Known[Thread] = From; }

private:
  Time Now = 1;
  Agent Threads;
  Agent Agents;
  std::vector<Clock> Known;
  /// Threads that share a clock mostly acquire the same things, so a join is worked out once.
  struct Join {
    Clock Own, Other, Joined;
  };
  std::array<Join, 64> RecentJoins;
  std::pair<Clock, Clock> LastCompletions;
  std::pair<Stamp, Clock> LastStamp;
};

} // namespace smem
