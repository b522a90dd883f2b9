// The commands, and the parsing of their options (see Options.td).
#pragma once

#include "tool/run/Lint.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Option/OptTable.h"

namespace smem::tool {

enum OptionId : uint8_t {
  OPT_INVALID = 0,
#define OPTION(...) LLVM_MAKE_OPT_ID(__VA_ARGS__),
#include "tool/Options.inc"
#undef OPTION
};

enum class ExitStatus : uint8_t { Clean = 0, Findings = 1, Failed = 2 };

struct Arguments {
  llvm::opt::InputArgList Options;
  std::vector<std::string> Inputs;
  std::optional<std::vector<std::string>> CompilerFlags; ///< Those after `--`.
};

/// Takes the arguments after the program's name.
ExitStatus runCommandLine(llvm::ArrayRef<const char *> Words);

/// Reads the options that all commands which analyse files have in common.
llvm::Expected<LintRequest> lintRequestFrom(const Arguments &Given);

llvm::Expected<ExitStatus> runLint(const Arguments &Given);
llvm::Expected<ExitStatus> runExplain(const Arguments &Given);
llvm::Expected<ExitStatus> runMap(const Arguments &Given);
llvm::Expected<ExitStatus> runVerify(const Arguments &Given);
llvm::Expected<ExitStatus> runTranslateDb(const Arguments &Given);

} // namespace smem::tool
