// Joins the source of a witness's kernel to its IR, which says who gets where.
#pragma once

#include "checks/fixes/source/Gap.h"
#include "checks/kernel/convergence/Convergence.h"
#include "checks/model/Evidence.h"

namespace smem::fixes {

class KernelFlow {
public:
  KernelFlow(std::shared_ptr<const KernelCode> Code, const Evidence &Witness, const Places &Source)
      : Code(std::move(Code)), Witness(Witness), Source(Source) {}

  /// The first that runs after `Place`; null if the rest of its block has none.
  const llvm::Instruction *instructionAfter(const Gap &Place);
  /// One that the same threads reach, unless a statement just before `Place` jumps. Null if the
  /// place is dead in this instantiation.
  const llvm::BasicBlock *blockAt(const Gap &Place);
  /// Those of the statement after `Place`.
  std::vector<const Site *> sitesOf(const Gap &Place);
  Convergence &threads();

  std::shared_ptr<const KernelCode> Code;

private:
  bool isInStatement(const llvm::Instruction &Inst, const Gap &Place);
  const llvm::Instruction *firstOf(const Gap &Place);

  const Evidence &Witness;
  const Places &Source;
  /// Outermost first, as far as they stay in the user's code.
  llvm::DenseMap<const llvm::MDNode *, llvm::SmallVector<clang::SourceLocation, 4>> Frames;
  std::optional<Convergence> Threads;
};

} // namespace smem::fixes
