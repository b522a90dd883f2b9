#include "checks/verdict/Causes.h"
#include "llvm/ADT/STLExtras.h"

namespace smem {

/// A fault can only explain those after it.
static unsigned rankOf(const Observation &Seen) {
  // A stall ends the run, and a race says more than the slip of a phase that comes with it.
  if (Seen.Phases >= PhaseFault::Unordered)
    return Seen.Phases == PhaseFault::Unordered ? 10 : 11;
  constexpr std::pair<Check, unsigned> Ranks[] = {
      {Check::ExternAlias, 0},       {Check::PartitionOverlap, 1}, {Check::OutOfBounds, 2},
      {Check::LaunchSize, 2},        {Check::Misaligned, 2},       {Check::InvalidOperation, 3},
      {Check::DivergentBarrier, 4},  {Check::ClusterLifetime, 5},  {Check::AsyncWait, 6},
      {Check::WriteRace, 7},         {Check::MissingSync, 8},      {Check::WarpSync, 9},
      {Check::UninitializedRead, 12}};
  const auto *Found = std::ranges::find(Ranks, Seen.Id, &std::pair<Check, unsigned>::first);
  return Found == std::end(Ranks) ? 13 : Found->second;
}

namespace {
/// A judgement, in the terms in which it is compared with those of other instantiations.
struct Candidate {
  explicit Candidate(const Judgement &Judged)
      : Judged(&Judged), Seen(Judged.Of.Seen), Key(Judged.Of.key()) {
    if (Seen->Variable) {
      const SharedVariable &Variable = Judged.Of.subject().Variables[*Seen->Variable];
      Storage = Variable.IsDynamic ? Location() : Variable.Where;
    }
    // Tensor memory has no declaration, so the kernel stands for it.
    if (!Seen->Variable && isRace(Seen->Id))
      Storage = Judged.Of.subject().Where;
    if (Seen->Race.OpenedBy != NoSite)
      Stretch = Judged.Of.Instance->Sites[Seen->Race.OpenedBy].Identity;
  }

