#include "checks/model/CheckSelection.h"
#include <gtest/gtest.h>

namespace smem {
namespace {

TEST(CheckSelection, WildcardLeavesOptInChecksOff) {
  EXPECT_EQ(applyGlobs({}, "smem-*"), CheckSet::defaults());
  EXPECT_TRUE(applyGlobs({}, "smem-bank-conflict").contains(Check::BankConflict));
}

TEST(CheckSelection, OnlyItsOwnNameTurnsNotAnalyzedOff) {
  EXPECT_TRUE(applyGlobs(CheckSet::defaults(), "-*,-smem-*").contains(Check::NotAnalyzed));
  EXPECT_TRUE(applyGlobs(CheckSet::defaults(), "-*,-smem-not-analyzed").empty());
}

TEST(CheckSelection, LaterGlobsWin) {
  const CheckSet Checks = applyGlobs({}, " smem-*-sync,\n -smem-warp-sync ,,");
  EXPECT_TRUE(Checks.contains(Check::MissingSync));
  EXPECT_FALSE(Checks.contains(Check::WarpSync));
}

TEST(CheckSelection, OptionTurnsAnOptInCheckOn) {
  AnalysisOptions Options;
  llvm::cantFail(applyCheckOptions(Options, [](llvm::StringRef Key) {
    return Key == "smem-unused-bytes.Enable" ? std::optional<llvm::StringRef>("true")
                                             : std::nullopt;
  }));
  EXPECT_EQ(Options.Enabled, applyGlobs(CheckSet::defaults(), "smem-unused-bytes"));
  EXPECT_FALSE(Options.Possible);
}

} // namespace
} // namespace smem
