#include "checks/fixes/Fixes.h"
#include "checks/fixes/Fingerprint.h"
#include "checks/fixes/Planner.h"
#include "checks/fixes/confirm/Confirmation.h"
#include "checks/model/Edits.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/STLExtras.h"

namespace smem::fixes {
namespace {

// One fault can hide the next, as each step of an unrolled reduction does. This allows for the
// nine steps of 512 threads with a few false starts, and leaves tries for the file's other faults.
constexpr unsigned MaxTriesPerFault = 14;
/// Each option costs a parse if it is tried, and those far down the list are seldom right.
constexpr size_t MaxOptions = 10;

/// The edits for one finding, then those for each fault that showed once it was mended.
using Repair = std::vector<Proposal>;

struct Task {
  Finding *Fault;
  FaultKey Key;
  Plan Proposed;
  bool Settled = false;
};

/// Keeps a growing set of edits that are confirmed together.
class Repairer {
public:
  Repairer(std::vector<Finding> &Findings, const Analysis &Original, clang::ASTContext &AST,
           Reanalyzer &Again, Ownership Rights);
  void run();

private:
  using Choice = std::pair<Task *, Repair>;

  Plan planFor(const Finding &Fault, llvm::ArrayRef<Finding> Related, const Places &Source) const;
  void shorten(const Task &Open, Repair &Parts);
  std::vector<Task *> nextWave();
  void confirmTogether(llvm::ArrayRef<Task *> Wave);
  void confirmAlone(Task &Open);
  bool search(const Task &Open, const Plan &Proposed, std::vector<FaultKey> Targets, Repair &Parts);
  bool isConfirmed(const Task &Open, const Repair &Parts, const EditOutcome &Outcome);
  const EditOutcome *attempt(const Repair &Parts);
  bool cures(const EditOutcome *Outcome, llvm::ArrayRef<FaultKey> Targets) const;
  void accept(llvm::ArrayRef<Choice> Chosen, const EditOutcome &Outcome);

