#include "checks/prover/Prover.h"
#include "checks/solver/FixedWidth.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace smem {

using enum SyncState::Quantity;

/// For each property. The first may rest on something that the terms leave open.
static constexpr ptrdiff_t MaxSuspicions = 3;
/// What it costs to build the condition for a pair of accesses, in steps of the simulator.
static constexpr uint64_t StepsPerPair = 1'500;

static bool hasFacts(Term Whole) {
  return anyPart(Whole, [](Term Part) {
    return Part->Kind == TermKind::Application && !Part->Operands[1].isTrue();
  });
}

Prover::Prover(const KernelCode &Code, const Launch &Source, std::array<bool, 3> UsedAxes,
               SolverBudget &Budget)
    : Block(Table, *Code.Subject, Source, UsedAxes), Thread(Code, Block), Decider(Budget),
      Searcher(Budget), Code(Code), Syncs(Thread), IsOtherThread(Table.constant(0)) {
  for (const Term Own : Thread.IndexVariables) {
    OtherThread.set(Own, Table.variable(Own->Range));
    IsOtherThread = IsOtherThread || !equal(Own, OtherThread(Own));
  }
  IsSameWarp = equal(Thread.Warp, OtherThread(Thread.Warp));
  for (const Term Fact : Block.Facts)
    assume(Fact);
  for (const auto [Own, Side] : zip_equal(Thread.Index, Block.Shape))
    assume(Own < Side && OtherThread(Own) < Side);
  assumeAssertions();
  for (const Term Convention : Block.Conventions)
    Searcher.assume(Convention);
}

void Prover::assume(Term Fact) {
  Decider.assume(Fact);
  Searcher.assume(Fact);
}

/// One in a loop, or after a loop that may not end, says nothing of the launch.
void Prover::assumeAssertions() {
  for (const Instruction &Inst : instructions(*Code.Subject->Body)) {
    const BasicBlock &At = *Inst.getParent();
    if (effectKindOf(Inst) != Effect::Assume || Code.Loops.getLoopFor(&At))
      continue;
    const Term Fact =
        implies(Thread.Paths.runs(At), !isZero(Thread.asSigned(*Inst.getOperand(1), At)));
    if (!hasFacts(Fact))
      assume(Fact && OtherThread(Fact));
  }
}

const std::vector<SymbolicAccess> &Prover::accesses() {
  if (!Listed)
    Listed = accessesOf(Thread);
  return *Listed;
}

Term Prover::isInBounds(const SymbolicAccess &Access) {
  Term Inside = Table.constant(0);
  for (const SharedVariable &Variable : Code.Subject->Variables) {
    const Term Base = Block.baseOf(Variable);
    const Term Size = Variable.IsDynamic ? Block.DynamicBytes
                                         : Table.constant(static_cast<int64_t>(Variable.Size));
    if (Access.Address.dependsOn(Base->Operands))
      Inside = Inside || (Base <= Access.Address && Access.Address + Access.Size <= Base + Size);
  }
  const auto [Subscript, Extent] = Access.Place->Member;
  if (!Subscript)
    return Inside;
  const BasicBlock &At = *Access.Place->Inst->getParent();
  return Inside && isWithin(Thread.Paths.inSomeRound(Thread.asSigned(*Subscript, At), At),
                            Interval::of(0, static_cast<int64_t>(Extent) - 1));
}

/// Most conditions on the way to an access have nothing to do with its address, and only make the
/// question harder and unlike the next one. So it is asked without them first.
bool Prover::rulesOut(Term Fault, Term Context) {
  if ((Fault && Context).isFalse())
    return true;
  SmallVector<Term> Related{Fault};
  const Term Coordinates = Thread.LinearIndex + OtherThread(Thread.LinearIndex);
  for (const Term Part : conjunctsOf(Context))
    if (all_of(Part->Inputs,
               [&](unsigned Id) {
                 return is_contained(Fault->Inputs, Id) || is_contained(Coordinates->Inputs, Id);
               }) &&
        !anyPart(Part, [&](Term Inner) { return Thread.readBehind(Inner) != nullptr; }))
      Related.push_back(Part);
  return Decider.isImpossible(allOf(Table, Related)) || Decider.isImpossible(Fault && Context);
}

bool Prover::holds(Suspicion Fault, Term Context) {
  if (rulesOut(Fault.Condition, Context))
    return true;
  Fault.Condition = Fault.Condition && Context;
  Suspicions.push_back(Fault);
  return false;
}

static bool hasEnough(ArrayRef<Suspicion> All, Property Against) {
  return std::ranges::count(All, Against, &Suspicion::Against) >= MaxSuspicions;
}

