// GitHub Actions: annotations, and a job summary since a step shows only ten of those.
#include "tool/report/Formats.h"
#include "tool/support/Json.h"
#include "tool/support/Messages.h"
#include "tool/support/SourceFiles.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"

namespace smem::tool {

using llvm::StringRef;

/// GitHub drops a summary of over 1 MiB, and this many rows stay well below that.
constexpr size_t MaxSummaryRows = 1000;

static std::string escaped(StringRef Text, StringRef Special) {
  return percentEscaped(asUtf8(Text), [&](char Byte) { return Special.contains(Byte); });
}

static void annotate(llvm::raw_ostream &Stream, const ReportInput &Input, StringRef Level,
                     const Location &Where, StringRef Title, StringRef Message) {
  Stream << "::" << Level << " file=" << escaped(relativeTo(Where.File, Input.Root), "%\r\n:,");
  if (Where.isValid())
    Stream << ",line=" << Where.Line << ",col=" << Input.Sources.characterColumn(Where);
  Stream << ",title=" << Title << "::" << escaped(Message, "%\r\n") << '\n';
}

/// Character references are text to Markdown, to its tables and to HTML alike.
static std::string markdownEscaped(StringRef Text) {
  std::string Escaped;
  for (const char Character : asUtf8(Text))
    Escaped += StringRef("\\`*_[]<>&|~$@#\r\n").contains(Character)
                   ? "&#" + std::to_string(Character) + ";"
                   : std::string(1, Character);
  return Escaped;
}

static void writeJobSummary(llvm::raw_ostream &Stream, const ReportInput &Input) {
  Stream << "### smem-tidy\n\n" << summaryOf(Input.Result) << "\n\n";
  size_t Rows = 0;
  const auto Row = [&](const Location &Where, StringRef Check, StringRef Message) {
    if (Rows == 0)
      Stream << "| Place | Check | Message |\n|---|---|---|\n";
    if (++Rows <= MaxSummaryRows)
      Stream << "| " << markdownEscaped(relativeTo(Where.File, Input.Root))
             << (Where.isValid() ? ":" + std::to_string(Where.Line) : "") << " | " << Check << " | "
             << markdownEscaped(Message) << " |\n";
  };
  for (const Failure &Failed : Input.Result.Failures)
    Row({Failed.File}, "not linted", Failed.Message);
  for (const Finding &Fault : Input.Result.Report.Findings)
    Row(Fault.Where, infoOf(Fault.Id).Name, Fault.Message);
  if (Rows > MaxSummaryRows)
    Stream << "\nThe log has " << Rows - MaxSummaryRows << " more.\n";
  Stream << '\n';
}

void writeGitHub(llvm::raw_ostream &Stream, const ReportInput &Input) {
  for (const Failure &Failed : Input.Result.Failures)
    annotate(Stream, Input, "error", {Failed.File}, "smem-tidy", Failed.Message);
  for (const Finding &Fault : Input.Result.Report.Findings)
    annotate(Stream, Input, "warning", Fault.Where, infoOf(Fault.Id).Name,
             messageWithNotes(Fault, Input.Root));

  const std::string Path = llvm::sys::Process::GetEnv("GITHUB_STEP_SUMMARY").value_or("");
  if (Path.empty())
    return;
  std::error_code Error;
  llvm::raw_fd_ostream Summary(Path, Error, llvm::sys::fs::OF_Append);
  if (!Error) {
    writeJobSummary(Summary, Input);
    Summary.flush();
    Error = Summary.error();
    Summary.clear_error();
  }
  if (Error)
    printNote("cannot write the job summary '" + Path + "': " + Error.message());
}

} // namespace smem::tool
