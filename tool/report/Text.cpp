// Findings as a compiler prints them.
#include "tool/report/Formats.h"
#include "tool/support/Messages.h"
#include "tool/support/Paths.h"
#include "tool/support/SourceFiles.h"
#include "clang/Basic/CharInfo.h"
#include "clang/Basic/DiagnosticOptions.h"
#include "clang/Basic/LangOptions.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Frontend/TextDiagnostic.h"

namespace smem::tool {

/// The length of the name at the start of `Code`, with the subscripts that follow it.
static size_t accessLength(llvm::StringRef Code) {
  size_t End =
      Code.take_while([](char Byte) { return clang::isAsciiIdentifierContinue(Byte); }).size();
  unsigned Depth = 0;
  for (size_t At = End; End > 0 && At < Code.size() && (Depth > 0 || Code[At] == '['); ++At) {
    Depth += static_cast<unsigned>(Code[At] == '[');
    if (Code[At] == ']' && --Depth == 0)
      End = At + 1;
  }
  return End;
}

static void printDiagnostic(llvm::raw_ostream &Stream, SourceFiles &Sources,
                            clang::DiagnosticsEngine::Level Level, const Location &Where,
                            llvm::StringRef Message) {
  clang::DiagnosticOptions Options;
  Options.ShowColors = Stream.colors_enabled();
  Options.ShowCarets = Level == clang::DiagnosticsEngine::Warning;
  const clang::SourceLocation Start = Sources.locate(Where);
  llvm::SmallVector<clang::CharSourceRange, 1> Underlined;
  if (Start.isValid())
    Underlined.push_back(clang::CharSourceRange::getCharRange(
        Start, Start.getLocWithOffset(accessLength(Sources.manager().getCharacterData(Start)))));
  else if (Where.isValid())
    Stream << displayPath(Where.File) << ':' << Where.Line << ':' << Where.Column << ": ";
  static const clang::LangOptions Language;
  clang::TextDiagnostic(Stream, Language, Options)
      .emitDiagnostic(clang::FullSourceLoc(Start, Sources.manager()), Level, Message, Underlined,
                      {});
}

void writeText(llvm::raw_ostream &Stream, const ReportInput &Input) {
  Stream.enable_colors(wantsColor(Stream));
  for (const Finding &Fault : Input.Result.Report.Findings) {
    printDiagnostic(Stream, Input.Sources, clang::DiagnosticsEngine::Warning, Fault.Where,
                    Fault.Message + " [" + infoOf(Fault.Id).Name.str() + "]");
    for (const Note &Remark : Fault.Notes)
      printDiagnostic(Stream, Input.Sources, clang::DiagnosticsEngine::Note, Remark.Where,
                      Remark.Message);
  }
  if (!Input.Verbose)
    return;
  for (const Note &Taken : Input.Result.Report.Remarks)
    printDiagnostic(Stream, Input.Sources, clang::DiagnosticsEngine::Remark, Taken.Where,
                    Taken.Message);
  for (const Note &Gap : coverageNotes(Input.Result.Report))
    printDiagnostic(Stream, Input.Sources, clang::DiagnosticsEngine::Remark, Gap.Where,
                    Gap.Message);
  for (const Note &Proof : proofNotes(Input.Result.Report))
    printDiagnostic(Stream, Input.Sources, clang::DiagnosticsEngine::Remark, Proof.Where,
                    Proof.Message);
  for (const Note &Error : Input.Result.Report.CompilerErrors)
    printDiagnostic(Stream, Input.Sources, clang::DiagnosticsEngine::Remark, Error.Where,
                    "parse error: " + Error.Message);
}

} // namespace smem::tool
