#include "checks/frontend/dialect/SourcePlaces.h"
#include "clang/Basic/FileManager.h"
#include "llvm/Support/Path.h"

namespace smem {

std::string absolutePath(const clang::FileManager &Files, llvm::StringRef Path) {
  llvm::SmallString<256> Absolute(Path);
  Files.makeAbsolutePath(Absolute);
  llvm::sys::path::remove_dots(Absolute, /*remove_dot_dot=*/true);
  return std::string(Absolute);
}

Location locationOf(const clang::SourceManager &Sources, clang::SourceLocation Where) {
  const clang::PresumedLoc Place = Sources.getPresumedLoc(Where, /*UseLineDirectives=*/false);
  if (Place.isInvalid())
    return {};
  return {absolutePath(Sources.getFileManager(), Place.getFilename()), Place.getLine(),
          Place.getColumn()};
}

std::string mainFileOf(const clang::SourceManager &Sources) {
  return locationOf(Sources, Sources.getLocForStartOfFile(Sources.getMainFileID())).File;
}

bool isUserCode(const clang::SourceManager &Sources, clang::SourceLocation Where) {
  return Where.isValid() && !Sources.isInSystemHeader(Sources.getExpansionLoc(Where));
}

bool covers(const clang::SourceManager &Sources, clang::SourceRange Range,
            clang::SourceLocation Where) {
  if (Range.isInvalid() || Where.isInvalid())
    return false;
  const clang::SourceLocation Begin = Sources.getExpansionLoc(Range.getBegin());
  const clang::SourceLocation End = Sources.getExpansionRange(Range.getEnd()).getEnd();
  // The place may be in a file that the range includes.
  clang::SourceLocation Place = Sources.getExpansionLoc(Where);
  while (Place.isValid() && Sources.getFileID(Place) != Sources.getFileID(Begin))
    Place = Sources.getIncludeLoc(Sources.getFileID(Place));
  return Place.isValid() && Begin <= Place && Place <= End;
}

} // namespace smem
