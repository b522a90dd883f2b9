#include "tool/run/JobRunner.h"
#include "tool/run/Answers.h"
#include "tool/run/Serialization.h"

namespace smem::tool {

using llvm::Expected;

Expected<std::string> JobRunner::perform(Job Work) const {
  // A summary is cached itself, and a precompiled header for each caller would flood the cache.
  if (Results && !Work.OnlySummarizes)
    Work.Request.CacheDirectory = Results->directory();
  const auto Summarize = [&](const Unit &File) { return summaryOf(File); };
  const auto Analyze = [&]() -> Expected<FileReport> {
    if (Work.OnlySummarizes)
      return summarize(Work.Request, Work.Options);
    Answers Others(Links, Summarize, Work.Request.CacheDirectory);
    Expected<FileReport> Report =
        Work.FixesToVet.empty() ? analyze(Work.Request, Work.Options, &Others)
                                : vetFixes(Work.Request, Work.Options, &Others, Work.FixesToVet);
    if (Report)
      Report->Questions = Others.questions();
    return Report;
  };
  if (Results)
    return Results->reportFor(Work, Analyze, [&](const FileReport &Stored) {
      return Answers(Links, Summarize, Work.Request.CacheDirectory).areAsBefore(Stored.Questions);
    });
  Expected<FileReport> Report = Analyze();
  if (!Report)
    return Report.takeError();
  return serialize(*Report);
}

void JobRunner::run(llvm::ArrayRef<Job> Jobs, ReportDone Done) const {
  runInWorkers(
      Jobs.size(), Limits, [&](size_t Index) { return perform(Jobs[Index]); },
      [&](size_t Index, Expected<std::string> Bytes) {
        if (!Bytes)
          Done(Index, Bytes.takeError());
        else if (std::optional<FileReport> Report = deserialize(*Bytes))
          Done(Index, std::move(*Report));
        else
          Done(Index, llvm::createStringError("the worker's report was cut short"));
        if (Results)
          Results->prune();
      });
}

std::vector<std::optional<FileReport>> JobRunner::reportsOf(llvm::ArrayRef<Job> Jobs) const {
  std::vector<std::optional<FileReport>> Reports(Jobs.size());
  run(Jobs, [&](size_t Index, Expected<FileReport> Report) {
    Reports[Index] = llvm::expectedToOptional(std::move(Report));
  });
  return Reports;
}

const Summary *JobRunner::summaryOf(const Unit &File) const {
  const auto [Entry, IsNew] = Summaries.try_emplace(&File);
  if (IsNew && !File.Jobs.empty()) {
    const Job &Own = File.Jobs.front();
    const Job Work{.Request = Own.Request,
                   .Options = {.Targets = Own.Options.compiledTargets()},
                   .OnlySummarizes = true};
    if (std::optional<FileReport> Report = std::move(reportsOf(Work).front()))
      Entry->second = std::move(Report->ForOthers);
  }
  return Entry->second ? &*Entry->second : nullptr;
}

} // namespace smem::tool
