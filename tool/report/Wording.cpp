// Wording that several formats share.
#include "tool/report/Formats.h"
#include "tool/support/Messages.h"
#include "tool/support/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace smem::tool {

llvm::StringRef nameOf(KernelStatus Status) {
  static constexpr llvm::StringLiteral Names[] = {"checked", "partial", "uninstantiated",
                                                  "skipped"};
  return Names[static_cast<size_t>(Status)];
}

std::vector<Note> coverageNotes(const FileReport &Report) {
  std::vector<Note> Notes;
  for (const KernelReport &Kernel : Report.Kernels)
    if (Kernel.Status == KernelStatus::Partial || Kernel.Status == KernelStatus::Uninstantiated)
      for (const Note &Reason : Kernel.Reasons)
        Notes.push_back({Reason.Where, "kernel '" + Kernel.Name + "' is " +
                                           nameOf(Kernel.Status).str() + ": " + Reason.Message});
  return Notes;
}

std::vector<Note> proofNotes(const FileReport &Report) {
  std::vector<Note> Notes;
  for (const KernelReport &Kernel : Report.Kernels) {
    const std::string Subject = "kernel '" + Kernel.Name + "' ";
    if (const std::vector<std::string> Proved = namesOf(Kernel.Proved); !Proved.empty())
      Notes.push_back({Kernel.Where, Subject + "is proved for every launch and input: " +
                                         llvm::join(Proved, ", ")});
    for (const std::string &Assumed : Kernel.Assumptions)
      Notes.push_back({Kernel.Where, (llvm::Twine(Subject) + "assumes that " + Assumed).str()});
  }
  return Notes;
}

std::string messageWithNotes(const Finding &Fault, llvm::StringRef Root) {
  std::string Text = Fault.Message;
  for (const Note &Remark : Fault.Notes)
    Text += llvm::formatv("\n{0}:{1}: {2}", relativeTo(Remark.Where.File, Root), Remark.Where.Line,
                          Remark.Message);
  return Text;
}

std::string percentEscaped(llvm::StringRef Text, llvm::function_ref<bool(char)> IsSpecial) {
  std::string Escaped;
  for (const char Byte : Text)
    Escaped +=
        IsSpecial(Byte) ? "%" + llvm::toHex(llvm::StringRef(&Byte, 1)) : std::string(1, Byte);
  return Escaped;
}

static std::string proofCounts(llvm::ArrayRef<KernelReport> Kernels) {
  size_t Proved = 0;
  size_t Assuming = 0;
  for (const KernelReport &Kernel : Kernels)
    if (Kernel.Status == KernelStatus::Checked && !Kernel.Assumptions.empty())
      ++Assuming;
    else if (Kernel.Status == KernelStatus::Checked && Kernel.Proved.isComplete())
      ++Proved;
  std::vector<std::string> Parts;
  if (Proved != 0)
    Parts.push_back(std::to_string(Proved) + " proved");
  if (Assuming != 0)
    Parts.push_back(std::to_string(Assuming) + " under assumptions");
  return Parts.empty() ? "" : " (" + llvm::join(Parts, ", ") + ")";
}

static std::string kernelCounts(llvm::ArrayRef<KernelReport> Kernels) {
  std::vector<std::string> Parts;
  for (const KernelStatus Status : {KernelStatus::Checked, KernelStatus::Partial,
                                    KernelStatus::Uninstantiated, KernelStatus::Skipped})
    if (const size_t Count = std::ranges::count(Kernels, Status, &KernelReport::Status))
      Parts.push_back(std::to_string(Count) + " " + nameOf(Status).str() +
                      (Status == KernelStatus::Checked ? proofCounts(Kernels) : ""));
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
  if (Result.FixedCount > 0)
    Line += "; " + counted(Result.FixedCount, "finding") + " fixed";
  if (Result.BaselineCount > 0)
    Line += "; " + counted(Result.BaselineCount, "finding") + " in the baseline";
  if (!Result.Failures.empty())
    Line += "; " + counted(Result.Failures.size(), "path") + " could not be linted";
  return Line;
}

} // namespace smem::tool
