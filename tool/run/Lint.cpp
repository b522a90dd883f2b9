#include "tool/run/Lint.h"
#include "tool/project/Plan.h"
#include "tool/run/Cache.h"
#include "tool/run/Merge.h"
#include "tool/run/OtherUsers.h"
#include "tool/run/Serialization.h"
#include "tool/run/Suppression.h"
#include "tool/support/Messages.h"
#include "tool/support/Paths.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace smem::tool {

using llvm::Expected;

/// Drops what an includer has to say about files that the user did not ask about.
static void keepOnly(const llvm::StringSet<> &Wanted, FileReport &Report) {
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
  Run(const LintRequest &Request, const Cache *Results) : Request(Request), Results(Results) {}

  void perform(llvm::ArrayRef<PlannedFile> Files) {
    std::vector<std::pair<const PlannedFile *, const Job *>> Jobs;
    for (const PlannedFile &Each : Files) {
      for (const std::string &Header : Each.Headers)
        Focus.insert(realPath(Header));
      for (const Job &Work : Each.Main->Jobs)
        Jobs.emplace_back(&Each, &Work);
    }
    const size_t First = Reports.size();
    Reports.resize(First + Jobs.size());
    size_t Done = 0;
    showProgress(Done, Jobs.size());
    runInWorkers(
        Jobs.size(), Request.Workers, [&](size_t Index) { return analyzeJob(*Jobs[Index].second); },
        [&](size_t Index, Expected<std::string> Bytes) {
          Reports[First + Index] = receive(*Jobs[Index].first, std::move(Bytes));
          if (Results)
            Results->prune();
          showProgress(++Done, Jobs.size());
        });
  }

  std::vector<std::optional<FileReport>> vet(llvm::ArrayRef<Job> Jobs) const {
    std::vector<std::optional<FileReport>> Verdicts(Jobs.size());
    runInWorkers(
        Jobs.size(), Request.Workers, [&](size_t Index) { return analyzeJob(Jobs[Index]); },
        [&](size_t Index, Expected<std::string> Bytes) {
          Verdicts[Index] = deserialize(llvm::expectedToOptional(std::move(Bytes)).value_or(""));
        });
    return Verdicts;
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
  /// Runs in a worker.
  Expected<std::string> analyzeJob(Job Work) const {
    const auto Analyze = [&] {
      return Work.FixesToVet.empty() ? analyze(Work.Request, Work.Options)
                                     : vetFixes(Work.Request, Work.Options, Work.FixesToVet);
    };
    if (Results) {
      Work.Request.CacheDirectory = Results->directory();
      return Results->reportFor(Work, Analyze);
    }
    Expected<FileReport> Report = Analyze();
    if (!Report)
      return Report.takeError();
    return serialize(*Report);
  }

  FileReport receive(const PlannedFile &Asked, Expected<std::string> Bytes) {
    std::optional<FileReport> Report = Bytes ? deserialize(*Bytes) : std::nullopt;
    if (!Report) {
      Result.Failures.push_back({Asked.Main->File, Bytes ? "the worker's report was cut short"
                                                         : llvm::toString(Bytes.takeError())});
      return {};
    }
    for (KernelReport &Kernel :
         llvm::concat<KernelReport>(Report->Kernels, Report->KernelsWithoutSharedMemory))
      Kernel.Through = Asked.Main->File;
    for (Finding &Fault : Report->Findings)
      Fault.ConfirmedIn = {realPath(Asked.Main->File)};
    Analysed.insert(Asked.Main->File);
    Read.insert_range(std::exchange(Report->Dependencies, {}));
    if (Asked.OnlyForHeaders)
      keepOnly(Focus, *Report);
    return std::move(*Report);
  }

  const LintRequest &Request;
  const Cache *Results;
  std::vector<FileReport> Reports;
  llvm::StringSet<> Focus; ///< The input headers, by real path.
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
  Expected<Plan> Whole = planRun(Request.Paths, **Sources);
  if (!Whole)
    return Whole.takeError();
  std::optional<Cache> Results;
  if (Request.UseCache)
    if (llvm::Error Failure = Cache::forUser().moveInto(Results))
      return Failure;

  const std::vector<PlannedFile> Files = Whole->shard(Request.Shard, Request.ShardCount);
  Run Linting(Request, Results ? &*Results : nullptr);
  Linting.perform(Files);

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
                          **Sources, [&](llvm::ArrayRef<Job> Jobs) { return Linting.vet(Jobs); });
  return Result;
}

} // namespace smem::tool
