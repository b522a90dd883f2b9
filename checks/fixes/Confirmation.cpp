#include "checks/fixes/Confirmation.h"
#include "checks/model/Evidence.h"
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

Confirmation::Confirmation(const FileReport &Original, unsigned ParseErrors, clang::ASTContext &AST,
                           Reanalyze Again)
    : Original(Original), ParseErrors(ParseErrors), Unedited(AST, {}), Again(Again) {
  for (const Finding &Fault : Original.Findings)
    Known.insert(keyOf(Fault, Unedited));
}

/// A re-analysis looks for more than the user asked for. This is what it finds with no edits.
const std::vector<Finding> &Confirmation::unreported() {
  if (!Unreported) {
    Unreported = Again({}).value_or(Reanalysis()).Report.Findings;
    for (const Finding &Fault : *Unreported)
      Known.insert(keyOf(Fault, Unedited));
  }
  return *Unreported;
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

/// Mending a fault uncovers whatever guesses it hid. Those count that an edit could have caused:
/// about who reaches a barrier, and about the sizes of a kernel whose layout is being mended.
static bool mayComeFromEdit(const Finding &Guess, const FileReport &Original) {
  if (Guess.Id == Check::DivergentBarrier || Guess.Id == Check::ExitBeforeBarrier)
    return true;
  return isAboutLayout(Guess.Id) && !needsUnboundedRoom(Guess) &&
         llvm::any_of(Original.Findings, [&](const Finding &Fault) {
           return isAboutLayout(Fault.Id) && (Fault.Kernel.empty() || Fault.Kernel == Guess.Kernel);
         });
}

bool Confirmation::isNew(const Finding &Fault, const FaultKey &Key, const Places &Edited) {
  const bool RacesInNewText = Fault.Id == Check::WriteRace && Edited.isRewritten(Fault.Where);
  if (Known.contains(Key) ||
      (Fault.Possible && !RacesInNewText && !mayComeFromEdit(Fault, Original)))
    return false;
  // A kernel whose threads leave before its own barriers is no worse for one more.
  const bool ExitsAlready = llvm::any_of(unreported(), [&](const Finding &Other) {
    return Other.Id == Check::ExitBeforeBarrier && Other.Kernel == Fault.Kernel;
  });
  return !Known.contains(Key) && !(ExitsAlready && Fault.Id == Check::ExitBeforeBarrier);
}

static bool analysesLess(const FileReport &Before, const FileReport &After) {
  const auto AsWell = [](const FileReport &Report, const KernelReport &Than) {
    return llvm::count_if(Report.Kernels, [&](const KernelReport &Other) {
      return Other.Name == Than.Name && Other.Status <= Than.Status;
    });
  };
  return llvm::any_of(Before.Kernels, [&](const KernelReport &Kernel) {
    return Kernel.Status != KernelStatus::Skipped && AsWell(After, Kernel) < AsWell(Before, Kernel);
  });
}

const EditOutcome *Confirmation::attempt(const std::vector<Edit> &Edits) {
  if (const auto Done = Outcomes.find(Edits); Done != Outcomes.end())
    return &Done->second;
  if (Outcomes.size() == MaxTriesPerFile)
    return nullptr;
  EditOutcome &Outcome =
      Outcomes.emplace(Edits, EditOutcome{Places(Unedited.ast(), Edits)}).first->second;
  const std::optional<Reanalysis> After = Again(Edits);
  Outcome.Breaks =
      !After || After->ParseErrors > ParseErrors || analysesLess(Original, After->Report);
  if (Outcome.Breaks)
    return &Outcome;
  for (const Finding &Fault : After->Report.Findings) {
    const FaultKey Key = keyOf(Fault, Outcome.Source);
    if (!needsUnboundedRoom(Fault))
      Outcome.Present.insert(Key);
    if (isNew(Fault, Key, Outcome.Source))
      Outcome.New.push_back(Fault);
  }
  return &Outcome;
}

} // namespace smem::fixes
