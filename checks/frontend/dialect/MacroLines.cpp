#include "checks/frontend/dialect/MacroLines.h"
#include "checks/frontend/dialect/ParsedFile.h"
#include "checks/frontend/dialect/SourcePlaces.h"
#include "clang/Lex/Lexer.h"
#include "clang/Lex/Preprocessor.h"

namespace smem {

std::vector<Location> linesOfMacroAt(ParsedFile &Parsed, const Location &Where) {
  const clang::SourceManager &Sources = Parsed.sources();
  clang::Preprocessor &PP = Parsed.preprocessor();
  const auto File = Sources.getFileManager().getOptionalFileRef(Where.File);
  const clang::SourceLocation Use = File && Where.isValid() ? Sources.translateFileLineCol(*File, Where.Line, Where.Column) : clang::SourceLocation();
  clang::Token Word;
  if (Use.isInvalid() || clang::Lexer::getRawToken(Sources.getFileLoc(Use), Word, Sources, PP.getLangOpts()) ||
      Word.isNot(clang::tok::raw_identifier))
    return {};
  const clang::MacroInfo *Macro =
      PP.getMacroDefinitionAtLoc(PP.getIdentifierInfo(Word.getRawIdentifier()), Use).getMacroInfo();
  if (Macro == nullptr || !isUserCode(Sources, Macro->getDefinitionLoc()))
    return {};
  std::vector<Location> Lines;
  for (const clang::Token &Part : Macro->tokens())
    if (const Location Place = locationOf(Sources, Part.getLocation());
        Lines.empty() || Lines.back().Line != Place.Line)
      Lines.push_back(Place);
  return Lines;
}

} // namespace smem
