// Bounds an index by putting each of its variables at the edge that its guards allow.
#pragma once

#include "checks/explore/sizes/Atoms.h"
#include "checks/kernel/KernelCode.h"
#include "llvm/IR/Operator.h"

namespace smem {

/// Arithmetic is taken not to overflow.
class IndexBounds {
public:
  IndexBounds(const KernelCode &Code, Atoms &Known);

  Polynomial polynomialOf(const llvm::Value &Number);
  /// In bytes.
  std::optional<Polynomial> offsetOf(const llvm::GEPOperator &Element,
                                     const llvm::DataLayout &Layout);
  /// No less than `Index` is whenever `Place` runs, with no variable left. Empty if none is found.
  std::optional<Polynomial> upperBound(const Polynomial &Index, const llvm::BasicBlock &Place);

private:
  using Facts = std::vector<Polynomial>; ///< Each is at least zero.

  Polynomial expand(const llvm::Instruction &Inst);
  void addFacts(const llvm::Value &Condition, bool Holds, Facts &Given);
  Facts factsAt(const llvm::BasicBlock &Place);
  std::optional<Polynomial> maximize(const Polynomial &Sum, const Facts &Given);
  std::optional<Polynomial> largestOf(llvm::ArrayRef<const llvm::Value *> Choices, int64_t Sign,
                                      const Facts &Given);
  std::vector<Polynomial> loopBounds(const llvm::PHINode &Counter, int64_t Sign,
                                     const Facts &Given);
  std::vector<Polynomial> ownBounds(const llvm::Value &Variable, int64_t Sign, const Facts &Given);
  bool isNonNegative(const Polynomial &Sum, const Facts &Given);

  const KernelCode &Code;
  Atoms &Known;
  llvm::DenseMap<const llvm::Value *, Polynomial> Expanded;
  std::array<const llvm::Value *, 3> ThreadIndices{}; ///< The one read that stands for each axis.
  unsigned StepsLeft = 0;
};

} // namespace smem
