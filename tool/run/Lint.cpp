#include "tool/run/Lint.h"
#include "checks/model/CheckSelection.h"
#include "tool/flags/Toolkit.h"
#include "tool/run/Merge.h"
#include "tool/run/Serialization.h"
#include "tool/support/Messages.h"
#include "tool/support/Paths.h"

namespace smem::tool {

llvm::Expected<LintResult> lint(const LintRequest &Request) {
  auto Toolkits = ToolkitFinder::create(Request.Project.CudaPath);
  if (!Toolkits)
    return Toolkits.takeError();
  auto Flags = translateFlags(Request.Project.Flags.value_or(std::vector<std::string>()),
                              currentDirectory());
  if (!Flags)
    return Flags.takeError();
  AnalysisOptions Options = Request.Project.Analysis;
  Options.Enabled = applyGlobs(Options.Enabled, Request.Project.Checks);
  if (Options.Targets.empty())
    Options.Targets = Flags->Targets;
  std::vector<FileReport> Reports(Request.Paths.size());
  LintResult Result{.FileCount = Reports.size()};
  runInWorkers(
      Reports.size(), Request.Workers,
      [&](size_t Index) -> llvm::Expected<std::string> {
        auto Report = analyze({absoluteFrom(currentDirectory(), Request.Paths[Index]),
                               currentDirectory(), Flags->Clang, Toolkits->toolkitFor(*Flags)},
                              Options);
        if (!Report)
          return Report.takeError();
        return serialize(*Report);
      },
      [&](size_t Index, llvm::Expected<std::string> Bytes) {
        if (Bytes) {
          Reports[Index] = *deserialize(*Bytes);
          return;
        }
        Result.Failures.push_back({Request.Paths[Index], llvm::toString(Bytes.takeError())});
        printError(Request.Paths[Index] + ": " + Result.Failures.back().Message);
      });
  Result.Report = mergeReports(std::move(Reports));
  return Result;
}

} // namespace smem::tool
