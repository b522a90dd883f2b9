// What a check that observes runs is, and what it has to say of one run.
#pragma once

#include "checks/model/Report.h"
#include "checks/simulator/Events.h"
#include <map>

namespace smem {

/// A message that can be stated or hedged: "thread 1 reads ...", "thread 1 may read ...".
struct Phrase {
  std::string Subject;
  std::string Verb; ///< In its plain form.
  std::string Rest;
  bool IsPlural = false;

  std::string spell(bool Hedged) const;
};

/// What it takes for a sighting to become a default finding.
enum class Proof : uint8_t {
  Unrefuted,    ///< No other scenario that could have shown it is clean.
  SomeValues,   ///< One scenario that the guards allow is enough.
  EveryRun,     ///< It claims that something never happens, so every run must agree.
  OnlyPossible, ///< Correct kernels do this, relying on what their input is like.
};

/// A fault as one run showed it. Whether it is reported is for the verdict to say.
struct Sighting {
  Check Id = Check::NotAnalyzed;
  SiteId Site = NoSite;
  SiteId OtherSite = NoSite;
  Taints AddressBasis = 0;
  Taints ControlBasis = 0;
  Proof Needs = Proof::Unrefuted;

  Location Where;
  Phrase Message;
  std::vector<Note> Notes;
  std::optional<unsigned> Variable;
  Evidence Facts; ///< Without the kernel and the launch.

  /// For a race: the barrier before it, and how many stretches between syncs each site took to
  /// get there.
  SiteId OpenedBy = NoSite;
  std::array<uint8_t, 2> Intervals{};
  std::optional<SiteRound> SpoiltRead; ///< The read that may get the wrong value.
  bool AfterAbridging = false;
  /// For an uninitialised read: a hash of the output that it reached, if it reached any.
  std::optional<uint64_t> Output;

  Taints basis() const { return AddressBasis | ControlBasis; }
};

/// The sightings of one run: for each check and pair of sites, the one that rests on least.
class SightingLog {
public:
  explicit SightingLog(const RunState &State) : State(State) {}

  /// Whether `add` would keep such a sighting. Ask first, since wording one is slow.
  bool wants(Check Id, SiteId Site, SiteId OtherSite, Taints Basis) const;
  void add(Sighting Seen);
  /// From now on values in shared memory may be wrong, and so may whatever rests on them.
  void spoil() { Spoiled = true; }

  std::vector<Sighting> Sightings;
  bool NeedsStoredValues = false; ///< The run has to be repeated with more detail to tell.
  bool Overflowed = false;

private:
  using Key = std::tuple<Check, SiteId, SiteId>;

  const RunState &State;
  std::map<Key, size_t> Positions;
  bool Spoiled = false;
};

/// A check. It keeps its own shadow state, and knows of no other.
class Rule : public Observer {
public:
  Rule(const RunState &State, SightingLog &Log) : State(State), Log(Log) {}

protected:
  /// A sighting at one access, with everything but its message.
  Sighting sightingAt(Check Id, const Access &Event) const;
  AccessEvidence evidenceOf(const Access &Event) const;
  CallStack stackOf(SiteId Place) const;
  /// As in `thread 3` or `thread (3, 1)`.
  std::string nameThread(Agent Thread) const;
  /// As in `'tile[2][31]'`.
  std::string nameElement(const AccessEvidence &Touched) const;

  const RunState &State;
  SightingLog &Log;
};

/// The plain verb for an access: `read`, `write` or `update`.
std::string verbFor(AccessKind Kind);
/// As in `written here`.
Note noteAt(const AccessEvidence &Touched);
/// Adds a note for each call in the user's code that leads to the top of `Stack`.
void noteCalls(const CallStack &Stack, std::vector<Note> &Notes);
/// As in `1 byte` and `4 bytes`.
std::string countOf(uint64_t Count, llvm::StringRef Noun);

} // namespace smem
