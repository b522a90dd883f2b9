// Knows a finding again after the code around it has changed: baselines and fingerprints.
#pragma once

#include "tool/report/Formats.h"

namespace smem::tool {

/// One for each finding, in order. They differ from each other, and hold no line number.
std::vector<std::string> fingerprintsOf(const ReportInput &Input);

/// The text of a baseline that accepts every finding.
std::string baselineOf(const ReportInput &Input);

/// A finding with no line number.
struct Signature {
  std::string Check;
  std::string File; ///< From the repository's root.
  std::string Kernel;
  std::string Variable;
  std::string Code; ///< Its line, with no white space and no `//` comment.
};

class Baseline {
public:
  static llvm::Expected<Baseline> read(llvm::StringRef Path);

  /// The findings that the baseline does not account for. Each entry accounts for one.
  std::vector<Finding> newFindings(const ReportInput &Input) const;

private:
  std::vector<Signature> Entries;
};

} // namespace smem::tool
