// Checks the values of the options that describe a run.
#include "checks/model/Architecture.h"
#include "checks/model/CheckSelection.h"
#include "tool/cli/CommandLine.h"
#include "tool/support/Messages.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Threading.h"

namespace smem::tool {

using llvm::Error;
using llvm::StringRef;
using llvm::opt::InputArgList;

static Error readCount(const InputArgList &Options, OptionId Id, unsigned &Count) {
  const llvm::opt::Arg *Given = Options.getLastArg(Id);
  if (!Given || (llvm::to_integer(StringRef(Given->getValue()).ltrim('='), Count, 10) && Count > 0))
    return Error::success();
  return llvm::createStringError("'" + Given->getSpelling().rtrim('=') +
                                 "' takes a number above zero, not '" + Given->getValue() + "'");
}

static Error readShard(StringRef Value, LintRequest &Request) {
  const auto [Part, Whole] = Value.split('/');
  unsigned Shard = 0;
  if (!llvm::to_integer(Part, Shard, 10) || !llvm::to_integer(Whole, Request.ShardCount, 10) ||
      Shard == 0 || Shard > Request.ShardCount)
    return llvm::createStringError("'--shard' takes I/N with I from 1 to N, not '" + Value + "'");
  Request.Shard = Shard - 1;
  return Error::success();
}

static Error readTargets(const InputArgList &Options, std::vector<std::string> &Targets) {
  for (const std::string &List : Options.getAllArgValues(OPT_arch))
    for (const StringRef Name : llvm::split(List, ',')) {
      if (!findArchitecture(Name))
        return llvm::createStringError("unknown architecture '" + Name +
                                       "'; '--arch' takes a name such as sm_80 or sm_90a");
      Targets.push_back("sm_" + Name.split('_').second.str());
    }
  return Error::success();
}

llvm::Expected<LintRequest> lintRequestFrom(const Arguments &Given) {
  const InputArgList &Options = Given.Options;
  LintRequest Request;
  Request.Paths = Given.Inputs;
  Request.UseCache = !Options.hasArg(OPT_no_cache);
  Request.Workers.Processes = llvm::hardware_concurrency().compute_thread_count();
  Request.Workers.InProcess = Options.hasArg(OPT_in_process);
  ProjectSettings &Project = Request.Project;
  Project.Database = Options.getLastArgValue(OPT_database);
  Project.Flags = Given.CompilerFlags;
  Project.CudaPath = Options.getLastArgValue(OPT_cuda_path);
  Project.Checks = llvm::join(Options.getAllArgValues(OPT_checks), ",");
  Project.Analysis.Kernels = llvm::join(Options.getAllArgValues(OPT_kernel), ",");
  Project.Analysis.Possible = Options.hasArg(OPT_possible);
  Project.Analysis.WantFixes = !Options.hasArg(OPT_no_fix_notes);

  for (const CheckGlob &Glob : splitGlobs(Project.Checks))
    if (!Glob.matchesAnyCheck() && (Glob.IsPositive || Glob.Pattern.starts_with("smem-")))
      return llvm::createStringError(unknownCheck(Glob.Pattern));
  if (Error Failure = readCount(Options, OPT_jobs, Request.Workers.Processes))
    return Failure;
  if (Options.hasArg(OPT_effort))
    if (Error Failure =
            readEffort("--effort", Options.getLastArgValue(OPT_effort), Project.Effort.emplace()))
      return Failure;
  Request.Workers.CpuSeconds *= Project.Effort.value_or(1);
  if (Error Failure = readCount(Options, OPT_timeout, Request.Workers.CpuSeconds))
    return Failure;
  if (Error Failure = readShard(Options.getLastArgValue(OPT_shard, "1/1"), Request))
    return Failure;
  if (Error Failure = readTargets(Options, Project.Analysis.Targets))
    return Failure;
  return Request;
}

} // namespace smem::tool
