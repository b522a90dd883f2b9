#include "checks/explore/FaultList.h"
#include "checks/explore/sizes/SizeFormula.h"
#include "checks/kernel/KernelCode.h"
#include "checks/model/DebugPlaces.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace smem {

static bool standsAtLaunch(Check Id) { return Id == Check::LaunchSize || Id == Check::UnusedBytes; }

void FaultList::add(Fault Found, const KernelCode &Code,
                    const std::shared_ptr<const Launch> &Source) {
  Entry Next{std::move(Found)};
  Sighting &Seen = Next.Found.Seen;
  Next.Facts = Seen.Facts;
  Next.Facts.Subject = Code.Subject;
  Next.Facts.Source = Source;
  Next.Facts.RestsOnInput = Next.Found.IsPossible && Next.Found.RestsOnInput;
  Next.Facts.Values = Next.Found.Witness.Values;
  if (Seen.Variable) {
    const SharedVariable &Variable = Code.Subject->Variables[*Seen.Variable];
    Next.Storage =
        Variable.IsDynamic ? "extern" : Variable.Name + ":" + std::to_string(Variable.Where.Line);
  }
  if (standsAtLaunch(Seen.Id))
    Next.Other = std::exchange(Seen.Where, userLocation(Source->Site));
  else if (Seen.Facts.First)
    Next.Other = userLocation(Seen.Facts.First->Stack);
  if (Seen.OpenedBy != NoSite)
    Next.OpenedBy = callStackOf(*Code.Sites[Seen.OpenedBy].Inst, *Code.Subject);
  for (Frame &Call : Next.OpenedBy)
    Call.Function.clear();

  for (Entry &Known : Entries)
    if (Known.Found.Seen.Id == Seen.Id && Known.Found.Seen.Where == Seen.Where &&
        Known.Other == Next.Other && Known.Found.IsPossible == Next.Found.IsPossible &&
        Known.Facts.Missing == Next.Facts.Missing) {
      Known.Instances.insert(Code.Subject->Symbol);
      return;
    }
  Next.Instances.insert(Code.Subject->Symbol);
  Entries.push_back(std::move(Next));
}

void FaultList::add(Finding Found) {
  const auto Known = llvm::find_if(Finished, [&](const Finding &Other) {
    return Other.Id == Found.Id && Other.Where == Found.Where;
  });
  if (Known == Finished.end())
    Finished.push_back(std::move(Found));
  else if (Known->Possible && !Found.Possible)
    *Known = std::move(Found);
}

bool FaultList::hasProved(const Sighting &Seen) const {
  const Location Other = Seen.Facts.First ? userLocation(Seen.Facts.First->Stack) : Location();
  return Seen.Needs != Proof::EveryRun && llvm::any_of(Entries, [&](const Entry &Known) {
           return !Known.Found.IsPossible && !Known.Facts.Subject->GuessedTemplateArguments &&
                  Known.Found.Seen.Id == Seen.Id && Known.Found.Seen.Where == Seen.Where &&
                  Known.Other == Other;
         });
}

/// Of the faults on one variable, those of the lowest rank explain the others.
static unsigned rankOf(Check Id) {
  switch (Id) {
  case Check::ExternAlias:
    return 0;
  case Check::PartitionOverlap:
    return 1;
  case Check::OutOfBounds:
  case Check::LaunchSize:
  case Check::Misaligned:
    return 2;
  case Check::DivergentBarrier:
    return 3;
  case Check::ClusterLifetime:
    return 4;
  case Check::AsyncWait:
    return 5;
  case Check::WriteRace:
    return 6;
  case Check::MissingSync:
    return 7;
  case Check::WarpSync:
    return 8;
  case Check::UninitializedRead:
    return 9;
  default:
    return 10;
  }
}

