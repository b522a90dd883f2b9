#include "checks/explore/aimed/Meaning.h"
#include "checks/explore/aimed/Objections.h"
#include "checks/explore/values/AdmittedValues.h"
#include "checks/explore/values/Scenario.h"
#include "checks/model/DebugPlaces.h"
#include "checks/model/Profile.h"
#include "checks/solver/Algebra.h"
#include "checks/verdict/Refutation.h"
#include "llvm/IR/Instructions.h"
#include <numeric>

namespace smem {
namespace {

/// The first scenarios differ in kind: typical, tiny, large, and not round.
constexpr size_t VariedScenarios = 8;
constexpr size_t MaxAssumptionsTried = 12;
constexpr unsigned MaxBisections = 16;

class MeaningSearch {
public:
  MeaningSearch(const Case &Fault, AimedSearch &Search, uint64_t Steps)
      : Fault(Fault), Seen(*Fault.Seen), Search(Search), Symbolic(Search.Symbolic),
        Runs(Search.Runs), Record(Runs.Record), Source(*Record.Source), Witness(Fault.scenario()),
        Input(Fault.trial().Input), Limit(Runs.Simulation.stepsSpent() + Steps),
        Admitted(Source, Search.Budget), Quantities(relevantQuantities()),
        Suspected(canBeRuledOut(Seen.Id)
                      ? Symbolic.faultAt(propertyOf(Seen.Id), Seen.Site, Seen.OtherSite)
                      : Term()) {
    CountsEmptyProblems = llvm::all_of(
        Record.Trials, [&](const Trial &Made) { return !isFaulty(Made) || isEmpty(Made); });
  }

  std::optional<Meaning> run() {
    if (llvm::none_of(Record.Trials, [&](const Trial &Made) { return refutes(Fault, Made); }) &&
        isSureIn(sitesRun()))
      return Meaning{.IsMeant = true, .Witness = Fault.TrialIndex};
    if (isSureInCaseOfBytes())
      return Meaning{.IsMeant = true,
                     .Why = Note{userLocation(Source.Site),
                                 "the code before this launch chooses that count for such values"},
                     .Witness = Fault.TrialIndex};
    return tryAssumptions();
  }

private:
  /// The first acceptable one that excludes the fault. If the source objects to all of them, the
  /// fault is meant once it is sure in the case of one objection.
  std::optional<Meaning> tryAssumptions() {
    std::vector<Objection> Against;
    std::vector<Assumption> Tried;
    size_t Shown = Fault.TrialIndex;
    while (Tried.size() < MaxAssumptionsTried) {
      if (isSpent())
        return std::nullopt;
      const std::vector<Assumption> Fitting = assumptionsBetween(
          numbersOf(&MeaningSearch::isFaulty), numbersOf(&MeaningSearch::isClean), Quantities,
          Search.Expected.Numbers);
      const auto Next = llvm::find_if(
          Fitting, [&](const Assumption &Each) { return !llvm::is_contained(Tried, Each); });
      if (Next == Fitting.end())
        break;
      const auto Excludes = [&](const Objection &Each) {
        return Symbolic.Searcher.isImpossible(Each.Case && Symbolic.Block.Host.of(holds(*Next)));
      };
      if (llvm::any_of(Against, Excludes)) {
        Tried.push_back(*Next);
        continue;
      }
      if (llvm::any_of(*Next, [&](const Clause &Part) { return findEdge(*Next, Part); }))
        continue;
      Tried.push_back(*Next);
      if (isTracing())
        llvm::errs() << "  assuming " << spell(*Next) << '\n';
      if (!suffices(*Next))
        continue;
      const std::vector<Objection> Own =
          objectionsTo(*Next, numbersOf(&MeaningSearch::isFaulty),
                       numbersOf(&MeaningSearch::isClean), Source, Symbolic);
      if (Own.empty() && !isSpent())
        return Meaning{
            .Condition = spell(*Next), .IsCode = isCode(*Next), .Witness = nearestFault(*Next)};
      Shown = Against.empty() ? nearestFault(*Next) : Shown;
      for (const Objection &Each : Own)
        if (std::ranges::count(Against, Each.Case, &Objection::Case) == 0)
          Against.push_back(Each);
    }
    // An instruction for a whole warp says that sizes are whole warps, whatever less is checked.
    if (Fault.Seen->Id == Check::InvalidOperation && Fault.Seen->IsOfWarp)
      return std::nullopt;
    // With no launch in sight, the guessed block may be what leaves a case no room.
    for (const Objection &Each : Against)
      if (!Source.Site.empty() && isSureIn(Each.Case))
        return Meaning{.IsMeant = true, .Why = Each.Shown, .Witness = Shown};
    return std::nullopt;
  }

