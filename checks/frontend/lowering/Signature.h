// Reads what a kernel's declaration says: its names, parameters and launch attributes.
#pragma once

#include "checks/model/Kernel.h"

namespace clang {
class FunctionDecl;
} // namespace clang

namespace smem {

void describeSignature(const clang::FunctionDecl &Definition, Kernel &Lowered);

} // namespace smem
