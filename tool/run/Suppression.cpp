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
  std::erase_if(Findings, [&](const Finding &Fault) {
    const clang::Diagnostic Warning(&Sources.manager().getDiagnostics(),
                                    Sources.locate(Fault.Where), /*DiagID=*/0, NoArguments, "");
    llvm::SmallVector<clang::tooling::Diagnostic, 1> Unpaired;
    const bool IsSuppressed =
        Handler.shouldSuppress(clang::DiagnosticsEngine::Warning, Warning, infoOf(Fault.Id).Name,
                               Unpaired, /*AllowIO=*/true, /*EnableNoLintBlocks=*/true);
    for (const clang::tooling::Diagnostic &Complaint : Unpaired) {
      const unsigned Line = Sources.locationAt(Fault.Where.File, Complaint.Message.FileOffset).Line;
      printNote(displayPath(Fault.Where.File) + ":" + llvm::Twine(Line) + ": " +
                Complaint.Message.Message);
    }
    return IsSuppressed;
  });
}

} // namespace smem::tool
