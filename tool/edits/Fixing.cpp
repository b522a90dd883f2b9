#include "tool/edits/Fixing.h"
#include "tool/edits/Changes.h"
#include "tool/support/Files.h"
#include "tool/support/Messages.h"
#include "tool/support/Paths.h"
#include "llvm/ADT/STLExtras.h"

namespace smem::tool {

// A round leaves work only where fixes collided or a file had more faults than tries.
constexpr unsigned MaxRounds = 8;

/// Writes `Text` only over `Expected`, so that nothing saved meanwhile is lost.
static llvm::Error replaceContents(const std::string &Path, llvm::StringRef Expected,
                                   llvm::StringRef Text) {
  llvm::Expected<std::string> Current = readFile(Path, "source file");
  if (!Current)
    return Current.takeError();
  if (*Current != Expected)
    return llvm::createStringError("'" + displayPath(Path) + "' changed while it was being fixed");
  return writeFile(Path, Text);
}

static llvm::Error restore(const std::map<std::string, FileChange> &Written) {
  llvm::Error Failures = llvm::Error::success();
  for (const auto &[Path, File] : Written)
    Failures =
        llvm::joinErrors(std::move(Failures), replaceContents(Path, File.after(), File.Before));
  return Failures;
}

/// All files or none, since one fix may span several.
static llvm::Error write(const Changes &All) {
  std::map<std::string, FileChange> Written;
  for (const auto &[Path, File] : All.Files) {
    if (llvm::Error Failure = replaceContents(Path, File.Before, File.after()))
      return llvm::joinErrors(std::move(Failure), restore(Written));
    Written[Path] = File;
  }
  return llvm::Error::success();
}

static bool isWorse(const LintResult &Before, const LintResult &After) {
  return After.Failures.size() > Before.Failures.size() ||
         llvm::any_of(After.Report.Findings, [&](const Finding &Fault) {
           return llvm::none_of(Before.Report.Findings, [&](const Finding &Old) {
             return Old.Id == Fault.Id && Old.Kernel == Fault.Kernel;
           });
         });
}

llvm::Error applyFixes(LintResult &Result,
                       llvm::function_ref<llvm::Expected<LintResult>()> LintAgain) {
  for (unsigned Round = 0; Round < MaxRounds; ++Round) {
    const Changes All = gatherChanges(Result.Report.Findings, /*ToWrite=*/true);
    if (All.Files.empty())
      break;
    if (llvm::Error Failure = write(All))
      return Failure;
    llvm::Expected<LintResult> After = LintAgain();
    if (!After)
      return After.takeError();
    if (isWorse(Result, *After)) {
      if (llvm::Error Failure = restore(All.Files))
        return Failure;
      printNote("the fixes were taken back, since together they brought in a new fault");
      break;
    }
    for (const Finding *Fault : All.Served)
      printNote(placeOf(*Fault) + ": fixed [" + infoOf(Fault->Id).Name + "]");
    After->FixedCount = Result.FixedCount + All.Served.size();
    Result = std::move(*After);
  }
  return llvm::Error::success();
}

} // namespace smem::tool