  bool isSpent() const { return Runs.Simulation.stepsSpent() >= Limit || Search.Budget.isSpent(); }
  const Scenario &scenarioOf(const Trial &Made) const {
    return Record.Scenarios[Made.ScenarioIndex];
  }
  bool isEmpty(const Trial &Made) const {
    return llvm::is_contained(llvm::make_second_range(scenarioOf(Made).Guesses), 0);
  }

  /// It differs from the witness only in what an assumption can speak of.
  bool isComparable(const Trial &Made) const {
    return (Made.Input == Input || !Fault.restsOnInput()) &&
           (CountsEmptyProblems || !isEmpty(Made)) &&
           (!Source.Site.empty() || scenarioOf(Made).Values.Block == Witness.Values.Block);
  }
  bool isFaulty(const Trial &Made) const {
    return isComparable(Made) && shows(Made, Seen) &&
           (isOverrun(Seen.Id) || !overrunsByGuess(Record, Made));
  }
  bool isClean(const Trial &Made) const { return isComparable(Made) && refutes(Fault, Made); }

  Assignments numbersOf(bool (MeaningSearch::*Test)(const Trial &) const) const {
    Assignments All;
    for (const Trial &Made : Record.Trials)
      if ((this->*Test)(Made) && !llvm::is_contained(All, scenarioOf(Made).Numbers))
        All.push_back(scenarioOf(Made).Numbers);
    return All;
  }

  /// Those that bear on the block, the bytes, or on where and whether a shared access is made.
  std::vector<Quantity> relevantQuantities() const {
    std::vector<Quantity> All = quantitiesOf(Fault.subject(), Source);
    std::erase_if(All, [&](const Quantity &Each) {
      return !Each.IsOfBlock && llvm::none_of(Each.Value.unknowns(), [&](unsigned Index) {
        return threadsOf(Source).unknowns().contains(Index) ||
               Symbolic.Block.DynamicBytes.dependsOn(Symbolic.Block.Host.Unknowns[Index]) ||
               Symbolic.bearsOnAccesses(Symbolic.Block.Host.Unknowns[Index]);
      });
    });
    return All;
  }

  static bool isCode(const Assumption &Assumed) {
    return llvm::all_of(Assumed, [](const Clause &Part) {
      return Part.Of->IsWrittenAtLaunch && (!Part.Other || Part.Other->IsWrittenAtLaunch);
    });
  }

  /// A buffer that some sizes fill may be copied out whole, for a reader that knows where it ends.
  bool onlyCopiesGarbage() const {
    const llvm::Instruction &Read = *Symbolic.Thread.Code.Sites[Seen.Site].Inst;
    return Seen.Id == Check::UninitializedRead &&
           llvm::all_of(Read.users(), llvm::IsaPred<llvm::StoreInst>);
  }

  /// Sizes that arrive apart may be related where they are made, as a count and its factors are,
  /// and then hardly any guess is one that is meant. An overrun is avoided by small ones all the
  /// same.
  bool mayNeedRelatedSizes() const {
    std::set<unsigned> Sizes;
    for (const Quantity &Each : Quantities)
      Sizes.merge(Each.Value.unknowns());
    if (Seen.Id != Check::UninitializedRead)
      return Sizes.size() > 2 && !isOverrun(Seen.Id) && (Seen.On.Address & basis::Guess) != 0;
    for (const auto [Index, Value] : llvm::enumerate(Symbolic.Block.Host.Unknowns))
      if (Symbolic.bearsOnOutput(Value))
        Sizes.insert(Index);
    return Sizes.size() > 1;
  }

