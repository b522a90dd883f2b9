// Finds conflicting accesses that nothing orders.
#include "checks/rules/AccessHistory.h"
#include "checks/rules/RaceReport.h"
#include "checks/rules/Rules.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"

namespace smem {

namespace {

class RaceRule : public Rule {
public:
  RaceRule(const RunState &State, SightingLog &Log)
      : Rule(State, Log), Report(State, Log), Words(State.Blocks) {}

  void onAccess(const Access &Event) override {
    if (!Event.InStorage || taint::isSuspect(Event.AddressTaint))
      return;
    std::vector<WordHistory> &Block = Words[Event.Owner];
    const int64_t End = Event.Offset + Event.Size;
    if (static_cast<int64_t>(Block.size()) * 4 < End)
      Block.resize(End / 4 + 256);
    PastAccess Latest{State.Order.now(Event.Thread).When,
                      Event.Transfer,
                      Event.Thread,
                      Event.Site,
                      static_cast<uint16_t>(Event.Origin),
                      static_cast<uint16_t>(Event.AddressTaint),
                      static_cast<uint16_t>(Event.ControlTaint),
                      0,
                      Event.Occurrence,
                      Event.Kind,
                      Event.Strong,
                      Event.ByWholeWarp,
                      Event.GarbageSource != 0};
    if (Event.writes() && !Event.Unchanged)
      for (int64_t Word = Event.Offset / 4; Word * 4 < End; ++Word)
        Block[Word].Replaced = replacedBy(Event, Block[Word], bytesIn(Word, Event));
    IsDisturbed = false;
    for (int64_t Byte = Event.writes() ? Event.Offset : End; Byte < End; ++Byte)
      IsDisturbed |= std::exchange(Block[Byte / 4].LastWriters[Byte % 4], Event.Site) != Event.Site;
    for (int64_t Word = Event.Offset / 4; Word * 4 < End; ++Word) {
      Latest.Bytes = bytesIn(Word, Event);
      visit(Block[Word], Word, Event, Latest);
    }
  }

private:
  static uint8_t bytesIn(int64_t Word, const Access &Event) {
    const int64_t From = std::max(Event.Offset - Word * 4, int64_t{0});
    const int64_t To = std::min(Event.Offset + Event.Size - Word * 4, int64_t{4});
    return (1U << To) - (1U << From);
  }

  bool isOrdered(const PastAccess &Past, Agent Thread) const {
    if (Past.Transfer != 0) {
      const Transfer &Work = State.Transfers[Past.Transfer];
      return State.Order.precedes(Work.Waited, Thread) ||
             State.Order.precedes(Work.Tracked, Thread);
    }
    return State.Order.precedes({Past.Thread, Past.When}, Thread) ||
           (Past.ByWholeWarp && State.inSameWarp(Past.Thread, Thread));
  }

  static bool areBothStrong(Strength Left, Strength Right) {
    return std::min(Left, Right) != Strength::Plain && std::max(Left, Right) == Strength::Atomic;
  }

  /// Whether the thread read these bytes since its last sync, which makes its write an update.
  bool hasRead(WordHistory &History, const PastAccess &Latest) const {
    return llvm::any_of(History.entries(), [&](const PastAccess &Past) {
      return !Past.writes() && Past.Thread == Latest.Thread && (Past.Bytes & Latest.Bytes) != 0 &&
             !Past.ReadOwnCopy && State.hasJustRun(Latest.Thread, Past.Site);
    });
  }

  static bool storesKnownValue(const Access &Event) {
    return Event.Kind == AccessKind::Write && Event.Transfer == 0 &&
           (Event.ValueTaint & taint::Sliced) == 0;
  }

  static PastAccess replacedBy(const Access &Event, WordHistory &History, uint8_t Bytes) {
    const SiteId LastWriter = History.LastWriters[std::countr_zero(Bytes)];
    if (storesKnownValue(Event) && LastWriter != Event.Site)
      for (const PastAccess &Past : History.entries())
        if (Past.Site == LastWriter && Past.Bytes == Bytes && Past.Kind == AccessKind::Write &&
            Past.Transfer == 0)
          return Past;
    return {};
  }

