#include "checks/frontend/dialect/MacroLines.h"
#include "checks/frontend/dialect/ParsedFile.h"
#include "checks/frontend/dialect/SourcePlaces.h"
#include "clang/Basic/FileManager.h"

namespace smem {

std::vector<Location> linesOfMacrosAt(ParsedFile &Parsed, const Location &Where) {
  const clang::SourceManager &Sources = Parsed.sources();
  const auto File = Sources.getFileManager().getOptionalFileRef(Where.File);
  if (!File || !Where.isValid())
    return {};
  const clang::SourceLocation Place =
      Sources.getFileLoc(Sources.translateFileLineCol(*File, Where.Line, Where.Column));
  std::vector<Location> Lines;
  for (unsigned Index = 1; Index < Sources.local_sloc_entry_size(); ++Index) {
    const clang::SrcMgr::SLocEntry &Entry = Sources.getLocalSLocEntry(Index);
    if (!Entry.isExpansion() || !Entry.getExpansion().isMacroBodyExpansion())
      continue;
    const clang::SrcMgr::ExpansionInfo &Use = Entry.getExpansion();
    if (!Use.getExpansionLocEnd().isFileID() || Place < Use.getExpansionLocStart() ||
        Use.getExpansionLocEnd() < Place || !isUserCode(Sources, Use.getSpellingLoc()))
      continue;
    // An expansion takes as many offsets as the macro's body, and one more.
    const auto End = Index + 1 < Sources.local_sloc_entry_size()
                         ? Sources.getLocalSLocEntry(Index + 1).getOffset()
                         : Sources.getNextLocalOffset();
    const clang::SourceLocation Body = Use.getSpellingLoc();
    const unsigned LastLine =
        locationOf(Sources, Body.getLocWithOffset(End - Entry.getOffset() - 1)).Line;
    for (Location Line = locationOf(Sources, Body); Line.Line <= LastLine;
         ++Line.Line, Line.Column = 1)
      Lines.push_back(Line);
  }
  return Lines;
}

} // namespace smem
