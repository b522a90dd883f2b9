// Finds the code that a test of `__CUDA_ARCH__` keeps from this parse.
#pragma once

#include "checks/frontend/dialect/UserText.h"

namespace smem {

class ParsedFile;

/// One branch of a conditional.
struct HiddenText {
  TextSpan Body;
  Location Where;          ///< Its directive.
  std::string NewerTarget; ///< One that is likely to show it; empty if only older ones would.
};

/// Also follows macros that are defined under such a test. Code for the host alone is left out.
std::vector<HiddenText> hiddenByArchitecture(ParsedFile &Parsed, llvm::StringRef Target);

} // namespace smem
