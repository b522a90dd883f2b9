// The runs that have come nearest to one goal, from which the next is bred.
#pragma once

#include "checks/explore/Runner.h"
#include "checks/explore/mutation/Mutator.h"

namespace smem {

struct Probe {
  Candidate Values;
  TracedRun Result;

  bool hasEnded() const { return Result.Record.End == Ending::Finished; }
};

class Population {
public:
  struct Member {
    const Probe *Made = nullptr;
    const llvm::Instruction *Obstacle = nullptr; ///< The test or the assertion that stopped it.
    /// How many of the goal's guards it came to, and how late the assertion is that it failed.
    std::pair<size_t, size_t> Progress;
    size_t Breadth = 0; ///< The ways and the sites that it ran. They tell of flags set on the way.
  };

  /// With no goal, the aim is only to pass the assertions.
  Population(const KernelCode &Code, const std::optional<GoalKey> &Aim);

  /// True if it came nearer than all others that ended as it did.
  bool add(const Probe &Made);
  bool empty() const { return Ended.empty() && Stopped.empty(); }
  const Member &pick(Mutator &Chance) const;
  /// What turned away the nearest run that came to its end; null if there is none.
  const llvm::Instruction *obstacle() const {
    return Ended.empty() ? nullptr : Ended.front().Obstacle;
  }

private:
  /// The blocks whose branches decide whether the goal is reached, the nearest first.
  std::vector<const llvm::BasicBlock *> Guards;
  std::vector<Member> Ended;
  std::vector<Member> Stopped; ///< By an assertion, or by the limit on steps.
};

} // namespace smem
