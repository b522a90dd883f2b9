#include "checks/explore/values/AdmittedValues.h"
#include "checks/solver/Algebra.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include <cmath>
#include <numeric>

namespace smem {

/// An edge that only the limits of a launch or of `int` draw is no size of the program's.
static constexpr int64_t LargestEdge = 1 << 20;
/// Of a chain of selects with dozens of comparisons, the first few have to do.
static constexpr size_t MaxComparisons = 8;
static constexpr size_t MaxNamed = 40;
static constexpr uint64_t NodesPerStep = 4;
/// Meeting one condition can break an earlier one.
static constexpr unsigned RoundingPasses = 3;

HostExpr atMost(const HostExpr &Value, int64_t Limit) {
  return HostExpr::binary(HostOp::LessEqual, Value, HostExpr::constant(Limit));
}

HostExpr atLeast(const HostExpr &Value, int64_t Limit) {
  return HostExpr::binary(HostOp::LessEqual, HostExpr::constant(Limit), Value);
}

HostExpr equalTo(const HostExpr &Value, int64_t Other) {
  return HostExpr::binary(HostOp::Equal, Value, HostExpr::constant(Other));
}

HostExpr multipleOf(const HostExpr &Value, int64_t Factor) {
  return HostExpr::binary(HostOp::Remainder, Value, HostExpr::constant(Factor)).isZero();
}

static Term allHold(LaunchTerms &Host, llvm::ArrayRef<HostExpr> Conditions) {
  const auto Each = llvm::map_to_vector(
      Conditions, [&](const HostExpr &Condition) { return !isZero(Host.of(Condition)); });
  return allOf(Host.Table, Each) && allOf(Host.Table, Host.Facts);
}

bool isNeverReached(const Launch &Source, SolverBudget &Budget) {
  TermTable Table;
  LaunchTerms Host(Table, Source, Signs::AsDeclared);
  return Solver(Budget).isImpossible(allHold(Host, Source.Guards));
}

struct AdmittedValues::Shared {
  TermTable Table;
  std::optional<LaunchTerms> Host;
  uint64_t Nodes = 0; ///< Evaluated.
};

AdmittedValues::AdmittedValues(const Launch &Source, SolverBudget &Budget)
    : Source(&Source), Budget(&Budget), Common(std::make_shared<Shared>()) {
  for (const HostExpr &Guard : Source.Guards)
    require(Guard);
  const auto RequireShape = [&](const std::array<HostValue, 3> &Shape, const Dim3 &Limits) {
    for (const auto [Side, Limit] : llvm::zip_equal(Shape, Limits))
      require(HostExpr::both(atLeast(Side.Value, 1), atMost(Side.Value, Limit)));
  };
  RequireShape(Source.Block, MaxBlockShape);
  require(atMost(threadsOf(Source), MaxBlockThreads));
  RequireShape(Source.Grid, MaxGridShape);
  if (Source.Cluster) {
    RequireShape(*Source.Cluster, {16, 16, 16});
    for (const auto [Blocks, Side] : llvm::zip_equal(Source.Grid, *Source.Cluster))
      require(HostExpr::binary(HostOp::Remainder, Blocks.Value, Side.Value).isZero());
  }
  require(atLeast(Source.DynamicBytes.Value, 0));
  for (const Argument &Passed : Source.Arguments)
    if (!Passed.Given.Value.operands().empty())
      require(atMost(Passed.Given.Value, INT64_MAX)); // Fails only if it is undefined.
}

void AdmittedValues::require(const HostExpr &Condition) {
  if (Condition.op() == HostOp::And)
    llvm::for_each(Condition.operands(), [&](const HostExpr &Part) { require(Part); });
  else if (Condition.asConstant().value_or(0) == 0 && !llvm::is_contained(Conditions, Condition))
    Conditions.push_back(Condition);
}

AdmittedValues AdmittedValues::where(const HostExpr &Condition) const {
  AdmittedValues Fewer = *this;
  Fewer.require(Condition);
  return Fewer;
}

size_t AdmittedValues::failures(Assignment Values) const {
  return llvm::count_if(Conditions, [&](const HostExpr &Condition) {
    Common->Nodes += Condition.size();
    return !Condition.holds(Values);
  });
}

bool AdmittedValues::allows(Assignment Values) const { return failures(Values) == 0; }

/// In doublings. Zero is far from everything else, since it usually makes a kernel do nothing.
static double distance(int64_t Wanted, int64_t Value) {
  const auto Scale = [](int64_t Each) {
    return Each == 0 ? -16.0 : std::log2(std::abs(static_cast<double>(Each)));
  };
  return std::abs(Scale(Wanted) - Scale(Value));
}

/// A power of two or a number that the condition names meets most conditions. That reads better
/// than what the solver would give, and takes microseconds.
void AdmittedValues::roundOff(const HostExpr &Condition, std::vector<int64_t> &Values) const {
  std::set<int64_t> Named{0};
  for (int64_t Power = 1; Power <= 4096; Power *= 2)
    Named.insert(Power);
  Condition.forEachPart([&](const HostExpr &Part) {
    if (isComparison(Part.op()) || Part.op() == HostOp::Remainder || Part.op() == HostOp::Divide)
      for (const HostExpr &Side : Part.operands())
        if (const auto Own = Side.evaluate(Values);
            Own && llvm::isInt<32>(*Own) && Named.size() < MaxNamed)
          Named.insert({*Own - 1, *Own, *Own + 1});
  });
  std::optional<std::tuple<size_t, double, unsigned, int64_t>> Best;
  for (const unsigned Index : Condition.unknowns()) {
    const Unknown &Range = Source->Unknowns[Index];
    const int64_t Wanted = Values[Index];
    for (const int64_t Step : Named)
      for (const int64_t Value : {Step, Step > 1 ? Wanted / Step * Step : Step,
                                  Step > 1 ? std::lcm(Step, Wanted % INT32_MAX) : Step}) {
        Values[Index] = Value;
        Common->Nodes += Condition.size();
        if (!Range.ByGpu.empty() || Value < Range.Min || Value > Range.Max ||
            !Condition.holds(Values))
          continue;
        const std::tuple Move(failures(Values), distance(Wanted, Value), Index, Value);
        Best = Best ? std::min(*Best, Move) : Move;
      }
    Values[Index] = Wanted;
  }
  if (Best)
    Values[std::get<2>(*Best)] = std::get<3>(*Best);
}

/// A device's properties are those of one GPU.
static void moveToNearestGpu(llvm::ArrayRef<Unknown> Unknowns, std::vector<int64_t> &Values) {
  std::vector<double> Distances;
  for (const auto [Range, Value] : llvm::zip_equal(Unknowns, Values)) {
    Distances.resize(std::max(Distances.size(), Range.ByGpu.size()));
    for (auto [Sum, Property] : llvm::zip(Distances, Range.ByGpu))
      Sum += distance(Value, Property);
  }
  for (auto [Range, Value] : llvm::zip_equal(Unknowns, Values))
    if (!Range.ByGpu.empty())
      Value = Range.ByGpu[llvm::min_element(Distances) - Distances.begin()];
}

uint64_t AdmittedValues::stepsOnEvaluation() const { return Common->Nodes / NodesPerStep; }

LaunchTerms &AdmittedValues::terms() const {
  return Common->Host ? *Common->Host
                      : Common->Host.emplace(Common->Table, *Source, Signs::AsSizes);
}

bool AdmittedValues::areNone() const {
  return Solver(*Budget).isImpossible(allHold(terms(), Conditions));
}

std::vector<int64_t> AdmittedValues::rounded(std::vector<int64_t> Wanted) const {
  for (auto [Value, Range] : llvm::zip_equal(Wanted, Source->Unknowns))
    Value = std::clamp(Value, Range.Min, Range.Max);
  moveToNearestGpu(Source->Unknowns, Wanted);
  for (unsigned Pass = 0; Pass < RoundingPasses; ++Pass)
    for (const HostExpr &Condition : Conditions)
      if (!Condition.holds(Wanted))
        roundOff(Condition, Wanted);
  return Wanted;
}

std::optional<std::vector<int64_t>> AdmittedValues::nearest(std::vector<int64_t> Wanted) const {
  std::vector<int64_t> Rounded = rounded(Wanted);
  if (allows(Rounded))
    return Rounded;
  if (Budget->isSpent())
    return std::nullopt;
  LaunchTerms &Host = terms();
  // Unknowns that have nothing to do with the conditions that fail keep their values.
  Solver Decider(*Budget);
  Decider.assume(allHold(Host, Conditions));
  const auto Unmet = llvm::filter_to_vector(
      Conditions, [&](const HostExpr &Condition) { return !Condition.holds(Rounded); });
  for (auto [Value, Own] : llvm::zip_equal(Wanted, Rounded))
    Value = Own != 0 ? Own : Value;
  const Solution Found =
      Decider.solveNear(allHold(Host, Unmet), Host.near(Wanted), Nearness::Rough);
  Rounded = Host.numbersOf(Found, Rounded);
  return Found.exists() && allows(Rounded) ? std::optional(Rounded) : std::nullopt;
}

std::vector<int64_t> AdmittedValues::edges(unsigned Index, std::vector<int64_t> Values) const {
  const Unknown &Range = Source->Unknowns[Index];
  const int64_t Start = Values[Index];
  std::vector<int64_t> Found;
  for (const HostExpr &Condition : Conditions) {
    std::vector<HostExpr> Tests;
    Condition.forEachPart([&](const HostExpr &Part) {
      if (isComparison(Part.op()) && Tests.size() < MaxComparisons &&
          Part.contains(HostExpr::unknown(Index)))
        Tests.push_back(HostExpr::binary(Part.op() == HostOp::LessEqual ? Part.op() : HostOp::Less,
                                         Part.operands()[0], Part.operands()[1], Part.type()));
    });
    for (const HostExpr &Test : Tests)
      for (int64_t Far : {std::max(Range.Min, -LargestEdge), std::min(Range.Max, LargestEdge)}) {
        const auto HoldsAt = [&](int64_t Value) {
          Values[Index] = Value;
          return Test.evaluate(Values);
        };
        const std::optional<int64_t> AtStart = HoldsAt(Start);
        if (HoldsAt(Far) == AtStart)
          continue;
        for (int64_t Near = Start; std::abs(Far - Near) > 1;)
          (HoldsAt(std::midpoint(Near, Far)) == AtStart ? Near : Far) = std::midpoint(Near, Far);
        if (HoldsAt(Far))
          Found.insert(Found.end(), {Far - 1, Far, Far + 1});
      }
  }
  return Found;
}

} // namespace smem
