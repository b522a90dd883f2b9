// Reads the block that a kernel's cub collectives are instantiated for.
#pragma once

#include "checks/model/Kernel.h"
#include "llvm/ADT/ArrayRef.h"

namespace clang {
class Decl;
} // namespace clang

namespace smem {

/// Empty if there are none among `Reachable`, or if they disagree.
std::optional<Dim3> cubBlockOf(llvm::ArrayRef<clang::Decl *> Reachable);

} // namespace smem
