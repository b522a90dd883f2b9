// Works out how a loop's rounds differ, so that a run can skip those that only repeat others.
#pragma once

#include "checks/kernel/Slice.h"

namespace llvm {
class Loop;
class PHINode;
class Value;
} // namespace llvm

namespace smem {

/// Which threads must go round a loop together.
enum class LoopScope : uint8_t { Thread, Warp, Block };

/// How a value that one round hands to the next changes.
enum class Carry : uint8_t {
  Counter, ///< By the same amount each round.
  Cyclic,  ///< It may come round again, like the index of a pipeline's stage.
  Input,   ///< With new input, so that any value is as good as another.
  Irregular,
  Unneeded, ///< No shared address and no branch depends on it.
};

/// Two sides of a comparison that move apart, or together, at a steady rate.
struct SteadyComparison {
  const llvm::Instruction *At = nullptr;
  const llvm::Value *Left = nullptr;
  const llvm::Value *Right = nullptr; ///< Null for zero.
  bool IsUnsigned = false;
  bool EndsLoop = false;
};

struct LoopShape {
  LoopScope Scope = LoopScope::Thread;
  bool HasSites = false; ///< It touches shared memory or syncs.
  /// The rounds after which it may repeat itself; zero if none may ever be skipped.
  uint32_t Period = 0;
  /// For as long as no comparison changes sides, and the cyclic values come round, each period
  /// makes the shared accesses and the syncs of the one before.
  bool Repeats = false;
  /// It writes local or global memory that an address depends on, and skipping would miss that.
  bool WritesState = false;

  std::vector<SteadyComparison> Comparisons;
  llvm::DenseMap<const llvm::PHINode *, Carry> Carried;
  /// If the block goes round together, the branches that compare the round with a bound.
  llvm::DenseSet<const llvm::BasicBlock *> TileTests;
  /// The shared accesses that do not keep to the same places, as those to a tile do.
  llvm::DenseSet<const llvm::Instruction *> Sweeping;
};

/// How often the way back is taken by the time that the body has begun to run twice.
uint64_t repeatsForTwoRounds(const llvm::Loop &Around);

/// An instruction that stands where the loop does in the source.
const llvm::Instruction *placeOf(const llvm::Loop &Around);

/// `Addresses` is the least slice that runs the loop.
LoopShape shapeOf(const llvm::Loop &Around, const KernelCode &Code, const Slice &Addresses);

} // namespace smem
