// Tells what kind of race a conflict is, and words it.
#pragma once

#include "checks/rules/AccessHistory.h"
#include "checks/rules/Rule.h"

namespace smem {

struct Conflict {
  PastAccess Earlier; ///< In the run, which is not always earlier in the program.
  PastAccess Later;
  int64_t Word = 0;
  uint8_t Owner = 0;
  bool IsUpdate = false; ///< Two writes, of which the later follows its thread's read.

  /// Where the later thread stood.
  struct Position {
    bool IsInOrder; ///< Whether `Earlier` also comes first in the program.
    MissingOrder Wait;
    SiteId LastBarrier;
    std::array<uint8_t, 2> Intervals;
  };
  std::optional<Position> At;
};

class RaceReport : public Rule {
public:
  using Rule::Rule;

  /// Fills in the position, for a conflict that is reported later.
  Conflict placed(Conflict Pair) const;
  void report(const Conflict &Pair);
  /// Whether the read found nothing yet where the copy, which an mbarrier tracks, now writes.
  bool ranAhead(const PastAccess &Read, const PastAccess &Copy) const;

private:
  bool isInProgramOrder(const Conflict &Pair) const;
  /// The round or the phase of `First`, as the end of a note.
  std::string whenMade(const PastAccess &First, const PastAccess &Second) const;
  Grounds groundsOf(const Conflict &Pair) const;
  MissingOrder missingWait(const Conflict &Pair) const;
  Check classify(const Conflict &Pair, MissingOrder Wait) const;
  Access asAccess(const PastAccess &Past, const Conflict &Pair) const;
  Phrase word(const Observation &Seen, Agent First, Agent Second, bool IsUpdate) const;
};

} // namespace smem
