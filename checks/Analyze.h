// The one entry to the analysis, for the tool and the plugin alike.
#pragma once

#include "checks/model/Report.h"
#include "llvm/Support/Error.h"

namespace smem {

/// How to parse one file.
struct ParseRequest {
  std::string File;               ///< Absolute.
  std::string Directory;          ///< What relative paths in `Flags` start from.
  std::vector<std::string> Flags; ///< The project's own, in Clang's spelling: -I, -D, -std.
  std::string Toolkit;            ///< The CUDA Toolkit's root; empty for the built-in declarations.
  std::string CacheDirectory;     ///< For precompiled leading includes; empty for no cache.
};

/// Parses for the newest of `Options.Targets`. Leaves NOLINT to the caller. An error means that
/// the run itself failed, as on a bad flag; errors in the source are part of the report.
llvm::Expected<FileReport> analyze(const ParseRequest &Request, const AnalysisOptions &Options);

} // namespace smem
