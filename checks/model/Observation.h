// A fault as one run showed it. Whether it becomes a finding is for the verdict to say.
#pragma once

#include "checks/model/Basis.h"
#include "checks/model/Evidence.h"
#include "checks/model/Finding.h"

namespace smem {

/// The executions of a site in one of the intervals between a thread's syncs in which it runs the
/// site, counted from one.
struct SiteRound {
  SiteId Site = NoSite;
  uint8_t Round = 0;

  auto operator<=>(const SiteRound &) const = default;
};

/// A message that can be stated or hedged: "thread 1 reads ...", "thread 1 may read ...".
struct Phrase {
  std::string Subject;
  std::string Verb; ///< In its plain form.
  std::string Rest;
  bool IsPlural = false;

  std::string spell(bool Hedged) const {
    return Subject + (Hedged ? " may " : " ") + Verb + (Hedged || IsPlural ? " " : "s ") + Rest;
  }
};

/// Why a race cannot change a result.
enum class Harmless : uint8_t {
  No,
  SameValue,    ///< Both stores write the same bytes.
  OwnValue,     ///< The store repeats what the reader itself has just stored.
  DependsOnRead ///< The store needs the value of the read, which reaches it through shuffles.
};

/// What an observation depends on. Of those at the same sites, the least doubtful is kept.
struct Grounds {
  Basis Address = 0;
  Basis Control = 0;
  Basis Stored = 0; ///< Of the values that a race's stores were compared by.
  /// An instruction that is not modelled ran where it may have ordered or written.
  bool AfterUnknownInstruction = false;
  /// Rounds of a loop were left out where they may have ordered or written.
  bool AfterLostRounds = false;

  Basis all() const { return Address | Control; }
};

struct RaceFacts {
  Harmless Because = Harmless::No;
  bool AreStores = false; ///< Both accesses store, and neither updates what it read.
  Basis Steering = 0;     ///< What made two stores meet at one place.
  /// The later access stands before the earlier one in the source, so a loop leads back to it.
  bool Wraps = false;
  SiteId OpenedBy = NoSite; ///< The block barrier before the race.
  /// In how many intervals each of the two sites had run by then.
  std::array<uint8_t, 2> Intervals{};
};

/// What became of the bytes that an uninitialised read got.
struct GarbageFacts {
  std::optional<uint64_t> Output; ///< A hash of the global stores that they reached.
  bool IsUntraced = false;        ///< They went into an operation that is not computed.
  Basis WriteGuards = 0;          ///< What decided whether, and where, the run wrote.
};

/// How the phases of a barrier went wrong.
enum class PhaseFault : uint8_t {
  None,
  Bytes,     ///< It expects other bytes than its copies bring.
  Unordered, ///< An arrival or a copy may fall in another phase than it did.
  Missed,    ///< A wait that is held up may not see its phase end before the next does.
  Stall,     ///< It never ends.
};

struct Observation {
  Check Id = Check::NotAnalyzed;
  SiteId Site = NoSite;
  SiteId OtherSite = NoSite;
  Grounds On;

  Location Where;
  Phrase Message;
  std::vector<Note> Notes;
  std::optional<unsigned> Variable; ///< Index into `Kernel::Variables`.
  Evidence Facts;                   ///< Without the kernel and the launch.

  CallStack Stack; ///< That `Where` is chosen from.

  uint32_t BarriersPassed = 0; ///< By the block, when it happened.
  bool AfterSkipping = false;  ///< Rounds had been skipped, exactly or not.
  bool AfterLeftLoop = false;
  /// The variables, one bit each as `storageBit` gives them, that its addresses or its control
  /// are loaded from.
  uint64_t LoadedFrom = 0;

  /// In a kernel with mbarriers or named barriers, `Run::LoopEntries` when it happened, and how
  /// often its site had run. A run that did less is too short to show it.
  std::vector<uint32_t> LoopEntries;
  uint32_t Executions = 0;

  PhaseFault Phases = PhaseFault::None;
  RaceFacts Race;
  GarbageFacts Garbage;
  std::optional<SiteRound> AffectedRead; ///< The read that may get the wrong value.
  bool IsBeforeStart = false;            ///< An index is too small, and not too large.
  bool PartitionIsMisaligned = false;    ///< The access is aligned within its dynamic partition.
  bool IsOfWarp = false;                 ///< Lanes diverge at a warp's operation, not at a barrier.
};

constexpr bool isRace(Check Id) {
  return Id == Check::MissingSync || Id == Check::WarpSync || Id == Check::WriteRace ||
         Id == Check::AsyncWait;
}

/// A race that a barrier or a wait can mend.
constexpr bool lacksOrder(Check Id) { return isRace(Id) && Id != Check::WriteRace; }

constexpr bool isOverrun(Check Id) { return Id == Check::OutOfBounds || Id == Check::LaunchSize; }

constexpr bool isOverlap(Check Id) {
  return Id == Check::ExternAlias || Id == Check::PartitionOverlap;
}

/// These say that something never happens, so every run must agree.
constexpr bool claimsAbsence(Check Id) {
  return Id == Check::RedundantBarrier || Id == Check::UnusedBytes;
}

/// A mask or a modulus establishes an index's range. Other input may be meant to be in range.
constexpr bool inputDecidesReach(const Grounds &On) {
  return (On.Address & basis::Data) != 0 || (On.Control & basis::DataBound) != 0 ||
         ((On.Control & basis::BlockBound) != 0 && (On.Address & basis::Block) != 0);
}

/// Input decides only how many tiles there are, and how full the last one is.
inline bool isOverrunOfTile(const Observation &Seen) {
  return isOverrun(Seen.Id) && (Seen.On.Control & basis::TileBound) != 0 &&
         (Seen.On.Address & basis::Input) == 0 && !inputDecidesReach(Seen.On);
}

/// All dynamic variables are one storage. Static ones beyond the 63rd share a bit.
inline uint64_t storageBit(const Kernel &Subject, unsigned Variable) {
  return uint64_t{1} << (Subject.Variables[Variable].IsDynamic ? 0 : std::min(Variable + 1, 63U));
}

} // namespace smem
