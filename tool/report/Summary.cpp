#include "tool/report/Formats.h"
#include "tool/support/Messages.h"
#include "llvm/ADT/StringExtras.h"

namespace smem::tool {

llvm::StringRef nameOf(KernelStatus Status) {
  static constexpr llvm::StringLiteral Names[] = {"checked", "partial", "uninstantiated",
                                                  "skipped"};
  return Names[static_cast<size_t>(Status)];
}

static std::string kernelCounts(llvm::ArrayRef<KernelReport> Kernels) {
  std::vector<std::string> Parts;
  for (const KernelStatus Status : {KernelStatus::Checked, KernelStatus::Partial,
                                    KernelStatus::Uninstantiated, KernelStatus::Skipped})
    if (const size_t Count = std::ranges::count(Kernels, Status, &KernelReport::Status))
      Parts.push_back(std::to_string(Count) + " " + nameOf(Status).str());
  if (Parts.empty())
    return "no kernel with shared memory";
  return counted(Kernels.size(), "kernel") + " with shared memory: " + llvm::join(Parts, ", ");
}

std::string summaryOf(const LintResult &Result) {
  const std::vector<Finding> &Findings = Result.Report.Findings;
  std::string Line = Findings.empty() ? "No findings" : counted(Findings.size(), "finding");
  const auto HasFix = [](const Finding &Fault) { return !Fault.Fix.empty(); };
  if (const size_t Fixable = llvm::count_if(Findings, HasFix))
    Line += " (" + std::to_string(Fixable) + " fixable with --fix)";
  Line += " in " + counted(Result.FileCount, "file");
  Line += "; " + kernelCounts(Result.Report.Kernels);
  if (!Result.Failures.empty())
    Line += "; " + counted(Result.Failures.size(), "file") + " could not be linted";
  return Line;
}

} // namespace smem::tool