bool Prover::proveEachAccess(Property Which) {
  bool AllHold = true;
  for (const SymbolicAccess &Access : accesses()) {
    if (hasEnough(Suspicions, Which))
      return false;
    AllHold &= holds({Which, Code.siteOf(*Access.Place->Inst), NoSite,
                      !(Which == Property::Bounds ? isInBounds(Access) : Access.IsAligned)},
                     Access.Runs);
  }
  return AllHold;
}

static bool needsCompany(const Site &Place) {
  return Place.Spec.Kind == Effect::Barrier || Place.Spec.Kind == Effect::WarpSync ||
         (exchangesInWarp(Place.Spec.Kind) && !Place.Spec.has(flag::Converged));
}

/// That threads which come to a branch together leave it together, if it decides whether a site
/// runs that `Needs` company. Those that have no site ahead that `KeepsThread` count as gone; with
/// no such test, none does.
bool Prover::proveConvergence(Company Among, SiteTest Needs, SiteTest KeepsThread) {
  DenseSet<const BasicBlock *> Guards;
  SetVector<const BasicBlock *> Staying;
  for (const Site &Place : Code.Sites) {
    if (Needs(Place))
      Code.addGuards(*Place.Inst->getParent(), Guards);
    if (KeepsThread && KeepsThread(Place))
      Staying.insert(Place.Inst->getParent());
  }
  for (size_t Next = 0; Next != Staying.size(); ++Next)
    Staying.insert_range(predecessors(Staying[Next]));
  for (const BasicBlock &At : *Code.Subject->Body) {
    if (!Guards.contains(&At))
      continue;
    SmallSetVector<const BasicBlock *, 2> Ways(from_range, successors(&At));
    Ways.remove_if([&](const BasicBlock *To) { return KeepsThread && !Staying.contains(To); });
    for (size_t Way = 0; Way + 1 < Ways.size(); ++Way) {
      const Term Taken = Thread.Paths.inSomeRound(Thread.Paths.edge(At, *Ways[Way]), At);
      if (!Taken.dependsOn(Thread.IndexVariables))
        continue;
      const Term Runs = Thread.Paths.runs(At);
      if (!holds({Property::Convergence, NoSite, NoSite,
                  Taken && !OtherThread(Taken) &&
                      (Among == Company::Block ? Table.constant(1) : IsSameWarp)},
                 Runs && OtherThread(Runs)))
        return false;
    }
  }
  return true;
}

static bool mayBeEqual(Term Left, Term Right,
                       DenseSet<std::pair<const TermNode *, const TermNode *>> &Seen) {
  if (!Seen.insert({Left.node(), Right.node()}).second)
    return false;
  if (Left->Kind != TermKind::Select)
    std::swap(Left, Right);
  if (Left->Kind != TermKind::Select)
    return !equal(Left, Right).isFalse();
  return mayBeEqual(Left->Operands[1], Right, Seen) || mayBeEqual(Left->Operands[2], Right, Seen);
}

Term Prover::isSameInterval(const SymbolicAccess &First, const SymbolicAccess &Second,
                            SyncState::Quantity What) {
  const auto IntervalOf = [&](const SymbolicAccess &Access) {
    const auto [Entry, IsNew] = Intervals.try_emplace({Access.Place->Inst, to_underlying(What)});
    if (IsNew)
      Entry->second = Syncs.intervalOf(*Access.Place->Inst, What);
    return Entry->second;
  };
  const SmallVector<Term> Own = IntervalOf(First);
  const SmallVector<Term> Theirs = IntervalOf(Second);
  DenseSet<std::pair<const TermNode *, const TermNode *>> Seen;
  Term Same = Table.constant(mayBeEqual(Own[0], Theirs[0], Seen));
  for (size_t Part = 0; Part < Own.size() && !Same.isFalse(); ++Part)
    Same = Same && equal(Own[Part], ofOther(Theirs[Part]));
  return Same;
}

/// A copy lasts until its group is waited for, and for other threads until the barrier after that.
Term Prover::overlapsCopy(const SymbolicAccess &Copy, const SymbolicAccess &Other, bool CopyIsOwn) {
  const auto At = [&](const SymbolicAccess &Access, SyncState::Quantity What) {
    const Term Value = Syncs.before(*Access.Place->Inst, What);
    return (&Access == &Copy) == CopyIsOwn ? Value : ofOther(Value);
  };
  const Term Group = At(Copy, Commits);
  const Term IsAfter =
      Group < select(IsOtherThread, At(Other, GroupsDoneAtBarrier), At(Other, GroupsDone));
  if (Other.isAsync())
    return !IsAfter;
  return !IsAfter && At(Copy, Barriers) <= At(Other, Barriers) &&
         select(IsOtherThread, At(Copy, CommitsAtBarrier), Group) <= At(Other, Commits);
}

