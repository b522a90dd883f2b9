#include "checks/verdict/Judgements.h"
#include "checks/verdict/Causes.h"
#include "checks/verdict/Replays.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace smem {

/// Lower for the witness that proves more.
static auto weaknessOf(const Judgement &Witness) {
  const Case &Given = Witness.Of;
  const bool IsPlainest = Given.meaning() && Given.meaning()->Witness == Given.TrialIndex;
  return std::tuple(Witness.Ruled.Result, !Witness.Ruled.Needs, Given.restsOnGuess(), !IsPlainest,
                    Given.trial().Input == Fill::NotANumber,
                    (Given.Seen->On.Address & basis::Guess) != 0, Given.restsOnInput(),
                    Given.Seen->AfterLeftLoop, Given.From->End == Ending::Rejected,
                    Given.isEmptyProblem());
}

/// In the order first seen, with uninitialised reads last: those are costly to confirm, and the
/// work is better spent on the others.
static std::vector<Judgement> bestWitnesses(const InstanceRecord &Instance, size_t LaunchIndex) {
  std::vector<Judgement> Best;
  std::map<FaultSites, size_t> Positions;
  const auto Consider = [&](size_t TrialIndex, const Run &Made) {
    for (const Observation &Seen : Made.Observations) {
      const Case Given{&Instance, LaunchIndex, TrialIndex, &Made, &Seen};
      const Judgement Witness{Given, applyPolicies(witnessPolicies(), Given)};
      const auto [Known, IsNew] = Positions.try_emplace(Given.sites(), Best.size());
      if (IsNew)
        Best.push_back(Witness);
      else if (weaknessOf(Witness) < weaknessOf(Best[Known->second]))
        Best[Known->second] = Witness;
    }
  };
  for (const auto [Index, Made] : llvm::enumerate(Instance.Launches[LaunchIndex].Trials))
    for (const Run *Each : Made.runsAndFullReplays())
      Consider(Index, *Each);
  const auto IsRead = [](const Judgement &Each) {
    return Each.Of.Seen->Id == Check::UninitializedRead;
  };
  const auto Reads = llvm::filter_to_vector<0>(Best, IsRead);
  std::erase_if(Best, IsRead);
  llvm::append_range(Best, Reads);
  return Best;
}

Judgement Judge::judge(Judgement Witness) const {
  const FaultKey Key = Witness.Of.key();
  Witness.Of.IsEstablished = Established.contains(Key);
  Witness.Of.WasDiscarded = Discarded.contains(Key);
  if (Witness.Ruled.Result == Outcome::Report)
    Witness.Ruled = applyPolicies(faultPolicies(), Witness.Of);
  Witness.IsShown = Witness.Ruled.Result == Outcome::Report;
  if (Witness.Ruled.Result != Outcome::Possible)
    return Witness;
  const Meaning *Meant = turnsOnMeaning(Witness.Ruled) ? Witness.Of.meaning() : nullptr;
  const std::string Assumption = Meant ? Meant->Condition : Witness.Ruled.By->Assumes.str();
  if (ShowsPossible || !Assumption.empty()) {
    const Answer Hidden = isHiddenEvenAsPossible(Witness.Of);
    if (const auto *Needed = std::get_if<Request>(&Hidden))
      Witness.Ruled.Needs = *Needed;
    else
      Witness.IsShown = !std::get<bool>(Hidden);
    if (Witness.IsShown)
      Witness.Assumption = Assumption;
  }
  return Witness;
}

std::optional<Request> Judge::nextRequest(const InstanceRecord &Instance,
                                          size_t LaunchIndex) const {
  std::optional<Request> ForPossible;
  for (const Judgement &Witness : bestWitnesses(Instance, LaunchIndex)) {
    Ruling Ruled = judge(Witness).Ruled;
    if (Ruled.Needs && std::holds_alternative<ReplayRequest>(Ruled.Needs->What) &&
        Ruled.Needs->Need == Urgency::Usual && Replayed.contains(Witness.Of.key()))
      Ruled.Needs->Need = Urgency::Spare;
    if (Ruled.Needs && Ruled.Result != Outcome::Possible)
      return Ruled.Needs;
    if (!ForPossible)
      ForPossible = Ruled.Needs;
  }
  return ForPossible;
}

std::optional<Case> Judge::nextUnexplained(const InstanceRecord &Instance, size_t LaunchIndex,
                                           const std::set<FaultSites> &Asked) const {
  std::vector<Judgement> All = bestWitnesses(Instance, LaunchIndex);
  for (Judgement &Each : All)
    Each = judge(Each);
  const auto Counts = [](const Judgement &Each) {
    // An index from input may simply be out of range for some sizes.
    return Each.Ruled.Result == Outcome::Report ||
           (turnsOnMeaning(Each.Ruled) && Each.Of.restsOnGuess() &&
            (Each.Of.Seen->On.Address & basis::Data) == 0);
  };
  for (const auto &Group : groupByCause(All, Counts))
    if (const auto &[Cause, Ruled, IsShown, Assumption] = *Group.front();
        Ruled.Result != Outcome::Report && infoOf(Cause.Seen->Id).OnByDefault &&
        !Asked.contains(Cause.sites()))
      return Cause;
  return std::nullopt;
}

std::vector<Judgement> Judge::conclude(const InstanceRecord &Instance, size_t LaunchIndex) {
  std::vector<Judgement> All = bestWitnesses(Instance, LaunchIndex);
  for (Judgement &Each : All)
    Each = judge(Each);
  for (const Judgement &Each : All) {
    if (Each.Ruled.Result == Outcome::Possible && Each.Ruled.By->Applies == isReadDiscarded)
      Discarded.insert(Each.Of.key());
    if (!Each.Of.trial().Replays.empty())
      Replayed.insert(Each.Of.key());
    // A race that only rode on another must stand alone where that other is absent.
    if (Each.Ruled.Result == Outcome::Report && !Instance.Subject->GuessedTemplateArguments &&
        !isReadUnfollowed(Each.Of))
      Established.insert(Each.Of.key());
  }
  return All;
}

} // namespace smem
