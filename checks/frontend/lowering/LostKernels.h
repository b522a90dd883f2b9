// Accounts for the kernels that an error kept out of the AST, so that none looks clean.
#pragma once

#include "checks/frontend/lowering/KernelFinder.h"

namespace smem {

class Mentions;

/// Adds to `Kernels`, which are those of the AST, each other one that might use shared memory.
/// `HostFunctions` are the definitions that Clang took for the host's.
void addLostKernels(std::vector<FoundKernel> &Kernels,
                    llvm::ArrayRef<const clang::FunctionDecl *> HostFunctions, ParsedFile &Parsed,
                    Mentions &Shared);

} // namespace smem