  /// As when one thread clears a flag and many raise it: only the first of them changes the value.
  bool racesWithReplaced(const PastAccess &Replaced, const Access &Event,
                         const PastAccess &Latest) const {
    return Event.Unchanged && Replaced.Bytes == Latest.Bytes && storesKnownValue(Event) &&
           Replaced.Site != Latest.Site && State.Unmodelled == NoSite &&
           !areBothStrong(Replaced.Strong, Latest.Strong) && !isOrdered(Replaced, Event.Thread);
  }

  void visit(WordHistory &History, int64_t Word, const Access &Event, PastAccess Latest) {
    if (const unsigned Seen = History.ContestedBytes & Latest.Bytes;
        Seen != 0 && Event.Kind != AccessKind::Write) {
      Report.report(Contests.at({Event.Owner, Word * 4 + std::countr_zero(Seen)}));
      History.ContestedBytes &= ~Seen;
    }

    bool Contested = racesWithReplaced(History.Replaced, Event, Latest);
    if (Contested) {
      const Conflict Pair{History.Replaced, Latest, Word, Event.Owner};
      const Conflict *Standing = contestAt(History, Pair, std::countr_zero(Latest.Bytes));
      if (!Standing || needsWiderBarrier(Pair, *Standing))
        contest(History, Pair);
    }
    for (unsigned Index = History.entries().size(); Index-- > 0;) {
      const PastAccess &Past = History.entries()[Index];
      if (Past.Transfer == 0 && State.Blocks == 1 && Past.When <= State.Settled[0]) {
        History.erase(Index);
        continue;
      }
      if ((Past.Bytes & Latest.Bytes) == 0)
        continue;
      const bool Repeats =
          Past.Site == Latest.Site && Past.Bytes == Latest.Bytes && Past.Kind == Latest.Kind;
      if (!Past.writes() && !Latest.writes() && !Repeats)
        continue;
      // A consumer that never waits frees its stage unfilled, which orders it before the copy.
      const bool SkippedWait =
          Past.Transfer != 0 && Word == Event.Offset / 4 && Report.ranAhead(Past, Latest);
      if (SkippedWait || !isOrdered(Past, Event.Thread)) {
        if ((Past.writes() || Latest.writes()) && !areBothStrong(Past.Strong, Latest.Strong))
          Contested |= conflict(History, {Past, Latest, Word, Event.Owner}, Event, Latest);
        continue;
      }
      if (Repeats && Past.Thread == Latest.Thread && Past.Occurrence < Latest.Occurrence) {
        Latest.Occurrence = Past.Occurrence;
        Latest.ControlTaint = Past.ControlTaint;
      }
      // Whoever races with an earlier write now races with this one too. A read has to stay, since
      // a race of two writes may be let pass.
      const bool Covers = Latest.Kind == AccessKind::Write && Latest.Strong == Strength::Plain &&
                          (Past.Bytes & ~Latest.Bytes) == 0 && Past.writes();
      if (Repeats || Covers)
        History.erase(Index);
    }
    if (Event.Kind == AccessKind::Write && !Contested)
      History.ContestedBytes &= ~Latest.Bytes;
    History.add(Latest);
  }

  /// Returns whether two writes now contest the word.
  bool conflict(WordHistory &History, Conflict Pair, const Access &Event, PastAccess &Latest) {
    const PastAccess &Past = Pair.Earlier;
    if (State.Unmodelled != NoSite)
      return false;
    // Threads may all store one value and then each read it back.
    if (!Latest.writes() && Past.Kind == AccessKind::Write && Past.Transfer == 0 &&
        Past.Site != Latest.Site && holdsOwnCopy(History, Past, Latest)) {
      Latest.ReadOwnCopy = true;
      return false;
    }
    const bool BothStore = Past.Kind == AccessKind::Write && Latest.Kind == AccessKind::Write;
    const bool IsUnknown = (Event.ValueTaint & taint::Sliced) != 0;
    if (!BothStore) {
      const bool MayKeepValue =
          Latest.Kind == AccessKind::Write && !Past.writes() && (Event.Unchanged || IsUnknown) &&
          State.hasJustRun(Past.Thread, Latest.Site) && wroteBeforeReading(History, Past, Latest);
      Log.NeedsStoredValues |= MayKeepValue && IsUnknown;
      if (!MayKeepValue)
        Report.report(Pair);
      return false;
    }
    Log.NeedsStoredValues |= IsUnknown;
    // A value that is open equals another site's constant only by chance.
    const bool IsByChance = Past.Site != Latest.Site && State.Sites[Past.Site].StoresConstant &&
                            (Event.ValueTaint & (taint::Input | taint::Guess)) != 0;
    const bool IsSame =
        (Event.Unchanged && !IsByChance) || IsUnknown || (Past.Site == Latest.Site && IsDisturbed);
    Pair.IsUpdate = !IsSame && hasRead(History, Latest);
    if (Pair.IsUpdate) {
      Report.report(Pair);
      return false;
    }
    if (!IsSame && Past.Site == Latest.Site &&
        (Event.ValueTaint & (taint::Hashed | taint::Opaque | taint::Garbage)) != 0)
      return true;
    if (!IsSame)
      contest(History, Pair);
    return true;
  }

