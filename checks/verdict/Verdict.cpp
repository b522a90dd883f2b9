#include "checks/verdict/Verdict.h"
#include "checks/verdict/Assumptions.h"
#include "checks/verdict/Causes.h"
#include "checks/verdict/Wording.h"
#include "llvm/ADT/STLExtras.h"

namespace smem {

/// Whether guessed template arguments are at fault can be told only once every guess has run.
static void compareGuessedInstances(const Ledger &Book, std::vector<Judgement> &All,
                                    bool ShowsPossible) {
  const auto IsGuessed = [](const InstanceRecord &Instance) {
    return Instance.Subject->GuessedTemplateArguments;
  };
  const auto IsInQuestion = [&](const Judgement &Each) {
    return Each.Ruled.Result == Outcome::Report && IsGuessed(*Each.Of.Instance);
  };
  std::map<FaultKey, std::set<const InstanceRecord *>> Showing;
  for (const Judgement &Each : llvm::make_filter_range(All, IsInQuestion))
    Showing[Each.Of.key()].insert(Each.Of.Instance);
  // Arguments that only drop the code at fault, as under `if constexpr`, do not clear it.
  const auto Peers = [&](const Case &Given) -> size_t {
    const auto HasSite = [&](const InstanceRecord &Other, SiteId Site) {
      return Site == NoSite || std::ranges::count(Other.Sites, Given.Instance->Sites[Site].Identity,
                                                  &SiteRecord::Identity) != 0;
    };
    return llvm::count_if(Book.Instances, [&](const InstanceRecord &Other) {
      return IsGuessed(Other) && HasSite(Other, Given.Seen->Site) &&
             HasSite(Other, Given.Seen->OtherSite);
    });
  };
  for (Judgement &Each : All)
    if (IsInQuestion(Each) && Showing[Each.Of.key()].size() < Peers(Each.Of)) {
      Each.Of.SparesAnInstance = true;
      Each.Ruled = applyPolicies(faultPolicies(), Each.Of);
      Each.IsShown = ShowsPossible;
    }
}

/// One for each check and place, and the surer if two launches give it.
static std::vector<Finding> distinct(llvm::ArrayRef<Finding> All) {
  std::vector<Finding> Kept;
  for (const Finding &Found : All) {
    const auto Known = llvm::find_if(Kept, [&](const Finding &Other) {
      return Other.Id == Found.Id && Other.Where == Found.Where;
    });
    if (Known == Kept.end())
      Kept.push_back(Found);
    else if (Known->Possible && !Found.Possible)
      *Known = Found;
  }
  return Kept;
}

Verdict decide(const Ledger &Book, const AnalysisOptions &Options) {
  Verdict Result;
  Judge InTurn(Options.Possible);
  for (const InstanceRecord &Instance : Book.Instances)
    for (size_t Index = 0; Index < Instance.Launches.size(); ++Index)
      llvm::append_range(Result.Judgements, InTurn.conclude(Instance, Index));
  compareGuessedInstances(Book, Result.Judgements, Options.Possible);
  Result.Owed = obligationsOf(Book, Result.Judgements);

  // Nothing can be called unused while some of the kernel is unseen.
  for (Judgement &Each : Result.Judgements)
    Each.IsShown &= !claimsAbsence(Each.Of.Seen->Id) || Result.Owed.Covered.Gaps.empty();
  Result.Findings = distinct(Book.StaticFindings);
  for (const auto &Group : groupByCause(Result.Judgements, std::mem_fn(&Judgement::IsShown)))
    Result.Findings.push_back(findingOf(Group));
  stateAssumptions(Book, Result.Findings, Result.Owed.Covered.Assumptions, Options.ShowsAssumed);
  std::erase_if(Result.Findings, [&](const Finding &Found) {
    return !Options.Enabled.contains(Found.Id) || (Found.Possible && !Options.Possible);
  });
  return Result;
}

KernelStatus statusOf(const Coverage &Covered) {
  const auto Has = [&](GapKind Kind) {
    return std::ranges::count(Covered.Gaps, Kind, &Gap::Kind) != 0;
  };
  if (Covered.Gaps.empty())
    return KernelStatus::Checked;
  // Past an unknown call the kernel did run, though the shared memory may all be behind it.
  if (Covered.AnyExercised || Has(GapKind::UnknownInstruction) || Has(GapKind::UnseenHelper))
    return KernelStatus::Partial;
  return Has(GapKind::NotCompiled) && !Has(GapKind::ParseError) ? KernelStatus::Uninstantiated
                                                                : KernelStatus::Skipped;
}

} // namespace smem
