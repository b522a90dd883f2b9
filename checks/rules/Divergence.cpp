// Threads that should meet do not.
#include "checks/rules/Rules.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace smem {

namespace {

class DivergenceRule : public Rule {
public:
  DivergenceRule(const RunState &State, ObservationLog &Log, bool WatchesExits)
      : Rule(State, Log), WatchesExits(WatchesExits) {}

  void onBarrier(llvm::ArrayRef<Waiter> Arrived, bool /*WholeBlock*/) override {
    const Waiter *Previous = nullptr;
    for (const Waiter &Member : Arrived) {
      if (Member.Site == NoSite) {
        if (WatchesExits && Previous)
          report(
              Check::ExitBeforeBarrier, *Previous, Member,
              {nameThread(Member.Thread), "exit",
               "without reaching the barrier at which " + nameThread(Previous->Thread) + " waits"});
        return;
      }
      if (Previous && Previous->Site != Member.Site && mustMeet(*Previous, Member))
        report(Check::DivergentBarrier, Member, *Previous,
               {nameThread(Member.Thread), "wait",
                "at this barrier while " + nameThread(Previous->Thread) + " waits at another"});
      Previous = &Member;
    }
  }

  void onLaneOutsideMask(const Waiter &Lane) override {
    report(
        Check::DivergentBarrier, Lane, Lane,
        {nameThread(Lane.Thread), "call",
         llvm::formatv("this with the mask {0:x8}, which leaves out its own lane", Lane.Operand)});
  }

  void onStall(llvm::ArrayRef<Waiter> Stuck) override {
    for (const Waiter &Lane : Stuck) {
      if (!exchangesInWarp(kindAt(Lane)) && kindAt(Lane) != Effect::WarpSync)
        continue;
      for (const Waiter &Other : Stuck)
        if (State.inSameWarp(Lane.Thread, Other.Thread) &&
            (Lane.Operand >> State.indexInBlock(Other.Thread) % WarpSize & 1) != 0 &&
            (Other.Site != Lane.Site || Other.Operand != Lane.Operand)) {
          report(Check::DivergentBarrier, Lane, Other,
                 {nameThread(Lane.Thread), "wait",
                  llvm::formatv(
                      "here for the lanes of mask {0:x8}, but {1} never comes with that mask",
                      Lane.Operand, nameThread(Other.Thread))});
          return;
        }
    }
    reportCount(Stuck);
  }

private:
  Effect kindAt(const Waiter &Member) const { return State.Sites[Member.Site].Spec.Kind; }

  bool mustMeet(const Waiter &Left, const Waiter &Right) const {
    const EffectSpec First = State.Sites[Left.Site].Spec;
    const EffectSpec Second = State.Sites[Right.Site].Spec;
    return (First.has(flag::SameCall) && Second.has(flag::SameCall)) ||
           (State.inSameWarp(Left.Thread, Right.Thread) &&
            (First.has(flag::Aligned) || Second.has(flag::Aligned)));
  }

  void reportCount(llvm::ArrayRef<Waiter> Stuck) {
    // Those at a barrier for the whole block are only waiting for the ones that are stuck.
    const auto *Cause = llvm::find_if(Stuck, [&](const Waiter &Member) {
      return kindAt(Member) == Effect::MbarrierWait ||
             (kindAt(Member) == Effect::Barrier && Member.Operand != 0);
    });
    if (Cause == Stuck.end())
      Cause = Stuck.begin();
    Waiter Blamed = *Cause;
    for (const Waiter &Member : Stuck)
      Blamed.Why |= Member.Why | basisOf(State.SyncGuards);
    std::string Rest = "at this barrier for threads that never come";
    if (kindAt(Blamed) == Effect::MbarrierWait)
      Rest = "for an mbarrier phase that never ends: its arrivals or its bytes do not add up";
    else if (Blamed.Operand != 0 && kindAt(Blamed) == Effect::Barrier)
      Rest = "at this barrier for " + countOf(Blamed.Operand, "thread") + ", but fewer come";
    // The bytes of a tensor copy are made up from what the mbarrier expects.
    Blamed.Why |= State.has(GapKind::UnknownCopySize) ? basis::MadeUp : 0;
    report(Check::DivergentBarrier, Blamed, Blamed, {nameThread(Blamed.Thread), "wait", Rest});
  }

  void report(Check Id, const Waiter &Here, const Waiter &Other, Phrase Message) {
    const Grounds On = unlessUnknown({0, static_cast<Basis>(Here.Why | Other.Why)});
    if (!Log.wants(Id, Here.Site, Other.Site, On))
      return;
    const CallStack Stack = stackOf(Here.Site);
    Observation Seen{Id, Here.Site, Other.Site, On, userLocation(Stack), std::move(Message)};
    Seen.IsOfWarp = exchangesInWarp(kindAt(Here)) || kindAt(Here) == Effect::WarpSync;
    noteCalls(Stack, Seen.Notes);
    if (Other.Site != NoSite && Other.Site != Here.Site) {
      const CallStack Elsewhere = stackOf(Other.Site);
      Seen.Notes.push_back({userLocation(Elsewhere), nameThread(Other.Thread) + " waits here"});
      noteCalls(Elsewhere, Seen.Notes);
    }
    Log.add(std::move(Seen));
  }

  bool WatchesExits;
};

} // namespace

RulePointer watchDivergence(const RunState &State, ObservationLog &Log, CheckSet Enabled) {
  return std::make_unique<DivergenceRule>(State, Log, Enabled.contains(Check::ExitBeforeBarrier));
}

} // namespace smem
