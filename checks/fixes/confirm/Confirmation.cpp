#include "checks/fixes/confirm/Confirmation.h"
#include "checks/explore/Trace.h"
#include "checks/fixes/confirm/RecordUses.h"
#include "checks/fixes/source/SourceText.h"
#include "clang/AST/ASTContext.h"
#include "llvm/ADT/STLExtras.h"

namespace smem::fixes {

// Each try costs a parse and an analysis. A file of typical faults needs one to three.
constexpr size_t MaxTriesPerFile = 48;

FaultKey keyOf(const Finding &Fault, const Places &Source) {
  FaultKey Key{Fault.Id, {Source.find(Fault.Where)}};
  const auto AddStack = [&](const CallStack &Stack) {
    for (const Frame &Call : Stack)
      if (!Call.InLibrary)
        Key.second.push_back(Source.find(Call.Where));
  };
  const Evidence *Witness = Fault.Witness.get();
  if (Witness && Witness->Source && (Fault.Id == Check::LaunchSize || Fault.Id == Check::Limit)) {
    AddStack(llvm::ArrayRef(Witness->Source->Site).take_front().vec());
  } else if (Witness && Witness->First && Witness->Second) {
    AddStack(Witness->First->Stack);
    AddStack(Witness->Second->Stack);
  }
  return Key;
}

static bool isAboutLayout(Check Id) {
  return llvm::is_contained({Check::ExternAlias, Check::PartitionOverlap, Check::Misaligned,
                             Check::LaunchSize, Check::OutOfBounds, Check::Limit,
                             Check::UnbackedPointer, Check::Declaration},
                            Id);
}

bool needsUnboundedRoom(const Finding &Fault) {
  return isAboutLayout(Fault.Id) && Fault.Witness && Fault.Witness->RestsOnInput;
}

Confirmation::Confirmation(const Analysis &Original, clang::ASTContext &AST, Reanalyzer &Again)
    : Original(Original), Unedited(AST, {}), Again(Again) {
  for (const Finding &Fault : Original.Report.Findings) {
    Reported.insert(keyOf(Fault, Unedited));
    if (!Fault.Possible)
      ReportedByDefault.insert(keyOf(Fault, Unedited));
  }
  size_t Group = 0;
  for (const ObservedFault &Fault : Original.Faults)
    Known.insert({keyOf(Fault.Described, Unedited), {&Fault, Group += Fault.IsCause ? 1 : 0}});
}

std::vector<Finding> Confirmation::relatedTo(const FaultKey &Key) const {
  std::set<size_t> Groups;
  for (const auto &Own : llvm::make_range(Known.equal_range(Key)))
    Groups.insert(Own.second.Group);
  std::vector<Finding> Related;
  for (const auto &[Other, Fault] : Known)
    if (Other != Key && Groups.contains(Fault.Group) && !Fault.Seen->IsExcused)
      Related.push_back(Fault.Seen->Described);
  return Related;
}

/// A re-analysis looks for more than the user asked for. This is what it finds with no edits.
const Analysis &Confirmation::unedited(const std::string &Kernel) {
  if (!UneditedByKernel.contains(Kernel))
    UneditedByKernel[Kernel] = Again.unedited(Kernel);
  return UneditedByKernel[Kernel];
}

bool Confirmation::analysesLess(const FileReport &After) {
  const auto IsWorseThan = [&](const FileReport &Before, const KernelReport &Kernel) {
    const auto AsWell = [&](const KernelReport &Other) {
      return Other.Name == Kernel.Name && Other.Status <= Kernel.Status;
    };
    return llvm::count_if(After.Kernels, AsWell) < llvm::count_if(Before.Kernels, AsWell);
  };
  return llvm::any_of(Original.Report.Kernels, [&](const KernelReport &Kernel) {
    return Kernel.Status != KernelStatus::Skipped && IsWorseThan(Original.Report, Kernel) &&
           IsWorseThan(unedited(Kernel.Name).Report, Kernel);
  });
}

/// Whether it is part of a finding that the edits have silenced.
bool Confirmation::isLeftOver(const ObservedFault &Fault, const FaultKey &Key,
                              const std::set<size_t> &Silenced) const {
  // An overrun that more bytes turn into a read of unwritten ones is not mended.
  const bool ReadsGarbage = Key.first == Check::UninitializedRead && Fault.Level == Tier::Default;
  if ((!isRace(Key.first) && !isAboutLayout(Key.first) && !ReadsGarbage) ||
      needsUnboundedRoom(Fault.Described))
    return false;
  return llvm::any_of(llvm::make_range(Known.equal_range(Key)), [&](const auto &Entry) {
    const KnownFault &Before = Entry.second;
    return Silenced.contains(Before.Group) &&
           (!Fault.IsExcused || Before.Seen->Level == Tier::Default);
  });
}

/// Mending a fault uncovers whatever guesses it hid. Those count that an edit could have caused or
/// left: races, who reaches a barrier, and the sizes of a kernel whose layout is being mended.
bool Confirmation::isBroughtIn(const ObservedFault &Fault, const FaultKey &Key,
                               const Places &Edited) {
  if (Known.contains(Key))
    return false;
  const Finding &Described = Fault.Described;
  const bool MendsLayout = llvm::any_of(Original.Report.Findings, [&](const Finding &Own) {
    return isAboutLayout(Own.Id) && (Own.Kernel.empty() || Own.Kernel == Described.Kernel);
  });
  const bool IsInNewText =
      Edited.isNew(Described.Where) ||
      llvm::any_of(Described.Notes, [&](const Note &Detail) { return Edited.isNew(Detail.Where); });
  const bool MayComeFromEdit =
      (IsInNewText &&
       llvm::is_contained({Check::DivergentBarrier, Check::ExitBeforeBarrier, Check::WriteRace},
                          Key.first)) ||
      (lacksOrder(Key.first) && !Fault.IsExcused) ||
      (isAboutLayout(Key.first) && MendsLayout && !needsUnboundedRoom(Described));
  if (!MayComeFromEdit)
    return false;
  return llvm::none_of(unedited(Described.Kernel).Faults, [&](const ObservedFault &Other) {
    // A kernel whose threads leave before its own barriers is no worse for one more.
    return (Key.first == Check::ExitBeforeBarrier && Other.Described.Id == Key.first) ||
           keyOf(Other.Described, Unedited) == Key;
  });
}

/// Launches may share a byte count. An edit to it has to mend all of them.
bool Confirmation::isStillShort(const Finding &Fault, const FaultKey &Key) {
  const auto IsUnchanged = [&](const Finding &Own) {
    return Own.Id == Fault.Id && keyOf(Own, Unedited) == Key &&
           Own.Witness->Values.DynamicBytes == Fault.Witness->Values.DynamicBytes;
  };
  return Fault.Id == Check::LaunchSize && Reported.contains(Key) &&
         llvm::none_of(Original.Report.Findings, IsUnchanged) &&
         llvm::none_of(unedited(Fault.Kernel).Report.Findings, IsUnchanged);
}

bool Confirmation::isUncovered(const Finding &Fault, const FaultKey &Key) {
  if (Fault.Id == Check::ExitBeforeBarrier || Reported.contains(Key))
    return false;
  // A size that now meets the limit overran the launch before, and nothing says that it is meant.
  if (Fault.Id == Check::Limit && Fault.Possible &&
      Reported.contains({Check::LaunchSize, Key.second}))
    return false;
  // The finding of another kernel stood for this one, if they share the helper at fault.
  const bool WasHidden = llvm::any_of(Reported, [&](const FaultKey &Other) {
    return Other.first == Key.first && Other.second.front() == Key.second.front();
  });
  return WasHidden ||
         llvm::none_of(unedited(Fault.Kernel).Report.Findings, [&](const Finding &Own) {
           return Own.Possible == Fault.Possible && keyOf(Own, Unedited) == Key;
         });
}

/// A constant count is a capacity, like the length of an array.
static bool exceedsCapacity(const ObservedFault &Fault) {
  const Finding &Described = Fault.Described;
  return Described.Id == Check::LaunchSize && Fault.Level == Tier::Possible &&
         Described.Witness->Source->DynamicBytes.Value.asConstant();
}

void Confirmation::judge(const Analysis &After, EditOutcome &Outcome) {
  std::set<FaultKey> Listed;
  std::set<FaultKey> Gone = Reported;
  const auto Note = [&](const Finding &Fault, const FaultKey &Key, bool IsExcused, bool IsOwed) {
    if (!needsUnboundedRoom(Fault))
      Outcome.Present.insert(Key);
    if (!IsExcused && infoOf(Fault.Id).HasFix)
      Outcome.Faulty.insert(Key.second.front());
    if (IsOwed && Listed.insert(Key).second)
      Outcome.Owed.push_back(Fault);
  };
  for (const Finding &Fault : After.Report.Findings) {
    const FaultKey Key = keyOf(Fault, Outcome.Source);
    if (!Fault.Possible || !ReportedByDefault.contains(Key))
      Gone.erase(Key);
    // What a run shows to be possible is among the faults too, unless it counts for nothing.
    if (!Fault.Possible || Fault.Id == Check::Limit)
      Note(Fault, Key, Fault.Possible, isUncovered(Fault, Key) || isStillShort(Fault, Key));
  }
  std::set<size_t> Silenced;
  for (const auto &[Key, Fault] : Known)
    if (Gone.contains(Key))
      Silenced.insert(Fault.Group);
  for (const ObservedFault &Fault : After.Faults) {
    const FaultKey Key = keyOf(Fault.Described, Outcome.Source);
    if (ReportedByDefault.contains(Key) && exceedsCapacity(Fault))
      continue;
    Note(Fault.Described, Key, Fault.IsExcused,
         isLeftOver(Fault, Key, Silenced) || isBroughtIn(Fault, Key, Outcome.Source));
  }
}

static void trace(const EditOutcome &Outcome, bool RepeatsPast) {
  if (!isTracing())
    return;
  for (const Edit &Change : Outcome.Source.applied())
    llvm::errs() << "edit at "
                 << Outcome.Source.startOf(Change).printToString(
                        Outcome.Source.ast().getSourceManager())
                 << ": '" << quotable(Change.Text) << "'\n";
  if (Outcome.Breaks)
    llvm::errs() << (RepeatsPast ? "  parses or is analysed worse\n" : "  a run no longer ends\n");
  for (const Finding &Fault : Outcome.Owed)
    llvm::errs() << "  owes line " << Fault.Where.Line << ": " << Fault.Message << '\n';
}

const EditOutcome *Confirmation::attempt(const std::vector<Edit> &Edits) {
  if (const auto Done = Outcomes.find(Edits); Done != Outcomes.end())
    return &Done->second;
  if (Outcomes.size() == MaxTriesPerFile)
    return nullptr;
  EditOutcome &Outcome =
      Outcomes.emplace(Edits, EditOutcome{Places(Unedited.ast(), Edits)}).first->second;
  const std::optional<Analysis> After = Again.withEdits(Edits);
  Outcome.Breaks = !After || !After->RepeatsPast || analysesLess(After->Report);
  if (!Outcome.Breaks)
    judge(*After, Outcome);
  trace(Outcome, After ? After->RepeatsPast : true);
  return &Outcome;
}

bool Confirmation::isGoneEverywhere(const EditOutcome &Outcome, const std::string &Kernel,
                                    const FaultKey &Race) {
  const auto Remaining = Again.racesInFull(Outcome.Source.applied(), Kernel);
  return Remaining && llvm::none_of(*Remaining, [&](const Location &Where) {
           return Outcome.Source.find(Where) == Race.second.front();
         });
}

bool Confirmation::isClean(const EditOutcome &Outcome) {
  if (Outcome.Breaks || !Outcome.Owed.empty())
    return false;
  if (!SuitsAllUsers.contains(&Outcome)) {
    SuitsAllUsers[&Outcome] =
        areEditedRecordsPrivate(Outcome.Source) && Again.suitsAllUsers(Outcome.Source.applied());
    if (isTracing() && !SuitsAllUsers[&Outcome])
      llvm::errs() << "  does not suit all of its users\n";
  }
  return SuitsAllUsers[&Outcome];
}

} // namespace smem::fixes