/// `Cause` ranks no lower than `Effect`.
bool FaultList::followsFrom(const Entry &Effect, const Entry &Cause) {
  const Sighting &Later = Effect.Found.Seen;
  const Sighting &Earlier = Cause.Found.Seen;
  const bool SameStorage = !Effect.Storage.empty() && Effect.Storage == Cause.Storage;
  if (isRace(Later.Id) && isRace(Earlier.Id)) {
    const bool SamePair =
        std::minmax(Later.Where, Effect.Other) == std::minmax(Earlier.Where, Cause.Other);
    // One missing barrier shows at many pairs of accesses, in all the variables that it was for.
    const bool SameStretch = Effect.OpenedBy == Cause.OpenedBy;
    if (Earlier.Id == Check::WriteRace)
      return SameStorage &&
             (SameStretch || Later.Where == Earlier.Where || Effect.Other == Earlier.Where);
    if (Earlier.Id == Check::AsyncWait)
      return SameStorage || (SameStretch && Later.Id == Check::AsyncWait);
    // Stretches between warp syncs are not told apart, so there the variable has to match too.
    return SamePair || (SameStretch && (Earlier.Id != Check::WarpSync || SameStorage));
  }
  if (Later.Id == Earlier.Id) {
    if (Later.Id == Check::ClusterLifetime)
      return Effect.Facts.Missing == Cause.Facts.Missing;
    if (Later.Id == Check::DivergentBarrier || Later.Id == Check::ExitBeforeBarrier)
      return true;
    if (Later.Id == Check::Misaligned)
      return SameStorage && Effect.Facts.Second && Cause.Facts.Second &&
             Effect.Facts.Second->Through.Name == Cause.Facts.Second->Through.Name;
    const bool IsPerSite = standsAtLaunch(Later.Id) || Later.Id == Check::BankConflict ||
                           Later.Id == Check::RedundantBarrier;
    return IsPerSite ? Later.Where == Earlier.Where : SameStorage;
  }
  // A run goes on past the launch's bytes, so too few of them cause no race in it.
  if (rankOf(Later.Id) == rankOf(Earlier.Id) || Later.Id == Check::Escape ||
      (Earlier.Id == Check::LaunchSize && isRace(Later.Id)))
    return false;
  return SameStorage || (Earlier.Id == Check::DivergentBarrier &&
                         (isRace(Later.Id) || Later.Id == Check::UninitializedRead));
}

static std::string spellBytes(uint64_t Bytes, const std::string &Formula) {
  const bool SaysMore = !Formula.empty() && Formula != std::to_string(Bytes);
  return countOf(Bytes, "byte") + (SaysMore ? " ('" + Formula + "')" : "");
}

static void describeLaunchSize(const Fault &Found, const Evidence &Facts, const Location &Access,
                               Finding &Result) {
  const uint64_t Given = Facts.Values.DynamicBytes.value_or(0);
  const std::string &Spelling = Facts.Source->DynamicBytes.Spelling;
  Result.Notes.insert(Result.Notes.begin(), {Access, Found.Seen.Message.spell(false) + " here"});
  Result.Message =
      llvm::formatv("this launch gives '{0}' {1}, but it {2} {3}", Facts.Subject->Name,
                    Given == 0 && (Spelling.empty() || Spelling == "0")
                        ? "no dynamic shared memory"
                        : spellBytes(Given, Spelling) + " of dynamic shared memory",
                    Result.Possible ? "may need" : "needs",
                    spellBytes(Facts.NeededBytes, neededBytesFormula(Facts).value_or("")));
  if (const Location &Count = Facts.Source->DynamicBytesWhere;
      Count.isValid() && Count.Line != Result.Where.Line)
    Result.Notes.push_back({Count, "the byte count is set here"});
}

static std::string spellShape(const Dim3 &Shape) {
  if (Shape[1] == 1 && Shape[2] == 1)
    return countOf(Shape[0], "thread");
  return llvm::formatv("{0}x{1}{2} threads", Shape[0], Shape[1],
                       Shape[2] == 1 ? "" : "x" + std::to_string(Shape[2]));
}

