#include "checks/explore/sizes/SizeFormula.h"
#include "checks/explore/sizes/SparseFit.h"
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

TEST(SparseFit, FindsTheShortestExactSum) {
  const std::vector<std::vector<int64_t>> Columns{{1, 4, 9, 25}, {1, 2, 3, 5}, {1, 1, 1, 1}};
  const auto Fit = fitSparse(Columns, {10, 13, 16, 22}, 3);
  ASSERT_TRUE(Fit && Fit->size() == 2);
  EXPECT_EQ(std::pair((*Fit)[0].Column, (*Fit)[0].Factor), std::pair(size_t{1}, int64_t{3}));
  EXPECT_EQ(std::pair((*Fit)[1].Column, (*Fit)[1].Factor), std::pair(size_t{2}, int64_t{7}));
  EXPECT_FALSE(fitSparse(Columns, {10, 13, 16, 23}, 3));
}

} // namespace
} // namespace smem
