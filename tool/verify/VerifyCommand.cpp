// The verify command: exports the programs, and starts the runner on them.
#include "tool/cli/CommandLine.h"
#include "tool/support/Messages.h"
#include "tool/support/Paths.h"
#include "tool/verify/Export.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"

namespace smem::tool {

static llvm::Expected<ExitStatus> startRunner(const Arguments &Given, const std::string &Folder) {
  const llvm::ErrorOr<std::string> Shell = llvm::sys::findProgramByName("bash");
  if (!Shell)
    return llvm::createStringError("'verify' needs bash, which is not on the PATH");
  std::vector<std::string> Words{*Shell, runnerIn(Folder)};
  for (const llvm::opt::Arg *Option :
       Given.Options.filtered(OPT_format, OPT_time_limit, OPT_logs, OPT_cuda_path))
    Words.push_back("--" + Option->getOption().getName().str() + Option->getValue());
  std::string Problem;
  const int Status = llvm::sys::ExecuteAndWait(
      *Shell, std::vector<llvm::StringRef>(Words.begin(), Words.end()), {}, {}, 0, 0, &Problem);
  if (Status < 0)
    return llvm::createStringError("the runner did not finish: " + Problem);
  return static_cast<ExitStatus>(std::min(Status, static_cast<int>(ExitStatus::Failed)));
}

llvm::Expected<ExitStatus> runVerify(const Arguments &Given) {
  llvm::Expected<LintRequest> Request = lintRequestFrom(Given);
  if (!Request)
    return Request.takeError();
  if (Given.Options.hasArg(OPT_export_to)) {
    const std::string Folder =
        absoluteFrom(currentDirectory(), Given.Options.getLastArgValue(OPT_export_to));
    if (llvm::Error Failure = exportPrograms(*Request, Folder))
      return Failure;
    printNote("copy '" + displayPath(Folder) + "' to a machine with a GPU, and start its 'run'");
    return ExitStatus::Clean;
  }

  llvm::SmallString<128> Scratch;
  if (const std::error_code Failure =
          llvm::sys::fs::createUniqueDirectory("smem-tidy-verify", Scratch))
    return llvm::createStringError("cannot make a temporary folder: " + Failure.message());
  const llvm::scope_exit Remove([&] { (void)llvm::sys::fs::remove_directories(Scratch); });
  if (llvm::Error Failure = exportPrograms(*Request, Scratch.str().str()))
    return Failure;
  return startRunner(Given, Scratch.str().str());
}

} // namespace smem::tool