  Confirmation Judge;
  Reanalyzer &Again;
  Ownership Rights;
  std::vector<Task> Tasks;
  std::vector<Edit> Accepted;
  std::vector<FaultKey> Cured;
  unsigned LastTry = 0; ///< The current search ends when `Judge` has made this many tries.
};

} // namespace

static bool movesPartitions(Check Id) { return isOverlap(Id) || Id == Check::Misaligned; }

Repairer::Repairer(std::vector<Finding> &Findings, const Analysis &Original, clang::ASTContext &AST,
                   Reanalyzer &Again, Ownership Rights)
    : Judge(Original, AST, Again), Again(Again), Rights(Rights) {
  const Places Unedited(AST, {});
  for (Finding &Fault : Findings) {
    if (!infoOf(Fault.Id).HasFix)
      continue;
    const FaultKey Key = keyOf(Fault, Unedited);
    Tasks.push_back({&Fault, Key, planFor(Fault, Judge.relatedTo(Key), Unedited)});
    Fault.Fix.clear();
  }
}

Plan Repairer::planFor(const Finding &Fault, llvm::ArrayRef<Finding> Related,
                       const Places &Source) const {
  Plan Proposed = fixes::planFor(Fault, Related, Source);
  std::erase_if(Proposed.Options, [&](const Proposal &Option) {
    return !mayEdit(Option.Edits, Source, Rights, movesPartitions(Fault.Id));
  });
  Proposed.Options.resize(std::min(Proposed.Options.size(), MaxOptions));
  return Proposed;
}

const EditOutcome *Repairer::attempt(const Repair &Parts) {
  std::optional<std::vector<Edit>> All = Accepted;
  for (const Proposal &Part : Parts)
    All = All ? mergeEdits(*All, Part.Edits) : std::nullopt;
  return All ? Judge.attempt(*All) : nullptr;
}

bool Repairer::cures(const EditOutcome *Outcome, llvm::ArrayRef<FaultKey> Targets) const {
  const auto Remains = [&](const FaultKey &Key) { return Outcome->Present.contains(Key); };
  return Outcome && !Outcome->Breaks && llvm::none_of(Targets, Remains) &&
         llvm::none_of(Cured, Remains);
}

bool Repairer::isConfirmed(const Task &Open, const Repair &Parts, const EditOutcome &Outcome) {
  return Judge.isClean(Outcome) && (llvm::none_of(Parts, std::mem_fn(&Proposal::IsForWarp)) ||
                                    Judge.isGoneEverywhere(Outcome, Open.Fault->Kernel, Open.Key));
}

/// Gives each finding that is now gone the edits for its kernel, or else all that were chosen.
void Repairer::accept(llvm::ArrayRef<Choice> Chosen, const EditOutcome &Outcome) {
  Accepted = Outcome.Source.applied();
  for (Task &Open : Tasks) {
    if (!Open.Fault->Fix.empty() || Outcome.Present.contains(Open.Key) ||
        needsUnboundedRoom(*Open.Fault))
      continue;
    const auto *Own = llvm::find_if(Chosen, [&](const Choice &Made) {
      return Made.first->Fault->Kernel == Open.Fault->Kernel;
    });
    for (const Choice &Made : Own == Chosen.end() ? Chosen : llvm::ArrayRef(*Own)) {
      for (const Proposal &Part : Made.second) {
        Open.Fault->Fix = *mergeEdits(Open.Fault->Fix, Part.Edits);
        if (!Part.Summary.Message.empty()) {
          Open.Fault->Notes.push_back(Part.Summary);
          ++Open.Fault->FixNotes;
        }
      }
    }
    Open.Settled = true;
    Cured.push_back(Open.Key);
  }
}

/// One finding of each kernel: the fix of one often serves the next, and kernels are independent.
std::vector<Task *> Repairer::nextWave() {
  std::vector<Task *> Wave;
  std::set<llvm::StringRef> Kernels;
  for (Task &Open : Tasks)
    if (!Open.Settled && !Open.Proposed.Options.empty() &&
        Kernels.insert(Open.Fault->Kernel).second)
      Wave.push_back(&Open);
  return Wave;
}

/// Tries everyone's first choice at once, and then again without those that did not work.
void Repairer::confirmTogether(llvm::ArrayRef<Task *> Wave) {
  std::vector<Choice> Chosen;
  for (Task *Open : Wave)
    Chosen.emplace_back(Open, Repair{Open->Proposed.Options.front()});
  while (Chosen.size() > 1) {
    Repair All;
    for (const Choice &Made : Chosen)
      llvm::append_range(All, Made.second);
    const EditOutcome *Outcome = attempt(All);
    if (!cures(Outcome, {}))
      return;
    const size_t Failed = std::erase_if(Chosen, [&](const Choice &Made) {
      return Outcome->Present.contains(Made.first->Key) ||
             std::ranges::count(Outcome->Owed, Made.first->Fault->Kernel, &Finding::Kernel) != 0;
    });
    if (Failed == 0 && llvm::all_of(Chosen, [&](const Choice &Made) {
          return isConfirmed(*Made.first, Made.second, *Outcome);
        }))
      accept(Chosen, *Outcome);
    if (Failed == 0)
      return;
  }
}

/// Splitting an update that races with itself also parts it from its neighbours, so the first such
/// goes before the races between statements.
static const Finding &nextToMend(llvm::ArrayRef<Finding> Owed) {
  return *std::ranges::min_element(Owed, {}, [&](const Finding &Fault) {
    const bool IsInPlace = lacksOrder(Fault.Id) && Fault.Id == Owed.front().Id &&
                           userLocation(Fault.Witness->First->Stack).Line == Fault.Where.Line &&
                           Fault.Witness->First->Kind == AccessKind::Read;
    return IsInPlace ? Fault.Where.Line : UINT_MAX;
  });
}

/// Extends `Parts`, depth first, until `Targets` and all that they hid are gone.
bool Repairer::search(const Task &Open, const Plan &Proposed, std::vector<FaultKey> Targets,
                      Repair &Parts) {
  for (const Proposal &Option : Proposed.Options) {
    if (Judge.tries() >= LastTry)
      return false;
    Parts.push_back(Option);
    const EditOutcome *Outcome = attempt(Parts);
    const bool Cures = cures(Outcome, Targets);
    if (Cures && isConfirmed(Open, Parts, *Outcome))
      return true;
    const auto HasFix = [](const Finding &Fault) { return infoOf(Fault.Id).HasFix; };
    if (Cures && !Option.MustSuffice && !Outcome->Owed.empty() &&
        llvm::all_of(Outcome->Owed, HasFix)) {
      const Finding &Next = nextToMend(Outcome->Owed);
      Targets.push_back(keyOf(Next, Outcome->Source));
      if (search(Open, planFor(Next, Outcome->Owed, Outcome->Source), Targets, Parts))
        return true;
      Targets.pop_back();
    }
    Parts.pop_back();
  }
  return false;
}

/// A later barrier may have made the first one needless, and one in a helper may do for them all.
void Repairer::shorten(const Task &Open, Repair &Parts) {
  const auto TakeIfEnough = [&](const Repair &Fewer) {
    const EditOutcome *Outcome = attempt(Fewer);
    const bool IsEnough = cures(Outcome, Open.Key) && isConfirmed(Open, Fewer, *Outcome);
    if (IsEnough)
      Parts = Fewer;
    return IsEnough;
  };
  for (const Proposal &Option : Open.Proposed.Options)
    if (Parts.size() > 1 && Option.IsInHelper)
      TakeIfEnough({Option});
  while (Parts.size() > 1 && lacksOrder(Open.Key.first))
    if (!TakeIfEnough({Parts.begin() + 1, Parts.end()}))
      break;
}

void Repairer::confirmAlone(Task &Open) {
  LastTry = Judge.tries() + MaxTriesPerFault;
  Repair Parts;
  if (search(Open, Open.Proposed, {Open.Key}, Parts)) {
    shorten(Open, Parts);
    accept(Choice(&Open, Parts), *attempt(Parts));
  }
  Open.Settled = true;
}

void Repairer::run() {
  for (std::vector<Task *> Wave = nextWave(); !Wave.empty(); Wave = nextWave()) {
    confirmTogether(Wave);
    for (Task *Open : Wave)
      if (!Open->Settled)
        confirmAlone(*Open);
  }
  for (const Task &Done : Tasks) {
    if (!Done.Fault->Fix.empty())
      continue;
    if (Again.isCutShort() && !Done.Proposed.Options.empty())
      Done.Fault->Notes.push_back({Done.Fault->Where, FixTakesLonger.str()});
    else if (Done.Proposed.ByHand)
      Done.Fault->Notes.push_back(
          {Done.Proposed.ByHand->Where, "no automatic fix: " + Done.Proposed.ByHand->Message});
  }
}

} // namespace smem::fixes

std::vector<smem::Finding> smem::withFixes(const Analysis &Original, clang::ASTContext &AST,
                                           Reanalyzer &Again, fixes::Ownership Rights) {
  std::vector<Finding> Findings = Original.Report.Findings;
  fixes::Repairer(Findings, Original, AST, Again, Rights).run();
  const fixes::Places Unedited(AST, {});
  const clang::SourceManager &Sources = AST.getSourceManager();
  for (Finding &Fault : Findings) {
    if (Fault.Fix.empty())
      continue;
    for (Edit &Change : Fault.Fix)
      Change.Fingerprint =
          fingerprintOf(Sources.getBufferData(Sources.getFileID(Unedited.startOf(Change))));
    for (const clang::FunctionDecl *Function :
         fixes::linkableFunctionsOf(Fault.Fix, Unedited, fixes::movesPartitions(Fault.Id)))
      Fault.FixedSymbols.push_back(Function->getNameAsString());
  }
  return Findings;
}
