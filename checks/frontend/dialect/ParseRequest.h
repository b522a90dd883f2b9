// How to parse one file.
#pragma once

#include <string>
#include <vector>

namespace smem {

struct ParseRequest {
  std::string File;               ///< Absolute.
  std::string Directory;          ///< What relative paths in `Flags` start from.
  std::vector<std::string> Flags; ///< The project's own, in Clang's spelling: -I, -D, -std.
  std::string Toolkit;            ///< The CUDA Toolkit's root; empty for the built-in declarations.
  std::string CacheDirectory;     ///< For precompiled leading includes; empty for no cache.
  bool IsHostPass = false;        ///< The project's own files see no `__CUDA_ARCH__`.
  bool PassesForNvcc = true; ///< A file that tests only for Clang's CUDA mode does not find it.
};

} // namespace smem
