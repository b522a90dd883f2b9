// `smem-tidy map`: lint with layouts, and draw them.
#include "tool/cli/CommandLine.h"
#include "tool/map/Map.h"
#include "tool/report/Formats.h"
#include "tool/support/Files.h"
#include "tool/support/Messages.h"
#include "tool/support/Paths.h"
#include "llvm/ADT/StringExtras.h"

namespace smem::tool {

static llvm::Error writePage(llvm::StringRef Path, const MapInput &Input,
                             const LintResult &Result) {
  if (llvm::any_of(Result.FilesRead, [Page = realPath(absoluteFrom(currentDirectory(), Path))](
                                         llvm::StringRef File) { return realPath(File) == Page; }))
    return llvm::createStringError("'--html' would overwrite the source file '" + Path + "'");
  std::string Page;
  llvm::raw_string_ostream Stream(Page);
  drawAsPage(Stream, Input);
  return writeFile(Path, Page);
}

llvm::Expected<ExitStatus> runMap(const Arguments &Given) {
  if (Given.Inputs.empty())
    return llvm::createStringError("'map' needs a CUDA file; see 'smem-tidy map --help'");
  llvm::Expected<LintRequest> Request = lintRequestFrom(Given);
  if (!Request)
    return Request.takeError();
  AnalysisOptions &Analysis = Request->Project.Analysis;
  Analysis.WantLayouts = true;
  Analysis.WantFixes = false;
  llvm::Expected<LintResult> Result = lint(*Request);
  if (!Result)
    return Result.takeError();

  const MapInput Input{Result->Report, llvm::join(Given.Inputs, ", "), Analysis.Targets};
  if (!Given.Options.hasArg(OPT_html))
    drawInTerminal(llvm::outs(), Input);
  else if (!Result->Failures.empty())
    printNote("the page was not written, since not every file was analysed");
  else if (llvm::Error Failure = writePage(Given.Options.getLastArgValue(OPT_html), Input, *Result))
    return Failure;
  llvm::outs().flush();
  llvm::errs() << summaryOf(*Result) << '\n';
  return Result->Failures.empty() ? ExitStatus::Clean : ExitStatus::Failed;
}

} // namespace smem::tool
