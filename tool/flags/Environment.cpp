#include "tool/flags/Environment.h"
#include "tool/support/Paths.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

namespace smem::tool {

using llvm::StringRef;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

static std::string prefixOf(StringRef Program) {
  return path::parent_path(path::parent_path(Program)).str();
}

static std::string activePrefix() {
  for (const StringRef Variable : {"VIRTUAL_ENV", "CONDA_PREFIX"})
    if (const std::string Prefix = llvm::sys::Process::GetEnv(Variable).value_or("");
        !Prefix.empty())
      return absoluteFrom(currentDirectory(), Prefix);
  const llvm::ErrorOr<std::string> Python = llvm::sys::findProgramByName("python3");
  return Python ? prefixOf(absoluteFrom(currentDirectory(), *Python)) : "";
}

static void addLibrary(Environment &Found, std::vector<std::string> Folders) {
  // The system's own folder is searched anyway.
  const auto IsUseless = [](const std::string &Folder) {
    return !fs::is_directory(Folder) || Folder == "/usr/include";
  };
  if (IsUseless(Folders.front()))
    return;
  std::erase_if(Folders, IsUseless);
  Found.Libraries.push_back(std::move(Folders));
}

static Environment readEnvironment() {
  Environment Found;
  const std::string Prefix = activePrefix();
  if (Prefix.empty())
    return Found;
  // A virtual environment has no `Python.h`, which lies with the interpreter that it links to.
  const std::string Base = prefixOf(realPath(Prefix + "/bin/python3"));
  for (const std::string &Version : entriesOf(Prefix + "/lib")) {
    if (!path::filename(Version).starts_with("python3"))
      continue;
    const std::string Packages = Version + "/site-packages";
    const std::string Python = Base + "/include/" + path::filename(Version).str();
    const std::string Torch = Packages + "/torch/include";
    const std::string Cutlass = Packages + "/cutlass_library/source";
    addLibrary(Found, {Torch, Torch + "/torch/csrc/api/include", Python, Prefix + "/include"});
    addLibrary(Found, {Cutlass + "/include", Cutlass + "/tools/util/include"});
    for (const std::string &Package : entriesOf(Packages + "/nvidia"))
      if (fs::is_directory(Package + "/include"))
        Found.NvidiaPackages.push_back(Package);
  }
  for (const std::string &Package : Found.NvidiaPackages)
    addLibrary(Found, {Package + "/include"});
  addLibrary(Found, {Prefix + "/include"});
  return Found;
}

const Environment &activeEnvironment() {
  static const Environment Active = readEnvironment();
  return Active;
}

} // namespace smem::tool
