#include "checks/Analyze.h"
#include "checks/dialect/Flags.h"
#include "checks/dialect/ParsedFile.h"
#include "checks/dialect/SourcePlaces.h"
#include "checks/launches/Launches.h"
#include "checks/lowering/KernelFinder.h"
#include "checks/scenarios/KernelAnalysis.h"

namespace smem {
namespace {

FileReport analyzeParsed(ParsedFile &Parsed, const AnalysisOptions &Options) {
  const std::vector<FoundKernel> Kernels = findKernels(Parsed);
  std::vector<const clang::FunctionDecl *> Definitions;
  size_t Families = 0;
  for (const FoundKernel &Found : Kernels) {
    Families += Found.Instances.empty() ? 0 : 1;
    for (const KernelInstance &Instance : Found.Instances)
      Definitions.push_back(Instance.Definition);
  }
  const std::vector<Launch> Launches = findLaunches(Parsed.ast(), Definitions);
  FileReport Report;
  for (const FoundKernel &Found : Kernels) {
    KernelReport Entry{Found.Name, locationOf(Parsed.sources(), Found.Where)};
    if (!Found.Instances.empty()) {
      const auto Lower = [&](size_t Index) {
        return lowerKernel(Found.Instances[Index], Parsed.ast(), Parsed.preprocessor());
      };
      KernelResult Result =
          analyzeKernel({Found.Instances.size(), Lower}, Launches, Options, Families);
      Entry.Status = Result.Status;
      Entry.Reason = Result.Reason;
      llvm::append_range(Report.Findings, Result.Findings);
      llvm::append_range(Report.Layouts, Result.Layouts);
    } else if (Found.Broken) {
      Entry.Status = KernelStatus::Skipped;
      Entry.Reason = Found.Broken->Message;
    } else if (Found.Uninstantiated) {
      Entry.Status = KernelStatus::Uninstantiated;
    } else {
      Report.KernelsWithoutSharedMemory.push_back(Entry);
      continue;
    }
    if (Entry.Status == KernelStatus::Skipped && Options.Enabled.contains(Check::NotAnalyzed))
      Report.Findings.push_back({Check::NotAnalyzed, Entry.Where,
                                 "kernel '" + Entry.Name + "' was not analysed: " + Entry.Reason,
                                 Entry.Name});
    Report.Kernels.push_back(Entry);
  }
  Report.Dependencies = Parsed.dependencies();
  return Report;
}

} // namespace

llvm::Expected<FileReport> analyze(const ParseRequest &Request, const AnalysisOptions &Options) {
  auto Parsed = ParsedFile::parse(Request, newestTarget(Options.Targets), {});
  if (!Parsed)
    return Parsed.takeError();
  return analyzeParsed(**Parsed, Options);
}

} // namespace smem
