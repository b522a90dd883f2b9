#include "tool/map/Picture.h"
#include "checks/model/Architecture.h"
#include "tool/support/Messages.h"
#include "tool/support/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <set>

namespace smem::tool {

static uint64_t endOf(const Region &Part) { return Part.Offset + Part.Size; }

static bool meets(const Region &Part, uint64_t Begin, uint64_t End) {
  return std::max(Part.Offset, Begin) < std::min(endOf(Part), End);
}

std::optional<uint64_t> launchEndOf(const Layout &Whole) {
  if (!Whole.DynamicBytes)
    return std::nullopt;
  return *Whole.DynamicBytes == 0 ? Whole.StaticBytes : Whole.DynamicOffset + *Whole.DynamicBytes;
}

uint64_t axisLengthOf(const Layout &Whole) {
  uint64_t Length = std::max<uint64_t>(launchEndOf(Whole).value_or(Whole.StaticBytes), 1);
  for (const Region &Part : Whole.Regions)
    Length = std::max(Length, endOf(Part));
  return Length;
}

std::vector<Stretch> stretchesOf(const Layout &Whole, const Region &Part) {
  const uint64_t Limit = launchEndOf(Whole).value_or(UINT64_MAX);
  std::set<uint64_t> Cuts{std::clamp(Limit, Part.Offset, endOf(Part))};
  for (const Region &Other : Whole.Regions)
    for (const uint64_t Edge : {Other.Offset, endOf(Other)})
      Cuts.insert(std::clamp(Edge, Part.Offset, endOf(Part)));
  std::vector<Stretch> Stretches;
  for (const auto [Begin, End] : llvm::zip(Cuts, llvm::drop_begin(Cuts))) {
    const bool IsShared = llvm::any_of(Whole.Regions, [&](const Region &Other) {
      return &Other != &Part && meets(Other, Begin, End);
    });
    const ByteUse Inside = IsShared ? ByteUse::Overlapped : ByteUse::Own;
    Stretches.push_back({Begin, End, Begin >= Limit ? ByteUse::PastLaunch : Inside});
  }
  return Stretches;
}

std::string remarksOn(const Layout &Whole, const Region &Part) {
  std::vector<std::string> Overlapped;
  for (const Region &Other : Whole.Regions)
    if (&Other != &Part && meets(Other, Part.Offset, endOf(Part)))
      Overlapped.push_back("'" + Other.Name + "'");
  std::vector<std::string> Remarks;
  if (!Overlapped.empty())
    Remarks.push_back("overlaps " + llvm::join(Overlapped, ", "));
  if (const uint64_t Limit = std::max(launchEndOf(Whole).value_or(UINT64_MAX), Part.Offset);
      endOf(Part) > Limit)
    Remarks.push_back(counted(endOf(Part) - Limit, "byte") + " past the launch's end");
  if (Part.Alignment > 1 && Part.Offset % Part.Alignment != 0)
    Remarks.push_back(llvm::formatv("starts off a {0}-byte boundary", Part.Alignment));
  return llvm::join(Remarks, "; ");
}

std::string placeOf(const Location &Where) {
  return displayPath(Where.File) + ":" + std::to_string(Where.Line);
}

std::string launchOf(const Layout &Whole) {
  std::string Shape = std::to_string(Whole.Block[0]);
  if (Whole.Block[1] > 1 || Whole.Block[2] > 1)
    Shape += "x" + std::to_string(Whole.Block[1]);
  if (Whole.Block[2] > 1)
    Shape += "x" + std::to_string(Whole.Block[2]);
  return (Whole.LaunchedAt.isValid() ? "launched at " + placeOf(Whole.LaunchedAt)
                                     : "no launch in sight; run") +
         " with " + Shape + (volume(Whole.Block) == 1 ? " thread" : " threads") +
         (Whole.Guesses.empty() ? "" : ", guessing " + Whole.Guesses);
}

/// What a block is given; with no launch in sight, what it touches.
static uint64_t blockBytesOf(const Layout &Whole) {
  return launchEndOf(Whole).value_or(axisLengthOf(Whole));
}

std::string totalOf(const Layout &Whole) {
  const uint64_t Total = blockBytesOf(Whole);
  if (Total <= Whole.StaticBytes)
    return counted(Whole.StaticBytes, "static byte");
  const uint64_t Dynamic = Total - std::min(Total, Whole.DynamicOffset);
  if (Dynamic == Total)
    return counted(Dynamic, "dynamic byte");
  const uint64_t Padding = Total - Dynamic - Whole.StaticBytes;
  return llvm::formatv("{0} static + {1}{2} dynamic = {3} bytes", Whole.StaticBytes,
                       Padding == 0 ? "" : std::to_string(Padding) + " padding + ", Dynamic, Total);
}

std::string nameOf(const Phase &Interval) {
  const auto Name = [](const Location &Barrier, const char *Otherwise) {
    return Barrier.isValid() ? "line " + std::to_string(Barrier.Line) : Otherwise;
  };
  return Name(Interval.From, "entry") + " to " + Name(Interval.To, "exit");
}

std::string describe(const Stage &Filled) {
  std::vector<std::string> Spans;
  for (const Stage::Span &Bytes : Filled.Spans)
    Spans.push_back(llvm::formatv("{0} to {1}", Bytes.Begin, Bytes.End));
  return Filled.Barrier + " waits for bytes " + llvm::join(Spans, ", ");
}

std::string accessesIn(const Phase &Interval, unsigned Index) {
  return std::string(llvm::is_contained(Interval.Written, Index) ? "W" : "") +
         (llvm::is_contained(Interval.Read, Index) ? "R" : "");
}

std::string describe(const BankPattern &Conflict) {
  return llvm::formatv("{0}-way bank conflict {1} '{2}', {3} a lane", Conflict.Degree,
                       Conflict.IsWrite ? "writing" : "reading", Conflict.Name,
                       counted(Conflict.Width, "byte"));
}

std::vector<Occupancy> occupancyOf(const Layout &Whole, llvm::ArrayRef<std::string> Targets) {
  const std::vector<std::string> Recent{"sm_75", "sm_80", "sm_86", "sm_90", "sm_100", "sm_120"};
  const uint64_t Threads = volume(Whole.Block);
  std::vector<Occupancy> Rows;
  for (const std::string &Target : Targets.empty() ? llvm::ArrayRef(Recent) : Targets)
    if (const Architecture *Device = findArchitecture(Target)) {
      const unsigned Blocks = Device->blocksPerSM(blockBytesOf(Whole), Threads);
      Rows.push_back({Device->Capability, Blocks, Blocks < Device->blocksPerSM(0, Threads)});
    }
  return Rows;
}

} // namespace smem::tool
