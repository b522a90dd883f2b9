// The one table that says which observations become findings.
#pragma once

#include "checks/verdict/Case.h"

namespace smem {

/// From the strongest to the weakest.
enum class Outcome : uint8_t {
  Report,
  Open,     ///< It may be a fault or an effect of an approximation, so the kernel is `partial`.
  Possible, ///< It is a fault only for values that the kernel may not be meant for.
  Dismiss,
};

struct Policy {
  llvm::StringLiteral Name;
  Outcome Gives;
  Answer (*Applies)(const Case &);
  llvm::StringLiteral Reason;
  llvm::StringLiteral Assumes = ""; ///< What the kernel then assumes of its input.
};

/// These look at one witness, so another witness of the same fault may pass them.
llvm::ArrayRef<Policy> witnessPolicies();
/// These weigh the best witness against the other runs.
llvm::ArrayRef<Policy> faultPolicies();

struct Ruling {
  Outcome Result = Outcome::Report;
  const Policy *By = nullptr;   ///< Null if no policy applies.
  std::optional<Request> Needs; ///< The run that `By` waits for; the result is open until then.
};

/// The first policy that applies decides.
Ruling applyPolicies(llvm::ArrayRef<Policy> Policies, const Case &Given);

/// Whether a fault is only possible for want of knowing which sizes and blocks are meant.
bool turnsOnMeaning(const Ruling &Ruled);

/// For an observation that is only possible: whether a later policy keeps it from being shown.
Answer isHiddenEvenAsPossible(const Case &Given);

/// Whether the policy that made a fault only possible says no more than that other values avoid it.
bool isMerelyAvoidable(const Ruling &Ruled);

} // namespace smem
