// Follows a file's includes through the project, and finds the include folders that no flag names.
#pragma once

#include "checks/Analyze.h"
#include "tool/project/Outline.h"
#include "llvm/ADT/StringSet.h"

namespace smem::tool {

struct Inclusion {
  llvm::StringSet<> Files; ///< The file and the project headers that it reaches, by real path.
  std::vector<std::string> FoundFlags; ///< For the folders that were found.
  bool MayInvolveKernel = false;
};

class IncludeFinder {
public:
  /// With `FindFolders`, an include that the flags do not resolve is looked for in the project.
  Inclusion follow(const ParseRequest &Request, bool FindFolders);

  const Outline &outlineOf(llvm::StringRef File) { return Known.of(File); }

  const std::string &projectRootFor(llvm::StringRef File);
  /// The files of the project that `File` belongs to.
  const std::vector<std::string> &projectFilesOf(llvm::StringRef File);

private:
  Outlines Known;
  llvm::StringMap<std::string> RootByDirectory;
  llvm::StringMap<std::vector<std::string>> FilesByRoot;
};

} // namespace smem::tool
