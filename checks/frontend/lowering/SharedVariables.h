// Finds the shared variables that a lowered kernel uses, and lays them out.
#pragma once

#include "checks/frontend/lowering/Lowering.h"

namespace clang {
class CodeGenerator;
} // namespace clang

namespace smem {

struct BuildMode {
  bool IsDebug = false;       ///< `-G`.
  bool IsRelocatable = false; ///< `-rdc=true`.
};

/// Each with the name of its global, which stays its own when modules are linked. They come file by
/// file, in the order of their declarations.
using SharedDeclarations = std::vector<std::pair<const clang::VarDecl *, std::string>>;

void noteSharedVariables(clang::CodeGenerator &Generator, SharedDeclarations &Shared);

/// Places the variables as nvcc 13 does. None of that is promised.
void layOutSharedVariables(const SharedDeclarations &Shared, const SharedUse &InFile,
                           BuildMode Mode, Kernel &Lowered);

} // namespace smem
