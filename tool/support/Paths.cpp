#include "tool/support/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <algorithm>
#include <tuple>

namespace smem::tool {

namespace path = llvm::sys::path;

const std::string &currentDirectory() {
  static const std::string Directory = [] {
    llvm::SmallString<256> Current;
    return llvm::sys::fs::current_path(Current) ? "/" : absoluteFrom("/", Current);
  }();
  return Directory;
}

std::string absoluteFrom(llvm::StringRef Base, llvm::StringRef Path) {
  llvm::SmallString<256> Absolute(Path);
  path::make_absolute(Base, Absolute);
  path::remove_dots(Absolute, /*remove_dot_dot=*/true);
  return std::string(Absolute);
}

std::string realPath(llvm::StringRef Path) {
  llvm::SmallString<256> Real;
  return llvm::sys::fs::real_path(Path, Real) ? Path.str() : std::string(Real);
}

bool isUnder(llvm::StringRef Path, llvm::StringRef Directory) {
  return Path.consume_front(Directory.rtrim('/')) && (Path.empty() || Path.front() == '/');
}

std::string relativeTo(llvm::StringRef Path, llvm::StringRef Directory) {
  const auto Strip = [](llvm::StringRef Full, llvm::StringRef Prefix) {
    return Full == Prefix ? "." : Full.drop_front(Prefix.size()).ltrim('/').str();
  };
  if (isUnder(Path, Directory))
    return Strip(Path, Directory);
  const std::string Real = realPath(Path);
  const std::string RealDirectory = realPath(Directory);
  return isUnder(Real, RealDirectory) ? Strip(Real, RealDirectory) : Path.str();
}

std::vector<llvm::StringRef> ancestorsOf(llvm::StringRef Directory) {
  std::vector<llvm::StringRef> Ancestors;
  for (; !Directory.empty(); Directory = path::parent_path(Directory))
    Ancestors.push_back(Directory);
  return Ancestors;
}

bool isNearer(llvm::StringRef File, llvm::StringRef Left, llvm::StringRef Right) {
  const auto Distance = [File](llvm::StringRef Other) {
    const auto [Up, Down] =
        std::mismatch(path::begin(File), path::end(File), path::begin(Other), path::end(Other));
    return std::tuple(std::distance(Up, path::end(File)), path::stem(Other) != path::stem(File),
                      std::distance(Down, path::end(Other)), Other);
  };
  return Distance(Left) < Distance(Right);
}

std::vector<std::string> entriesOf(llvm::StringRef Directory) {
  std::vector<std::string> Entries;
  std::error_code Error;
  for (llvm::sys::fs::directory_iterator Entry(Directory, Error), End; !Error && Entry != End;
       Entry.increment(Error))
    Entries.push_back(Entry->path());
  std::ranges::sort(Entries);
  return Entries;
}

} // namespace smem::tool
