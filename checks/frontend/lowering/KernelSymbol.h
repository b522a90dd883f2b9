// The name that joins a lowered kernel to its launches.
#pragma once

#include <string>

namespace clang {
class FunctionDecl;
} // namespace clang

namespace smem {

/// Differs between overloads and between instantiations.
std::string kernelSymbol(const clang::FunctionDecl &Kernel);

} // namespace smem
