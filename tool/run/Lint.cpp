#include "tool/run/Lint.h"
#include "tool/project/Plan.h"
#include "tool/run/Callees.h"
#include "tool/run/Merge.h"
#include "tool/run/OtherUsers.h"
#include "tool/run/Suppression.h"
#include "tool/support/Messages.h"
#include "tool/support/Paths.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace smem::tool {

using llvm::Expected;

/// Drops what another file has to say about files that the user did not ask about.
static void keepOnly(llvm::ArrayRef<std::string> Inputs, FileReport &Report) {
  llvm::StringSet<> Wanted;
  Wanted.insert_range(llvm::map_range(Inputs, realPath));
  const auto IsWanted = [&](const auto &Item) {
    return Wanted.contains(realPath(Item.Where.File));
  };
  // A header of helpers is only as well checked as the includer's kernels, so those then stay.
  const bool HoldsKernels = llvm::any_of(Report.Kernels, IsWanted);
  std::erase_if(Report.Findings, [&](const Finding &Fault) {
    return !IsWanted(Fault) && llvm::none_of(Fault.Notes, IsWanted) &&
           (HoldsKernels || (Fault.Id != Check::NotAnalyzed && Fault.Id != Check::PartlyAnalyzed));
  });
  std::erase_if(Report.KernelsWithoutSharedMemory, std::not_fn(IsWanted));
  if (HoldsKernels) {
    std::erase_if(Report.Kernels, std::not_fn(IsWanted));
    std::erase_if(Report.Layouts, std::not_fn(IsWanted));
  }
}

/// Drops the kernels that none of these functions is, or leads to.
static void keepReached(const std::set<std::string> &Entries, FileReport &Report) {
  const auto IsEntry = [&](const std::string &Name) { return Entries.contains(Name); };
  std::set<std::string> Dropped;
  for (std::vector<KernelReport> *Kernels : {&Report.Kernels, &Report.KernelsWithoutSharedMemory})
    std::erase_if(*Kernels, [&](const KernelReport &Kernel) {
      const bool IsReached = IsEntry(Kernel.Name) || llvm::any_of(Kernel.Entries, IsEntry);
      if (!IsReached)
        Dropped.insert(Kernel.Name);
      return !IsReached;
    });
  std::erase_if(Report.Findings,
                [&](const Finding &Fault) { return Dropped.contains(Fault.Kernel); });
  std::erase_if(Report.Layouts, [&](const Layout &Drawn) {
    return std::ranges::find(Report.Kernels, Drawn.Where, &KernelReport::Where) ==
           Report.Kernels.end();
  });
}

static void showProgress(size_t Done, size_t Count) {
  if (Count < 2 || !llvm::errs().is_displayed())
    return;
  llvm::errs() << "\r\033[K";
  if (Done < Count)
    llvm::errs() << "Linting " << Done << '/' << Count;
}

namespace {

class Run {
public:
  explicit Run(const JobRunner &Workers) : Workers(Workers) {}

  void perform(llvm::ArrayRef<PlannedFile> Files) {
    std::vector<Job> Jobs;
    std::vector<const PlannedFile *> Owners;
    for (const PlannedFile &Each : Files) {
      llvm::append_range(Jobs, Each.Main->Jobs);
      Owners.resize(Jobs.size(), &Each);
    }
    const size_t First = Reports.size();
    Reports.resize(First + Jobs.size());
    size_t Done = 0;
    showProgress(Done, Jobs.size());
    Workers.run(Jobs, [&](size_t Index, Expected<FileReport> Report) {
      Reports[First + Index] = receive(*Owners[Index], std::move(Report));
      showProgress(++Done, Jobs.size());
    });
  }

  bool hasRead(llvm::StringRef Header) {
    const std::string Real = realPath(Header);
    const llvm::StringRef Name = llvm::sys::path::filename(Header);
    return Read.contains(Header) || llvm::any_of(Read.keys(), [&](llvm::StringRef File) {
             return File.ends_with(Name) && realPath(File) == Real;
           });
  }

