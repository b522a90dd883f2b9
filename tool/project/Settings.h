// What the command line says about how each file is to be analysed.
#pragma once

#include "checks/model/Report.h"

namespace smem::tool {

struct ProjectSettings {
  std::string Database;                          ///< `-p`; empty to look for one.
  std::optional<std::vector<std::string>> Flags; ///< Those after `--`, as typed.
  std::string CudaPath;
  std::string Checks;             ///< Globs, applied on top of the configuration.
  std::optional<unsigned> Effort; ///< From the command line, which wins over a `.clang-tidy`.
  /// What a file starts from. `Targets`, if there are any, replace those of its flags.
  AnalysisOptions Analysis;
};

} // namespace smem::tool
