#include "checks/model/Libraries.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace smem {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

static bool holdsOthersCode(llvm::StringRef Folder) {
  std::string Name = Folder.lower();
  std::erase_if(Name, [](char C) { return C == '_' || C == '-'; });
  return llvm::is_contained<llvm::StringRef>({"thirdparty", "3rdparty", "external", "externals",
                                              "extern", "vendor", "vendored", "deps", "subprojects",
                                              "submodules", "sitepackages", "distpackages"},
                                             Name);
}

std::string homeOf(llvm::StringRef Path) {
  llvm::SmallString<256> Real(Path);
  (void)fs::real_path(Path, Real);
  for (llvm::StringRef Folder = Real; !Folder.empty(); Folder = path::parent_path(Folder))
    if (holdsOthersCode(path::filename(Folder)) || fs::exists(Folder + "/.git"))
      return Folder.str();
  return "";
}

bool isLibraryFile(llvm::StringRef File, llvm::StringRef Own) {
  const std::string Home = homeOf(File);
  const std::string OwnHome = homeOf(Own);
  // A folder that only gathers several repositories owns what is in each of them.
  return Home != OwnHome && (!OwnHome.empty() || holdsOthersCode(path::filename(Home)));
}

} // namespace smem
