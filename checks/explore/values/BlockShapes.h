// What a kernel's own code says about the block that it expects.
#pragma once

#include "checks/model/Kernel.h"
#include <set>

namespace llvm {
class Value;
} // namespace llvm

namespace smem {

class KernelCode;

struct BlockExpectations {
  std::array<bool, 3> UsesAxis{}; ///< Of `threadIdx`.
  /// It has a block barrier or works out its warp's index, so one warp is not all it is meant for.
  bool ManyWarps = false;
  uint32_t RowLength = 0;       ///< The `N` of `threadIdx.y * N + threadIdx.x`, if it has one.
  std::vector<int64_t> Numbers; ///< Those that it compares with, divides by or sizes arrays with.
  /// The fields that it halves with no rounding up, and so takes to be even.
  std::set<size_t> HalvedFields;
};

BlockExpectations expectationsOf(const KernelCode &Code);

/// The index of the parameter's field that `Operand` is, if it is one.
std::optional<size_t> anyFieldOf(const llvm::Value *Operand, const Kernel &Subject);
/// The same, but only of an integer.
std::optional<size_t> fieldOf(const llvm::Value *Operand, const Kernel &Subject);

/// For a kernel with no launch in sight; the likeliest first.
std::vector<Dim3> guessBlockShapes(const Kernel &Subject, const BlockExpectations &Expected);

} // namespace smem
