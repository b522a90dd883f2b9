#include "tool/run/Cache.h"
#include "tool/run/Merge.h"
#include "tool/run/Serialization.h"
#include "tool/run/Workers.h"
#include "tool/support/Files.h"
#include "llvm/Support/FileSystem.h"
#include <csignal>
#include <gmock/gmock.h>
#include <thread>

namespace smem::tool {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Finding findingWith(std::vector<Edit> Fix) {
  return {
      .Id = Check::ExternAlias, .Where = {"/k.cuh", 3, 1}, .Variable = "a", .Fix = std::move(Fix)};
}

std::vector<Edit> mergedFix(std::vector<Edit> First, std::vector<Edit> Second) {
  const FileReport Whole =
      mergeReports({{{findingWith(std::move(First))}}, {{findingWith(std::move(Second))}}});
  EXPECT_EQ(Whole.Findings.size(), 1U);
  return Whole.Findings.front().Fix;
}

KernelStatus mergedStatus(KernelStatus First, KernelStatus Second) {
  const auto With = [](KernelStatus Status) {
    return FileReport{.Kernels = {{"k", {"/k.cuh", 1, 1}, Status}}};
  };
  return mergeReports({With(First), With(Second)}).Kernels.at(0).Status;
}

TEST(Merge, AFixMustHoldInEveryFile) {
  const Edit Header{"/k.cuh", 10, 0, "carve"};
  const Edit LaunchA{"/a.cu", 5, 1, "2 * n"};
  const Edit LaunchB{"/b.cu", 7, 1, "2 * m"};
  EXPECT_THAT(mergedFix({Header, LaunchA}, {Header, LaunchB}),
              ElementsAre(LaunchA, LaunchB, Header));
  EXPECT_TRUE(mergedFix({Header}, {}).empty());
  EXPECT_TRUE(mergedFix({Header}, {{"/k.cuh", 10, 0, "carve otherwise"}}).empty());
}

TEST(Merge, TwoFaultsAtOnePlaceInOneFileStayTwo) {
  const FileReport Twice{{findingWith({}), findingWith({})}};
  EXPECT_EQ(mergeReports({Twice, Twice}).Findings.size(), 2U);
}

TEST(Merge, OnlyUninstantiatedGivesWayToChecked) {
  using enum KernelStatus;
  EXPECT_EQ(mergedStatus(Uninstantiated, Checked), Checked);
  EXPECT_EQ(mergedStatus(Checked, Uninstantiated), Checked);
  EXPECT_EQ(mergedStatus(Checked, Partial), Partial);
  EXPECT_EQ(mergedStatus(Skipped, Checked), Skipped);
}

TEST(Serialization, KeepsBytesThatAreNotUtf8AndRejectsEveryTruncation) {
  FileReport Report{{findingWith({{"/caf\xE9.cu", 70000, 0, std::string("\xFF\0", 2)}})}};
  Report.Layouts.push_back({.DynamicBytes = 0, .Conflicts = {{.LaneOffsets = {-1, 4}}}});
  const std::string Bytes = serialize(Report);
  const FileReport Back = deserialize(Bytes).value();
  EXPECT_EQ(Back.Findings.at(0).Fix, Report.Findings[0].Fix);
  EXPECT_EQ(Back.Layouts.at(0).DynamicBytes, 0U);
  EXPECT_EQ(Back.Layouts.at(0).Conflicts.at(0).LaneOffsets[0], -1);
  for (size_t Size = 0; Size < Bytes.size(); ++Size)
    EXPECT_FALSE(deserialize(Bytes.substr(0, Size))) << Size;
}

TEST(Workers, EachFailureCostsOneTask) {
  const std::string Large(1 << 20, 'x');
  const auto Run = [&](size_t Index) -> llvm::Expected<std::string> {
    if (Index == 0)
      raise(SIGKILL);
    if (Index == 1)
      _exit(0);
    if (Index == 2)
      return std::string(size_t{1} << 31, 'x');
    if (Index == 3)
      return llvm::createStringError("bad flag");
    return Large;
  };
  std::vector<std::string> Results(5);
  runInWorkers(5, {.Processes = 2, .MemoryBytes = 1 << 30}, Run,
               [&](size_t Index, llvm::Expected<std::string> Result) {
                 Results[Index] = Result ? *Result : llvm::toString(Result.takeError());
               });
  EXPECT_THAT(Results, ElementsAre(HasSubstr("crashed"), HasSubstr("crashed"),
                                   HasSubstr("out of memory"), "bad flag", Large));
}

class CacheTest : public testing::Test {
protected:
  void SetUp() override {
    ASSERT_FALSE(llvm::sys::fs::createUniqueDirectory("smem-tidy-test", Folder));
    Work.Request.File = (Folder + "/k.cu").str();
    Header = (Folder + "/k.h").str();
    write(Work.Request.File, "main");
    write(Header, "header");
  }
  void TearDown() override { EXPECT_FALSE(llvm::sys::fs::remove_directories(Folder)); }

  /// Waits out the file system's clock tick, within which a change counts as concurrent.
  static void write(llvm::StringRef File, llvm::StringRef Text) {
    llvm::cantFail(writeFile(File, Text));
    std::this_thread::sleep_for(std::chrono::milliseconds(25));
  }

  bool isHit(llvm::StringRef Version = "1", llvm::function_ref<void()> Meanwhile = [] {}) {
    bool Analyzed = false;
    llvm::cantFail(Cache((Folder + "/cache").str(), Version.str())
                       .reportFor(
                           Work,
                           [&] {
                             Analyzed = true;
                             Meanwhile();
                             return FileReport{.Dependencies = {Work.Request.File, Header}};
                           },
                           [&](const FileReport &) { return AnswersHold; }));
    return !Analyzed;
  }

  llvm::SmallString<128> Folder;
  std::string Header;
  Job Work;
  bool AnswersHold = true;
};

TEST_F(CacheTest, MissesWhenAnotherFileAnswersDifferently) {
  EXPECT_FALSE(isHit());
  EXPECT_TRUE(isHit());
  AnswersHold = false;
  EXPECT_FALSE(isHit());
}

TEST_F(CacheTest, MissesWhenAnythingChanges) {
  EXPECT_FALSE(isHit());
  EXPECT_TRUE(isHit());
  EXPECT_FALSE(isHit("2"));
  write(Header, "other!");
  EXPECT_FALSE(isHit());
  Work.Request.Flags = {"-D", "A"};
  EXPECT_FALSE(isHit());
  Work.Request.Toolkit = "/opt/cuda";
  EXPECT_FALSE(isHit());
  Work.Options.Enabled.set(Check::BankConflict);
  EXPECT_FALSE(isHit());
  EXPECT_TRUE(isHit());
}

TEST_F(CacheTest, StoresNothingIfAFileChangesMeanwhile) {
  EXPECT_FALSE(isHit("1", [&] { write(Header, "edited"); }));
  EXPECT_FALSE(isHit());
  EXPECT_TRUE(isHit());
}

} // namespace
} // namespace smem::tool
