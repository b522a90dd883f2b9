// What the launches and instantiations of one kernel share in their search by mutation.
#pragma once

#include "checks/explore/mutation/Mutator.h"
#include "llvm/ADT/DenseMap.h"

namespace smem {

class Pursuits {
public:
  explicit Pursuits(uint64_t Steps) : Granted(Steps) {}

  /// The steps that one more attempt at the goal may take; zero if it is not worth one.
  uint64_t begin(GoalId Aim);
  void spend(uint64_t Steps) { Spent += Steps; }
  uint64_t stepsSpent() const { return Spent; }
  void dropReached(llvm::ArrayRef<Goal> OfInstance);

  /// Keeps the run that got to the most sites, since its values may get as far in the next.
  void keepSeed(const KernelCode &Code, const LaunchRecord &Launched);
  /// Those that were kept, as far as `Launched` admits them.
  std::vector<Candidate> seedsFor(const KernelCode &Code, const BlockExpectations &Expected,
                                  const LaunchRecord &Launched) const;

private:
  struct Seed {
    size_t Sites = 0;
    std::shared_ptr<const Launch> Source;
    Candidate Values;
    std::map<uint64_t, InputChoices> InputWords; ///< By the site's identity.
  };

  uint64_t Granted;
  uint64_t Spent = 0;
  llvm::DenseMap<GoalId, unsigned> Attempts;
  std::vector<Seed> Seeds;
};

} // namespace smem