  Term sitesRun() {
    Term All = Symbolic.Table.constant(1);
    for (const SiteId Place : {Seen.Site, Seen.OtherSite})
      if (Place != NoSite) {
        const Term Own =
            Symbolic.Thread.Paths.runs(*Symbolic.Thread.Code.Sites[Place].Inst->getParent());
        All = All && (Place == Seen.Site ? Own : Symbolic.ofOther(Own));
      }
    return All;
  }

  /// The witness with other numbers.
  Scenario like(Assignment Numbers) const {
    Scenario Next = withNumbers(Runs.Simulation.code(), Search.Expected, Source, Witness, Numbers);
    Next.IsAimed = true;
    return Next;
  }

  const Trial *runNear(const std::vector<int64_t> &Wanted, const HostExpr &Condition) {
    const auto Numbers = isSpent() ? std::nullopt : Admitted.where(Condition).nearest(Wanted);
    return Numbers ? &Record.Trials[Runs.challenge(like(*Numbers), Input)] : nullptr;
  }

  const Trial *runWhere(Term Condition, const Scenario &Near) {
    return isSpent() ? nullptr
                     : Search.run(Search.solveNear(Condition, Near, Nearness::Rough), Near, Input,
                                  /*IsChallenge=*/true);
  }

  std::vector<Scenario> variedScenarios() const {
    std::vector<Scenario> All{Witness};
    for (const Scenario &Each : llvm::ArrayRef(Record.Scenarios).take_front(VariedScenarios))
      All.emplace_back(like(Each.Numbers)).Values.Block = Each.Values.Block;
    return All;
  }

  /// The faulty trial that lies just outside a bound, or else the witness.
  size_t nearestFault(const Assumption &Assumed) const {
    for (const Clause &Part : Assumed)
      for (const auto [Index, Made] : llvm::enumerate(Record.Trials))
        if ((Part.Kind == Relation::AtMost || Part.Kind == Relation::AtLeast) && isFaulty(Made) &&
            Part.Of->Value.evaluate(scenarioOf(Made).Numbers) ==
                Part.Constant + (Part.Kind == Relation::AtMost ? 1 : -1))
          return Index;
    return Fault.TrialIndex;
  }

  /// Bisects, once for each bound, between a faulty value and the clean ones. True if it did.
  bool findEdge(const Assumption &Assumed, const Clause &Bound) {
    const bool IsUpper = Bound.Kind == Relation::AtMost;
    if ((!IsUpper && Bound.Kind != Relation::AtLeast) ||
        !Bisected.insert({Bound.Of, Bound.Kind}).second)
      return false;
    const HostExpr &Value = Bound.Of->Value;
    const int64_t Outwards = IsUpper ? 1 : -1;
    Assumption Others = Assumed;
    llvm::erase(Others, Bound);
    std::vector<int64_t> Faulty = scenarioOf(Record.Trials[nearestFault({Bound})]).Numbers;
    int64_t Bad = Bound.Constant + Outwards;
    int64_t Good = IsUpper ? 0 : INT32_MAX;
    for (const Assignment Each : numbersOf(&MeaningSearch::isClean))
      if (const int64_t Own = Value.evaluate(Each).value_or(0); Bound.holds().holds(Each))
        Good = IsUpper ? std::max(Good, Own) : std::min(Good, Own);
    // The edge is mostly next to a clean value, since those are round.
    for (unsigned Step = 0; Step < MaxBisections && std::abs(Bad - Good) > 1; ++Step) {
      const int64_t Tried = Step == 0   ? Bad - Outwards
                            : Step == 1 ? Good + Outwards
                                        : std::midpoint(Good, Bad);
      const auto [Least, Most] = std::minmax({Tried, Bad - Outwards});
      const Trial *Made = runNear(Faulty, HostExpr::both(holds(Others), equalTo(Value, Tried)));
      if (!Made)
        Made = runNear(Faulty, HostExpr::both(holds(Others), HostExpr::both(atLeast(Value, Least),
                                                                            atMost(Value, Most))));
      if (Made && isFaulty(*Made))
        Bad = Value.evaluate(Faulty = scenarioOf(*Made).Numbers).value_or(Tried);
      else
        Good = Made        ? Value.evaluate(scenarioOf(*Made).Numbers).value_or(Tried)
               : Step == 0 ? Good
                           : Tried;
    }
    return true;
  }

