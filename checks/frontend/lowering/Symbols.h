// The names by which other parses and other files know a function.
#pragma once

#include "checks/model/Summary.h"

namespace clang {
class FunctionDecl;
} // namespace clang

namespace smem {

/// Joins a kernel to its launches.
std::string kernelSymbol(const clang::FunctionDecl &Kernel);

Symbol symbolOf(const clang::FunctionDecl &Function);

/// Other files can call an inline function or a template too, but they compile their own copy.
bool isOfferedToOtherFiles(const clang::FunctionDecl &Function);

} // namespace smem
