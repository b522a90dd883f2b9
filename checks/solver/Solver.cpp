#include "checks/solver/Solver.h"
#include "checks/model/Profile.h"
#include "checks/solver/Algebra.h"
#include "checks/solver/Z3Process.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include <numeric>

namespace smem {

// In Z3's unit of work. Most queries take a few thousand, and few that take more than these end.
static constexpr uint64_t IntegerLimit = 300'000;
static constexpr uint64_t BitVectorLimit = 1'000'000;
static constexpr uint64_t MinLimit = 20'000;
// Wider vectors are out of reach as a circuit.
static constexpr unsigned MaxBitwiseWidth = 72;
static constexpr unsigned MaxProductWidth = 28;
/// Beyond these, facts and congruences are left out, which can only lose a proof.
static constexpr size_t MaxApplications = 150;
/// How the host works out its block seldom matters, and can make an easy question hard.
static constexpr size_t MaxPartsOfSimpleFact = 30;
static constexpr size_t MaxScriptBytes = 200'000;
static constexpr int64_t MaxNarrowings = 8;

static constexpr uint64_t StepsPerQuery = 200'000;
static constexpr uint64_t StepsPerByte = 5;
static constexpr uint64_t StepsPerUnit = 50;

/// With `WithHidden`, also the parts of the applications' arguments and facts.
static std::vector<Term> partsOf(Term Whole, bool WithHidden) {
  llvm::SetVector<const TermNode *> Seen;
  Seen.insert(Whole.node());
  std::vector<Term> Parts;
  for (size_t Next = 0; Next != Seen.size(); ++Next) {
    const Term Part = Parts.emplace_back(Seen[Next]);
    if (WithHidden || Part->Kind != TermKind::Application)
      for (const Term Operand : Part->Operands)
        Seen.insert(Operand.node());
  }
  return Parts;
}

static std::vector<unsigned> symbolsOf(Term Whole) {
  std::vector<unsigned> Symbols;
  for (const Term Part : partsOf(Whole, /*WithHidden=*/true))
    if (Part->Kind == TermKind::Variable)
      Symbols.push_back(Part->Id);
  return Symbols;
}

void Solver::assume(Term Fact) {
  Known.clear();
  for (const Term Part : conjunctsOf(Fact))
    if (std::ranges::count(Facts, Part, &KnownFact::Condition) == 0)
      Facts.push_back({Part, symbolsOf(Part),
                       partsOf(Part, /*WithHidden=*/true).size() > MaxPartsOfSimpleFact});
}

Term Solver::withFacts(Term Condition, bool OnlySimple) const {
  llvm::DenseSet<unsigned> Symbols(llvm::from_range, symbolsOf(Condition));
  std::vector<Term> All{Condition};
  std::vector<bool> Taken(Facts.size());
  for (size_t Before = 0; std::exchange(Before, All.size()) != All.size();)
    for (const auto [Index, Fact] : llvm::enumerate(Facts))
      if (!Taken[Index] && !(OnlySimple && Fact.IsIntricate) &&
          llvm::any_of(Fact.Symbols, [&](unsigned Id) { return Symbols.contains(Id); })) {
        Taken[Index] = true;
        Symbols.insert_range(Fact.Symbols);
        All.push_back(Fact.Condition);
      }
  return allOf(*Condition->Table, All);
}

/// A variable that has one value is best folded here, where that makes a product linear at no cost.
static Term withValuesPutIn(Term Condition, std::vector<std::pair<Term, int64_t>> &Pinned) {
  Substitution Values;
  const size_t Before = Pinned.size();
  for (const Term Part : conjunctsOf(Condition)) {
    const Term Side = Part->Kind == TermKind::IsZero ? Part->Operands[0] : Part;
    const Term Variable =
        Side->Kind == TermKind::Sum && Side->Operands.size() == 1 ? Side->Operands[0] : Side;
    if (Side != Part && Variable->Kind == TermKind::Variable &&
        Interval::ofSigned(64).contains(Variable->Range) &&
        !llvm::is_contained(llvm::make_first_range(Pinned), Variable)) {
      Values.set(Variable, Variable - Side);
      Pinned.emplace_back(Variable, static_cast<int64_t>(-Side->Constant));
    }
  }
  return Pinned.size() == Before ? Condition : withValuesPutIn(Values(Condition), Pinned);
}

/// Adds each application's fact, and that equal arguments give equal values.
static Term withApplicationsExplained(Term Condition) {
  std::vector<Term> All{Condition};
  std::vector<Term> Applications;
  for (size_t Next = 0; Next != All.size(); ++Next)
    for (const Term Part : partsOf(All[Next], /*WithHidden=*/false)) {
      if (Part->Kind != TermKind::Application || Applications.size() == MaxApplications ||
          llvm::is_contained(Applications, Part))
        continue;
      All.push_back(Substitution(Part->Operands[0], Part)(Part->Operands[1]));
      for (const Term Other : Applications) {
        if (Other->Operands[0] != Part->Operands[0])
          continue;
        llvm::SmallVector<Term> Alike;
        for (const auto [Own, Theirs] : llvm::zip_equal(Part->arguments(), Other->arguments()))
          Alike.push_back(equal(Own, Theirs));
        All.push_back(implies(allOf(*Part->Table, Alike), equal(Part, Other)));
      }
      Applications.push_back(Part);
    }
  return allOf(*Condition->Table, All);
}

Solution Solver::ask(const SmtQuery &Query, const std::string &Script) {
  Budget.Spent += Script.size() * StepsPerByte;
  const auto Reply = Script.size() > MaxScriptBytes ? std::nullopt : Z3Process::get().run(Script);
  if (!Reply)
    return {};
  uint64_t Units = 0;
  Solution Found = Query.read(Reply->Text, Units);
  if (!Reply->IsRepeat)
    Budget.Spent += StepsPerQuery + Units * StepsPerUnit;
  if (isTracing() && !Reply->IsRepeat)
    llvm::errs() << "  z3: " << llvm::StringRef(Reply->Text).split('\n').first << " after " << Units
                 << " units, " << Script.size() << " bytes\n";
  return Found;
}

Solution Solver::solve(Term Condition) {
  if (Condition.isConstant())
    return {Condition.isTrue() ? Satisfiability::Satisfiable : Satisfiability::Unsatisfiable};
  if (const auto Done = Known.find(Condition.node()); Done != Known.end())
    return Done->second;
  if (Budget.isSpent())
    return {};
  return Known[Condition.node()] = solveAlone(withFacts(Condition));
}

bool Solver::isImpossible(Term Condition) {
  const Term Simpler = withFacts(Condition, /*OnlySimple=*/true);
  if (!Known.contains(Condition.node()) && !Budget.isSpent() && Simpler != withFacts(Condition)) {
    if (solveAlone(Simpler).isImpossible())
      Known[Condition.node()] = {Satisfiability::Unsatisfiable};
    else if (!Typical.isNull() && solve(Condition && Typical).exists())
      return false;
  }
  return solve(Condition).isImpossible();
}

Solution Solver::solveAlone(Term Condition) {
  std::vector<std::pair<Term, int64_t>> Pinned;
  const Term Whole = withApplicationsExplained(withValuesPutIn(Condition, Pinned));
  Solution Found = Whole.isConstant() ? solve(Whole) : decide(SmtQuery(Whole));
  llvm::append_range(Found.Values, Pinned);
  return Found;
}

/// In a few steps only, so that a query that is repeated mostly has the same text.
static uint64_t affordable(uint64_t Units, const SolverBudget &Budget) {
  while (Units > MinLimit && Budget.Spent + Units * StepsPerUnit > Budget.Limit)
    Units /= 4;
  return Units;
}

Solution Solver::decide(const SmtQuery &Query) {
  Solution Found;
  if (!Query.IsNonlinear || Z3Process::get().boundsNonlinearWork())
    Found = ask(Query, Query.overIntegers(affordable(IntegerLimit, Budget)));
  const bool IsOpen = !Found.isImpossible() && !(Found.exists() && Query.IsExactOverIntegers);
  if (IsOpen && Query.Width <= (Query.HasBitwise ? MaxBitwiseWidth : MaxProductWidth) &&
      !Budget.isSpent())
    Found = ask(Query, Query.overBitVectors(affordable(BitVectorLimit, Budget)));
  return Found;
}

Solution Solver::solveNear(Term Condition, llvm::ArrayRef<PreferredValue> Preferred,
                           Nearness Wanted) {
  const int64_t Narrowings = Wanted == Nearness::Close ? MaxNarrowings : 1;
  Solution Best;
  const auto Narrow = [&](Term Further) {
    Solution Found = solve(Condition && Further);
    if (!Found.exists())
      return false;
    Best = std::move(Found);
    Condition = Condition && Further;
    return true;
  };
  const std::vector<unsigned> Symbols = symbolsOf(withFacts(Condition));
  const auto Concerned = llvm::filter_to_vector(Preferred, [&](const PreferredValue &Each) {
    return llvm::is_contained(Symbols, Each.Variable->Id);
  });

  // All at once first, lest one variable keep its value and drive another to an extreme.
  for (const int64_t Ratio : {1, 4, 64, 1 << 16, 0}) {
    if (Ratio == 64 && isImpossible(Condition))
      return {Satisfiability::Unsatisfiable};
    llvm::SmallVector<Term> Near;
    for (const auto &[Variable, Value] : Concerned)
      if (Ratio == 1 || (Value > 0 && Ratio != 0))
        Near.push_back(
            isWithin(Variable, {ceilDiv(Number(Value), Number(Ratio)), Number(Value) * Ratio}));
    if (const Term AreNear = allOf(*Condition->Table, Near);
        Narrow(AreNear) || !solve(Condition && AreNear).isImpossible())
      break; // What is too hard near the values is no easier further from them.
  }
  for (const auto &[Variable, Value] : Concerned) {
    const auto Distance = [&] { return std::abs(Best.valueOf(Variable).value_or(Value) - Value); };
    for (int64_t Least = 0, Step = 0; Best.exists() && Least < Distance() && Step < Narrowings;
         ++Step) {
      // Z3 often gives a value at the very edge, which one query then confirms.
      const int64_t Tried =
          Step == 1 ? Distance() - 1 : std::min(Least * 8, std::midpoint(Least, Distance()));
      if (!Narrow(isWithin(Variable, Interval::of(Value - Tried, Value + Tried))))
        Least = Tried + 1;
    }
    if (const std::optional<int64_t> Settled = Best.valueOf(Variable))
      Condition = Condition && equal(Variable, *Settled);
  }
  return Best;
}

} // namespace smem
