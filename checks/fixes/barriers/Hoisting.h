// Rearranges code so that a barrier stands outside a condition that only some threads meet.
#pragma once

#include "checks/fixes/Proposal.h"
#include "checks/fixes/barriers/Barriers.h"

namespace smem::fixes {

/// The gap before the `if`, when `Place` is in the branch of a plain `if` that has no `else`.
std::optional<Gap> beforeOwningIf(const Gap &Place);

/// A condition that is tested on both sides of a barrier.
struct RepeatedCondition {
  std::string Setup; ///< Saves its value if a second test might differ; else empty.
  std::string Test;

  /// `Code` under the condition.
  std::string guard(llvm::StringRef Code, const clang::FunctionDecl &Function) const;
};

/// `Between` runs between the tests. Empty if the condition cannot be spelled.
std::optional<RepeatedCondition> repeatCondition(const clang::Expr &Condition,
                                                 const clang::Stmt &Between,
                                                 const clang::FunctionDecl &Function,
                                                 const Places &Source);

/// New text for the statement after a gap, in two parts that the barrier is to separate.
struct Halves {
  std::string Declaration; ///< Of what both use.
  std::string Before;
  std::string After;
};

/// Cuts the `if` around `Place` in two, with the barrier between. If `Split` is given, it replaces
/// the statement after `Place`. No edits if that cannot be done safely.
std::vector<Edit> divideIf(const FixRequest &Request, const Gap &Place, Scope Group,
                           const std::optional<Halves> &Split = std::nullopt);

/// Moves an earlier `if (c) return;` of the same block to after a barrier at `Place`, and puts what
/// lies between under `!c`.
std::vector<Edit> postponeReturn(const FixRequest &Request, const Gap &Place, Scope Group);

} // namespace smem::fixes
