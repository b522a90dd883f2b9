// Finds the shared variables that a lowered kernel uses, and lays them out.
#pragma once

#include "checks/model/Kernel.h"

namespace clang {
class CodeGenerator;
} // namespace clang

namespace smem {

/// Static variables go in declaration order at their own alignment, as nvcc places them.
void layOutSharedVariables(clang::CodeGenerator &Generator, Kernel &Lowered);

} // namespace smem
