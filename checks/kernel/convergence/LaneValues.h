// Evaluates index arithmetic for every thread of a block at once.
#pragma once

#include "checks/model/Kernel.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/Constants.h"
#include <map>

namespace smem {

class LaneValues {
public:
  /// A value outside `Divergent` that cannot be computed gets a number that `Sample` picks.
  LaneValues(const llvm::DenseSet<const llvm::Value *> &Divergent, const Dim3 &Block,
             unsigned Sample)
      : Divergent(Divergent), Block(Block), Sample(Sample) {}

  struct Result {
    std::vector<llvm::Constant *> ByThread; ///< Empty if it cannot be computed.
    bool IsSampled = false;

    bool agreesInEachWarp() const;
  };

  const Result &of(const llvm::Value &Number);

private:
  Result compute(const llvm::Instruction &Inst);

  const llvm::DenseSet<const llvm::Value *> &Divergent;
  Dim3 Block;
  unsigned Sample;
  std::map<const llvm::Value *, Result> Known;
};

} // namespace smem
