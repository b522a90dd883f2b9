#include "checks/dialect/SourcePlaces.h"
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

} // namespace smem
