// Threads that should meet do not.
#include "checks/kernel/KernelCode.h"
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
    reportStall(Stuck);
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

  static bool lacksOnlyBytes(const Waiter &Member) {
    return Member.Mbarrier && Member.Mbarrier->Now == MbarrierState::Life::Valid &&
           Member.Mbarrier->Pending <= 0;
  }

  /// The lower, the likelier it is that the others are only waiting for this one.
  unsigned distanceFromCause(const Waiter &Member) const {
    const MbarrierState *Barrier = Member.Mbarrier;
    if (!Barrier)
      return kindAt(Member) == Effect::Barrier && Member.Operand != 0 ? 2 : 6;
    // With no copy at all, the thread that would start it is likely to be stuck too.
    if (lacksOnlyBytes(Member))
      return Barrier->CopiedBytes == 0 ? 3 : 0;
    if (Barrier->Pending < Barrier->Count)
      return 1;
    return Barrier->Phase == 0 ? 4 : 5;
  }

  std::string describeWait(const Waiter &Member) const {
    if (const MbarrierState *Barrier = Member.Mbarrier)
      return llvm::formatv("for phase {0} of {1}, which has {2} of its {3}", Barrier->Phase,
                           nameMbarrier(*Barrier), Barrier->Count - Barrier->Pending,
                           countOf(Barrier->Count, "arrival"));
    if (Member.Operand != 0 && kindAt(Member) == Effect::Barrier)
      return "at this barrier for " + countOf(Member.Operand, "thread");
    return kindAt(Member) == Effect::WaitGroups ? "at this wgmma.wait_group" : "at this barrier";
  }

  void reportStall(llvm::ArrayRef<Waiter> Stuck) {
    const Waiter &Blamed = *std::ranges::min_element(
        Stuck, {}, [&](const Waiter &Member) { return distanceFromCause(Member); });
    const MbarrierState *Barrier = Blamed.Mbarrier;
    Basis Why = basisOf(State.SyncGuards);
    for (const Waiter &Member : Stuck)
      Why |= Member.Why;
    const Grounds On = unlessUnknown({0, Why});
    if (lacksOnlyBytes(Blamed))
      return reportBytes(Blamed, On);
    if (!Log.wants(Check::DivergentBarrier, Blamed.Site, Blamed.Site, On))
      return;
    const char *Ending = Barrier ? " and gets no more"
                         : Blamed.Operand != 0 && kindAt(Blamed) == Effect::Barrier
                             ? ", but fewer come"
                             : " for threads that never come";
    Observation Seen =
        observationAt(Check::DivergentBarrier, Blamed.Site, Blamed.Site, On,
                      {nameThread(Blamed.Thread), "wait", describeWait(Blamed) + Ending});
    Seen.Phases = State.Code.HasPhases ? PhaseFault::Stall : PhaseFault::None;
    if (Barrier && Barrier->Now == MbarrierState::Life::Valid)
      Seen.Notes.push_back(noteCount(*Barrier));
    llvm::SmallDenseSet<SiteId> Listed{Blamed.Site};
    for (const Waiter &Member : Stuck)
      if (State.Code.HasPhases && Listed.insert(Member.Site).second)
        Seen.Notes.push_back(
            {userLocation(stackOf(Member.Site)),
             "meanwhile " + nameThread(Member.Thread) + " waits " + describeWait(Member)});
    Log.add(std::move(Seen));
  }

  void reportBytes(const Waiter &Blamed, const Grounds &On) {
    const MbarrierState &Barrier = *Blamed.Mbarrier;
    const SiteId Place = Barrier.ExpectedAt == NoSite ? Blamed.Site : Barrier.ExpectedAt;
    if (!Log.wants(Check::InvalidOperation, Place, Blamed.Site, On))
      return;
    Observation Seen = observationAt(
        Check::InvalidOperation, Place, Blamed.Site, On,
        {llvm::formatv("phase {0} of {1}", Barrier.Phase, nameMbarrier(Barrier)), "expect",
         llvm::formatv("{0}, but its copies bring {1}", countOf(Barrier.ExpectedBytes, "byte"),
                       Barrier.CopiedBytes)});
    Seen.Phases = PhaseFault::Bytes;
    Seen.Notes.push_back({userLocation(stackOf(Blamed.Site)),
                          nameThread(Blamed.Thread) + " waits for it here, for ever"});
    noteInferredBoxes(Seen);
    Log.add(std::move(Seen));
  }

  void report(Check Id, const Waiter &Here, const Waiter &Other, Phrase Message) {
    const Grounds On = unlessUnknown({0, static_cast<Basis>(Here.Why | Other.Why)});
    if (!Log.wants(Id, Here.Site, Other.Site, On))
      return;
    Observation Seen = observationAt(Id, Here.Site, Other.Site, On, std::move(Message));
    Seen.IsOfWarp = exchangesInWarp(kindAt(Here)) || kindAt(Here) == Effect::WarpSync;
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
