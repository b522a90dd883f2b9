#include "tool/map/Map.h"
#include "tool/map/Picture.h"
#include <gmock/gmock.h>

namespace smem::tool {
namespace {

using testing::HasSubstr;
using testing::Not;

/// A static tile, then two partitions: the second overlaps the first and leaves the launch's bytes.
Layout faultyLayout() {
  Layout Whole{.Kernel = "blend<float>", .Block = {32, 8, 1}};
  Whole.StaticBytes = Whole.DynamicOffset = 1000;
  Whole.DynamicBytes = 2000;
  Whole.Regions = {{.Name = "tile", .Type = "float[250]", .Size = 1000, .Alignment = 4},
                   {"keys", "int", {}, true, 1000, 1500, 4},
                   {"values", "float", {}, true, 2000, 2000, 4}};
  Whole.Phases = {{.To = {"k.cu", 12, 3}, .Written = {0, 1}, .Read = {1}},
                  {.From = {"k.cu", 12, 3}, .Read = {2}}};
  return Whole;
}

std::string drawn(void (*Draw)(llvm::raw_ostream &, const MapInput &), const FileReport &Report) {
  std::string Text;
  llvm::raw_string_ostream Stream(Text);
  Draw(Stream, {Report, "k.cu", {}});
  return Text;
}

TEST(Map, MarksOverlapsAndBytesPastTheLaunch) {
  const std::string Text = drawn(drawInTerminal, {.Layouts = {faultyLayout()}});
  EXPECT_THAT(Text, HasSubstr("1000 static + 2000 dynamic = 3000 bytes"));
  EXPECT_THAT(Text, HasSubstr("|##########                              |\n"));
  EXPECT_THAT(Text, HasSubstr("|          ##########xxxxx               | overlaps 'values'\n"));
  EXPECT_THAT(Text, HasSubstr("|                    xxxxx#####!!!!!!!!!!| overlaps 'keys'; "
                              "1000 bytes past the launch's end\n"));
  EXPECT_THAT(Text, HasSubstr("|          ====================          |\n"));
  EXPECT_THAT(Text, HasSubstr("  entry to line 12  W     WR    .\n"));
}

TEST(Map, ShowsOneBadByteAmongThousands) {
  Layout Whole = faultyLayout();
  Whole.Regions[1].Size = 1000;
  Whole.DynamicBytes = 2999;
  EXPECT_THAT(drawn(drawInTerminal, {.Layouts = {Whole}}),
              HasSubstr("#!| 1 byte past the launch's end\n"));
}

TEST(Map, CountsBlocksByTheScarcerOfMemoryAndThreads) {
  Layout Whole = faultyLayout();
  const std::vector<std::string> Targets{"sm_80"};
  EXPECT_EQ(occupancyOf(Whole, Targets).front().Blocks, 8U);
  EXPECT_FALSE(occupancyOf(Whole, Targets).front().LimitedByMemory);
  Whole.DynamicBytes = 40000;
  EXPECT_EQ(occupancyOf(Whole, Targets).front().Blocks, 3U);
  EXPECT_TRUE(occupancyOf(Whole, Targets).front().LimitedByMemory);
}

TEST(Map, LanesCollideOnlyOnOtherWordsOfOnePass) {
  const auto PageFor = [](unsigned Width, int64_t Stride) {
    Layout Whole = faultyLayout();
    Whole.Conflicts.push_back({.Name = "tile", .Width = Width});
    for (int64_t Lane = 0; Lane < 32; ++Lane)
      Whole.Conflicts.front().LaneOffsets[Lane] = Lane * Stride;
    return drawn(drawAsPage, {.Layouts = {Whole}});
  };
  const auto Collides = HasSubstr("<rect class=\"collides\"");
  EXPECT_THAT(PageFor(4, 128), Collides);
  EXPECT_THAT(PageFor(16, 32), Collides);
  EXPECT_THAT(PageFor(4, 0), Not(Collides));
  EXPECT_THAT(PageFor(16, 16), Not(Collides));
}

TEST(Map, EveryNameOnThePageStaysText) {
  const std::string Markup = "<x a=\"\xff\">";
  const Location Where{Markup, 1, 1};
  Layout Whole{.Kernel = Markup, .Where = Where, .LaunchedAt = Where, .Guesses = Markup};
  Whole.Regions = {{Markup, Markup, Where, false, 0, 4}, {Markup, Markup, Where, false, 0, 4}};
  Whole.Conflicts = {{Where, Markup}};
  const std::string Page = drawn(
      drawAsPage, {.Findings = {{.Where = Where, .Message = Markup, .Notes = {{Where, Markup}}}},
                   .Kernels = {{.Name = Markup,
                                .Where = Where,
                                .Status = KernelStatus::Skipped,
                                .Reasons = {{Where, Markup}}}},
                   .Layouts = {Whole, Whole}});
  EXPECT_THAT(Page, HasSubstr("&lt;x a=&quot;\uFFFD&quot;&gt;"));
  EXPECT_THAT(Page, Not(HasSubstr("<x")));
  EXPECT_THAT(Page, HasSubstr("is not drawn"));
}

} // namespace
} // namespace smem::tool
