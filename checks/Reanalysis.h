// Parses and analyses a file again with edits in memory, to confirm them.
#pragma once

#include "checks/TargetAnalysis.h"
#include "checks/fixes/confirm/Reanalyzer.h"

namespace smem {

class Reanalysis : public Reanalyzer {
public:
  /// `Before` is what came of `Unedited`. `StepsSpent` counts the work on all fixes of the file.
  Reanalysis(Parsers &Parsing, const TargetCode &Unedited, const TargetReport &Before,
             const AnalysisOptions &Options, std::vector<std::string> OtherTargets,
             uint64_t &StepsSpent);

  const Analysis &original() const { return Original; }
  std::optional<Analysis> withEdits(llvm::ArrayRef<Edit> Edits) override;
  std::optional<std::vector<Location>> racesInFull(llvm::ArrayRef<Edit> Edits,
                                                   const std::string &Kernel) override;
  Analysis unedited(const std::string &Kernel) override;
  bool suitsAllUsers(llvm::ArrayRef<Edit> Edits) override;
  bool isCutShort() const override;

private:
  /// Into `Edited`, unless that holds them already. False if nothing can be parsed.
  bool parse(llvm::ArrayRef<Edit> Edits);
  Analysis analyze(const TargetCode &Code, std::set<std::string> Kernels);
  bool suitsKernels(llvm::ArrayRef<Edit> Edits);
  bool suitsHostPass(llvm::ArrayRef<Edit> Edits);

  Parsers &Parsing;
  const TargetCode &Unedited;
  const TargetReport &Before;
  const AnalysisOptions &Options;
  std::vector<std::string> OtherTargets;
  uint64_t &StepsSpent;
  Analysis Original;

  std::vector<Edit> LastEdits;
  std::unique_ptr<ParsedFile> EditedParse;
  std::optional<TargetCode> Edited;
  std::set<std::string> TooLargeToRun;
  std::optional<unsigned> HostErrors; ///< With no edits; counted on first need.
};

/// Whether edits that were confirmed elsewhere do no harm to `Code`, and leave no fault at
/// `Mended`.
bool suitsFile(Parsers &Parsing, const TargetCode &Code, const AnalysisOptions &Options,
               std::vector<std::string> OtherTargets, llvm::ArrayRef<Edit> Edits,
               const Location &Mended);

} // namespace smem
