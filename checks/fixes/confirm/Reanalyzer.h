// What confirming a fix needs from the rest of the analysis.
#pragma once

#include "checks/model/ObservedFault.h"
#include "checks/model/Report.h"

namespace smem {

struct Analysis {
  FileReport Report; ///< With no fixes attached, and with witnesses.
  std::vector<ObservedFault> Faults;
  bool RepeatsPast = true; ///< Each run that had ended before the edit has ended after it.
};

/// Analyses one file again, under all default checks and `--possible`, whichever the user chose.
/// Edits are applied in memory; they are sorted and do not overlap.
class Reanalyzer {
public:
  virtual ~Reanalyzer() = default;

  /// Repeats every run that was made before the edits. Empty if the file parses worse, or if the
  /// analysis fails outright.
  virtual std::optional<Analysis> withEdits(llvm::ArrayRef<Edit> Edits) = 0;
  /// Where races remain with the edits once every instantiation and launch of `Kernel` has run.
  /// None are listed if all had run already; empty if there are too many to run.
  virtual std::optional<std::vector<Location>> racesInFull(llvm::ArrayRef<Edit> Edits,
                                                           const std::string &Kernel) = 0;
  /// As `withEdits`, for one kernel as it is.
  virtual Analysis unedited(const std::string &Kernel) = 0;
  /// What no run shows: whether the edits suit all code of the file that they reach, on every
  /// input, in the host pass and for the other targets.
  virtual bool suitsAllUsers(llvm::ArrayRef<Edit> Edits) = 0;
  /// Whether `withEdits` has begun to refuse for the cost.
  virtual bool isCutShort() const = 0;
};

} // namespace smem
