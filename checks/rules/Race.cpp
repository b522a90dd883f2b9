// Finds conflicting accesses that nothing orders.
#include "checks/rules/HarmlessRaces.h"
#include "checks/rules/RaceReport.h"
#include "checks/rules/Rules.h"
#include <bit>
#include <cstring>

namespace smem {
namespace {

class RaceRule : public Rule {
public:
  RaceRule(const RunState &State, ObservationLog &Log, bool OrdersPartOfBlock)
      : Rule(State, Log), Report(State, Log), Exchanges(State), Words(State.Blocks),
        RecentStores(State.Threads.size()), OrdersPartOfBlock(OrdersPartOfBlock) {}

  void onExchange(Agent First, const std::array<uint32_t, WarpSize> &Sources) override {
    Exchanges.add(First, Sources);
  }

  void onAccess(const Access &Event) override {
    if (!Event.InStorage || Event.IsPartOfTile || (Event.AddressBasis & basis::Unknown) != 0)
      return;
    BlockHistory &Block = Words[Event.Owner];
    const int64_t End = Event.Offset + Event.Size;
    Block.reserve((End + 3) / 4);
    PastAccess Latest = recordOf(Event);
    for (int64_t Word = Event.Offset / 4; Word * 4 < End; ++Word) {
      const int64_t From = std::max(Event.Offset - Word * 4, int64_t{0});
      Latest.Bytes = (1U << std::min(End - Word * 4, int64_t{4})) - (1U << From);
      std::memcpy(&Latest.Bits, Event.Bytes + (Word * 4 - Event.Offset), 4);
      visit(Block.of(Word), {Event.Owner, Word}, Latest, Word == Event.Offset / 4);
    }
  }

  void onTile(const Access &Event, const Tile &Whole) override {
    if ((Event.AddressBasis & basis::Unknown) != 0)
      return;
    PastAccess Latest = recordOf(Event);
    Latest.Bytes = 0xF;
    Words[Event.Owner].forEach(Whole, Event.writes(), [&](WordHistory &History, int64_t Word) {
      visit(History, {Event.Owner, Word}, Latest, Word == Event.Offset / 4);
    });
  }

private:
  using WordKey = std::pair<uint8_t, int64_t>; ///< The block, and the word's index.

  /// A thread's last stores, which the word's history may since have given up for other threads'.
  struct OwnStores {
    std::array<std::pair<WordKey, PastAccess>, 4> Last;
    uint8_t Next = 0;
  };

  PastAccess recordOf(const Access &Event) const {
    const ThreadState &Own = State.Threads[Event.Thread];
    return {.When = State.Order.now(Event.Thread).When,
            .Transfer = Event.Transfer,
            .Thread = Event.Thread,
            .Site = Event.Site,
            .Origin = static_cast<uint16_t>(Event.Origin),
            .AddressBasis = Event.AddressBasis,
            .ControlBasis = Event.ControlBasis,
            .ValueBasis = Event.ValueBasis,
            .Occurrence = Event.Occurrence,
            .LostSyncs = Own.LostSyncs,
            .Kind = Event.Kind,
            .Strong = Event.Strong,
            .ByWholeWarp = Event.ByWholeWarp,
            .ReadGarbage = Event.GarbageLabel != 0,
            .RanUnknown = Own.RanUnknown,
            .IsOfBlock = Event.IsOfBlock,
            .IsOfTile = Event.IsPartOfTile};
  }

  bool isSettled(const PastAccess &Past) const {
    return Past.Transfer == 0 && State.Blocks == 1 && Past.When <= State.Settled[0];
  }

  bool isOrdered(const PastAccess &Past, Agent Thread) const {
    if (Past.Transfer != 0) {
      const Transfer &Work = State.Transfers[Past.Transfer];
      return State.Order.precedes(Work.Waited, Thread) ||
             State.Order.precedes(Work.Tracked, Thread);
    }
    return State.Order.precedes({Past.Thread, Past.When}, Thread) ||
           (Past.ByWholeWarp && State.inSameWarp(Past.Thread, Thread)) ||
           isCompletedSetUp(Past, Thread);
  }

  bool isCompletedSetUp(const PastAccess &Past, Agent Thread) const {
    const Effect Kind = State.Sites[Past.Site].Spec.Kind;
    return (Kind == Effect::MbarrierInit || Kind == Effect::TmemAllocate) &&
           State.Threads[Past.Thread].SetUp != 0 &&
           State.Order.precedes({State.Threads[Past.Thread].SetUp, Past.When}, Thread);
  }

