// Turns a launch, or the lack of one, into the concrete values to run a kernel with.
#pragma once

#include "checks/explore/values/BlockShapes.h"
#include "checks/model/Launch.h"

namespace smem {

struct Scenario {
  ConcreteLaunch Values;
  std::vector<std::pair<std::string, int64_t>> Guesses;

  /// As in `n = 256, rows = 8`; empty if the source gives every value.
  std::string describeGuesses() const;
  /// Whether no guessed number is above a warp's size.
  bool isSmall() const;
};

struct LaunchPlan {
  std::shared_ptr<const Launch> Source; ///< With an unknown for each argument that it left open.
  std::vector<std::vector<int64_t>> Assignments;
  std::vector<Scenario> Scenarios; ///< The most typical first.
  /// The block is a guess that nothing ties to the arguments.
  bool BlockIsFree = false;
  bool BytesAreFree = false; ///< The same of a term of the byte count.
  uint64_t Effort = 0;       ///< What the planning took, in nodes of host expressions evaluated.

  bool hasLaunch() const { return !Source->Site.empty(); }
};

/// `Given` is null if no launch is in sight.
LaunchPlan planLaunch(const KernelCode &Code, const BlockExpectations &Expected,
                      const Launch *Given);

} // namespace smem
