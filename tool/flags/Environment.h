// The headers that the active Python or conda environment has installed.
#pragma once

#include <string>
#include <vector>

namespace smem::tool {

struct Environment {
  /// The include folders of each library, which are searched together.
  std::vector<std::vector<std::string>> Libraries;
  std::vector<std::string>
      NvidiaPackages; ///< pip's parts of the CUDA Toolkit, each with an `include`.
};

/// That of `VIRTUAL_ENV`, of `CONDA_PREFIX`, or else of the `python3` on the path. Python is not
/// run.
const Environment &activeEnvironment();

} // namespace smem::tool
