// Turns constant tables of shared addresses back into the locals that they were written as.
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace smem {

/// Clang fills `int *halves[] = {tile, tile + 64}` from a constant global. A shared address is no
/// constant, though: it belongs to one block.
void localizePointerTables(llvm::Function &Kernel);

} // namespace smem
