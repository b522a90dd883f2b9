#include "tool/edits/Patch.h"
#include "tool/support/Paths.h"
#include "tool/support/SourceFiles.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Tooling/DiagnosticsYaml.h"
#include <set>

namespace smem::tool {

using clang::tooling::Diagnostic;
using clang::tooling::DiagnosticMessage;

static DiagnosticMessage messageAt(SourceFiles &Sources, const Location &Where,
                                   llvm::StringRef Text) {
  DiagnosticMessage Message(Text);
  Message.FilePath = Where.File;
  if (const clang::SourceLocation Place = Sources.locate(Where); Place.isValid())
    Message.FileOffset = Sources.manager().getFileOffset(Place);
  return Message;
}

std::string exportedFixes(llvm::ArrayRef<Finding> Findings) {
  const Changes Applicable = gatherChanges(Findings, /*ToWrite=*/false);
  SourceFiles Sources;
  std::set<Edit> Listed;
  clang::tooling::TranslationUnitDiagnostics Unit;
  for (const Finding &Fault : Findings) {
    Diagnostic &Entry = Unit.Diagnostics.emplace_back(infoOf(Fault.Id).Name, Diagnostic::Warning,
                                                      currentDirectory());
    Entry.Message = messageAt(Sources, Fault.Where, Fault.Message);
    for (const Note &Remark : Fault.Notes)
      Entry.Notes.push_back(messageAt(Sources, Remark.Where, Remark.Message));
    if (!llvm::is_contained(Applicable.Served, &Fault))
      continue;
    for (Edit Change : Fault.Fix) {
      Change.File = realPath(Change.File);
      if (Listed.insert(Change).second)
        llvm::cantFail(Entry.Message.Fix[Change.File].add(
            {Change.File, Change.Offset, Change.Length, Change.Text}));
    }
  }
  if (!Findings.empty())
    Unit.MainSourceFile = Findings.front().Where.File;
  std::string Text;
  llvm::raw_string_ostream Stream(Text);
  llvm::yaml::Output Yaml(Stream);
  Yaml << Unit;
  return Text;
}

} // namespace smem::tool
