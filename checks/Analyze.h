// The one entry to the analysis, for the tool and the plugin alike.
#pragma once

#include "checks/OtherFiles.h"
#include "checks/model/Report.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace smem {

/// Leaves NOLINT to the caller. An error means that the run itself failed, as on a bad flag; errors
/// in the source are part of the report. `Others` is null where only this file can be seen.
llvm::Expected<FileReport> analyze(const ParseRequest &Request, const AnalysisOptions &Options,
                                   OtherFiles *Others);

/// For a file that includes what the fixes of other files edit. The report's findings are those of
/// `Fixed` whose fix would harm this file, or would leave their fault in it.
llvm::Expected<FileReport> vetFixes(const ParseRequest &Request, const AnalysisOptions &Options,
                                    OtherFiles *Others, llvm::ArrayRef<Finding> Fixed);

/// Reads only the host code, into the report's `ForOthers`.
llvm::Expected<FileReport> summarize(ParseRequest Request, const AnalysisOptions &Options);

} // namespace smem