  LintResult finish(llvm::ArrayRef<Failure> Earlier) {
    llvm::append_range(Result.Failures, Earlier);
    std::ranges::sort(Result.Failures);
    Result.Failures.erase(llvm::unique(Result.Failures), Result.Failures.end());
    for (const Failure &Failed : Result.Failures)
      printError(displayPath(Failed.File) + ": " + Failed.Message);
    Result.FilesRead.assign(Read.keys().begin(), Read.keys().end());
    Result.FileCount = Analysed.size();
    Result.Report = mergeReports(std::move(Reports));
    if (!Result.Report.SolverFailure.empty())
      printWarning(solverWarning(Result.Report));
    dropSuppressed(Result.Report.Findings);
    return std::move(Result);
  }

private:
  FileReport receive(const PlannedFile &Asked, Expected<FileReport> Report) {
    if (!Report) {
      Result.Failures.push_back({Asked.Main->File, llvm::toString(Report.takeError())});
      return {};
    }
    for (KernelReport &Kernel :
         llvm::concat<KernelReport>(Report->Kernels, Report->KernelsWithoutSharedMemory))
      Kernel.Through = Asked.Main->File;
    for (Finding &Fault : Report->Findings)
      Fault.ConfirmedIn = {realPath(Asked.Main->File)};
    Analysed.insert(Asked.Main->File);
    Read.insert_range(std::exchange(Report->Dependencies, {}));
    if (!Asked.Entries.empty())
      keepReached(Asked.Entries, *Report);
    if (!Asked.OnlyFor.empty())
      keepOnly(Asked.OnlyFor, *Report);
    return std::move(*Report);
  }

  const JobRunner &Workers;
  std::vector<FileReport> Reports;
  llvm::StringSet<> Analysed;
  llvm::StringSet<> Read;
  LintResult Result;
};

} // namespace

std::string LintRequest::firstDirectory() const {
  const std::string Path = absoluteFrom(currentDirectory(), Paths.empty() ? "." : Paths.front());
  return llvm::sys::fs::is_directory(Path) ? Path : llvm::sys::path::parent_path(Path).str();
}

Expected<LintResult> lint(const LintRequest &Request) {
  Expected<std::unique_ptr<Project>> Sources = Project::open(Request.Project);
  if (!Sources)
    return Sources.takeError();
  Linkage Links(**Sources);
  Expected<Plan> Whole = planRun(Request.Paths, **Sources, Links);
  if (!Whole)
    return Whole.takeError();
  std::optional<Cache> Results;
  if (Request.UseCache)
    if (llvm::Error Failure = Cache::forUser().moveInto(Results))
      return Failure;

  const std::vector<PlannedFile> Files = shardOf(Whole->Files, Request.Shard, Request.ShardCount);
  const JobRunner Workers(Request.Workers, Results ? &*Results : nullptr, Links);
  Run Linting(Workers);
  Linting.perform(Files);
  Linting.perform(calleesOf(shardOf(Whole->Callers, Request.Shard, Request.ShardCount), *Whole,
                            Links, Workers));

  // An include under a false condition brought nothing in.
  std::vector<PlannedFile> Alone;
  for (const PlannedFile &Each : Files)
    for (const std::string &Header : Each.Headers)
      if (!Linting.hasRead(Header))
        Alone.push_back({&llvm::cantFail((*Sources)->unitFor(Header))});
  Linting.perform(Alone);
  LintResult Result = Linting.finish(Whole->Failures);
  if (Request.DropKnown)
    Request.DropKnown(Result);
  withdrawUnsuitableFixes(Result.Report.Findings,
                          Request.Paths.empty() ? std::vector<std::string>{"."} : Request.Paths,
                          **Sources, Links, Workers);
  return Result;
}

} // namespace smem::tool
