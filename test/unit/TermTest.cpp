#include "checks/solver/FixedWidth.h"
#include "checks/solver/Solver.h"
#include <gmock/gmock.h>
#include <random>

namespace smem {
namespace {

using Point = std::array<int64_t, 2>;

/// A term, and the plain arithmetic that it should equal.
struct Sample {
  Term Built;
  std::function<int64_t(Point)> Value;
};

class TermTest : public testing::Test {
protected:
  Sample random(unsigned Depth) {
    const int64_t Small = static_cast<int64_t>(Random() % 24) - 6;
    if (Depth == 0) {
      const size_t Which = Random() % 3;
      return Which == 2 ? Sample{Table.constant(Small), [=](Point) { return Small; }}
                        : Sample{Variables[Which], [=](Point At) { return At[Which]; }};
    }
    const Sample Left = random(Depth - 1);
    const Sample Right = random(Random() % Depth);
    const auto Of = [&](Term Built, auto Apply) {
      return Sample{Built,
                    [=](Point At) -> int64_t { return Apply(Left.Value(At), Right.Value(At)); }};
    };
    const Term A = Left.Built;
    const Term B = Right.Built;
    const Term Divisor = maximum(B, B * 0 + 2);
    switch (Random() % 12) {
    case 0:
      return Of(A + B, std::plus());
    case 1:
      return Of(A - B, std::minus());
    case 2:
      return Of(A * B, std::multiplies());
    case 3:
      return Of(truncatedQuotient(A, Divisor),
                [](int64_t X, int64_t Y) { return X / std::max<int64_t>(Y, 2); });
    case 4:
      return Of(truncatedRemainder(A, Divisor),
                [](int64_t X, int64_t Y) { return X % std::max<int64_t>(Y, 2); });
    case 5:
      return Of(bitwise(TermKind::BitAnd, A, B), std::bit_and());
    case 6:
      return Of(bitwise(TermKind::BitOr, A, B), std::bit_or());
    case 7:
      return Of(bitwise(TermKind::BitXor, A, B), std::bit_xor());
    case 8:
      return Of(A < B, std::less());
    case 9:
      return Of(equal(A, B), std::equal_to());
    case 10:
      return Of(minimum(A, B), [](int64_t X, int64_t Y) { return std::min(X, Y); });
    default:
      return Of(wrapSigned(A, 4), [](int64_t X, int64_t) { return llvm::SignExtend64(X, 4); });
    }
  }

  static constexpr int64_t Least = -5;
  static constexpr int64_t Most = 12;
  TermTable Table;
  std::array<Term, 2> Variables{Table.variable(Interval::of(Least, Most)),
                                Table.variable(Interval::of(0, Most))};
  std::minstd_rand Random;
  SolverBudget Budget{UINT64_MAX};
};

TEST_F(TermTest, FoldingKeepsTheValueWithinItsInterval) {
  for (unsigned Round = 0; Round < 400; ++Round) {
    const Sample Each = random(3);
    for (int64_t X = Least; X <= Most; ++X)
      for (int64_t Y = 0; Y <= Most; Y += 3) {
        Substitution At(Variables[0], Table.constant(X));
        At.set(Variables[1], Table.constant(Y));
        const int64_t Wanted = Each.Value({X, Y});
        ASSERT_TRUE(At(Each.Built).is(Wanted)) << Round;
        ASSERT_TRUE(Each.Built->Range.contains(Interval::of(Wanted, Wanted))) << Round;
      }
  }
}

TEST_F(TermTest, TheSolverAgreesWithEnumeration) {
  unsigned Decided = 0;
  for (unsigned Round = 0; Round < 150; ++Round) {
    const Sample Each = random(3);
    bool Exists = false;
    for (int64_t X = Least; X <= Most; ++X)
      for (int64_t Y = 0; Y <= Most; ++Y)
        Exists |= Each.Value({X, Y}) == 3;
    const Solution Found = Solver(Budget).solve(equal(Each.Built, 3));
    Decided += Found.Result != Satisfiability::Unknown;
    ASSERT_FALSE(Exists ? Found.isImpossible() : Found.exists()) << Round;
    if (Found.exists())
      ASSERT_EQ(Each.Value({Found.valueOf(Variables[0]).value_or(0),
                            Found.valueOf(Variables[1]).value_or(0)}),
                3)
          << Round;
  }
  EXPECT_GT(Decided, 100U);
}

TEST_F(TermTest, EqualArgumentsGiveEqualValues) {
  const Term Function = Table.variable(Interval::of(0, 100));
  const Term Differ =
      !equal(application(Function, Variables[0]), application(Function, Variables[1]));
  EXPECT_TRUE(Solver(Budget).solve(Differ).exists());
  EXPECT_TRUE(Solver(Budget).isImpossible(Differ && equal(Variables[0], Variables[1])));
}

TEST_F(TermTest, ASolutionLiesNearThePreferredValue) {
  const Term Size = Table.variable(Interval::of(0, INT32_MAX));
  EXPECT_EQ(Solver(Budget).solveNear(Size >= 257, PreferredValue{Size, 256}).valueOf(Size), 257);
}

TEST_F(TermTest, ASpentBudgetDecidesNothing) {
  SolverBudget None;
  EXPECT_FALSE(
      Solver(None).isImpossible(Variables[0] < Variables[1] && Variables[1] < Variables[0]));
}

} // namespace
} // namespace smem
