// The forms that a report can take, one to a file.
#pragma once

#include "tool/run/Lint.h"

namespace smem::tool {

class SourceFiles;

struct ReportInput {
  const LintResult &Result;
  SourceFiles &Sources;
  std::string Root;     ///< The repository, for the formats whose paths start there.
  bool Verbose = false; ///< Text also names parse errors, and kernels not fully checked.
};

using ReportWriter = void (*)(llvm::raw_ostream &, const ReportInput &);

void writeText(llvm::raw_ostream &Stream, const ReportInput &Input);
void writeJson(llvm::raw_ostream &Stream, const ReportInput &Input);
void writeSarif(llvm::raw_ostream &Stream, const ReportInput &Input);
void writeGitHub(llvm::raw_ostream &Stream, const ReportInput &Input);
void writeGitLab(llvm::raw_ostream &Stream, const ReportInput &Input);

llvm::StringRef nameOf(KernelStatus Status);

/// The kernels that are `partial` or `uninstantiated`, and why. No finding mentions them.
std::vector<Note> coverageNotes(const FileReport &Report);
/// What is proved of each kernel, and what it assumes.
std::vector<Note> proofNotes(const FileReport &Report);

/// The message, then a line for each note, for formats that have no notes.
std::string messageWithNotes(const Finding &Fault, llvm::StringRef Root);

/// Writes each byte for which `IsSpecial` holds as `%XX`.
std::string percentEscaped(llvm::StringRef Text, llvm::function_ref<bool(char)> IsSpecial);

/// One line: the findings, the kernels by status, and the files.
std::string summaryOf(const LintResult &Result);

} // namespace smem::tool
