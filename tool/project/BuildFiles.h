// The macros that a project's CMake files, Makefiles and setup.py give. Nothing in them is run.
#pragma once

#include "checks/frontend/dialect/ParseRequest.h"
#include "llvm/ADT/StringMap.h"

namespace smem::tool {

/// A macro as one build file gives it.
struct GivenMacro {
  BuildMacro Macro;    ///< It is certain if no condition stands around it.
  std::string OnlyFor; ///< If it is for one target of several, the text that lists its sources.
};

std::vector<GivenMacro> macrosInCMake(llvm::StringRef File, llvm::StringRef Text);
std::vector<GivenMacro> macrosInMakefile(llvm::StringRef File, llvm::StringRef Text);
std::vector<GivenMacro> macrosInPython(llvm::StringRef File, llvm::StringRef Text);

class BuildFiles {
public:
  /// Those of the folders from `File`'s up to `Root`, each name once.
  std::vector<BuildMacro> macrosFor(llvm::StringRef File, llvm::StringRef Root);

private:
  const std::vector<GivenMacro> &macrosOfFolder(llvm::StringRef Folder);

  llvm::StringMap<std::vector<GivenMacro>> ByFolder;
};

} // namespace smem::tool
