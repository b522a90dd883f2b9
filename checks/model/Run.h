// One run of one block: how it was made, and what is kept of it.
#pragma once

#include "checks/model/Gap.h"
#include "checks/model/Input.h"
#include "checks/model/Observation.h"

namespace smem {

/// How much of a kernel is computed. Each level costs more, and is used only where it decides.
enum class Detail : uint8_t {
  Addresses,    ///< What shared addresses and synchronisation depend on.
  StoredValues, ///< Also what is stored to shared memory.
  Outputs,      ///< Also every access to global memory.
  Unsliced,     ///< Every instruction. Only the tests of slicing ask for it.
};

/// Which rounds of a long loop may be skipped.
enum class Skipping : uint8_t {
  None,
  Repeats,  ///< Those that provably repeat the accesses and syncs of the rounds before them.
  AsNeeded, ///< Also others, where the run would not end otherwise.
};

/// Who runs when several warps can. It matters only where a thread tests whether another is done.
enum class Schedule : uint8_t {
  InOrder,  ///< They take turns from the first, and copies land at once.
  Reversed, ///< From the last, and copies land late: a test fails if it could.
  Shuffled, ///< In a seeded order, which changes as they go.
};

struct RunSettings {
  Dim3 BlockIndex{0, 0, 0}; ///< Any block of the cluster to run.
  Fill Input = Fill::Small;
  Detail Level = Detail::Addresses;
  Skipping Skips = Skipping::AsNeeded;
  Schedule Order = Schedule::InOrder;
  uint8_t GarbageByte = 0; ///< What shared memory holds at the start.
  SiteRound Watched;       ///< A read whose value is followed.
  bool IgnoresAssertions = false;

  auto operator<=>(const RunSettings &) const = default;
};

/// From best to worst.
enum class Ending : uint8_t {
  Finished,
  Rejected, ///< An assertion failed, so these may not be values that the kernel is meant for.
  OutOfSteps,
  Stalled, ///< Every thread that is left waits for another.
};

struct SiteStats {
  uint32_t Executions = 0;
  uint32_t Overruns = 0;
  uint16_t Threads = 0;
  uint16_t FirstThread = 0; ///< The linear index of the first that ran it.
  uint8_t Intervals = 0;    ///< The most intervals between syncs in which one thread ran it.
};

/// A point at which a run did less than the GPU would.
struct Approximation {
  GapKind Kind = GapKind::OutOfSteps;
  Location Where;
  SiteId Site = NoSite; ///< If it concerns one site alone.

  bool operator==(const Approximation &) const = default;
};

struct Run {
  RunSettings Settings;
  Ending End = Ending::Finished;
  std::vector<Observation> Observations;
  std::vector<Approximation> Approximations;
  std::vector<SiteStats> Stats;
  std::vector<uint32_t> LoopEntries; ///< By all threads, for each loop with a sync.
  Basis Consulted = 0;  ///< What any branch, address, assertion or compared value depended on.
  Basis SyncGuards = 0; ///< What decided whether a barrier ran.
  Basis RejectedOn = 0; ///< What the assertion that failed depended on.
  bool UsedWatchedRead = false;
  uint64_t StepsInFull =
      0; ///< If it skipped rounds that may differ, about what it takes with them.

  /// It is a pipeline that ran out of steps, and used no new site or stage in its second half.
  bool WentInCircles = false;
  Location RejectedAt; ///< The assertion that failed; invalid for a division by zero or the like.
  uint64_t Steps = 0;

  bool has(GapKind Kind) const {
    return std::ranges::count(Approximations, Kind, &Approximation::Kind) != 0;
  }
};

} // namespace smem