  /// Whether the reader itself has stored here, at the site of the write that it races with.
  bool holdsOwnCopy(WordHistory &History, const PastAccess &Write, const PastAccess &Read) const {
    const bool IsFixedPlace = (Write.AddressTaint & taint::Thread) == 0 && Write.Occurrence == 1;
    return (History.ContestedBytes & Read.Bytes) == 0 &&
           State.hasJustRun(Read.Thread, Write.Site) &&
           (IsFixedPlace || llvm::any_of(History.entries(), [&](const PastAccess &Past) {
              return Past.Site == Write.Site && Past.Thread == Read.Thread;
            }));
  }

  static bool wroteBeforeReading(WordHistory &History, const PastAccess &Read,
                                 const PastAccess &Write) {
    return Read.ReadOwnCopy || (Write.Site < Read.Site && llvm::any_of(
                                                              History.entries(),
                                                              [&](const PastAccess &Past) {
                                                                return Past.Site == Write.Site &&
                                                                       Past.Thread == Read.Thread;
                                                              }));
  }

  /// Which of two stores wins matters only if the place is read, and not if it is a spare slot.
  void contest(WordHistory &History, const Conflict &Pair) {
    const unsigned Common = Pair.Earlier.Bytes & Pair.Later.Bytes;
    const Conflict Placed = Report.placed(Pair);
    for (unsigned Left = Common; Left != 0; Left &= Left - 1) {
      const unsigned Byte = std::countr_zero(Left);
      const Conflict *Standing = contestAt(History, Pair, Byte);
      if (!Standing || !needsWiderBarrier(*Standing, Pair))
        Contests[{Pair.Owner, Pair.Word * 4 + Byte}] = Placed;
    }
    History.ContestedBytes |= Common;
  }

  const Conflict *contestAt(const WordHistory &History, const Conflict &Pair, unsigned Byte) const {
    const bool IsContested = (History.ContestedBytes & 1U << Byte) != 0;
    return IsContested ? &Contests.at({Pair.Owner, Pair.Word * 4 + Byte}) : nullptr;
  }

  /// A __syncwarp() between two statements is no repair if they also race across warps.
  bool needsWiderBarrier(const Conflict &Left, const Conflict &Right) const {
    return Left.Earlier.Site != Left.Later.Site &&
           std::minmax(Left.Earlier.Site, Left.Later.Site) ==
               std::minmax(Right.Earlier.Site, Right.Later.Site) &&
           !State.inSameWarp(Left.Earlier.Thread, Left.Later.Thread) &&
           State.inSameWarp(Right.Earlier.Thread, Right.Later.Thread);
  }

  RaceReport Report;
  /// Another site wrote last to bytes of the present write, so whether it changes them says nothing
  /// of what other threads store at this site.
  bool IsDisturbed = false;
  std::vector<std::vector<WordHistory>> Words;                    ///< By block.
  llvm::DenseMap<std::pair<uint8_t, int64_t>, Conflict> Contests; ///< By block and byte.
};

} // namespace

RulePointer watchRaces(const RunState &State, SightingLog &Log) {
  return std::make_unique<RaceRule>(State, Log);
}

} // namespace smem
