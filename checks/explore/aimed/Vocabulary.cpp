#include "checks/explore/aimed/Vocabulary.h"
#include "checks/explore/sizes/SizeFormula.h"
#include "checks/explore/values/AdmittedValues.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace smem {

using enum Relation;

/// What the launcher works out in many steps is its own affair, and no caller can promise it.
static constexpr unsigned MaxNodes = 16;
/// With more, some pair would be equal in all clean runs by chance.
static constexpr size_t MaxQuantitiesCompared = 12;

std::vector<Quantity> quantitiesOf(const Kernel &Subject, const Launch &Source) {
  std::vector<Quantity> All;
  const auto Add = [&](const HostValue &Given, const std::string &InKernel) {
    const bool IsWritten = !Given.Spelling.empty();
    if (!Given.Value.unknowns().empty() && Given.Value.size() <= MaxNodes &&
        std::ranges::count(All, Given.Value, &Quantity::Value) == 0)
      All.push_back(
          {asOperand(IsWritten ? Given.Spelling : InKernel), Given.Value, IsWritten,
           llvm::is_contained(llvm::map_range(Source.Block, std::mem_fn(&HostValue::Value)),
                              Given.Value)});
  };
  for (const ParameterField &Field : Subject.Fields)
    if (const Argument *Passed = Source.argumentFor(Field);
        Passed && Field.Kind == ScalarKind::Integer)
      Add(Passed->Given, Field.Name);
  for (const auto [Axis, Side] : llvm::enumerate(Source.Block))
    Add(Side, std::string("blockDim.") + "xyz"[Axis]);
  return All;
}

HostExpr Clause::holds() const {
  const HostExpr &Value = Of->Value;
  switch (Kind) {
  case AtMost:
    return atMost(Value, Constant);
  case MultipleOf:
    return multipleOf(Value, Constant);
  case PowerOfTwo: {
    HostExpr Any;
    for (int64_t Power = 1; Power <= INT32_MAX; Power *= 2)
      Any = HostExpr::either(Any, equalTo(Value, Power));
    return Any;
  }
  case AtLeast:
    return atLeast(Value, Constant);
  case EqualTo:
    return equalTo(Value, Constant);
  default:
    return HostExpr::binary(Kind == AtMostOther ? HostOp::LessEqual : HostOp::Equal, Value,
                            Other->Value);
  }
}

std::string Clause::spell() const {
  constexpr const char *Forms[] = {"{0} <= {1}", "{0} % {1} == 0", "({0} & ({0} - {1})) == 0",
                                   "{0} >= {1}", "{0} <= {1}",     "{0} == {1}",
                                   "{0} == {1}"};
  return llvm::formatv(Forms[llvm::to_underlying(Kind)], Of->Name,
                       Other ? Other->Name : std::to_string(Constant));
}

HostExpr holds(const Assumption &Assumed) {
  HostExpr All = HostExpr::constant(1);
  for (const Clause &Part : Assumed)
    All = HostExpr::both(All, Part.holds());
  return All;
}

std::string spell(const Assumption &Assumed) {
  return llvm::join(llvm::map_range(Assumed, std::mem_fn(&Clause::spell)), " && ");
}

Assignments admittedBy(const HostExpr &Condition, Assignments All) {
  std::erase_if(All, [&](Assignment Values) { return !Condition.holds(Values); });
  return All;
}

static std::set<int64_t> valuesOf(const Quantity &Of, const Assignments &Among) {
  std::set<int64_t> Values;
  for (const Assignment Each : Among)
    Values.insert(Of.Value.evaluate(Each).value_or(0));
  return Values;
}

/// A bound stands just short of the nearest faulty value beyond some clean one.
static std::vector<Clause> clausesFor(const Assignments &Faulty, const Assignments &Clean,
                                      llvm::ArrayRef<Quantity> Quantities,
                                      llvm::ArrayRef<int64_t> Hints) {
  std::set<int64_t> Factors{2, 4, 8, 16, 32, 64, 128, 256, 512, 1024};
  Factors.insert(Hints.begin(), Hints.end());
  std::vector<Clause> All;
  for (const Quantity &Of : Quantities) {
    const std::set<int64_t> Bad = valuesOf(Of, Faulty);
    const std::set<int64_t> Good = valuesOf(Of, Clean);
    for (const int64_t Edge : {*Good.begin(), *Good.rbegin()}) {
      if (const auto Above = Bad.upper_bound(Edge); Above != Bad.end())
        All.push_back({AtMost, &Of, *Above - 1});
      if (const auto Beyond = Bad.lower_bound(Edge); Beyond != Bad.begin())
        All.push_back({AtLeast, &Of, *std::prev(Beyond) + 1});
    }
    for (const int64_t Factor : Factors)
      All.push_back({MultipleOf, &Of, Factor});
    All.push_back({PowerOfTwo, &Of, 1});
    for (const Quantity &Other : Quantities.take_front(MaxQuantitiesCompared))
      if (&Other != &Of)
        All.insert(All.end(), {{AtMostOther, &Of, 0, &Other}, {EqualToOther, &Of, 0, &Other}});
    if (Good.size() == 1)
      All.push_back({EqualTo, &Of, *Good.begin()});
  }
  return All;
}

std::vector<Assumption> assumptionsBetween(const Assignments &Faulty, const Assignments &Clean,
                                           llvm::ArrayRef<Quantity> Quantities,
                                           llvm::ArrayRef<int64_t> Hints) {
  if (Faulty.empty() || Clean.empty())
    return {};
  std::multimap<std::tuple<ptrdiff_t, size_t, Relation>, Assumption> ByMerit;
  const auto Offer = [&](const Assumption &Assumed) {
    if (const ptrdiff_t Admitted = std::ssize(admittedBy(holds(Assumed), Clean)); Admitted != 0)
      ByMerit.emplace(std::tuple(-Admitted, Assumed.size(), Assumed.front().Kind), Assumed);
  };
  for (const Clause &First : clausesFor(Faulty, Clean, Quantities, Hints)) {
    const Assignments Left = admittedBy(First.holds(), Faulty);
    if (Left.empty())
      Offer({First});
    else if (Left.size() < Faulty.size() && admittedBy(First.holds(), Clean).size() == Clean.size())
      for (const Clause &Second : clausesFor(Left, Clean, Quantities, Hints))
        if (admittedBy(Second.holds(), Left).empty() && !admittedBy(Second.holds(), Faulty).empty())
          Offer({First, Second});
  }
  return {llvm::make_second_range(ByMerit).begin(), llvm::make_second_range(ByMerit).end()};
}

} // namespace smem