/// That `First` in this thread and `Second` in another touch a byte with no order between them.
Term Prover::conflict(const SymbolicAccess &First, const SymbolicAccess &Second) {
  const Term Never = Table.constant(0);
  const auto SharesBase = [&](Term Base) {
    return First.Address.dependsOn(Base) && Second.Address.dependsOn(Base);
  };
  if ((First.Kind == Second.Kind && First.Kind != AccessKind::Write) ||
      First.Place->Spec.Kind == Effect::Wide || Second.Place->Spec.Kind == Effect::Wide ||
      none_of(Block.Bases, SharesBase))
    return Never;
  const bool IsAsync = First.isAsync() || Second.isAsync();
  const Term Meets = IsAsync ? !Never : isSameInterval(First, Second, LastBarrier);
  if (Meets.isFalse())
    return Never;
  Decider.Budget.Spent += StepsPerPair;
  const Term Distance = First.Address - ofOther(Second.Address);
  const bool AreOnOneGrid =
      First.Size == Second.Size && First.Size.isConstant() && remainder(Distance, First.Size).is(0);
  const Term Overlap =
      AreOnOneGrid ? isZero(Distance) : Distance < ofOther(Second.Size) && -Distance < First.Size;
  if (Overlap.isFalse())
    return Never;
  if (!IsAsync) {
    Term IsOrderedInWarp = Table.constant(First.isByWholeWarp() && Second.isByWholeWarp());
    if (WarpSyncsOrder)
      IsOrderedInWarp = IsOrderedInWarp || !isSameInterval(First, Second, LastWarpSync);
    return Overlap && IsOtherThread && Meets && !(IsSameWarp && IsOrderedInWarp);
  }
  const SymbolicAccess Twin = Second;
  Term Unordered = Overlap;
  if (First.isAsync())
    Unordered = Unordered && overlapsCopy(First, Twin, /*CopyIsOwn=*/true);
  if (Second.isAsync())
    Unordered = Unordered && overlapsCopy(Twin, First, /*CopyIsOwn=*/false);
  Term IsAnother = First.Place == Second.Place ? IsOtherThread : !Never;
  for (const Loop *Around = Code.Loops.getLoopFor(First.Place->Inst->getParent()); Around;
       Around = Around->getParentLoop()) {
    const Term Round = Thread.Paths.modelOf(*Around).counter();
    IsAnother = IsAnother || !equal(Round, ofOther(Round));
  }
  return Unordered && IsAnother;
}

Term Prover::storeDifferentValues(const SymbolicAccess &First, const SymbolicAccess &Second) {
  const auto *Own = dyn_cast<StoreInst>(First.Place->Inst);
  const auto *Theirs = dyn_cast<StoreInst>(Second.Place->Inst);
  if (!Own || !Theirs || Own->getValueOperand()->getType() != Theirs->getValueOperand()->getType())
    return Table.constant(1);
  const auto ValueOf = [&](const StoreInst &Store) {
    return Thread.Paths.inSomeRound(Thread.asSigned(*Store.getValueOperand(), *Store.getParent()),
                                    *Store.getParent());
  };
  return !(equal(First.Address, ofOther(Second.Address)) &&
           equal(ValueOf(*Own), ofOther(ValueOf(*Theirs))));
}

bool Prover::proveRaceFreedom() {
  bool AllHold = true;
  for (const auto [Index, First] : enumerate(accesses()))
    for (const SymbolicAccess &Second : ArrayRef(accesses()).take_front(Index + 1)) {
      if (Decider.Budget.isSpent() || hasEnough(Suspicions, Property::RaceFreedom))
        return false;
      const Term Fault = conflict(First, Second);
      if (Fault.isFalse())
        continue;
      const Term Context = First.Runs && ofOther(Second.Runs);
      AllHold &=
          rulesOut(Fault, Context) ||
          holds({Property::RaceFreedom, Code.siteOf(*First.Place->Inst),
                 Code.siteOf(*Second.Place->Inst), Fault && storeDifferentValues(First, Second)},
                Context);
    }
  return AllHold;
}

