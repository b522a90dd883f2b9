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

/// Places the variables as nvcc 13 does. None of that is promised.
void layOutSharedVariables(clang::CodeGenerator &Generator, const SharedUse &InFile, BuildMode Mode,
                           Kernel &Lowered);

} // namespace smem
