#include "tool/project/Tree.h"
#include "tool/support/Files.h"
#include "tool/support/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include <deque>
#include <unistd.h>

namespace smem::tool {

using llvm::StringRef;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

FileKind kindOf(StringRef File) {
  return llvm::StringSwitch<FileKind>(path::extension(File).lower())
      .Case(".cu", FileKind::CudaSource)
      .Cases({".cuh", ".cuinc", ".cuinl"}, FileKind::CudaHeader)
      .Cases({".c", ".cc", ".cpp", ".cxx", ".c++"}, FileKind::OtherSource)
      .Cases({".h", ".hh", ".hpp", ".hxx", ".h++", ".inc", ".inl", ".ipp", ".tcc", ".tpp", ".txx"},
             FileKind::OtherHeader)
      .Default(FileKind::Unrelated);
}

static bool holds(StringRef Directory, StringRef Name) {
  return fs::exists(Directory + "/" + Name);
}

std::optional<std::string> repositoryOf(StringRef Directory) {
  for (const StringRef Above : ancestorsOf(Directory))
    if (holds(Above, ".git"))
      return Above.str();
  return std::nullopt;
}

/// What git ignores under `Directory`, as absolute paths. Nothing if git cannot say.
static std::vector<std::string> ignoredUnder(StringRef Directory) {
  const llvm::ErrorOr<std::string> Git = llvm::sys::findProgramByName("git");
  llvm::SmallString<128> Output;
  if (!Git || !repositoryOf(Directory) || fs::createTemporaryFile("smem-tidy", "list", Output))
    return {};
  const llvm::FileRemover Remover(Output);
  // A git hook sets variables that would point git at another folder than the one it is given.
  std::vector<StringRef> Environment;
  for (char **Variable = environ; *Variable; ++Variable)
    if (!llvm::is_contained({"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"},
                            StringRef(*Variable).split('=').first))
      Environment.emplace_back(*Variable);
  llvm::sys::ExecuteAndWait(*Git,
                            {"git", "-C", Directory, "ls-files", "-z", "--others", "--ignored",
                             "--exclude-standard", "--directory"},
                            Environment, {StringRef(), Output.str(), StringRef()});
  const std::string List = llvm::expectedToOptional(readFile(Output, "list")).value_or("");
  std::vector<std::string> Ignored;
  for (const StringRef Name : llvm::split(List, '\0'))
    if (!Name.empty())
      Ignored.push_back(absoluteFrom(Directory, Name));
  return Ignored;
}

bool hasBuildFile(StringRef Directory) {
  return llvm::any_of(std::array{"CMakeLists.txt", "Makefile", "makefile", "GNUmakefile",
                                 "meson.build", "setup.py"},
                      [&](StringRef Name) { return holds(Directory, Name); });
}

bool isProjectRoot(StringRef Directory) {
  return holds(Directory, ".git") || hasBuildFile(Directory);
}

std::string projectRootOf(StringRef Directory) {
  const std::optional<std::string> Repository = repositoryOf(Directory);
  const std::vector<std::string> Ignored = ignoredUnder(Repository.value_or(""));
  // A folder that the repository ignores is no part of it, and bounds a project of its own.
  const auto Outside =
      llvm::find_if(Ignored, [&](StringRef Path) { return isUnder(Directory, Path); });
  if (Repository && Outside == Ignored.end())
    return *Repository;
  const StringRef Bound = Repository ? StringRef(*Outside) : "/";
  StringRef Root = Directory;
  for (const StringRef Above : ancestorsOf(Directory)) {
    if (Above == Bound)
      break;
    if (hasBuildFile(Above) || Above == currentDirectory())
      Root = Above;
  }
  return Root.str();
}

static bool isOutsideProject(StringRef Directory) {
  const StringRef Name = path::filename(Directory);
  const bool IsBuildTree =
      holds(Directory, "CMakeCache.txt") && !holds(Directory, "CMakeLists.txt");
  return Name == ".git" || Name == "CMakeFiles" || IsBuildTree || holds(Directory, "pyvenv.cfg");
}

Listing listFiles(StringRef Directory, size_t MaxEntries) {
  Listing Found;
  llvm::StringSet<> Ignored;
  std::vector<std::string> Walked{realPath(Directory)};
  const auto LeadsElsewhere = [&](const std::string &Link) {
    const std::string Target = realPath(Link);
    const bool IsIgnored = llvm::any_of(
        Ignored.keys(), [&](StringRef Path) { return isUnder(Target, realPath(Path)); });
    if (llvm::any_of(llvm::drop_begin(Walked, IsIgnored ? 1 : 0),
                     [&](StringRef Top) { return isUnder(Target, Top) || isUnder(Top, Target); }))
      return false;
    Walked.push_back(Target);
    return true;
  };
  for (std::deque<std::string> Pending{Directory.str()}; !Pending.empty(); Pending.pop_front()) {
    const std::string &Folder = Pending.front();
    if (Folder == Directory || holds(Folder, ".git"))
      Ignored.insert_range(ignoredUnder(Folder));
    std::error_code Error;
    for (fs::directory_iterator Entry(Folder, Error, /*follow_symlinks=*/false), End;
         !Error && Entry != End && MaxEntries > 0; Entry.increment(Error), --MaxEntries) {
      const std::string &Path = Entry->path();
      if (Ignored.contains(Path))
        continue;
      if (Entry->type() == fs::file_type::directory_file) {
        if (!isOutsideProject(Path))
          Pending.push_back(Path);
      } else if (Entry->type() == fs::file_type::regular_file || fs::is_regular_file(Path)) {
        Found.Files.push_back(Path);
      } else if (fs::is_directory(Path) && !isOutsideProject(Path) && LeadsElsewhere(Path)) {
        Pending.push_back(Path);
      }
    }
    if (Error)
      Found.Unreadable.push_back({Folder, Error.message()});
  }
  llvm::sort(Found.Files);
  return Found;
}

} // namespace smem::tool
