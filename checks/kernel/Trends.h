// How each value of a loop changes from round to round.
#pragma once

#include "checks/kernel/LoopShape.h"

namespace smem {

struct Trend {
  enum Category : uint8_t {
    Fixed,    ///< The same throughout the loop.
    Periodic, ///< The same as `Period` rounds before.
    Linear,   ///< A constant more than `Period` rounds before.
    Fresh,    ///< New input.
    Irregular,
  };

  Category Kind = Fixed;
  uint32_t Period = 1;
  int64_t Rate = 0;        ///< What a linear value grows by in a period; zero if not known.
  bool FromCyclic = false; ///< It depends on a value that has yet to be seen to come round.
  bool FromMemory = false; ///< It depends on shared or local memory, which the loop may change.

  bool operator==(const Trend &) const = default;
};

class Trends {
public:
  /// Looks only at the instructions of `Kept`.
  Trends(const llvm::Loop &Around, const KernelCode &Code, const Slice &Kept);

  Trend of(const llvm::Value *Operand) const { return Known.lookup(Operand); }
  /// Whether a value of the loop's header grows by the same amount each round.
  bool isCounter(const llvm::PHINode &Carried) const;
  /// Whether the instruction compares two values of which one is linear and neither is worse.
  bool comparesSteadily(const llvm::Instruction &Inst) const;

private:
  Trend ofCarried(const llvm::PHINode &Carried) const;
  Trend ofRead(const llvm::Instruction &Inst, const llvm::Value *Pointer) const;
  Trend ofLinearArithmetic(const llvm::Instruction &Inst, Trend Joined) const;
  Trend compute(const llvm::Instruction &Inst) const;

  const llvm::Loop &Around;
  const KernelCode &Code;
  llvm::DenseMap<const llvm::Value *, Trend> Known;
};

} // namespace smem
