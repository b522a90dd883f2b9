#include "checks/fixes/Fixes.h"
#include "checks/fixes/Confirmation.h"
#include "checks/fixes/Fingerprint.h"
#include "checks/fixes/Planner.h"
#include "checks/model/Edits.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/STLExtras.h"

namespace smem::fixes {
namespace {

// One fault can hide the next, as each step of an unrolled reduction does. This allows for the
// nine steps of 512 threads with a few false starts, and leaves tries for the file's other faults.
constexpr unsigned MaxTriesPerFault = 14;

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
  Repairer(FileReport &Report, unsigned ParseErrors, clang::ASTContext &AST, Reanalyze Again);
  void run(llvm::function_ref<bool()> IsCutShort);

private:
  using Choice = std::pair<Task *, Repair>;

  std::vector<Task *> nextWave();
  void confirmTogether(llvm::ArrayRef<Task *> Wave);
  void confirmAlone(Task &Open);
  bool search(const Plan &Proposed, std::vector<FaultKey> Targets, Repair &Parts);
  const EditOutcome *attempt(const Repair &Parts);
  bool cures(const EditOutcome *Outcome, llvm::ArrayRef<FaultKey> Targets) const;
  void accept(llvm::ArrayRef<Choice> Chosen, const EditOutcome &Outcome);

  Confirmation Judge;
  std::vector<Task> Tasks;
  std::vector<Edit> Accepted;
  std::vector<FaultKey> Cured;
  unsigned LastTry = 0; ///< The current search ends when `Judge` has made this many tries.
};

} // namespace

Repairer::Repairer(FileReport &Report, unsigned ParseErrors, clang::ASTContext &AST,
                   Reanalyze Again)
    : Judge(Report, ParseErrors, AST, Again) {
  const Places Unedited(AST, {});
  for (Finding &Fault : Report.Findings) {
    if (!infoOf(Fault.Id).HasFix)
      continue;
    Tasks.push_back({&Fault, keyOf(Fault, Unedited), planFor(Fault, Unedited)});
    Fault.Fix.clear();
  }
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
        if (!Part.Summary.Message.empty())
          Open.Fault->Notes.push_back(Part.Summary);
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
             std::ranges::count(Outcome->New, Made.first->Fault->Kernel, &Finding::Kernel) != 0;
    });
    if (Failed == 0 && Outcome->isClean())
      accept(Chosen, *Outcome);
    if (Failed == 0)
      return;
  }
}

/// Extends `Parts`, depth first, until `Targets` and all that they hid are gone.
bool Repairer::search(const Plan &Proposed, std::vector<FaultKey> Targets, Repair &Parts) {
  for (const Proposal &Option : Proposed.Options) {
    if (Judge.tries() >= LastTry)
      return false;
    Parts.push_back(Option);
    const EditOutcome *Outcome = attempt(Parts);
    if (cures(Outcome, Targets)) {
      if (Outcome->isClean())
        return true;
      const Finding &Next = Outcome->New.front();
      Targets.push_back(keyOf(Next, Outcome->Source));
      const bool AllFixable =
          llvm::all_of(Outcome->New, [](const Finding &Fault) { return infoOf(Fault.Id).HasFix; });
      if (AllFixable && search(planFor(Next, Outcome->Source), Targets, Parts))
        return true;
      Targets.pop_back();
    }
    Parts.pop_back();
  }
  return false;
}

void Repairer::confirmAlone(Task &Open) {
  LastTry = Judge.tries() + MaxTriesPerFault;
  Repair Parts;
  if (search(Open.Proposed, {Open.Key}, Parts)) {
    // A later barrier may have made the first one needless.
    while (Parts.size() > 1 &&
           (Open.Key.first == Check::MissingSync || Open.Key.first == Check::WarpSync)) {
      const Repair Fewer(Parts.begin() + 1, Parts.end());
      const EditOutcome *Outcome = attempt(Fewer);
      if (!cures(Outcome, Open.Key) || !Outcome->isClean())
        break;
      Parts = Fewer;
    }
    accept(Choice(&Open, Parts), *attempt(Parts));
  }
  Open.Settled = true;
}

void Repairer::run(llvm::function_ref<bool()> IsCutShort) {
  for (std::vector<Task *> Wave = nextWave(); !Wave.empty(); Wave = nextWave()) {
    confirmTogether(Wave);
    for (Task *Open : Wave)
      if (!Open->Settled)
        confirmAlone(*Open);
  }
  for (const Task &Done : Tasks) {
    if (!Done.Fault->Fix.empty())
      continue;
    if (IsCutShort() && !Done.Proposed.Options.empty())
      Done.Fault->Notes.push_back(
          {Done.Fault->Where, "a fix takes longer to confirm; '--diff' or '--fix' looks for one"});
    else if (Done.Proposed.ByHand)
      Done.Fault->Notes.push_back(
          {Done.Proposed.ByHand->Where, "no automatic fix: " + Done.Proposed.ByHand->Message});
  }
}

} // namespace smem::fixes

void smem::attachFixes(FileReport &Report, unsigned ParseErrors, clang::ASTContext &AST,
                       Reanalyze Again, llvm::function_ref<bool()> IsCutShort) {
  fixes::Repairer(Report, ParseErrors, AST, Again).run(IsCutShort);
  const fixes::Places Unedited(AST, {});
  const clang::SourceManager &Sources = AST.getSourceManager();
  for (Finding &Fault : Report.Findings)
    for (Edit &Change : Fault.Fix)
      Change.Fingerprint = fingerprintOf(
          Sources.getBufferData(Sources.getFileID(Unedited.find({Change.File, 1, 1}))));
}
