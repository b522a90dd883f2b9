// Tells the branches on `blockIdx` that go in every block as they do at the grid's corners.
#pragma once

namespace llvm {
class Instruction;
} // namespace llvm

namespace smem {

class KernelCode;

/// For a branch whose condition `Held` in every corner of the grid, or in none: whether that is so
/// in the blocks between them too. It is for `<` between sums and products of the index.
bool isDecidedAtCorners(const llvm::Instruction &Branch, bool Held, const KernelCode &Code);

} // namespace smem
