#include "checks/explore/values/Assignments.h"
#include "checks/model/Architecture.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SetVector.h"
#include <random>

namespace smem {
namespace {

using Values = std::vector<int64_t>;

constexpr int64_t Typical = 256;
/// Hosts often split the work over more blocks or stages only at such a size.
constexpr int64_t Huge = 1 << 20;
/// After this many attempts in a row that give nothing new, the guards allow little else.
constexpr unsigned MaxFruitlessAttempts = 40;
/// The same for attempts that meet no guard at all, which cost more.
constexpr unsigned MaxFailedAttempts = 16;
/// With dozens of unknowns, a turn for each would crowd out the hints and the mixes.
constexpr size_t MaxSingledOut = 6;
/// Under intricate guards, the first few kinds of assignment have to do.
constexpr uint64_t StepsForVariety = 3'000'000;
/// For the solver, unless the caller has a budget of its own.
constexpr uint64_t UsualSolverSteps = 10'000'000;
constexpr size_t MinAssignments = 4;
constexpr size_t SolvedAssignments = 8;
constexpr unsigned MaxFailedSolutions = 2;

/// Moves wanted values, which may break any guard, to distinct assignments that meet them all.
class Chooser {
public:
  Chooser(const Launch &Source, unsigned Count, SolverBudget *Given = nullptr)
      : Source(Source), Count(Count), Loose(Source, Given ? *Given : OwnBudget), Usual(Loose) {}

  std::vector<Values> choose(llvm::ArrayRef<int64_t> Hints, llvm::ArrayRef<HostExpr> Likely) {
    if (Count == 0 || !chooseTypical(Likely))
      return {};
    for (const int64_t Each : {1, 32, 64, 1024, 8})
      addNear(all(Each));
    addNear(all(100), Loose);
    addNear(all(33));
    addNear(all(0));
    singleOutUnknowns();
    tryHints(Hints);
    tryEdges();
    tryMixes(Hints);
    return std::move(Chosen);
  }

  std::vector<Values> edgesAround(const Values &From) {
    for (const unsigned Index : unknownsByWeight(SIZE_MAX)) {
      addNearWith(From, Index, 1);
      for (const int64_t Edge : Loose.edges(Index, From))
        addNearWith(From, Index, Edge);
    }
    return std::move(Chosen);
  }

  std::vector<Values> hintsAround(const Values &From, llvm::ArrayRef<int64_t> Hints) {
    Values Wanted{2, 3, 33, 4096};
    for (const int64_t Nudge : {0, 1, -1})
      for (const int64_t Hint : Hints)
        Wanted.push_back(Hint + Nudge);
    for (const int64_t Value : Wanted)
      for (const unsigned Index : unknownsByWeight(SIZE_MAX))
        addNearWith(From, Index, Value);
    return std::move(Chosen);
  }

  std::vector<Values> largerBlocksAround(const Values &From) {
    const HostExpr Threads = threadsOf(Source);
    const int64_t Given = Threads.evaluate(From).value_or(0);
    for (const HostExpr &Larger :
         {atLeast(Threads, 2 * std::max<int64_t>(Given, WarpSize)),
          atLeast(Threads, std::max<int64_t>(Given, WarpSize) + 1),
          atLeast(Source.Block[0].Value, 2 * WarpSize), atLeast(Threads, MaxBlockThreads)}) {
      if (!Larger.holds(From))
        addNear(From, Loose.where(Larger));
    }
    return std::move(Chosen);
  }

  uint64_t stepsOnEvaluation() const { return Loose.stepsOnEvaluation(); }

private:
  Values all(int64_t Each) const {
    Values Result(Source.Unknowns.size(), Each);
    return Result;
  }

  bool wantsMore() const {
    return Chosen.size() < Count && Failed < MaxFailedAttempts && !Source.Unknowns.empty() &&
           (stepsOnEvaluation() < StepsForVariety || Chosen.size() + Failed < MinAssignments);
  }

  bool addNear(const Values &Wanted) { return addNear(Wanted, Usual); }

  bool addNear(const Values &Wanted, const AdmittedValues &Among) {
    if (!wantsMore())
      return false;
    // The solver is too dear for variety, once there is some.
    std::optional<Values> Found = Among.rounded(Wanted);
    if (!Among.allows(*Found))
      Found = Chosen.size() < SolvedAssignments && Failed < MaxFailedSolutions
                  ? Among.nearest(Wanted)
                  : std::nullopt;
    Failed = Found ? 0 : Failed + 1;
    if (!Found || llvm::is_contained(Chosen, *Found))
      return false;
    Chosen.push_back(std::move(*Found));
    return true;
  }

  /// Adds `Preference` to `Among` and moves `Best` to meet it, if that can be done.
  static void prefer(AdmittedValues &Among, const HostExpr &Preference, Values &Best) {
    AdmittedValues Narrower = Among.where(Preference);
    if (std::optional<Values> Found = Narrower.nearest(Best)) {
      Among = std::move(Narrower);
      Best = std::move(*Found);
    }
  }

