#include "checks/verdict/Case.h"
#include "llvm/ADT/STLExtras.h"

namespace smem {

FaultKey Case::key() const {
  FaultKey Key{Seen->Id, Seen->Where, {}, Seen->Facts.Missing};
  if (standsAtLaunch(Seen->Id))
    Key.Other = userLocation(launch().Source->Site);
  else if (Seen->Facts.First)
    Key.Other = userLocation(Seen->Facts.First->Stack);
  return Key;
}

/// A barrier that did not run is as much a cause of a race as the accesses are, and a store that
/// did not run is the cause of an uninitialised read.
static Basis causesOf(const Case &Given) {
  const Observation &Seen = *Given.Seen;
  return Seen.On.all() | Seen.Garbage.WriteGuards | (isRace(Seen.Id) ? Given.From->SyncGuards : 0);
}

const Meaning *Case::meaning() const {
  const auto Found = launch().Meanings.find(sites());
  return Found == launch().Meanings.end() ||
                 (Found->second.IsOnlyWitness && Found->second.Witness != TrialIndex)
             ? nullptr
             : &Found->second;
}

bool Case::restsOnGuess() const {
  return (causesOf(*this) & basis::Guess) != 0 || values().BlockGuessed ||
         (Seen->Id == Check::LaunchSize && values().BytesGuessed);
}

bool Case::isEmptyProblem() const {
  return values().BytesGuessed && values().DynamicBytes == 0 &&
         llvm::is_contained(llvm::make_second_range(scenario().Guesses), 0);
}

bool Case::ranOnceInLoop(SiteId Site) const {
  return Instance->Sites[Site].IsInLoop && llvm::all_of(launch().Trials, [&](const Trial &Made) {
           return llvm::all_of(Made.Runs, [&](const Run &Each) {
             return Each.Stats[Site].Executions <= Each.Stats[Site].Threads;
           });
         });
}

bool Case::restsOnInput() const {
  return (causesOf(*this) & (isOverrun(Seen->Id) ? basis::Data : basis::Input)) != 0;
}

} // namespace smem
