#include "checks/model/HostExpr.h"
#include <bit>
#include <gtest/gtest.h>

namespace smem {
namespace {

constexpr NumberType Int{32, NumberType::Signed};
constexpr NumberType Unsigned{32, NumberType::Unsigned};
constexpr NumberType Size{64, NumberType::Unsigned};
constexpr NumberType Double{64, NumberType::Real};

HostExpr number(int64_t Value) { return HostExpr::constant(Value); }
HostExpr first() { return HostExpr::unknown(0); }
HostExpr below(int64_t Limit) { return HostExpr::binary(HostOp::Less, first(), number(Limit)); }

std::optional<int64_t> compute(HostOp Op, int64_t Left, int64_t Right, NumberType Type) {
  return HostExpr::binary(Op, first(), HostExpr::unknown(1), Type).evaluate({Left, Right});
}

TEST(HostExpr, UnsignedArithmeticWraps) {
  EXPECT_EQ(compute(HostOp::Subtract, 0, 1, Unsigned), UINT32_MAX);
  EXPECT_EQ(compute(HostOp::Multiply, 1 << 16, 1 << 16, Unsigned), 0);
  EXPECT_EQ(compute(HostOp::Less, -1, 1, Size), 0);
  EXPECT_EQ(compute(HostOp::Less, -1, 1, Int), 1);
  EXPECT_EQ(compute(HostOp::ShiftRight, -1, 63, Size), 1);
}

TEST(HostExpr, UndefinedArithmeticHasNoValue) {
  EXPECT_EQ(compute(HostOp::Add, INT32_MAX, 1, Int), std::nullopt);
  EXPECT_EQ(compute(HostOp::Divide, 1, 0, Size), std::nullopt);
  EXPECT_EQ(compute(HostOp::Remainder, INT64_MIN, -1, {}), std::nullopt);
  EXPECT_EQ(compute(HostOp::ShiftLeft, 1, 32, Int), std::nullopt);
  EXPECT_EQ(HostExpr::binary(HostOp::Divide, number(1), number(0)).evaluate({}), std::nullopt);
}

TEST(HostExpr, ConversionsTruncateAndExtend) {
  EXPECT_EQ(HostExpr::unary(HostOp::Convert, number(0x1ff), {8, NumberType::Signed}), number(-1));
  EXPECT_EQ(HostExpr::unary(HostOp::Convert, number(-1), Unsigned), number(UINT32_MAX));
}

TEST(HostExpr, RoundsUpThroughReals) {
  const HostExpr Ratio =
      HostExpr::binary(HostOp::Divide, HostExpr::unary(HostOp::ToReal, first(), Double),
                       number(std::bit_cast<int64_t>(256.0)), Double);
  const HostExpr Blocks =
      HostExpr::unary(HostOp::ToInteger, HostExpr::unary(HostOp::Ceil, Ratio, Double), Int);
  EXPECT_EQ(Blocks.evaluate({256}), 1);
  EXPECT_EQ(Blocks.evaluate({257}), 2);
}

TEST(HostExpr, OnlyTheChosenOperandIsEvaluated) {
  const HostExpr Quotient = HostExpr::binary(HostOp::Divide, number(8), first());
  EXPECT_EQ(HostExpr::select(first(), Quotient, number(5)).evaluate({0}), 5);
  EXPECT_EQ(HostExpr::both(first(), Quotient).evaluate({0}), 0);
  EXPECT_EQ(HostExpr::either(first().isZero(), Quotient).evaluate({0}), 1);
}

TEST(HostExpr, FoldsIdentities) {
  EXPECT_EQ(HostExpr::binary(HostOp::Multiply, number(1), first()), first());
  EXPECT_EQ(HostExpr::binary(HostOp::Subtract, first(), first()), number(0));
  EXPECT_EQ(HostExpr::select(below(4), number(1), number(0)), below(4));
  EXPECT_EQ(HostExpr::both(below(4), below(8)).isZero().isZero(),
            HostExpr::both(below(4), below(8)));
  EXPECT_NE(below(4), below(5));
  const HostExpr Offset = HostExpr::binary(HostOp::Multiply, first(), number(4));
  EXPECT_EQ(HostExpr::binary(HostOp::Equal, Offset, number(8)),
            HostExpr::binary(HostOp::Equal, first(), number(2)));
  EXPECT_EQ(HostExpr::binary(HostOp::Equal, Offset, number(9)), number(0));
}

TEST(HostExpr, ArithmeticOnAChoiceIsAChoice) {
  const HostExpr Threads = HostExpr::select(below(1024), number(32), number(256));
  EXPECT_EQ(HostExpr::binary(HostOp::Multiply, Threads, number(4)),
            HostExpr::select(below(1024), number(128), number(1024)));
  EXPECT_EQ(HostExpr::binary(HostOp::Equal, Threads, number(32)), below(1024));
  EXPECT_EQ(Threads.constantChoices(), 2U);
}

TEST(HostExpr, ASelectedConstantIsNoGuess) {
  const HostExpr Capped = HostExpr::min(first(), number(1024));
  EXPECT_TRUE(Capped.isGuess({100}));
  EXPECT_FALSE(Capped.isGuess({5000}));
  EXPECT_TRUE(HostExpr::unary(HostOp::Guess, Capped).isGuess({5000}));
}

TEST(HostExpr, ReplacingUnknownsFoldsAgain) {
  const HostExpr Guessed = HostExpr::unary(HostOp::Guess, HostExpr::max(first(), number(32)));
  EXPECT_EQ(Guessed.unknowns(), std::set<unsigned>{0});
  EXPECT_EQ(Guessed.mapUnknowns([](unsigned) { return number(64); }), number(64));
}

} // namespace
} // namespace smem
