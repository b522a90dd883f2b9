#include "tool/run/Suppression.h"
#include "clang-tidy/NoLintDirectiveHandler.h"
#include "tool/support/Messages.h"
#include "tool/support/Paths.h"
#include "tool/support/SourceFiles.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Tooling/Core/Diagnostic.h"

namespace smem::tool {

void dropSuppressed(std::vector<Finding> &Findings) {
  SourceFiles Sources;
  clang::tidy::NoLintDirectiveHandler Handler;
  const clang::DiagnosticStorage NoArguments{};
  const auto IsSuppressedAt = [&](const Location &Where, Check Id) {
    const clang::Diagnostic Warning(&Sources.manager().getDiagnostics(), Sources.locate(Where),
                                    /*DiagID=*/0, NoArguments, "");
    llvm::SmallVector<clang::tooling::Diagnostic, 1> Unpaired;
    const bool IsSuppressed =
        Handler.shouldSuppress(clang::DiagnosticsEngine::Warning, Warning, infoOf(Id).Name,
                               Unpaired, /*AllowIO=*/true, /*EnableNoLintBlocks=*/true);
    for (const clang::tooling::Diagnostic &Complaint : Unpaired) {
      const unsigned Line = Sources.locationAt(Where.File, Complaint.Message.FileOffset).Line;
      printNote(displayPath(Where.File) + ":" + llvm::Twine(Line) + ": " +
                Complaint.Message.Message);
    }
    return IsSuppressed;
  };
  std::erase_if(Findings, [&](const Finding &Fault) {
    return IsSuppressedAt(Fault.Where, Fault.Id) ||
           llvm::any_of(Fault.otherPlacesForNolint(),
                        [&](const Location &Line) { return IsSuppressedAt(Line, Fault.Id); });
  });
}

} // namespace smem::tool