  const Judgement *Judged;
  const Observation *Seen;
  FaultKey Key;
  std::optional<Location> Storage; ///< The variable's declaration; all dynamic ones are one.
  uint64_t Stretch = 0;            ///< The barrier before a race; zero for the kernel's entry.
};
} // namespace

static bool sharesStorage(const Candidate &Left, const Candidate &Right) {
  return Left.Storage && Left.Storage == Right.Storage;
}

static bool sharesPartition(const Candidate &Left, const Candidate &Right) {
  const auto NameOf = [](const Candidate &Each) {
    const Partition &Through = Each.Seen->Facts.Second->Through;
    return Each.Storage->isValid() ? Location() : Through.Where;
  };
  return sharesStorage(Left, Right) && NameOf(Left) == NameOf(Right);
}

static bool sharesLine(const Candidate &Left, const Candidate &Right) {
  for (const Location *Own : {&Left.Key.Where, &Left.Key.Other})
    for (const Location *Theirs : {&Right.Key.Where, &Right.Key.Other})
      if (Own->isValid() && Own->Line == Theirs->Line && Own->File == Theirs->File)
        return true;
  return false;
}

bool spansOverlap(const Observation &A, const Observation &B) {
  // A race that wraps round its loop is mended anywhere but between its two sites.
  const auto IsWithin = [](const Observation &Inner, const Observation &Outer) {
    return Outer.Site <= Inner.Site && Inner.OtherSite <= Outer.OtherSite;
  };
  if (A.Race.Wraps || B.Race.Wraps)
    return A.Race.Wraps == B.Race.Wraps || !(A.Race.Wraps ? IsWithin(B, A) : IsWithin(A, B));
  return A.Site < B.OtherSite && B.Site < A.OtherSite;
}

static bool oneBarrierMendsBoth(const Candidate &Left, const Candidate &Right) {
  return Left.Judged->Of.Instance == Right.Judged->Of.Instance && Left.Stretch == Right.Stretch &&
         spansOverlap(*Left.Seen, *Right.Seen);
}

static bool isAsync(const Observation &Race) {
  return Race.Id == Check::AsyncWait || Race.Facts.First->IsAsync || Race.Facts.Second->IsAsync;
}

static bool bothWrite(const Observation &Seen) {
  return isRace(Seen.Id) && Seen.Facts.First->Kind != AccessKind::Read &&
         Seen.Facts.Second->Kind != AccessKind::Read;
}

static bool raceExplainsRace(const Candidate &Cause, const Candidate &Effect) {
  const bool SameStorage = sharesStorage(Cause, Effect);
  const bool SameStretch = Cause.Stretch == Effect.Stretch;
  if (Cause.Seen->Id == Check::WriteRace)
    return SameStorage && sharesLine(Cause, Effect);
  const auto ObjectOf = [](const Candidate &Each) {
    const std::optional<AccessEvidence> &Touched = Each.Seen->Facts.Second;
    return Touched && Touched->Object ? Touched->Object->Where : Location();
  };
  const bool MayBeSameCopy = isAsync(*Effect.Seen) && (Effect.Seen->Id == Check::AsyncWait ||
                                                       ObjectOf(Cause) == ObjectOf(Effect));
  if (Cause.Seen->Id == Check::AsyncWait)
    return (SameStorage && (MayBeSameCopy || sharesLine(Cause, Effect))) ||
           (SameStretch && Effect.Seen->Id == Check::AsyncWait &&
            bothWrite(*Cause.Seen) == bothWrite(*Effect.Seen));
  if (std::minmax(Cause.Key.Where, Cause.Key.Other) ==
          std::minmax(Effect.Key.Where, Effect.Key.Other) ||
      (SameStorage && SameStretch && sharesLine(Cause, Effect)))
    return true;
  // The stretches between warp syncs are not told apart, so there the variable has to match too.
  return oneBarrierMendsBoth(Cause, Effect) && (Cause.Seen->Id != Check::WarpSync || SameStorage);
}

static bool explainsItsKind(const Candidate &Cause, const Candidate &Effect) {
  const Observation &Earlier = *Cause.Seen;
  const Observation &Later = *Effect.Seen;
  switch (Earlier.Id) {
  case Check::ClusterLifetime:
    return Cause.Key.Missing == Effect.Key.Missing;
  case Check::DivergentBarrier:
  case Check::ExitBeforeBarrier:
    // Once threads are a barrier apart, they meet at the wrong one from then on.
    return sharesLine(Cause, Effect) || (!Earlier.IsOfWarp && !Later.IsOfWarp);
  case Check::Misaligned:
    return sharesStorage(Cause, Effect) &&
           Earlier.Facts.Second->Through.Name == Later.Facts.Second->Through.Name;
  case Check::OutOfBounds:
    // A longer array would mend all that run past its end.
    return sharesStorage(Cause, Effect) &&
           (Earlier.IsBeforeStart == Later.IsBeforeStart || sharesLine(Cause, Effect));
  case Check::LaunchSize:
  case Check::UnusedBytes:
    return Cause.Key.Other == Effect.Key.Other;
  case Check::InvalidOperation:
  case Check::BankConflict:
  case Check::RedundantBarrier:
    return Cause.Key.Where == Effect.Key.Where;
  default:
    return sharesStorage(Cause, Effect);
  }
}

/// `Cause` ranks no later than `Effect`.
static bool explains(const Candidate &Cause, const Candidate &Effect) {
  const Observation &Earlier = *Cause.Seen;
  const Observation &Later = *Effect.Seen;
  if (Cause.Key == Effect.Key)
    return true;
  // Once a phase has slipped, threads pass their waits too early or not at all.
  if (Earlier.Phases != PhaseFault::None ||
      (Earlier.Id == Check::InvalidOperation && Later.Id != Earlier.Id))
    return Later.Phases != PhaseFault::None || lacksOrder(Later.Id) ||
           Later.Id == Check::UninitializedRead;
  if (Later.Phases >= PhaseFault::Unordered)
    return isRace(Earlier.Id) || Earlier.Id == Check::DivergentBarrier ||
           Earlier.Id == Check::InvalidOperation;
  if (isRace(Earlier.Id) && isRace(Later.Id))
    return raceExplainsRace(Cause, Effect);
  if (Earlier.Id == Later.Id)
    return explainsItsKind(Cause, Effect);
  if (rankOf(Earlier) >= rankOf(Later) || Later.Id == Check::Escape)
    return false;
  if (Earlier.Id == Check::DivergentBarrier)
    return (isRace(Later.Id) || Later.Id == Check::UninitializedRead) &&
           Later.BarriersPassed >= Earlier.BarriersPassed;
  // Too few bytes at one launch say nothing of what the kernel does under another.
  if (Earlier.Id == Check::LaunchSize &&
      Cause.Key.Other != userLocation(Effect.Judged->Of.launch().Source->Site))
    return false;
  // Partitions that overlap with bytes to spare are not why another run has too few.
  if (Earlier.Id == Check::PartitionOverlap && Later.Id == Check::LaunchSize &&
      std::ranges::count(Cause.Judged->Of.From->Observations, Later.Id, &Observation::Id) == 0)
    return false;
  if (!isRace(Later.Id))
    return sharesStorage(Cause, Effect);
  // Two names for the same bytes race with each other, and a wrong index races where it is used.
  // A run goes on past the launch's bytes, so too few of them cause no race in it.
  const bool HasTwoNames = Later.Facts.First->Through.Where != Later.Facts.Second->Through.Where;
  return sharesStorage(Cause, Effect) && Earlier.Id != Check::LaunchSize &&
         (sharesLine(Cause, Effect) || (isOverlap(Earlier.Id) && HasTwoNames) ||
          Earlier.Id == Check::ClusterLifetime);
}

/// `Cause` and what it explains, which is taken from `Rest`. The races of one array that link up
/// with it, as the steps of a reduction do, count as its own.
static std::vector<const Judgement *> takeGroup(const Candidate &Cause,
                                                std::vector<Candidate> &Rest) {
  std::vector<Candidate> Group{Cause};
  for (size_t Next = 0; Next != Group.size(); ++Next) {
    const Candidate Member = Group[Next];
    std::erase_if(Rest, [&](const Candidate &Other) {
      const bool Links =
          Next == 0 || (isRace(Member.Seen->Id) && isRace(Other.Seen->Id) &&
                        rankOf(*Member.Seen) <= rankOf(*Other.Seen) &&
                        sharesPartition(Cause, Member) && sharesPartition(Member, Other));
      if (!Links || !explains(Member, Other))
        return false;
      Group.push_back(Other);
      return true;
    });
  }
  std::vector<const Judgement *> Members;
  llvm::append_range(Members, llvm::map_range(Group, std::mem_fn(&Candidate::Judged)));
  return Members;
}

std::vector<std::vector<const Judgement *>>
groupByCause(llvm::ArrayRef<Judgement> All, llvm::function_ref<bool(const Judgement &)> Counts) {
  std::vector<Candidate> Rest;
  for (const Judgement &Each : All)
    if (Counts(Each))
      Rest.emplace_back(Each);
  // Of the races in one stretch, the one that completes first is where a barrier is first missed.
  std::ranges::sort(Rest, {}, [](const Candidate &Each) {
    const Observation &Seen = *Each.Seen;
    const bool BothWrite = bothWrite(Seen);
    return std::tuple(Each.Judged->Ruled.Result, rankOf(Seen), BothWrite,
                      BothWrite ? Seen.OtherSite : 0, Each.Judged);
  });
  std::vector<std::vector<const Judgement *>> Groups;
  while (!Rest.empty()) {
    const Candidate Cause = Rest.front();
    Rest.erase(Rest.begin());
    Groups.push_back(takeGroup(Cause, Rest));
  }
  return Groups;
}

} // namespace smem