  /// A thread that has waited for a flag's value, and then changes it, stores after that value.
  bool answersFlag(const WordHistory &History, const PastAccess &Past,
                   const PastAccess &Latest) const {
    return Past.stores() && Latest.stores() &&
           std::min(Past.Strong, Latest.Strong) != Strength::Plain &&
           llvm::any_of(History.Entries, [&](const PastAccess &Poll) {
             return Poll.Thread == Latest.Thread && State.Sites[Poll.Site].IsPoll &&
                    Poll.When >= Past.When && Poll.agreesWith(Past);
           });
  }

  bool areBothStrong(const PastAccess &Left, const PastAccess &Right) const {
    return std::min(Left.Strong, Right.Strong) != Strength::Plain &&
           std::max(Left.Strong, Right.Strong) == Strength::Atomic &&
           (!(Left.IsOfBlock || Right.IsOfBlock) ||
            State.rankOf(Left.Thread) == State.rankOf(Right.Thread));
  }

  /// Makes `Read` stand for the value that its own thread stored, if it did.
  void findOwnStore(const WordHistory &History, WordKey Word, PastAccess &Read) const {
    const PastAccess *Own = nullptr;
    const auto Consider = [&](const PastAccess &Store) {
      if (Store.stores() && Store.Thread == Read.Thread && Store.Transfer == 0 &&
          (Read.Bytes & ~Store.Bytes) == 0 && !Store.IsReplaced &&
          Store.When > State.Settled[State.rankOf(Read.Thread)])
        Own = &Store;
    };
    const OwnStores &Recent = RecentStores[Read.Thread];
    for (size_t Age = 0; Age < Recent.Last.size(); ++Age)
      if (const auto &[Where, Store] = Recent.Last[(Recent.Next + Age) % Recent.Last.size()];
          Where == Word)
        Consider(Store);
    if (!Own)
      llvm::for_each(History.Entries, Consider);
    if (!Own)
      return;
    Read.OwnStore = Own->Site;
    Read.Bits = Own->Bits;
    Read.ValueBasis = Own->ValueBasis;
  }

  /// Whether `Latest` takes the place of an earlier store whatever the input.
  static bool alwaysReplaces(const PastAccess &Latest, const PastAccess &Store) {
    return (((Latest.ControlBasis & ~Store.ControlBasis) | Latest.AddressBasis) & basis::Input) ==
           0;
  }

  void visit(WordHistory &History, WordKey Word, PastAccess Latest, bool IsFirstWord) {
    bool HasStores = false;
    for (size_t Index = History.Entries.size(); Index-- > 0;) {
      if (isSettled(History.Entries[Index]))
        History.erase(Index);
      else
        HasStores |= History.Entries[Index].stores();
    }
    if (HasStores && !Latest.writes() && !Latest.IsOfTile && !State.Sites[Latest.Site].IsPoll)
      findOwnStore(History, Word, Latest);
    if (History.IsContested)
      settleContests(History, Word, Latest);

    for (size_t Index = History.Entries.size(); Index-- > 0;) {
      PastAccess &Past = History.Entries[Index];
      const bool Repeats = Past.repeats(Latest);
      if ((Past.Bytes & Latest.Bytes) == 0 || (!Past.writes() && !Latest.writes() && !Repeats))
        continue;
      // A consumer that never waits frees its stage unfilled, which orders it before the copy.
      const bool SkippedWait = Past.Transfer != 0 && IsFirstWord && Report.ranAhead(Past, Latest);
      if (SkippedWait || !(isOrdered(Past, Latest.Thread) || answersFlag(History, Past, Latest))) {
        if ((Past.writes() || Latest.writes()) && !areBothStrong(Past, Latest) &&
            (Latest.stores() || !Past.IsReplaced))
          conflict(History, {Past, Latest, Word.second, Word.first});
        continue;
      }
      if (Repeats && Past.Thread == Latest.Thread && Past.Occurrence < Latest.Occurrence) {
        Latest.Occurrence = Past.Occurrence;
        Latest.ControlBasis = Past.ControlBasis;
      }
      // Whoever races with an earlier write now races with this one too. A read has to stay, since
      // a race of two stores may be harmless, unless one is of a tile.
      const bool Replaces = Latest.stores() && Latest.Strong == Strength::Plain &&
                            (Past.writes() || Latest.IsOfTile) && (Past.Bytes & ~Latest.Bytes) == 0;
      Past.IsReplaced |= Replaces;
      if (Repeats || (Replaces && alwaysReplaces(Latest, Past)))
        History.erase(Index);
    }
    History.add(Latest, OrdersPartOfBlock);
    if (Latest.stores()) {
      OwnStores &Recent = RecentStores[Latest.Thread];
      Recent.Last[Recent.Next++ % Recent.Last.size()] = {Word, Latest};
    }
  }

