// The default command: lint, set the baseline's findings aside, and report.
#include "tool/cli/CommandLine.h"
#include "tool/cli/Listings.h"
#include "tool/edits/Fixing.h"
#include "tool/edits/Patch.h"
#include "tool/project/Tree.h"
#include "tool/report/Baseline.h"
#include "tool/support/Files.h"
#include "tool/support/Messages.h"
#include "tool/support/Paths.h"
#include "tool/support/SourceFiles.h"
#include "llvm/Support/Program.h"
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

/// Where the paths in baselines and in CI formats start.
static std::string reportRoot(const LintRequest &Request) {
  const std::string Directory = Request.firstDirectory();
  const std::string Here = repositoryOf(currentDirectory()).value_or(currentDirectory());
  if (!isUnder(Directory, Here))
    return repositoryOf(Directory).value_or(Directory);
  return repositoryOf(Here) ? Here : repositoryOf(Directory).value_or(Here);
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

static void printPatch(const Changes &All) {
  llvm::outs() << unifiedDiff(All);
  if (const std::string Base = patchBase(All); Base != realPath(currentDirectory())) {
    std::string Quoted;
    llvm::raw_string_ostream Stream(Quoted);
    llvm::sys::printArg(Stream, Base, /*Quote=*/false);
    printNote(
        "git applies no patch to files outside the current folder; pipe this one to 'git -C " +
        Quoted + " apply'");
  }
}

static Error checkCombination(const llvm::opt::InputArgList &Options, const LintRequest &Request) {
  if (Options.hasArg(OPT_write_baseline) && Request.ShardCount > 1)
    return llvm::createStringError("a baseline covers the whole project; leave out '--shard'");
  if (Options.hasArg(OPT_write_baseline) && Options.hasArg(OPT_kernel))
    return llvm::createStringError("a baseline covers the whole project; leave out '--kernel'");
  if (Options.hasArg(OPT_diff) && Options.hasArg(OPT_fix, OPT_format))
    return llvm::createStringError(
        "'--diff' only prints a patch; leave out '--fix' and '--format'");
  return Error::success();
}

Expected<ExitStatus> runLint(const Arguments &Given) {
  const llvm::opt::InputArgList &Options = Given.Options;
  Expected<LintRequest> Request = lintRequestFrom(Given);
  if (!Request)
    return Request.takeError();
  if (Options.hasArg(OPT_list_checks))
    return listChecks(*Request);
  if (Options.hasArg(OPT_dry_run))
    return listJobs(*Request);
  Expected<ReportWriter> Write = writerNamed(Options.getLastArgValue(OPT_format, "text"));
  if (!Write)
    return Write.takeError();
  if (Error Failure = checkCombination(Options, *Request))
    return Failure;
  Request->Project.Analysis.FixesAreOnlyNotes =
      !Options.hasArg(OPT_fix, OPT_diff, OPT_export_fixes) &&
      !llvm::is_contained({"json", "sarif"}, Options.getLastArgValue(OPT_format));
  const bool WritesBaseline = Options.hasArg(OPT_write_baseline);
  std::optional<Baseline> Known;
  if (Options.hasArg(OPT_baseline) && !WritesBaseline)
    if (Error Failure = Baseline::read(Options.getLastArgValue(OPT_baseline)).moveInto(Known))
      return Failure;
  if (Known)
    Request->DropKnown = [&](LintResult &All) {
      SourceFiles Sources;
      keepFindings(All, Known->newFindings({All, Sources, reportRoot(*Request)}));
    };

  Expected<LintResult> Result = lint(*Request);
  if (!Result)
    return Result.takeError();
  if (Options.hasArg(OPT_kernel) && Request->ShardCount == 1 && Result->Failures.empty() &&
      Result->Report.Kernels.empty() && Result->Report.KernelsWithoutSharedMemory.empty())
    return llvm::createStringError("no kernel matches '" + Request->Project.Analysis.Kernels +
                                   "'; '--format=json' lists their names");
  if (Options.hasArg(OPT_export_fixes))
    if (Error Failure = writeFile(Options.getLastArgValue(OPT_export_fixes),
                                  exportedFixes(Result->Report.Findings)))
      return Failure;
  if (Options.hasArg(OPT_fix))
    if (Error Failure = applyFixes(*Result, [&] { return lint(*Request); }))
      return Failure;
  SourceFiles Sources;
  const ReportInput Input{*Result, Sources, reportRoot(*Request), Options.hasArg(OPT_verbose)};
  if (WritesBaseline) {
    if (Error Failure = writeBaseline(Options.getLastArgValue(OPT_write_baseline), Input))
      return Failure;
    keepFindings(*Result, {});
  }

  if (Options.hasArg(OPT_diff))
    printPatch(gatherChanges(Result->Report.Findings, /*ToWrite=*/false));
  else
    (*Write)(llvm::outs(), Input);
  llvm::outs().flush();
  llvm::errs() << summaryOf(*Result) << '\n';
  if (!Result->Failures.empty())
    return ExitStatus::Failed;
  return Result->Report.Findings.empty() ? ExitStatus::Clean : ExitStatus::Findings;
}

} // namespace smem::tool
