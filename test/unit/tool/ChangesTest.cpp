#include "checks/fixes/Fingerprint.h"
#include "tool/edits/Patch.h"
#include "tool/support/Files.h"
#include "llvm/Support/FileSystem.h"
#include "gmock/gmock.h"

namespace smem::tool {
namespace {

class ChangesTest : public testing::Test {
protected:
  void SetUp() override {
    ASSERT_FALSE(llvm::sys::fs::createTemporaryFile("changes", "cu", Path));
    llvm::cantFail(writeFile(Path, Text));
  }
  void TearDown() override { ASSERT_FALSE(llvm::sys::fs::remove(Path)); }

  Edit replacing(llvm::StringRef Old, const std::string &New) const {
    return {Path.str().str(), static_cast<unsigned>(Text.find(Old)),
            static_cast<unsigned>(Old.size()), New, fingerprintOf(Text)};
  }
  static Changes gather(llvm::ArrayRef<Finding> Findings) { return gatherChanges(Findings, true); }

  const llvm::StringRef Text = "a\nb\nc\nd\ne\nf\ng\nh\ni\nj\nk\nl\n";
  llvm::SmallString<128> Path;
};

TEST_F(ChangesTest, MakesASharedEditOnce) {
  const Finding Fault{.Fix = {replacing("a", "aa")}};
  const Changes All = gather({Fault, Fault});
  EXPECT_EQ(All.Served.size(), 2U);
  EXPECT_THAT(All.Files.begin()->second.after(), testing::StartsWith("aa\nb\n"));
}

TEST_F(ChangesTest, LeavesOutAllOfAFixThatCollides) {
  const Changes All = gather(
      {{.Fix = {replacing("b\nc", "x")}}, {.Fix = {replacing("a", "y"), replacing("c", "z")}}});
  EXPECT_EQ(All.Served.size(), 1U);
  EXPECT_THAT(All.Files.begin()->second.after(), testing::StartsWith("a\nx\nd\n"));
}

TEST_F(ChangesTest, LeavesAFileThatChangedMeanwhile) {
  llvm::cantFail(writeFile(Path, "z" + Text.drop_front().str()));
  EXPECT_TRUE(gather({{.Fix = {replacing("c", "x")}}}).Files.empty());
}

TEST_F(ChangesTest, NumbersALaterHunkAfterAnEarlierOne) {
  const Changes All = gather({{.Fix = {replacing("a\n", ""), replacing("l", "l\nm")}}});
  EXPECT_THAT(unifiedDiff(All), testing::EndsWith("@@ -1,4 +1,3 @@\n-a\n b\n c\n d\n"
                                                  "@@ -10,3 +9,4 @@\n j\n k\n l\n+m\n"));
}

} // namespace
} // namespace smem::tool