  bool chooseTypical(llvm::ArrayRef<HostExpr> Likely) {
    Values Wanted = all(Typical);
    // What cannot be that small is a capacity of the device, and the roomiest admits the most.
    for (auto [Value, Range] : llvm::zip_equal(Wanted, Source.Unknowns))
      if (Range.Min > Typical && Range.Max < INT32_MAX)
        Value = Range.Max;
    // The sides of a tile are far shorter than a row of threads.
    if (!Source.Block[1].Value.asConstant() && !Source.Block[0].Value.asConstant())
      for (const auto [Side, Length] : llvm::zip_equal(Source.Block, Dim3{16, 16, 2}))
        if (const std::optional<unsigned> Index = Side.Value.asUnknown())
          Wanted[*Index] = Length;
    std::optional<Values> Best;
    const auto RoundOff = [&](std::initializer_list<Values> Starts) {
      for (const Values &Start : Starts)
        if (Values Round = Best ? Start : Loose.rounded(Start); !Best && Loose.allows(Round))
          Best = std::move(Round);
    };
    RoundOff({Wanted, all(32), all(4096), all(100)});
    // The solver's values may fail a guard on reals, which it leaves open.
    for (const Values &Start : {Wanted, all(1)})
      if (!Best)
        Best = Loose.nearest(Start);
    RoundOff({all(3), all(2)});
    if (!Best)
      return false;

    const auto MostBytes = static_cast<int64_t>(roomiestArchitecture({}).MaxBytesPerBlock);
    prefer(Loose, atMost(Source.DynamicBytes.Value, MostBytes), *Best);
    Usual = Loose;
    const HostExpr Threads = threadsOf(Source);
    prefer(Usual, multipleOf(Threads, WarpSize), *Best);
    AdmittedValues Filled = Usual;
    for (const HostExpr &Preference : Likely)
      prefer(Filled, Preference, *Best);
    prefer(Filled, atLeast(Threads, 2 * WarpSize), *Best);
    Chosen.push_back(std::move(*Best));
    return true;
  }

  /// Those that size shared memory come first, then those that shape the block. A flag is left to
  /// the attempts that set everything at once.
  std::vector<unsigned> unknownsByWeight(size_t Most = MaxSingledOut) const {
    llvm::SetVector<unsigned, std::vector<unsigned>> Order;
    Order.insert_range(Source.DynamicBytes.Value.unknowns());
    Order.insert_range(threadsOf(Source).unknowns());
    for (const Argument &Passed : Source.Arguments)
      Order.insert_range(Passed.Given.Value.unknowns());
    Order.insert_range(llvm::seq<unsigned>(Source.Unknowns.size()));
    Order.remove_if([&](unsigned Index) { return Source.Unknowns[Index].Max <= 1; });
    return Order.getArrayRef().take_front(Most);
  }

  void addNearWith(Values Rest, unsigned Index, int64_t Value) {
    Rest[Index] = Value;
    addNear(Rest);
  }

  void singleOutUnknowns() {
    for (const unsigned Index : unknownsByWeight()) {
      addNearWith(all(8), Index, 16384);
      addNearWith(all(1024), Index, 4);
    }
    for (const unsigned Index : unknownsByWeight(MaxSingledOut / 2))
      addNearWith(all(32), Index, Huge);
  }

  void tryHints(llvm::ArrayRef<int64_t> Hints) {
    for (const int64_t Nudge : {0, -1, 1})
      for (const int64_t Hint : Hints.take_front(MaxSingledOut))
        if (Hint > 0 && Hint < INT32_MAX)
          addNear(all(Hint + Nudge));
  }

  void tryEdges() {
    for (const unsigned Index : unknownsByWeight()) {
      if (!wantsMore())
        return;
      for (const int64_t Edge : Loose.edges(Index, Chosen.front())) {
        Values Wanted = Chosen.front();
        Wanted[Index] = Edge;
        if (Usual.allows(Wanted))
          addNear(Wanted);
      }
    }
  }

  void tryMixes(llvm::ArrayRef<int64_t> Hints) {
    Values Pool{1, 2, 3, 4, 7, 16, 17, 32, 48, 64, 96, 128, 250, 256, 512, 1000, 2048, 4096};
    llvm::append_range(Pool, Hints);
    // NOLINTNEXTLINE(bugprone-random-generator-seed): the same input must give the same report.
    std::minstd_rand Random;
    for (unsigned Fruitless = 0; Fruitless < MaxFruitlessAttempts && wantsMore();) {
      Values Wanted;
      for (const Unknown &Range : Source.Unknowns) {
        const bool IsNarrow = Range.Min >= 0 && Range.Max - Range.Min < WarpSize;
        const auto Draw = static_cast<int64_t>(Random());
        Wanted.push_back(IsNarrow ? Range.Min + Draw % (Range.Max - Range.Min + 1)
                                  : Pool[Draw % Pool.size()]);
      }
      Fruitless = addNear(Wanted) ? 0 : Fruitless + 1;
    }
  }

  const Launch &Source;
  unsigned Count;
  SolverBudget OwnBudget{UsualSolverSteps};
  AdmittedValues Loose; ///< Legal, and within the most bytes that a GPU has if that can be.
  AdmittedValues Usual; ///< Also of whole warps, if that can be.
  std::vector<Values> Chosen;
  unsigned Failed = 0;
};

} // namespace

std::vector<std::vector<int64_t>> chooseAssignments(const Launch &Source, const Preferences &Asked,
                                                    unsigned Count) {
  Chooser Maker(Source, Count, Asked.ForSolver);
  std::vector<Values> Chosen = Maker.choose(Asked.Hints, Asked.Likely);
  if (Asked.Steps)
    *Asked.Steps = Maker.stepsOnEvaluation();
  return Chosen;
}

std::vector<Values> edgesAround(const Launch &Source, Assignment From) {
  return Chooser(Source, UINT_MAX).edgesAround(From);
}

std::vector<Values> hintsAround(const Launch &Source, Assignment From,
                                llvm::ArrayRef<int64_t> Hints) {
  return Chooser(Source, UINT_MAX).hintsAround(From, Hints);
}

std::vector<Values> largerBlocksAround(const Launch &Source, Assignment From) {
  return Chooser(Source, UINT_MAX).largerBlocksAround(From);
}

} // namespace smem