static void noteLaunch(const Fault &Found, const Evidence &Facts, Finding &Result) {
  const Kernel &Subject = *Facts.Subject;
  const bool GuessMatters = (Found.Seen.basis() & taint::Guess) != 0 || Facts.Values.BlockGuessed ||
                            (standsAtLaunch(Result.Id) && Facts.Values.BytesGuessed);
  std::string Circumstances;
  if (Subject.Instance != Subject.Name)
    Circumstances +=
        (Subject.GuessedTemplateArguments ? ", guessing '" : ", as '") + Subject.Instance + "'";
  if (const std::string Guesses = Found.Witness.describeGuesses(); GuessMatters && !Guesses.empty())
    Circumstances += (Result.Possible ? ", if " : ", for example with ") + Guesses;
  if (Found.BlockIndex != Dim3{})
    Circumstances += llvm::formatv(", in block ({0}, {1}, {2})", Found.BlockIndex[0],
                                   Found.BlockIndex[1], Found.BlockIndex[2]);
  if (Result.Possible && Found.RestsOnInput)
    Circumstances += ", if the input is not restricted";

  const std::string Shape = spellShape(Facts.Values.Block);
  if (Facts.Source->Site.empty()) {
    Result.Notes.push_back(
        {Subject.Where, "no launch is in sight; shown with " + Shape + Circumstances});
    return;
  }
  Result.Notes.push_back(
      {userLocation(Facts.Source->Site), "launched here with " + Shape + Circumstances});
  if (standsAtLaunch(Result.Id))
    noteCalls(Facts.Source->Site, Result.Notes);
}

Finding FaultList::describe(const Entry &Kept, bool IsPossible) {
  const Sighting &Seen = Kept.Found.Seen;
  const Kernel &Subject = *Kept.Facts.Subject;
  Finding Result{Seen.Id,
                 Seen.Where,
                 Seen.Message.spell(IsPossible),
                 Subject.Name,
                 Seen.Variable ? Subject.Variables[*Seen.Variable].Name : "",
                 Seen.Notes,
                 IsPossible};
  if (Seen.Id == Check::LaunchSize)
    describeLaunchSize(Kept.Found, Kept.Facts, Kept.Other, Result);
  noteLaunch(Kept.Found, Kept.Facts, Result);
  Result.Witness = std::make_shared<const Evidence>(Kept.Facts);
  return Result;
}

std::vector<Finding> FaultList::findings(const AnalysisOptions &Options, bool IsComplete) const {
  // With guessed template arguments, a fault has to show whatever the guess.
  const auto IsPossible = [&](const Entry &Next) {
    return Next.Found.IsPossible || (Next.Facts.Subject->GuessedTemplateArguments &&
                                     Next.Instances.size() < GuessedInstances);
  };
  std::vector<const Entry *> Ranked;
  for (const Entry &Next : Entries)
    if (IsComplete || Next.Found.Seen.Needs != Proof::EveryRun)
      Ranked.push_back(&Next);
  // Of the races in one stretch, the one that completes first is where a barrier is first missed.
  const auto Order = [&](const Entry *Next) {
    const Sighting &Seen = Next->Found.Seen;
    const bool IsWriteAfterWrite = Seen.Facts.First && Seen.Facts.Second &&
                                   Seen.Facts.First->Kind != AccessKind::Read &&
                                   Seen.Facts.Second->Kind != AccessKind::Read;
    return std::tuple(IsPossible(*Next), rankOf(Seen.Id), isRace(Seen.Id) && IsWriteAfterWrite,
                      Next);
  };
  llvm::sort(Ranked,
             [&](const Entry *Left, const Entry *Right) { return Order(Left) < Order(Right); });

  std::vector<const Entry *> Causes;
  std::vector<Finding> Result = Finished;
  for (const Entry *Next : Ranked) {
    if (llvm::any_of(Causes, [&](const Entry *Cause) { return followsFrom(*Next, *Cause); }))
      continue;
    Causes.push_back(Next);
    if (Options.Enabled.contains(Next->Found.Seen.Id) && (Options.Possible || !IsPossible(*Next)))
      Result.push_back(describe(*Next, IsPossible(*Next)));
  }
  std::erase_if(Result, [&](const Finding &Found) {
    return !Options.Enabled.contains(Found.Id) || (Found.Possible && !Options.Possible);
  });
  return Result;
}

} // namespace smem
