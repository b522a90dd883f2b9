// The default command: lint, set the baseline's findings aside, and report.
#include "tool/cli/CommandLine.h"
#include "tool/project/Configuration.h"
#include "tool/project/Tree.h"
#include "tool/report/Baseline.h"
#include "tool/support/Files.h"
#include "tool/support/Messages.h"
#include "tool/support/Paths.h"
#include "tool/support/SourceFiles.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include <map>

namespace smem::tool {

using llvm::Error;
using llvm::Expected;
using llvm::StringRef;

static Expected<ReportWriter> writerNamed(StringRef Name) {
  const std::map<StringRef, ReportWriter> Writers{{"text", writeText},
                                                  {"json", writeJson},
                                                  {"sarif", writeSarif},
                                                  {"github", writeGitHub},
                                                  {"gitlab", writeGitLab}};
  if (const auto Found = Writers.find(Name); Found != Writers.end())
    return Found->second;
  const std::string Advice = didYouMean(Name, llvm::to_vector(llvm::make_first_range(Writers)));
  return llvm::createStringError("unknown format '" + Name + "'" +
                                 (Advice.empty() ? "; see --help" : Advice));
}

/// The folder of the first path, which stands for the run where one place must.
static std::string firstDirectory(const LintRequest &Request) {
  const std::string Path =
      absoluteFrom(currentDirectory(), Request.Paths.empty() ? "." : Request.Paths.front());
  return llvm::sys::fs::is_directory(Path) ? Path : llvm::sys::path::parent_path(Path).str();
}

/// Where the paths in baselines and in CI formats start.
static std::string reportRoot(const LintRequest &Request) {
  const std::string Directory = firstDirectory(Request);
  const std::string Here = repositoryOf(currentDirectory()).value_or(currentDirectory());
  if (!isUnder(Directory, Here))
    return repositoryOf(Directory).value_or(Directory);
  return repositoryOf(Here) ? Here : repositoryOf(Directory).value_or(Here);
}

static Expected<ExitStatus> listChecks(const LintRequest &Request) {
  Expected<FileConfiguration> Configured =
      Configuration(Request.Project).of(firstDirectory(Request) + "/any.cu");
  if (!Configured)
    return Configured.takeError();
  for (const CheckInfo &Info : allChecks())
    llvm::outs() << llvm::formatv("{0,-26} {1,-3} {2,-3}  {3}\n", Info.Name,
                                  Configured->Options.Enabled.contains(Info.Id) ? "on" : "off",
                                  Info.HasFix ? "fix" : "", Info.Summary);
  return ExitStatus::Clean;
}

static Error writeBaseline(StringRef Path, const ReportInput &Input) {
  if (!Input.Result.Failures.empty())
    return llvm::createStringError("'" + Path +
                                   "' was not written, since not every file was linted");
  return writeFile(Path, baselineOf(Input));
}

static void keepFindings(LintResult &Result, std::vector<Finding> New) {
  Result.BaselineCount = Result.Report.Findings.size() - New.size();
  Result.Report.Findings = std::move(New);
}

Expected<ExitStatus> runLint(const Arguments &Given) {
  const llvm::opt::InputArgList &Options = Given.Options;
  Expected<LintRequest> Request = lintRequestFrom(Given);
  if (!Request)
    return Request.takeError();
  if (Options.hasArg(OPT_list_checks))
    return listChecks(*Request);
  Expected<ReportWriter> Write = writerNamed(Options.getLastArgValue(OPT_format, "text"));
  if (!Write)
    return Write.takeError();
  const bool WritesBaseline = Options.hasArg(OPT_write_baseline);
  if (WritesBaseline && Request->ShardCount > 1)
    return llvm::createStringError("a baseline covers the whole project; leave out '--shard'");
  std::optional<Baseline> Known;
  if (Options.hasArg(OPT_baseline) && !WritesBaseline)
    if (Error Failure = Baseline::read(Options.getLastArgValue(OPT_baseline)).moveInto(Known))
      return Failure;

  Expected<LintResult> Result = lint(*Request);
  if (!Result)
    return Result.takeError();
  SourceFiles Sources;
  const ReportInput Input{*Result, Sources, reportRoot(*Request), Options.hasArg(OPT_verbose)};
  if (WritesBaseline) {
    if (Error Failure = writeBaseline(Options.getLastArgValue(OPT_write_baseline), Input))
      return Failure;
    keepFindings(*Result, {});
  } else if (Known) {
    keepFindings(*Result, Known->newFindings(Input));
  }

  (*Write)(llvm::outs(), Input);
  llvm::outs().flush();
  llvm::errs() << summaryOf(*Result) << '\n';
  if (!Result->Failures.empty())
    return ExitStatus::Failed;
  return Result->Report.Findings.empty() ? ExitStatus::Clean : ExitStatus::Findings;
}

} // namespace smem::tool
