// The commits and waits that a kernel has, and how the file would write another.
#pragma once

#include "checks/fixes/Proposal.h"

namespace smem::fixes {

/// A commit, or a wait for groups.
struct Step {
  /// The outermost statement that does nothing else, be it a wrapper's call or a macro.
  Gap Statement;
  std::vector<Gap> Levels; ///< Down to the instruction itself.
  int64_t Pending = 0;     ///< The groups that a wait leaves.

  /// Where a wait's count is written, outermost first.
  std::optional<Span> count() const;
};

/// `Kind` is `Effect::Commit` or `Effect::WaitGroups`, for the queue that the witness lacks a wait
/// on.
std::vector<Step> stepsOf(const FixRequest &Request, Effect Kind);

/// Spells steps in the dialect of the statement that issues an operation.
class StepWriter {
public:
  StepWriter(const FixRequest &Request, Gap Issue) : Request(Request), Issue(std::move(Issue)) {}

  bool isLibraryCopy() const;
  /// The collective wait that belongs to such a `memcpy_async`; empty if `Place` cannot name it.
  std::string libraryWait(const Gap &Place) const;
  std::string commit() const;
  std::string wait(const std::string &Pending) const;
  /// Also for what has not been committed.
  std::string waitForAll() const;
  std::string proxyFence() const;

private:
  std::string assembly(const llvm::Twine &Instructions, const llvm::Twine &Operands = "") const;
  Mode queue() const;
  /// Those of `cuda_pipeline.h`.
  bool usesPrimitives() const;
  std::string prefix() const;
  std::string callOfWrapper(const std::string &Instruction, const std::string &Count) const;

  const FixRequest &Request;
  Gap Issue;
};

} // namespace smem::fixes
