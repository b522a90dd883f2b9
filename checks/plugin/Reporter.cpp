#include "checks/plugin/Reporter.h"
#include "clang-tidy/ClangTidyDiagnosticConsumer.h"
#include "clang-tidy/NoLintDirectiveHandler.h"
#include "clang/Basic/FileManager.h"
#include "clang/Basic/SourceManager.h"
#include <set>

namespace smem {
namespace {

using namespace clang;

class Reporter {
public:
  Reporter(tidy::ClangTidyContext &Context, SourceManager &Sources, llvm::StringRef Running)
      : Context(Context), Sources(Sources), Running(Running) {}

  void report(const Finding &Found) {
    if (isSuppressedElsewhere(Found))
      return;
    const llvm::StringRef Name = nameFor(Found.Id);
    {
      const DiagnosticBuilder Warning =
          say(Name, {Found.Where, Found.Message}, DiagnosticIDs::Warning);
      // clang-tidy takes the same edit twice for a conflict.
      for (const Edit &Change : Found.Fix)
        if (Offered.insert(Change).second)
          Warning << hintFor(Change);
    }
    for (const Note &Detail : Found.Notes)
      say(Name, Detail, DiagnosticIDs::Note);
  }

  /// A skipped kernel has a finding instead.
  void report(const KernelReport &Kernel) {
    if (Kernel.Status != KernelStatus::Partial && Kernel.Status != KernelStatus::Uninstantiated)
      return;
    const char *Extent = Kernel.Status == KernelStatus::Partial ? "only partly" : "not";
    say(nameFor(Check::NotAnalyzed),
        {Kernel.Where, "kernel '" + Kernel.Name + "' was " + Extent +
                           " checked: " + Kernel.Reasons.front().Message},
        DiagnosticIDs::Remark);
    for (const Note &Reason : llvm::drop_begin(Kernel.Reasons))
      say(nameFor(Check::NotAnalyzed), Reason, DiagnosticIDs::Note);
  }

  DiagnosticBuilder say(llvm::StringRef Name, const Note &What, DiagnosticIDs::Level Level) {
    const FileID File = fileAt(What.Where.File);
    // As an argument, the user's text is not read for format directives.
    DiagnosticBuilder Builder =
        File.isValid() && What.Where.isValid()
            ? Context.diag(Name, Sources.translateLineCol(File, What.Where.Line, What.Where.Column),
                           "%0", Level)
            : Context.diag(Name, "%0", Level);
    Builder << What.Message;
    return Builder;
  }

private:
  /// clang-tidy sees only the place where the finding stands.
  bool isSuppressedElsewhere(const Finding &Found) {
    return llvm::any_of(Found.otherPlacesForNolint(), [&](const Location &Line) {
      const FileID File = fileAt(Line.File);
      const DiagnosticStorage NoArguments{};
      llvm::SmallVector<tooling::Diagnostic, 1> Unpaired;
      return File.isValid() &&
             NoLint.shouldSuppress(
                 DiagnosticsEngine::Warning,
                 Diagnostic(&Sources.getDiagnostics(),
                            Sources.translateLineCol(File, Line.Line, Line.Column), /*DiagID=*/0,
                            NoArguments, ""),
                 infoOf(Found.Id).Name, Unpaired, /*AllowIO=*/true, /*EnableNoLintBlocks=*/true);
    });
  }

  llvm::StringRef nameFor(Check Id) const {
    return Context.isCheckEnabled(infoOf(Id).Name) ? llvm::StringRef(infoOf(Id).Name) : Running;
  }

  /// clang-tidy's own parse may not have read the file.
  FileID fileAt(llvm::StringRef Path) {
    const OptionalFileEntryRef File = Sources.getFileManager().getOptionalFileRef(Path);
    return File ? Sources.getOrCreateFileID(*File, SrcMgr::C_User) : FileID();
  }

  FixItHint hintFor(const Edit &Change) {
    const FileID File = fileAt(Change.File);
    return FixItHint::CreateReplacement(
        CharSourceRange::getCharRange(Sources.getComposedLoc(File, Change.Offset),
                                      Sources.getComposedLoc(File, Change.Offset + Change.Length)),
        Change.Text);
  }

  tidy::ClangTidyContext &Context;
  SourceManager &Sources;
  llvm::StringRef Running;
  std::set<Edit> Offered;
  tidy::NoLintDirectiveHandler NoLint;
};

} // namespace

void reportToClangTidy(const FileReport &Report, tidy::ClangTidyContext &Context,
                       SourceManager &Sources, llvm::StringRef Running) {
  Reporter Out(Context, Sources, Running);
  for (const Finding &Found : Report.Findings)
    Out.report(Found);
  if (llvm::none_of(Report.Findings,
                    [](const Finding &Found) { return Found.Id == Check::PartlyAnalyzed; }))
    for (const KernelReport &Kernel : Report.Kernels)
      Out.report(Kernel);
  for (const Note &Error : Report.CompilerErrors)
    Out.say("clang-diagnostic-error", Error, DiagnosticIDs::Error);
}

} // namespace smem
