#include "checks/kernel/ptx/PtxReader.h"
#include "gmock/gmock.h"
#include <random>

namespace smem {
namespace {

using testing::ElementsAre;

TEST(PtxReader, OperandForms) {
  const auto Read = readPtx("@!p ld.shared::cta.v2.b32 {$0, $1}, [$2 + 8];");
  ASSERT_TRUE(Read);
  ASSERT_EQ(Read->size(), 1U);
  const PtxStatement &Load = Read->front();
  EXPECT_EQ(Load.Name, "ld.shared::cta.v2.b32");
  EXPECT_TRUE(Load.Predicate->IsNegated);
  ASSERT_EQ(Load.Operands.size(), 2U);
  EXPECT_THAT(Load.Operands[0].Terms, ElementsAre("$0", "$1"));
  EXPECT_THAT(Load.Operands[1].Terms, ElementsAre("$2", "8"));
  EXPECT_TRUE(Load.Operands[1].IsAddress);
}

TEST(PtxReader, ScopesLabelsAndComments) {
  const auto Read = readPtx("{ .reg .pred p; // why\n WAIT: /* again */ @p bra WAIT; }");
  ASSERT_TRUE(Read);
  ASSERT_EQ(Read->size(), 3U);
  EXPECT_EQ((*Read)[0].Kind, PtxStatement::Form::Registers);
  EXPECT_EQ((*Read)[1].Kind, PtxStatement::Form::Label);
  EXPECT_EQ((*Read)[2].Name, "bra");
}

TEST(PtxReader, MalformedTextIsRefused) {
  EXPECT_FALSE(readPtx("ld.shared.b32 $0, [$1;"));
  EXPECT_FALSE(readPtx("mov.b32 {$0, ;"));
}

TEST(PtxReader, Fuzz) {
  static constexpr llvm::StringLiteral Pieces[] = {
      "ld", ".reg", ".b32", " ",  " ",  ";",  ",",    "[",  "]", "{", "}",
      "$",  "0",    "$$",   "%",  "@",  "!",  ":",    "::", "+", "-", "|",
      "<",  ">",    "//",   "/*", "*/", "\n", "\xFF", "(",  ")", "p"};
  std::mt19937 Random(1);
  unsigned Accepted = 0;
  for (unsigned Round = 0; Round < 100000; ++Round) {
    std::string Text;
    for (unsigned Left = Random() % 12; Left > 0; --Left)
      Text += Pieces[Random() % std::size(Pieces)];
    const auto Read = readPtx(Text);
    if (!Read)
      continue;
    ++Accepted;
    for (const PtxStatement &Statement : *Read)
      ASSERT_TRUE(Statement.Kind == PtxStatement::Form::Registers || !Statement.Name.empty())
          << Text;
  }
  EXPECT_GT(Accepted, 1000U);
}

} // namespace
} // namespace smem