  void conflict(WordHistory &History, Conflict Pair) {
    const PastAccess &Earlier = Pair.Earlier;
    const PastAccess &Later = Pair.Later;
    if (Earlier.IsOfTile || Later.IsOfTile)
      return Report.report(Pair);
    const std::optional<Harmless> Because =
        whyHarmless(Earlier, Later, State.Sites, Exchanges.hasReached(Earlier, Later.Thread));
    if (!Because) {
      Log.approximate(GapKind::UnknownStoredValue, Later.stores() ? Later.Site : Earlier.Site);
    } else if (Because != Harmless::No) {
      Log.addHarmless(Earlier.Site, Later.Site, *Because, Earlier.ValueBasis | Later.ValueBasis);
    } else if (!Earlier.stores() || !Later.stores()) {
      Report.report(Pair);
    } else if (isUpdate(History, Later)) {
      Pair.IsUpdate = true;
      Report.report(Pair);
    } else {
      contest(History, Pair);
    }
  }

  /// Whether the store depends on what its thread read from these bytes since its last sync.
  bool isUpdate(const WordHistory &History, const PastAccess &Store) const {
    return State.Sites[Store.Site].Updates &&
           llvm::any_of(History.Entries, [&](const PastAccess &Past) {
             return !Past.writes() && Past.Thread == Store.Thread &&
                    (Past.Bytes & Store.Bytes) != 0 && State.hasJustRun(Store.Thread, Past.Site);
           });
  }

  /// Which of two stores wins matters only if the place is read, and not if it is a spare slot.
  void contest(WordHistory &History, const Conflict &Pair) {
    // A __syncwarp() between two statements is no repair if they also race across warps.
    const auto KindOf = [&](const Conflict &Each) {
      return std::tuple(Each.Earlier.Site, Each.Later.Site, Each.Earlier.Bytes & Each.Later.Bytes,
                        State.inSameWarp(Each.Earlier.Thread, Each.Later.Thread));
    };
    auto &Standing = Contests[{Pair.Owner, Pair.Word}];
    llvm::erase_if(Standing, [&](const Conflict &Other) { return KindOf(Other) == KindOf(Pair); });
    Standing.push_back(Report.placed(Pair));
    History.IsContested = true;
  }

  /// A read shows who won. A store after one of the two is left to contest with the other.
  void settleContests(WordHistory &History, WordKey Word, const PastAccess &Latest) {
    auto &Standing = Contests[Word];
    llvm::erase_if(Standing, [&](const Conflict &Pair) {
      const unsigned Common = Pair.Earlier.Bytes & Pair.Later.Bytes;
      if (!Latest.stores() && (Common & Latest.Bytes) != 0) {
        Report.report(Pair);
        return true;
      }
      const auto Follows = [&](const PastAccess &Store) { return isOrdered(Store, Latest.Thread); };
      return Latest.stores() && (Common & ~Latest.Bytes) == 0 &&
             ((Follows(Pair.Earlier) &&
               (Follows(Pair.Later) || alwaysReplaces(Latest, Pair.Earlier))) ||
              (Follows(Pair.Later) && alwaysReplaces(Latest, Pair.Later)));
    });
    History.IsContested = !Standing.empty();
  }

  RaceReport Report;
  LaneExchanges Exchanges;
  std::vector<BlockHistory> Words;     ///< By block.
  std::vector<OwnStores> RecentStores; ///< By thread.
  llvm::DenseMap<WordKey, llvm::SmallVector<Conflict, 0>> Contests;
  bool OrdersPartOfBlock;
};

} // namespace

RulePointer watchRaces(const RunState &State, ObservationLog &Log, bool OrdersPartOfBlock) {
  return std::make_unique<RaceRule>(State, Log, OrdersPartOfBlock);
}

} // namespace smem
