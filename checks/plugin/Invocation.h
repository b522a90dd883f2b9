// Recovers, from the parse that clang-tidy has set up, how to run a parse of our own.
#pragma once

#include "checks/frontend/dialect/ParseRequest.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace smem {

ParseRequest requestFrom(const clang::Preprocessor &PP);

/// Empty if the command line names none.
std::vector<std::string> targetsFrom(const clang::Preprocessor &PP);

} // namespace smem
