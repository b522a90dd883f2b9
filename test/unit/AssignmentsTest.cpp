#include "checks/explore/values/Assignments.h"
#include "llvm/ADT/STLExtras.h"
#include <gmock/gmock.h>

namespace smem {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;
using Values = std::vector<int64_t>;

HostExpr number(int64_t Value) { return HostExpr::constant(Value); }
HostExpr unknown(unsigned Index) { return HostExpr::unknown(Index); }

HostExpr divides(int64_t Divisor, const HostExpr &Value) {
  return HostExpr::binary(HostOp::Remainder, Value, number(Divisor)).isZero();
}

HostExpr equal(const HostExpr &Left, const HostExpr &Right) {
  return HostExpr::binary(HostOp::Equal, Left, Right);
}

Launch launchWith(unsigned Unknowns) {
  Launch Source;
  Source.Unknowns.resize(Unknowns);
  for (HostValue &Side : llvm::concat<HostValue>(Source.Grid, Source.Block))
    Side.Value = number(1);
  return Source;
}

void expectGuardsMet(const Launch &Source, unsigned Count) {
  const std::vector<Values> Chosen = chooseAssignments(Source, {}, Count);
  EXPECT_EQ(std::set(Chosen.begin(), Chosen.end()).size(), Count);
  for (const Values &Each : Chosen)
    for (const HostExpr &Guard : Source.Guards)
      EXPECT_TRUE(Guard.holds(Each)) << testing::PrintToString(Each);
}

TEST(Assignments, NoUnknownsGiveOneEmptyAssignment) {
  EXPECT_THAT(chooseAssignments(launchWith(0), {}, 8), ElementsAre(IsEmpty()));
}

TEST(Assignments, ImpossibleLaunchesGiveNone) {
  Launch Contradictory = launchWith(1);
  Contradictory.Guards = {divides(2, unknown(0)), equal(unknown(0), number(7))};
  EXPECT_THAT(chooseAssignments(Contradictory, {}, 8), IsEmpty());
  Launch TooLarge = launchWith(0);
  TooLarge.Block[0].Value = number(2048);
  EXPECT_THAT(chooseAssignments(TooLarge, {}, 8), IsEmpty());
}

TEST(Assignments, TypicalComesFirstAndExtremesFollow) {
  const int64_t Hint = 48;
  const std::vector<Values> Chosen = chooseAssignments(launchWith(2), {.Hints = Hint}, 24);
  EXPECT_THAT(Chosen.front(), ElementsAre(256, 256));
  for (const Values &Wanted :
       {Values{1, 1}, {0, 0}, {33, 33}, {16384, 8}, {4, 1024}, {48, 48}, {49, 49}})
    EXPECT_THAT(Chosen, Contains(Wanted));
}

TEST(Assignments, ALargerCountOnlyExtends) {
  Launch Source = launchWith(3);
  Source.Guards = {divides(24, unknown(1))};
  std::vector<Values> Longer = chooseAssignments(Source, {}, 40);
  Longer.resize(7);
  EXPECT_EQ(chooseAssignments(Source, {}, 7), Longer);
}

TEST(Assignments, BlocksAreLegalAndMostlyWholeWarps) {
  Launch Source = launchWith(2);
  Source.Block[0].Value = unknown(0);
  Source.Block[1].Value = unknown(1);
  const std::vector<Values> Chosen = chooseAssignments(Source, {}, 20);
  EXPECT_THAT(Chosen.front(), ElementsAre(16, 16));
  size_t Ragged = 0;
  for (const Values &Each : Chosen) {
    EXPECT_THAT(Each[0] * Each[1], testing::AllOf(testing::Ge(1), testing::Le(1024)));
    Ragged += Each[0] * Each[1] % 32 == 0 ? 0 : 1;
  }
  EXPECT_LE(Ragged, 4U);
}

TEST(Assignments, BytesFitAGpuWhereTheyCan) {
  Launch Source = launchWith(1);
  Source.DynamicBytes.Value = HostExpr::binary(HostOp::Multiply, unknown(0), number(4096));
  for (const Values &Each : chooseAssignments(Source, {}, 12))
    EXPECT_LE(Each[0] * 4096, 227 * 1024);
  Source.Guards = {HostExpr::binary(HostOp::Less, number(100), unknown(0))};
  expectGuardsMet(Source, 4);
}

TEST(Assignments, ReachesTheEdgeOfAGuard) {
  Launch Source = launchWith(1);
  Source.Guards = {HostExpr::binary(HostOp::Less, unknown(0), number(5000))};
  EXPECT_THAT(chooseAssignments(Source, {}, 16), Contains(Values{4999}));
}

TEST(Assignments, MeetsProductsDivisorsAndAlternatives) {
  Launch Source = launchWith(5);
  Source.Guards = {
      equal(HostExpr::binary(HostOp::Multiply, unknown(0), unknown(1)), unknown(2)),
      divides(7, unknown(0)), divides(12, unknown(0)),
      HostExpr::either(HostExpr::both(equal(unknown(3), number(77)), equal(unknown(4), number(5))),
                       HostExpr::both(equal(unknown(3), number(3)), equal(unknown(4), number(9))))};
  expectGuardsMet(Source, 8);
}

TEST(Assignments, MeetsThirtyGuardsOnSixtyUnknowns) {
  Launch Source = launchWith(60);
  for (unsigned Index = 0; Index < 60; Index += 4) {
    Source.Guards.push_back(divides(3 + Index, unknown(Index)));
    Source.Guards.push_back(
        equal(unknown(Index + 1), HostExpr::binary(HostOp::Multiply, unknown(Index), number(4))));
  }
  expectGuardsMet(Source, 16);
}

} // namespace
} // namespace smem
