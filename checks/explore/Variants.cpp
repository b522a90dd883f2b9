#include "checks/explore/Variants.h"
#include "checks/explore/Refutation.h"
#include "llvm/ADT/STLExtras.h"

namespace smem {

/// Each costs a run, and there are about this many generations of GPU.
static constexpr unsigned MaxVariantsTried = 8;

bool fitsInAnotherVariant(const Fault &Found, Trials &Runs, const BlockExpectations &Expected,
                          const Launch &Own, llvm::ArrayRef<Launch> All) {
  const Sighting &Seen = Found.Seen;
  const ConcreteLaunch &Values = Found.Witness.Values;
  if ((Seen.Id != Check::OutOfBounds && Seen.Id != Check::LaunchSize) ||
      (!Values.BlockGuessed && !Values.BytesGuessed))
    return false;
  unsigned Tried = 0;
  return llvm::any_of(All, [&](const Launch &Other) {
    if (&Other == &Own || Other.Site != Own.Site || Tried++ >= MaxVariantsTried)
      return false;
    const LaunchPlan Plan = planLaunch(Runs.Machine.code(), Expected, &Other);
    if (Plan.Scenarios.empty())
      return false;
    Trials Theirs(Runs.Machine, Runs.Reached, Plan, Runs.StepsPerRun);
    const RunRecord &Typical = Theirs.run(0, Fill::Small).Result;
    return Typical.End != Ending::Rejected && Typical.Stats[Seen.Site].Executions != 0 &&
           !shows(Typical, Seen);
  });
}

} // namespace smem
