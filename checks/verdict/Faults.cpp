#include "checks/verdict/Faults.h"
#include "checks/verdict/Causes.h"
#include "checks/verdict/Wording.h"
#include "llvm/ADT/STLExtras.h"

namespace smem {

static Tier tierOf(const Judgement &Judged) {
  if (Judged.Ruled.Result == Outcome::Report)
    return Tier::Default;
  return Judged.Ruled.Result == Outcome::Possible ? Tier::Possible : Tier::Undecided;
}

/// Whether the run has another fault, of a kind that no order of the threads would mend.
static bool isBrokenAnyway(const Case &Given) {
  return llvm::any_of(Given.From->Observations, [&](const Observation &Other) {
    const bool IsByInput = (Other.On.all() & basis::Input) != 0;
    return Other.Id != Given.Seen->Id && !IsByInput &&
           (Other.Id == Check::OutOfBounds ||
            (Other.Id == Check::WriteRace && Other.Race.Because == Harmless::No));
  });
}

static bool isExcused(const Judgement &Judged) {
  return tierOf(Judged) != Tier::Default &&
         (!isMerelyAvoidable(Judged.Ruled) || isBrokenAnyway(Judged.Of));
}

std::vector<ObservedFault> faultsAmong(llvm::ArrayRef<Judgement> All) {
  // A race that a wrong index seems to explain still shows how wide a barrier has to be.
  std::vector<std::vector<const Judgement *>> Groups;
  for (const bool OfRaces : {false, true})
    llvm::append_range(Groups, groupByCause(All, [&](const Judgement &Each) {
                         const Check Id = Each.Of.Seen->Id;
                         return Each.Ruled.Result != Outcome::Dismiss && isRace(Id) == OfRaces &&
                                (Each.Ruled.Result == Outcome::Report ||
                                 !Each.Of.isEmptyProblem()) &&
                                !claimsAbsence(Id) && Id != Check::BankConflict;
                       }));
  std::vector<ObservedFault> Faults;
  for (const std::vector<const Judgement *> &Group : Groups) {
    // Instantiations and launches repeat one another.
    std::set<std::tuple<FaultKey, uint64_t, uint64_t, Tier, bool>> Listed;
    for (const Judgement *Each : Group) {
      const auto IdentityOf = [&](SiteId Site) {
        return Site == NoSite ? 0 : Each->Of.Instance->Sites[Site].Identity;
      };
      if (Listed
              .emplace(Each->Of.key(), IdentityOf(Each->Of.Seen->Site),
                       IdentityOf(Each->Of.Seen->OtherSite), tierOf(*Each), isExcused(*Each))
              .second)
        Faults.push_back(
            {findingOf(*Each), tierOf(*Each), Each == Group.front(), isExcused(*Each)});
    }
  }
  return Faults;
}

} // namespace smem
