// The default command: lint, then report.
#include "tool/cli/CommandLine.h"
#include "tool/report/Formats.h"
#include "tool/support/SourceFiles.h"

namespace smem::tool {

llvm::Expected<ExitStatus> runLint(const Arguments &Given) {
  llvm::Expected<LintRequest> Request = lintRequestFrom(Given);
  if (!Request)
    return Request.takeError();
  llvm::Expected<LintResult> Result = lint(*Request);
  if (!Result)
    return Result.takeError();
  SourceFiles Sources;
  (Given.Options.getLastArgValue(OPT_format) == "json" ? writeJson : writeText)(llvm::outs(),
                                                                                {*Result, Sources});
  llvm::outs().flush();
  llvm::errs() << summaryOf(*Result) << '\n';
  if (!Result->Failures.empty())
    return ExitStatus::Failed;
  return Result->Report.Findings.empty() ? ExitStatus::Clean : ExitStatus::Findings;
}

} // namespace smem::tool
