#include "checks/explore/values/GuardSolver.h"
#include "llvm/ADT/STLExtras.h"
#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <numeric>
#include <random>
#include <tuple>

namespace smem {

/// Most guards take one move each; these are for those that undo one another.
static constexpr size_t SpareMoves = 12;
static constexpr uint64_t EvaluationsPerCrossing = 30;
/// A chain of selects has dozens of comparisons, and each has to be bisected.
static constexpr size_t MaxComparisonsPerGuard = 8;
/// In nodes. A larger joined guard is cheaper to repair test by test.
static constexpr size_t MaxSizeTriedWhole = 24;
/// A few milliseconds. Only guards with thousands of nodes reach it.
static constexpr size_t MaxWork = 500'000;
/// Keeps the sums and products of candidates far from overflow.
static constexpr int64_t LargestCandidate = int64_t{1} << 40;

GuardSolver::GuardSolver(llvm::ArrayRef<Unknown> Unknowns, uint64_t &Effort)
    : Unknowns(Unknowns), Effort(&Effort), ConstraintsOf(Unknowns.size()) {
  for (const Unknown &Range : Unknowns)
    Gpus = std::max(Gpus, Range.ByGpu.size());
}

void GuardSolver::require(const HostExpr &Guard) {
  if (Guard.op() == HostOp::And) {
    for (const HostExpr &Part : Guard.operands())
      require(Part);
    return;
  }
  Constraint Added = constraintOf(Guard);
  if (Added.Unknowns.empty()) {
    Impossible |= !Guard.holds({});
    return;
  }
  if (llvm::is_contained(llvm::map_range(Constraints, std::mem_fn(&Constraint::Test)), Guard))
    return;
  for (const unsigned Index : Added.Unknowns)
    ConstraintsOf[Index].push_back(Constraints.size());
  Constraints.push_back(std::move(Added));
}

GuardSolver::Constraint GuardSolver::constraintOf(const HostExpr &Test) {
  const std::set<unsigned> Mentioned = Test.unknowns();
  Constraint Made{Test, {Mentioned.begin(), Mentioned.end()}, {}, {}};
  Test.forEachPart([&](const HostExpr &Part) {
    if (isComparison(Part.op()) && Made.Comparisons.size() < MaxComparisonsPerGuard &&
        !llvm::is_contained(Made.Comparisons, Part))
      Made.Comparisons.push_back(Part);
    if (Part.op() == HostOp::Remainder && Made.Divisors.size() < MaxComparisonsPerGuard)
      Made.Divisors.push_back(Part.operands()[1]);
  });
  return Made;
}

bool GuardSolver::allows(Assignment Values) const {
  return !Impossible && llvm::all_of(Constraints, [&](const Constraint &Guard) {
    return Guard.Test.holds(Values);
  });
}

/// Whether the left side is below (-1), at (0) or above (1) the right; 2 if either is undefined.
static int sideOf(const HostExpr &Comparison, Assignment Values) {
  const std::optional<int64_t> Left = Comparison.operands()[0].evaluate(Values);
  const std::optional<int64_t> Right = Comparison.operands()[1].evaluate(Values);
  if (!Left || !Right)
    return 2;
  if (*Left == *Right)
    return 0;
  return applyBinary(HostOp::Less, Comparison.type(), *Left, *Right) == 1 ? -1 : 1;
}

/// Strides from the unknown's value towards `Limit` until the comparison changes sides, and then
/// bisects. Gives the first value on the other side.
static std::optional<int64_t> findCrossing(const HostExpr &Comparison, unsigned Index,
                                           int64_t Limit, std::vector<int64_t> &Values) {
  const int64_t Start = Values[Index];
  const int StartSide = sideOf(Comparison, Values);
  const auto Crosses = [&](int64_t Value) {
    Values[Index] = Value;
    const int Side = sideOf(Comparison, Values);
    Values[Index] = Start;
    return Side != StartSide;
  };
  int64_t Near = Start;
  int64_t Far = Start;
  for (int64_t Stride = 1; Far == Near; Stride *= 8) {
    if (Near == Limit)
      return std::nullopt;
    Far = Limit > Near ? std::min(Near + Stride, Limit) : std::max(Near - Stride, Limit);
    if (!Crosses(Far))
      Near = Far;
  }
  while (std::abs(Far - Near) > 1) {
    const int64_t Middle = Near + (Far - Near) / 2;
    (Crosses(Middle) ? Far : Near) = Middle;
  }
  return Far;
}

void GuardSolver::addBoundaries(const Constraint &Guard, unsigned Index,
                                std::vector<int64_t> &Values, std::vector<int64_t> &Found) const {
  for (const HostExpr &Comparison : Guard.Comparisons) {
    if (!Comparison.contains(HostExpr::unknown(Index)))
      continue;
    *Effort += EvaluationsPerCrossing * Comparison.size();
    for (const int64_t Limit : {Unknowns[Index].Min, Unknowns[Index].Max})
      if (const std::optional<int64_t> Crossing = findCrossing(
              Comparison, Index, std::clamp(Limit, -LargestCandidate, LargestCandidate), Values))
        Found.insert(Found.end(), {*Crossing - 1, *Crossing, *Crossing + 1});
  }
}

std::vector<int64_t> GuardSolver::boundaries(unsigned Index, std::vector<int64_t> Values) const {
  std::vector<int64_t> Found;
  for (const size_t Position : ConstraintsOf[Index])
    addBoundaries(Constraints[Position], Index, Values, Found);
  return Found;
}

std::vector<int64_t> GuardSolver::candidates(const Constraint &Guard, unsigned Index,
                                             std::vector<int64_t> &Values) const {
  std::vector<int64_t> Found{Values[Index]};
  addBoundaries(Guard, Index, Values, Found);
  std::vector<int64_t> Strides{32};
  for (const size_t Position : ConstraintsOf[Index])
    for (const HostExpr &Divisor : Constraints[Position].Divisors)
      if (const int64_t Stride = Divisor.evaluate(Values).value_or(0);
          Stride > 1 && Stride < INT32_MAX)
        Strides.push_back(Stride);
  // One more step meets all divisibility guards at once.
  int64_t Common = 1;
  for (const int64_t Stride : llvm::drop_begin(Strides))
    Common = Common < INT32_MAX ? std::lcm(Common, Stride) : Common;
  Strides.push_back(std::min(Common, LargestCandidate));

  for (const int64_t Base : std::vector(Found)) {
    for (const int64_t Stride : Strides)
      Found.insert(Found.end(), {Base / Stride * Stride, (Base / Stride + 1) * Stride});
    const auto Power = static_cast<int64_t>(std::bit_floor<uint64_t>(std::max<int64_t>(Base, 1)));
    Found.insert(Found.end(), {Power, Power * 2});
  }
  Found.insert(Found.end(), {0, 1, 2, 4, 8, 16, 32, 64, 128, 256, 1024});
  for (const unsigned Other : Guard.Unknowns)
    Found.push_back(Values[Other]);
  llvm::erase_if(Found, [&](int64_t Value) {
    return Value < Unknowns[Index].Min || Value > Unknowns[Index].Max || Value == Values[Index];
  });
  llvm::sort(Found);
  Found.erase(llvm::unique(Found), Found.end());
  return Found;
}

int GuardSolver::failuresOf(unsigned Index, Assignment Values) const {
  return static_cast<int>(llvm::count_if(ConstraintsOf[Index], [&](size_t Position) {
    *Effort += Constraints[Position].Test.size();
    return !Constraints[Position].Test.holds(Values);
  }));
}

/// In doublings. Zero is far from everything else, since it usually makes a kernel do nothing.
static double distance(int64_t Wanted, int64_t Value) {
  const auto Scale = [](int64_t Number) {
    return Number == 0 ? -16.0 : std::log2(std::abs(static_cast<double>(Number)));
  };
  return std::abs(Scale(Wanted) - Scale(Value));
}

struct GuardSolver::Search {
  Assignment Wanted;
  std::vector<int64_t> Values;
  std::vector<unsigned> Moves; ///< How often each unknown has been moved.
  std::minstd_rand Random;
  size_t Work = 0; ///< Roughly, the nodes evaluated.
};

/// Makes the one move that meets `Guard` and upsets the fewest others, if there is one.
bool GuardSolver::moveOne(const Constraint &Guard, Search &State) const {
  std::vector<int64_t> &Values = State.Values;
  std::optional<std::tuple<int, double, unsigned, int64_t>> Best;
  for (const unsigned Index : Guard.Unknowns) {
    if (!Unknowns[Index].ByGpu.empty())
      continue;
    const int64_t Before = Values[Index];
    // Counting earlier moves against an unknown breaks cycles.
    const int Handicap = static_cast<int>(State.Moves[Index] / 2) - failuresOf(Index, Values);
    if (State.Work > MaxWork)
      break;
    for (const int64_t Candidate : candidates(Guard, Index, Values)) {
      State.Work += Guard.Test.size();
      *Effort += Guard.Test.size();
      Values[Index] = Candidate;
      if (!Guard.Test.holds(Values))
        continue;
      const std::tuple Move(failuresOf(Index, Values) + Handicap,
                            distance(State.Wanted[Index], Candidate), Index, Candidate);
      Best = Best ? std::min(*Best, Move) : Move;
    }
    Values[Index] = Before;
  }
  if (!Best)
    return false;
  const auto [Failures, Distance, Index, Value] = *Best;
  Values[Index] = Value;
  ++State.Moves[Index];
  return true;
}

void GuardSolver::repair(const Constraint &Guard, Search &State) const {
  const llvm::ArrayRef<HostExpr> Parts = Guard.Test.operands();
  const auto RepairPart = [&](const HostExpr &Part) {
    if (!Part.holds(State.Values))
      repair(constraintOf(Part), State);
  };
  const bool IsJoined = Guard.Test.op() == HostOp::And || Guard.Test.op() == HostOp::Or;
  if ((!IsJoined || Guard.Test.size() <= MaxSizeTriedWhole) && moveOne(Guard, State))
    return;
  if (Guard.Test.op() == HostOp::And) {
    llvm::for_each(Parts, RepairPart);
  } else if (Guard.Test.op() == HostOp::Or) {
    RepairPart(Parts[State.Random() % 2]);
  } else if (Guard.Test.op() == HostOp::Select) {
    const bool Taken = State.Random() % 2 == 0;
    RepairPart(Taken ? Parts[0] : Parts[0].isZero());
    RepairPart(Parts[Taken ? 1 : 2]);
  } else {
    // No one unknown can do it, as when a product of several is too large.
    const int64_t Common = int64_t{1} << (State.Random() % 8);
    for (const unsigned Index : Guard.Unknowns) {
      const auto Small = static_cast<int64_t>(State.Random() % 12);
      if (Unknowns[Index].ByGpu.empty())
        State.Values[Index] =
            std::clamp(Small < 3 ? Small : Common, Unknowns[Index].Min, Unknowns[Index].Max);
    }
  }
}

/// The values that the device's properties can take together, the nearest to `Wanted` first.
std::vector<std::vector<int64_t>> GuardSolver::onEachGpu(const std::vector<int64_t> &Wanted) const {
  std::set<std::pair<double, std::vector<int64_t>>> Starts;
  for (size_t Gpu = 0; Gpu < Gpus; ++Gpu) {
    std::pair<double, std::vector<int64_t>> Start{0, Wanted};
    for (auto [Value, Range] : llvm::zip_equal(Start.second, Unknowns))
      if (!Range.ByGpu.empty())
        Start.first += distance(std::exchange(Value, Range.ByGpu[Gpu]), Range.ByGpu[Gpu]);
    Starts.insert(std::move(Start));
  }
  const auto Values = llvm::make_second_range(Starts);
  return {Values.begin(), Values.end()};
}

std::optional<std::vector<int64_t>> GuardSolver::solve(std::vector<int64_t> Wanted) const {
  if (Impossible)
    return std::nullopt;
  for (auto [Value, Range] : llvm::zip_equal(Wanted, Unknowns))
    Value = std::clamp(Value, Range.Min, Range.Max);
  for (const std::vector<int64_t> &Start : onEachGpu(Wanted)) {
    Search State{Start, Start, std::vector<unsigned>(Unknowns.size())};
    const Constraint *Unmet = solveFrom(State);
    if (!Unmet)
      return std::move(State.Values);
    // Another GPU can help only with a guard on the device.
    if (llvm::all_of(Unmet->Unknowns,
                     [&](unsigned Index) { return Unknowns[Index].ByGpu.empty(); }))
      break;
  }
  return std::nullopt;
}

/// Gives the guard at which it gave up, or null.
const GuardSolver::Constraint *GuardSolver::solveFrom(Search &State) const {
  std::vector<size_t> Repairs(Constraints.size());
  size_t Repeats = 0;
  size_t MetInARow = 0;
  for (size_t Next = 0; MetInARow < Constraints.size(); Next = (Next + 1) % Constraints.size()) {
    if (Constraints[Next].Test.holds(State.Values)) {
      ++MetInARow;
      continue;
    }
    if (State.Work > MaxWork || (Repairs[Next]++ > 0 && ++Repeats > SpareMoves))
      return &Constraints[Next];
    repair(Constraints[Next], State);
    MetInARow = 0;
  }
  return nullptr;
}

} // namespace smem
