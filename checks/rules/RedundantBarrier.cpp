// A barrier that orders nothing, in shared or in global memory.
#include "checks/rules/Rules.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/Constant.h"
#include "llvm/IR/Instruction.h"

namespace smem {

namespace {

/// The accesses on one side of a barrier.
class Stretch {
public:
  void add(uint64_t Address, uint32_t Size, Agent Thread, bool Writes, Basis Cause) {
    Writing |= Writes;
    // Input could steer such an access anywhere, or let another thread make it.
    Wild |= (Cause & (basis::Input | basis::MadeUp | basis::Garbage)) != 0;
    for (uint64_t Word = Address / 4; Word * 4 < Address + Size; ++Word)
      Words[Word].add({Thread, false, Writes});
  }

  void merge(const Stretch &Other) {
    Writing |= Other.Writing;
    Wild |= Other.Wild;
    for (const auto &[Word, Used] : Other.Words)
      Words[Word].add(Used);
  }

  bool conflictsWith(const Stretch &Other) const {
    if ((Wild || Other.Wild) && (Writing || Other.Writing) && !Words.empty() &&
        !Other.Words.empty())
      return true;
    return llvm::any_of(Other.Words, [&](const auto &Entry) {
      const Use Own = Words.lookup(Entry.first);
      const Use &Theirs = Entry.second;
      return Own.Thread && (Own.Writes || Theirs.Writes) &&
             (Own.Many || Theirs.Many || Own.Thread != Theirs.Thread);
    });
  }

private:
  struct Use {
    std::optional<Agent> Thread;
    bool Many = false;
    bool Writes = false;

    void add(const Use &Other) {
      *this = {Other.Thread, Many || Other.Many || (Thread && Thread != Other.Thread),
               Writes || Other.Writes};
    }
  };

  llvm::DenseMap<uint64_t, Use> Words;
  bool Writing = false;
  bool Wild = false;
};

class RedundantBarrierRule : public Rule {
public:
  using Rule::Rule;

  void onAccess(const Access &Event) override {
    After[0].add(Event.Offset & address::OffsetMask, Event.Size, Event.Thread, Event.writes(),
                 Event.AddressBasis | Event.ControlBasis);
  }
  void onGlobalAccess(const GlobalAccess &Event) override {
    After[1].add(Event.Address.Bits, Event.Size, Event.Thread, Event.Kind != AccessKind::Read,
                 basisOf(Event.Address.Taint));
  }
  void onBarrier(llvm::ArrayRef<Waiter> Arrived, bool /*WholeBlock*/) override {
    settle();
    Last = Arrived.empty() ? NoSite : Arrived.front().Site;
  }

  void onEnd() override {
    settle();
    // These may need a barrier in ways that plain accesses do not show.
    const bool IsPlain = llvm::all_of(State.Sites, [](const Site &Place) {
      const Effect Kind = Place.Spec.Kind;
      return Kind == Effect::Nothing || Kind == Effect::Wide || Kind == Effect::WarpSync ||
             exchangesInWarp(Kind) || Kind == Effect::MatrixRows || Kind == Effect::MatrixTile ||
             (Kind == Effect::Barrier && !isCountedBarrier(*Place.Inst));
    });
    if (!IsPlain || State.End != Ending::Finished || State.Blocks > 1)
      return;
    for (const auto [Place, IsNeeded] : Needed) {
      const CallStack Stack = stackOf(Place);
      const Mode Variant = State.Sites[Place].Spec.Variant;
      const bool Reduces = Variant != Mode::All && Variant != Mode::None;
      // A barrier inside a library algorithm is not for the user to remove.
      const bool IsUsers =
          !Stack.front().InLibrary ||
          llvm::count_if(Stack, [](const Frame &Call) {
            return Call.InLibrary && !llvm::StringRef(Call.Function).contains("sync");
          }) == 0;
      if (IsNeeded || !IsUsers || Reduces)
        continue;
      Observation Seen{Check::RedundantBarrier,
                       Place,
                       NoSite,
                       {},
                       userLocation(Stack),
                       {"this barrier", "order",
                        "nothing: no thread touches, after it, what another touches before it"}};
      noteCalls(Stack, Seen.Notes);
      Log.add(std::move(Seen));
    }
  }

private:
  /// What an idle barrier would have kept apart falls to the next, so that all can go together.
  void settle() {
    const bool Orders = Before[0].conflictsWith(After[0]) || Before[1].conflictsWith(After[1]);
    if (Last != NoSite)
      Needed[Last] |= Orders;
    for (size_t Space = 0; Space < Before.size(); ++Space) {
      if (Orders)
        Before[Space] = {};
      Before[Space].merge(std::exchange(After[Space], {}));
    }
  }

  std::array<Stretch, 2> Before; ///< In shared memory, and in global.
  std::array<Stretch, 2> After;
  SiteId Last = NoSite;
  std::map<SiteId, bool> Needed;
};

} // namespace

RulePointer watchRedundantBarriers(const RunState &State, ObservationLog &Log) {
  return std::make_unique<RedundantBarrierRule>(State, Log);
}

} // namespace smem
