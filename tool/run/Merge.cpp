#include "tool/run/Merge.h"
#include "tool/support/Paths.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include <map>
#include <set>

namespace smem::tool {

/// The first errors are the causes, and the rest mostly follow from them.
constexpr size_t MaxErrorsPerFile = 3;

using FindingKey = std::tuple<Location, Check, std::string>;
using KernelKey = std::pair<Location, std::string>;

/// Two files may reach one header through different links.
static Location identityOf(const Location &Where) {
  return {realPath(Where.File), Where.Line, Where.Column};
}

static std::vector<Edit> editsIn(llvm::ArrayRef<Edit> Fix, llvm::StringRef File) {
  std::vector<Edit> Edits = Fix;
  std::erase_if(Edits, [&](const Edit &Each) { return Each.File != File; });
  return Edits;
}

/// A fix must hold in every file that shows the fault. Each may add edits of its own, such as to
/// its launch, but they must agree on the files that both edit.
static void joinFixes(Finding &Joined, const Finding &Second) {
  std::vector<Edit> &Kept = Joined.Fix;
  const std::vector<Edit> &Other = Second.Fix;
  std::vector<Edit> Added;
  bool Agree = !Kept.empty() && !Other.empty();
  for (const Edit &Each : Other) {
    const std::vector<Edit> Ours = editsIn(Kept, Each.File);
    if (Ours.empty())
      Added.push_back(Each);
    else
      Agree &= Ours == editsIn(Other, Each.File);
  }
  llvm::append_range(Kept, Added);
  llvm::sort(Kept);
  llvm::append_range(Joined.ConfirmedIn, Second.ConfirmedIn);
  llvm::append_range(Joined.FixedSymbols, Second.FixedSymbols);
  if (!Agree && Joined.FixNotes != 0)
    Joined.withdrawFix("no automatic fix: the files that use this code need different edits");
  else if (!Agree)
    Kept.clear();
}

static void mergeFindings(std::map<FindingKey, std::vector<Finding>> &Merged,
                          std::vector<Finding> Findings) {
  // The analysis has told one file's findings apart, so only those of different files are joined.
  std::map<FindingKey, size_t> Seen;
  for (Finding &Fault : Findings) {
    const FindingKey Key{identityOf(Fault.Where), Fault.Id, Fault.Variable};
    std::vector<Finding> &AtPlace = Merged[Key];
    const size_t Index = Seen[Key]++;
    if (Index == AtPlace.size())
      AtPlace.push_back(std::move(Fault));
    else if (AtPlace[Index].Possible && !Fault.Possible)
      AtPlace[Index] = std::move(Fault);
    else if (AtPlace[Index].Possible == Fault.Possible)
      joinFixes(AtPlace[Index], Fault);
  }
}

/// As among the instantiations of one file, a goal counts as reached if any of them reaches it.
static void dropReasonsFor(const llvm::DenseSet<GoalId> &Reached, KernelReport &Kernel) {
  if (Kernel.Status != KernelStatus::Partial || Kernel.Goals.Missed.empty())
    return;
  std::map<Note, bool> AreAllReached;
  for (const auto &[Id, Reason] : Kernel.Goals.Missed)
    AreAllReached.try_emplace(Reason, true).first->second &= Reached.contains(Id);
  std::erase_if(Kernel.Reasons, [&](const Note &Reason) { return AreAllReached[Reason]; });
  if (Kernel.Reasons.empty())
    Kernel.Status = KernelStatus::Checked;
}

/// What several files instantiate is one kernel. Guessed template arguments only stand in for the
/// program's own, so they count for nothing once a file has those.
static void poolInstantiations(std::vector<FileReport> &Reports) {
  std::map<KernelKey, std::vector<KernelReport *>> Versions;
  for (FileReport &Report : Reports)
    for (KernelReport &Kernel : Report.Kernels)
      Versions[{identityOf(Kernel.Where), Kernel.Name}].push_back(&Kernel);
  for (const std::vector<KernelReport *> &All : llvm::make_second_range(Versions)) {
    const bool IsInstantiated = llvm::any_of(All, [](const KernelReport *Kernel) {
      return !Kernel->IsGuessed && Kernel->Status <= KernelStatus::Partial;
    });
    llvm::DenseSet<GoalId> Reached;
    for (KernelReport *Kernel : All)
      if (IsInstantiated && Kernel->IsGuessed)
        Kernel->Status = KernelStatus::Uninstantiated;
      else
        Reached.insert_range(Kernel->Goals.Reached);
    for (KernelReport *Kernel : All)
      dropReasonsFor(Reached, *Kernel);
  }
}

/// The worst status wins, and the reasons add up. A file that does not compile the kernel at all
/// has nothing to say.
static void mergeKernels(std::map<KernelKey, KernelReport> &Merged,
                         const std::vector<KernelReport> &Kernels) {
  const auto Weight = [](KernelStatus Status) {
    return Status == KernelStatus::Uninstantiated ? -1 : static_cast<int>(Status);
  };
  for (const KernelReport &Kernel : Kernels) {
    KernelReport &Kept =
        Merged.try_emplace({identityOf(Kernel.Where), Kernel.Name}, Kernel).first->second;
    KernelReport Other = Kernel;
    if (Weight(Other.Status) > Weight(Kept.Status))
      std::swap(Kept, Other);
    if (Other.Status == KernelStatus::Uninstantiated)
      continue;
    joinProofs(Kept, Other);
    for (const Note &Reason : Other.Reasons)
      if (!llvm::is_contained(Kept.Reasons, Reason))
        Kept.Reasons.push_back(Reason);
  }
}

FileReport mergeReports(std::vector<FileReport> Reports) {
  FileReport Whole;
  std::map<FindingKey, std::vector<Finding>> Findings;
  std::map<KernelKey, KernelReport> Kernels;
  std::map<KernelKey, KernelReport> Others;
  std::set<Note> Errors;
  std::set<Note> Remarks;
  poolInstantiations(Reports);
  for (FileReport &Report : Reports) {
    mergeFindings(Findings, std::move(Report.Findings));
    mergeKernels(Kernels, Report.Kernels);
    mergeKernels(Others, Report.KernelsWithoutSharedMemory);
    if (Whole.SolverFailure.empty())
      Whole.SolverFailure = Report.SolverFailure;
    llvm::append_range(Whole.Layouts, Report.Layouts);
    Remarks.insert(Report.Remarks.begin(), Report.Remarks.end());
    Errors.insert(Report.CompilerErrors.begin(),
                  Report.CompilerErrors.begin() +
                      std::min(Report.CompilerErrors.size(), MaxErrorsPerFile));
  }
  Whole.CompilerErrors.assign(Errors.begin(), Errors.end());
  Whole.Remarks.assign(Remarks.begin(), Remarks.end());

  for (const auto &[Key, Kernel] : Kernels)
    if (Kernel.Status != KernelStatus::Uninstantiated || !Others.contains(Key)) {
      Whole.Kernels.push_back(Kernel);
      Others.erase(Key);
    }
  for (const std::vector<Finding> &AtPlace : llvm::make_second_range(Findings))
    for (const Finding &Fault : AtPlace) {
      if (Fault.Id != Check::PartlyAnalyzed) {
        Whole.Findings.push_back(Fault);
        continue;
      }
      // How much of a header's kernel was analysed is known only once all its includers are in.
      const KernelKey Key{identityOf(Fault.Where), Fault.Kernel};
      if (const auto Kernel = Kernels.find(Key);
          Kernel != Kernels.end() && !Others.contains(Key) &&
          llvm::is_contained({KernelStatus::Partial, KernelStatus::Uninstantiated},
                             Kernel->second.Status))
        Whole.Findings.push_back(coverageFinding(Kernel->second));
    }
  llvm::append_range(Whole.KernelsWithoutSharedMemory, llvm::make_second_range(Others));
  return Whole;
}

} // namespace smem::tool
