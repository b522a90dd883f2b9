#include "checks/explore/sizes/SizeFormula.h"
#include "checks/explore/sizes/Polynomial.h"
#include "gtest/gtest.h"

namespace smem {
namespace {

const SizeInput Threads{"blockDim.x", "n + 1"};
const SizeInput Rows{"rows", "shape->rows"};

TEST(SizeFormula, UsesTheNamesOfItsSide) {
  const SizeFormula Size{{{2, {Threads, Rows}}, {5}}, "float"};
  EXPECT_EQ(spellBytes(Size, {}), "(2 * (n + 1) * shape->rows + 5) * sizeof(float)");
  EXPECT_EQ(spellCount(Size, {.OnHost = false}), "2 * blockDim.x * rows + 5");
}

TEST(SizeFormula, IsEmptyWhereAnInputHasNoName) {
  EXPECT_EQ(spellCount({{{1, {{"n", ""}}}}}, {}), std::nullopt);
}

TEST(SizeFormula, RoundsUpBeforeItMultiplies) {
  EXPECT_EQ(spellCount({{{3, {Rows}, 32}}}, {.OnHost = false}), "(rows + 31) / 32 * 3");
}

TEST(SizeFormula, AddsUpPartitionsOfOneType) {
  const SizeFormula Floats{{{1, {Rows}}}, "float"};
  const SizeFormula Bytes{{{16}}, ""};
  EXPECT_EQ(spellBytes({Floats, Bytes, Floats}, {.Types = {{"float", "T"}}}),
            "2 * shape->rows * sizeof(T) + 16");
}

TEST(SizeFormula, NamesAConstantNeverByASmallerOne) {
  const Vocabulary Words{.Constants = {{"PITCH", 33}, {"TILE", 32}}};
  EXPECT_EQ(spellCount({{{1024}}}, Words), "TILE * TILE");
  EXPECT_EQ(spellCount({{{1055}}}, Words), "PITCH * TILE");
  EXPECT_EQ(spellCount({{{1090}}}, Words), "1090");
}

TEST(Polynomial, ExpandsAndCancels) {
  const Polynomial X = Polynomial::atom(0);
  const Polynomial Y = Polynomial::atom(1);
  EXPECT_EQ((X - 1) * Y + Y, Y * X);
  EXPECT_EQ((X * Y * 3 + X).coefficientOf(0), Y * 3 + 1);
  EXPECT_EQ((X * X).substitute([](unsigned) { return Polynomial(5); }).asConstant(), 25);
}

TEST(Polynomial, SaysNothingAfterAnOverflow) {
  EXPECT_EQ((Polynomial(INT64_MAX) * 2).asConstant(), std::nullopt);
}

} // namespace
} // namespace smem
