#include "tool/cli/Listings.h"
#include "tool/project/Plan.h"
#include "tool/support/Messages.h"
#include "tool/support/Paths.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Program.h"

namespace smem::tool {

using llvm::Expected;

Expected<ExitStatus> listChecks(const LintRequest &Request) {
  Expected<FileConfiguration> Configured =
      Configuration(Request.Project).of(Request.firstDirectory() + "/any.cu");
  if (!Configured)
    return Configured.takeError();
  for (const CheckInfo &Info : allChecks())
    llvm::outs() << llvm::formatv("{0,-26} {1,-3} {2,-3}  {3}\n", Info.Name,
                                  Configured->Options.Enabled.contains(Info.Id) ? "on" : "off",
                                  Info.HasFix ? "fix" : "", Info.Summary);
  return ExitStatus::Clean;
}

Expected<ExitStatus> listJobs(const LintRequest &Request) {
  Expected<std::unique_ptr<Project>> Sources = Project::open(Request.Project);
  if (!Sources)
    return Sources.takeError();
  Linkage Links(**Sources);
  Expected<Plan> Planned = planRun(Request.Paths, **Sources, Links);
  if (!Planned)
    return Planned.takeError();
  for (const PlannedFile &Each : shardOf(Planned->Files, Request.Shard, Request.ShardCount))
    for (const Job &Work : Each.Main->Jobs) {
      llvm::sys::printArg(llvm::outs(), displayPath(Work.Request.File), /*Quote=*/false);
      llvm::outs() << " --";
      for (const std::string &Flag : Work.Request.Flags)
        llvm::sys::printArg(llvm::outs() << ' ', Flag, /*Quote=*/false);
      for (const std::string &Target : Work.Options.Targets)
        llvm::outs() << " --cuda-gpu-arch=" << Target;
      llvm::outs() << '\n';
    }
  for (const Failure &Failed : Planned->Failures)
    printError(displayPath(Failed.File) + ": " + Failed.Message);
  return Planned->Failures.empty() ? ExitStatus::Clean : ExitStatus::Failed;
}

} // namespace smem::tool
