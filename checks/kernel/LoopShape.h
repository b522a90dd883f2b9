// Works out how a loop counts, so that a run can skip the part that only repeats itself.
#pragma once

#include "checks/simulator/compile/SlotMap.h"

namespace llvm {
class ICmpInst;
class Loop;
} // namespace llvm

namespace smem {

struct LoopShape {
  LoopRecord Record; ///< Without its slots.
  /// Its one exit test, whose two sides close in at a steady rate; null if it has no such test.
  const llvm::ICmpInst *Test = nullptr;
};

LoopShape shapeOf(const llvm::Loop &Around, const KernelCode &Code, const Slice &Kept);

} // namespace smem