ProofAttempt Prover::prove() {
  if (hasUnlistedAccesses(Code))
    return {};
  const auto IsBarrier = [](const Site &Place) { return Place.Spec.Kind == Effect::Barrier; };
  const auto IsAny = [](const Site &) { return true; };
  const auto IsOfWarp = [](const Site &Place) {
    return needsCompany(Place) && Place.Spec.Kind != Effect::Barrier;
  };
  const auto IsNamed = [&](const Site &Place) {
    return Place.Spec.Kind == Effect::Barrier &&
           (isCountedBarrier(*Place.Inst) || Place.Spec.has(flag::ArriveOnly) ||
            !Thread.asSigned(*Place.Inst->getOperand(1), *Place.Inst->getParent()).is(0));
  };
  const auto CountsGroups = [](const Site &Place) { return Place.Spec.Variant == Mode::Copies; };

  const bool IsInBounds = proveEachAccess(Property::Bounds);
  const bool IsAligned = proveEachAccess(Property::Alignment);
  const bool BlockConverges =
      none_of(Code.Sites, IsNamed) && proveConvergence(Company::Block, IsBarrier, IsBarrier);
  const bool WarpsConverge =
      all_of(Code.Sites,
             [&](const Site &Place) { return !IsOfWarp(Place) || Syncs.syncsWholeWarp(Place); }) &&
      proveConvergence(Company::Warp, IsOfWarp, needsCompany);
  WarpSyncsOrder = Code.uses(Effect::WarpSync) &&
                   proveConvergence(
                       Company::Warp,
                       [&](const Site &Place) {
                         return Place.Spec.Kind == Effect::WarpSync && Syncs.syncsWholeWarp(Place);
                       },
                       nullptr);
  const bool HasNoRace = BlockConverges && proveConvergence(Company::Block, CountsGroups, IsAny) &&
                         proveRaceFreedom() && IsInBounds &&
                         (WarpsConverge || Thread.WarpResults.empty());
  ProofAttempt Result{.Suspicions = std::move(Suspicions)};
  Result.Proved.set(Property::Bounds, IsInBounds);
  Result.Proved.set(Property::Alignment, IsAligned);
  Result.Proved.set(Property::RaceFreedom, HasNoRace);
  // A thread that skips a barrier and works on is ordered once it exits, but CUDA promises no more.
  Result.Proved.set(Property::Convergence, BlockConverges && WarpsConverge &&
                                               proveConvergence(Company::Block, IsBarrier, IsAny) &&
                                               (HasNoRace || Thread.SharedReads.empty()));
  return Result;
}

Term Prover::faultAt(Property Against, SiteId Site, SiteId OtherSite) {
  const auto At = [&](SiteId Place) {
    return make_filter_range(accesses(), [this, Place](const SymbolicAccess &Access) {
      return Access.Place == &Code.Sites[Place];
    });
  };
  if (Against == Property::Initialization || Against == Property::Convergence ||
      hasUnlistedAccesses(Code))
    return {};
  Term Any = Table.constant(0);
  for (const SymbolicAccess &Access : At(Site)) {
    if (Against != Property::RaceFreedom)
      Any = Any ||
            (Access.Runs && !(Against == Property::Bounds ? isInBounds(Access) : Access.IsAligned));
    else
      for (const SymbolicAccess &Other : At(OtherSite == NoSite ? Site : OtherSite))
        Any = Any || (conflict(Access, Other) && Access.Runs && ofOther(Other.Runs));
  }
  return Any;
}

bool Prover::bearsOnAccesses(Term Variable) {
  return any_of(accesses(),
                [&](const SymbolicAccess &Access) { return Access.Address.dependsOn(Variable); }) ||
         any_of(Code.Sites, [&](const Site &Place) {
           return (Place.isSharedAccess() || Place.isSync()) &&
                  Thread.Paths.runs(*Place.Inst->getParent()).dependsOn(Variable);
         });
}

bool Prover::bearsOnOutput(Term Variable) {
  return any_of(Code.Sites, [&](const Site &Place) {
    return Place.MayWriteGlobal && Thread.Paths.runs(*Place.Inst->getParent()).dependsOn(Variable);
  });
}

Term Prover::withStoresBehind(Term Condition) {
  SmallVector<Term> Reads;
  anyPart(Condition, [&](Term Part) {
    if (Part->Kind == TermKind::Application && is_contained(Thread.SharedReads, Part->Operands[0]))
      Reads.push_back(Part);
    return false;
  });
  for (const Term Read : Reads) {
    Term IsStored = Table.constant(0);
    for (const SymbolicAccess &Access : accesses())
      if (const auto *Store = dyn_cast<StoreInst>(Access.Place->Inst);
          Store && Access.Address == Read->arguments()[0]) {
        const BasicBlock &At = *Store->getParent();
        const Term Value =
            Thread.Paths.inSomeRound(Thread.asSigned(*Store->getValueOperand(), At), At);
        IsStored = IsStored || (ofOther(Access.Runs) && equal(Read, ofOther(Value)));
      }
    if (!IsStored.isFalse())
      Condition = Condition && IsStored;
  }
  return Condition;
}

} // namespace smem
