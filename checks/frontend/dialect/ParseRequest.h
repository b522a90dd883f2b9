// How to parse one file.
#pragma once

#include "checks/model/Location.h"
#include <string>
#include <vector>

namespace smem {

/// A macro that a build file gives, where no compile database says how this file is built.
struct BuildMacro {
  std::string Name;
  std::string Value; ///< With its `=`; empty if it has none.
  Location Where;
  bool IsCertain = false; ///< It is given to this file under no condition.

  std::string flag() const { return "-D" + Name + Value; }
};

struct ParseRequest {
  std::string File;               ///< Absolute.
  std::string Directory;          ///< What relative paths in `Flags` start from.
  std::vector<std::string> Flags; ///< The project's own, in Clang's spelling: -I, -D, -std.
  std::string Toolkit;            ///< The CUDA Toolkit's root; empty for the built-in declarations.
  std::string CacheDirectory;     ///< For precompiled leading includes; empty for no cache.
  bool IsHostPass = false;        ///< The project's own files see no `__CUDA_ARCH__`.
  bool PassesForNvcc = true; ///< A file that tests only for Clang's CUDA mode does not find it.
  std::vector<BuildMacro> BuildMacros; ///< Those that `Flags` do not settle.
};

} // namespace smem
