// What to analyse a file for, and all that comes of it.
#pragma once

#include "checks/model/Finding.h"
#include "checks/model/Gap.h"
#include "checks/model/Layout.h"
#include "checks/model/Proof.h"
#include "checks/model/Summary.h"
#include "llvm/ADT/STLExtras.h"

namespace smem {

struct AnalysisOptions {
  CheckSet Enabled = CheckSet::defaults();
  bool Possible = false;     ///< Also report faults that rest on a guess.
  bool ShowsAssumed = false; ///< With `Possible`, also those that an assumption excuses.
  bool StrictAlias = false;  ///< `smem-extern-alias.Strict`.
  bool WantFixes = true;
  bool FixesAreOnlyNotes = false; ///< Nothing will apply them, so the search for them is brief.
  bool SeesOneFile = false;       ///< Nothing will check a fix against the project's other files.
  bool WantLayouts = false;
  unsigned Effort = 1;              ///< Multiplies the limits on work.
  std::string Kernels;              ///< Globs of those to analyse; empty for all.
  std::vector<std::string> Targets; ///< As in `sm_90a`; empty if the build names none.
  /// Those that set `__CUDA_ARCH__`, as `arch=compute_75` does for `code=sm_86`; empty if the same.
  std::vector<std::string> VirtualTargets;

  const std::vector<std::string> &compiledTargets() const {
    return VirtualTargets.empty() ? Targets : VirtualTargets;
  }
};

/// From best to worst.
enum class KernelStatus : uint8_t { Checked, Partial, Uninstantiated, Skipped };

/// One kernel as it is written, whatever the number of its instantiations.
struct KernelReport {
  std::string Name;
  Location Where;
  KernelStatus Status = KernelStatus::Checked;
  std::vector<Note> Reasons; ///< Why it is not `checked`, the gravest first.
  PropertySet Proved;
  std::vector<std::string> Assumptions;
  bool IsLaunched = false; ///< By the file, with template arguments that are no guess.
  BlockOrigin Block = BlockOrigin::Guessed;
  std::vector<std::string> Entries; ///< The functions that other files can call to launch it.
  std::string Through;              ///< The main file that it was analysed in; set by the tool.
  bool IsGuessed = false;           ///< As in `Coverage`.
  GoalOutcomes Goals;
};

/// Keeps what is proved of both, and what either assumes. A file that only includes a kernel has
/// nothing to say beside one that launches it.
template <typename Outcome> void joinProofs(Outcome &Kept, const Outcome &Other) {
  Kept.Block = std::max(Kept.Block, Other.Block);
  if (Kept.IsLaunched && !Other.IsLaunched)
    return;
  if (std::exchange(Kept.IsLaunched, Other.IsLaunched) != Other.IsLaunched) {
    Kept.Proved = Other.Proved;
    Kept.Assumptions.clear();
  }
  Kept.Proved &= Other.Proved;
  for (const std::string &Assumed : Other.Assumptions)
    if (!llvm::is_contained(Kept.Assumptions, Assumed))
      Kept.Assumptions.push_back(Assumed);
}

/// The finding of `smem-not-analyzed` or `smem-partly-analyzed` for a kernel that is not `checked`.
Finding coverageFinding(const KernelReport &Kernel);

/// Something that the analysis asked about other files.
struct Question {
  Symbol About;
  bool IsForDefiners = false;
  std::string AnswerDigest;
};

struct FileReport {
  std::vector<Finding> Findings;
  std::vector<KernelReport> Kernels; ///< Those that can reach shared memory.
  /// The others, so that every `__global__` of a project can be accounted for.
  std::vector<KernelReport> KernelsWithoutSharedMemory;
  std::vector<Layout> Layouts;
  /// Errors in the source that nvcc would give too, or that a missing header causes, and that no
  /// finding explains. For the plugin, which shows them in place of Clang's own.
  std::vector<Note> CompilerErrors;
  /// The files that were read, and those that were looked for in vain.
  std::vector<std::string> Dependencies;
  std::vector<Question> Questions; ///< The report holds as long as the answers do; set by the tool.
  std::vector<Note> Remarks;       ///< The macros that were taken from build files.
  Summary ForOthers;
  std::string SolverFailure; ///< Why nothing is proved; empty if the solver did its part.
};

/// For a report with a `SolverFailure`.
std::string solverWarning(const FileReport &Report);

} // namespace smem
