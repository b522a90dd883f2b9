// The ways in which the analysis of a kernel can fall short.
#pragma once

#include "checks/model/Location.h"
#include "checks/model/Proof.h"

namespace smem {

enum class GapKind : uint8_t {
  // A run made an approximation.
  UnknownInstruction, ///< An instruction or a call that may wait or use shared memory.
  UnknownAddress,     ///< A shared address that depends on a made-up or an unwritten value.
  UnknownStoredValue, ///< Whether a race is harmless depends on a value that was sliced away.
  UnknownCopySize,    ///< A tensor copy whose box is neither in sight nor could be inferred.
  LostRounds,         ///< Rounds were skipped that need not repeat those that ran.
  LeftLoop,           ///< A loop that input kept going was left early.
  OutOfSteps,
  Stall,
  TooManyObservations,
  TooManyPartitions,
  // No run went there.
  UnreachedAccess,
  UntakenBranch,
  NoSecondRound,
  // The verdict could neither report nor dismiss something that a run showed.
  Undecided,
  // A launch or an instantiation was not run, or was run against its assertions.
  NotRun,
  CutShort, ///< The limit on work left some of them out, which may have been proved all the same.
  // The front end could not supply the code.
  ParseError,
  HiddenCode,   ///< A conditional keeps it from every parse.
  NotCompiled,  ///< A template with no instantiation, or an optional kernel that is switched off.
  UnseenHelper, ///< A call to a function that is defined elsewhere, and may use shared memory.
};

/// Something that was not established, and why.
struct Gap {
  GapKind Kind = GapKind::NotRun;
  Location Where;
  std::string Reason;

  auto operator<=>(const Gap &) const = default;
};

/// Where the block of a kernel's runs came from. Of several, the last counts.
enum class BlockOrigin : uint8_t {
  Guessed, ///< No launch is in sight.
  Given,
  Open, ///< A launch computes it from values that the kernel does not get.
};

/// Names a goal alike in each instantiation and each file.
using GoalId = uint64_t;

struct MissedGoal {
  GoalId Id = 0;
  Note Reason;
};

/// What one file's runs have to say of a kernel's goals, since another's may reach the rest.
struct GoalOutcomes {
  std::vector<GoalId> Reached;
  std::vector<MissedGoal> Missed;
};

/// How much of a kernel was analysed. Its status follows from this alone.
struct Coverage {
  std::vector<Gap> Gaps; ///< Every reason why an obligation is open, the gravest first.
  PropertySet Proved;    ///< For every launch and input that the source admits.
  std::vector<std::string> Assumptions; ///< What it needs, and nothing enforces.
  bool IsLaunched = false; ///< By this file, with template arguments that are no guess.
  BlockOrigin Block = BlockOrigin::Guessed;
  bool AnyExercised = false; ///< Some run reached a shared access.
  bool IsGuessed = false;    ///< The file has no instantiation, so template arguments were guessed.
  GoalOutcomes Goals;
};

/// As in `kernel.cu:12`, for a reason that has to name its place.
std::string shortPlace(const Location &Where);

} // namespace smem
