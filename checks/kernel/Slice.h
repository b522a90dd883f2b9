// Leaves out of a run whatever cannot affect what the run is for.
#pragma once

#include "checks/model/Run.h"
#include "llvm/ADT/DenseSet.h"

namespace llvm {
class Instruction;
} // namespace llvm

namespace smem {

class KernelCode;

/// A branch that is not in the slice goes straight to where its paths meet.
struct Slice {
  llvm::DenseSet<const llvm::Instruction *> Kept;
  /// Those of `Kept` whose result, or whose stored value, is needed too, and not only their place.
  llvm::DenseSet<const llvm::Instruction *> WithValue;

  bool contains(const llvm::Instruction *Inst) const { return Kept.contains(Inst); }
};

Slice sliceOf(const KernelCode &Code, Detail Level);

/// What the operands of `Test` are computed from, and then what decides whether it runs. The
/// nearest come first.
std::vector<const llvm::Instruction *> instructionsBehind(const KernelCode &Code,
                                                          const llvm::Instruction &Test);

/// The shared variables whose contents decide where, or whether, a site runs; see `storageBit`.
uint64_t variablesBehind(const KernelCode &Code, SiteId Place);

} // namespace smem
