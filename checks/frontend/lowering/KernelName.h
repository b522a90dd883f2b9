// Names a kernel as its author thinks of it.
#pragma once

#include <string>

namespace clang {
class FunctionDecl;
} // namespace clang

namespace smem {

/// Unqualified, and without template arguments. A generic entry, which only hands on to a class
/// from another file, is named with that class: `device_kernel<GemmUniversal>`.
std::string kernelName(const clang::FunctionDecl &Instance);

} // namespace smem