  /// By proof, or else because neither the solver's values nor varied ones show the fault.
  bool suffices(const Assumption &Assumed) {
    const HostExpr Condition = holds(Assumed);
    const auto Shows = [&](const Trial *Made) { return Made && isFaulty(*Made); };
    const auto ShowsNear = [&](const auto &Numbers) { return Shows(runNear(Numbers, Condition)); };
    if (llvm::any_of(
            llvm::ArrayRef(numbersOf(&MeaningSearch::isFaulty)).take_front(VariedScenarios / 2),
            ShowsNear))
      return false;
    if (!Suspected.isNull()) {
      const Term Left = Suspected && Symbolic.Block.Host.of(Condition);
      if (Symbolic.Searcher.isImpossible(Left))
        return true;
      if (const Trial *Made = runWhere(Left, Witness); Shows(Made))
        return false;
    }
    // A few runs can hardly tell a relation between two arguments from chance.
    const auto RelatesArguments = [](const Clause &Part) {
      return Part.Other && !Part.Of->IsOfBlock && !Part.Other->IsOfBlock;
    };
    return llvm::none_of(Assumed, RelatesArguments) &&
           llvm::none_of(variedScenarios(),
                         [&](const Scenario &Each) { return ShowsNear(Each.Numbers); }) &&
           !isSpent();
  }

  /// Whether every run in that case has the fault, if it gets as far.
  bool isSureIn(Term Condition) {
    if (onlyCopiesGarbage() || mayNeedRelatedSizes())
      return false;
    for (const Assignment Numbers : numbersOf(&MeaningSearch::isClean))
      if (!Symbolic.Searcher.isImpossible(Condition && Symbolic.Block.Host.are(Numbers)))
        return false;
    bool IsShown = false;
    for (const Scenario &Near : variedScenarios()) {
      const Trial *Made = runWhere(Condition && sitesRun(), Near);
      if (Made ? refutes(Fault, *Made) && (CountsEmptyProblems || !isEmpty(*Made)) : isSpent())
        return false;
      IsShown |= Made && isFaulty(*Made);
    }
    return IsShown;
  }

  /// The host has a count of its own for some sizes, and the same sizes decide whether the kernel
  /// needs more. The two tests were meant to agree, whichever sizes are passed.
  bool isSureInCaseOfBytes() {
    const HostExpr &Bytes = Source.DynamicBytes.Value;
    if (Seen.Id != Check::LaunchSize || Bytes.isGuess(Witness.Numbers) || Bytes.asConstant() ||
        (Seen.On.Address & (basis::Guess | basis::Input)) != 0)
      return false;
    const Term Reached = sitesRun();
    for (const auto [Index, Value] : llvm::enumerate(Symbolic.Block.Host.Unknowns))
      if (Reached.dependsOn(Value) && !Bytes.unknowns().contains(Index))
        return false;
    return isSureIn(Reached &&
                    Symbolic.Block.Host.of(equalTo(Bytes, *Witness.Values.DynamicBytes)));
  }

  const Case &Fault;
  const Observation &Seen;
  AimedSearch &Search;
  Prover &Symbolic;
  Trials &Runs;
  const LaunchRecord &Record;
  const Launch &Source;
  const Scenario Witness;
  const Fill Input;
  const uint64_t Limit;
  const AdmittedValues Admitted;
  const std::vector<Quantity> Quantities;
  const Term Suspected; ///< The prover's condition for the fault; null if it has none.
  /// Only if nothing else shows the fault, since zero may also be a mode.
  bool CountsEmptyProblems = true;
  std::set<std::pair<const Quantity *, Relation>> Bisected;
};

} // namespace

std::optional<Meaning> meaningOf(const Case &Fault, AimedSearch &Search, uint64_t Steps) {
  return MeaningSearch(Fault, Search, Steps).run();
}

} // namespace smem
