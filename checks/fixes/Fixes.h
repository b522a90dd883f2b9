// Proposes edits for findings, and keeps those that a second analysis confirms.
#pragma once

#include "checks/model/Report.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace clang {
class ASTContext;
} // namespace clang

namespace smem {

struct Reanalysis {
  FileReport Report; ///< With no fixes attached, and with witnesses.
  unsigned ParseErrors = 0;
};

/// What a re-analysis looks for. A fix must bring in no fault, whichever checks the user chose.
inline AnalysisOptions confirmationOptions(AnalysisOptions Options) {
  for (const CheckInfo &Info : allChecks())
    if (Info.OnByDefault)
      Options.Enabled.set(Info.Id);
  Options.Enabled.set(Check::ExitBeforeBarrier);
  Options.Possible = true;
  Options.WantFixes = false;
  Options.WantLayouts = false;
  return Options;
}

/// Analyses the same file under `confirmationOptions`, with edits applied in memory. They are
/// sorted and do not overlap, and there may be none. Empty if the analysis fails outright.
using Reanalyze = llvm::function_ref<std::optional<Reanalysis>(llvm::ArrayRef<Edit>)>;

/// Gives each finding its confirmed fix, or a note on what to do by hand. An edit that a finding
/// already carries is a proposal, and is confirmed like the rest. `IsCutShort` tells whether
/// `Again` has begun to refuse for the cost.
void attachFixes(FileReport &Report, unsigned ParseErrors, clang::ASTContext &AST, Reanalyze Again,
                 llvm::function_ref<bool()> IsCutShort);

} // namespace smem
