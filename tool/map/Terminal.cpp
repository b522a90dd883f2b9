// The map as text: a row for each region, with a bar along the byte axis.
#include "tool/map/Map.h"
#include "tool/map/Picture.h"
#include "tool/report/Formats.h"
#include "tool/support/Messages.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Locale.h"
#include "llvm/Support/MathExtras.h"

namespace smem::tool {

using llvm::raw_ostream;
using Row = std::vector<std::string>;

/// With names and types of usual lengths, a row then fits in 100 columns.
static constexpr uint64_t BarWidth = 40;

/// Pads the cells so that they line up. Those from `FirstNumber` on are set to the right.
static std::vector<std::string> aligned(llvm::ArrayRef<Row> Rows, size_t FirstNumber) {
  const auto WidthOf = [](llvm::StringRef Cell) {
    return std::max(llvm::sys::locale::columnWidth(Cell), 0);
  };
  std::vector<std::string> Lines(Rows.size());
  for (size_t Column = 0; Column < Rows.front().size(); ++Column) {
    int Widest = 0;
    for (const Row &Cells : Rows)
      Widest = std::max(Widest, WidthOf(Cells[Column]));
    for (auto [Line, Cells] : llvm::zip_equal(Lines, Rows)) {
      const std::string Padding(Widest - WidthOf(Cells[Column]), ' ');
      Line += "  " + (Column < FirstNumber ? Cells[Column] + Padding : Padding + Cells[Column]);
    }
  }
  return Lines;
}

/// A cell shows the most alarming use among its bytes, so that one bad byte is still seen.
static void drawBar(raw_ostream &Stream, uint64_t Axis, llvm::ArrayRef<Stretch> Stretches,
                    char OwnMark) {
  std::array<std::optional<ByteUse>, BarWidth> Cells;
  for (const Stretch &Bytes : Stretches)
    for (uint64_t Cell = Bytes.Begin * BarWidth / Axis;
         Cell < llvm::divideCeil(Bytes.End * BarWidth, Axis); ++Cell)
      Cells[Cell] = std::max(Cells[Cell], std::optional(Bytes.Use));
  Stream << "  |";
  for (const std::optional<ByteUse> Use : Cells) {
    if (!Use)
      Stream << ' ';
    else if (Use == ByteUse::Own)
      Stream.changeColor(raw_ostream::CYAN) << OwnMark;
    else if (Use == ByteUse::Overlapped)
      Stream.changeColor(raw_ostream::YELLOW) << 'x';
    else
      Stream.changeColor(raw_ostream::RED) << '!';
  }
  Stream.resetColor() << '|';
}

static void drawRegions(raw_ostream &Stream, const Layout &Whole) {
  std::vector<Row> Rows{{"name", "type", "kind", "offset", "bytes", "align"}};
  for (const Region &Part : Whole.Regions)
    Rows.push_back({Part.Name, Part.Type, Part.IsDynamic ? "dynamic" : "static",
                    llvm::utostr(Part.Offset), llvm::utostr(Part.Size),
                    llvm::utostr(Part.Alignment)});
  const uint64_t Given = Whole.DynamicBytes.value_or(0);
  if (Given > 0)
    Rows.push_back(
        {"(launch)", "", "", llvm::utostr(Whole.DynamicOffset), llvm::utostr(Given), ""});
  const std::vector<std::string> Lines = aligned(Rows, 3);

  const uint64_t Axis = axisLengthOf(Whole);
  Stream << Lines.front() << "  0" << llvm::right_justify(llvm::utostr(Axis), BarWidth + 1) << '\n';
  for (const auto [Line, Part] : llvm::zip(llvm::drop_begin(Lines), Whole.Regions)) {
    Stream << Line;
    drawBar(Stream, Axis, stretchesOf(Whole, Part), '#');
    const std::string Remarks = remarksOn(Whole, Part);
    Stream << (Remarks.empty() ? "" : " ") << Remarks << '\n';
  }
  if (Given > 0) {
    Stream << Lines.back();
    drawBar(Stream, Axis, Stretch{Whole.DynamicOffset, Whole.DynamicOffset + Given}, '=');
    Stream << '\n';
  }
}

static void drawPhases(raw_ostream &Stream, const Layout &Whole) {
  std::vector<Row> Rows{{"between barriers"}};
  for (const Region &Part : Whole.Regions)
    Rows.front().push_back(Part.Name);
  for (const Phase &Interval : Whole.Phases) {
    Rows.push_back({nameOf(Interval)});
    for (unsigned Index = 0; Index < Whole.Regions.size(); ++Index) {
      const std::string Accesses = accessesIn(Interval, Index);
      Rows.back().push_back(Accesses.empty() ? "." : Accesses);
    }
  }
  for (const std::string &Line : aligned(Rows, Rows.front().size()))
    Stream << llvm::StringRef(Line).rtrim() << '\n';
}

static void drawOccupancy(raw_ostream &Stream, llvm::ArrayRef<Occupancy> Devices) {
  Stream << "  blocks per SM:";
  llvm::ListSeparator Comma(",");
  for (const Occupancy &Device : Devices)
    Stream << Comma
           << llvm::formatv(" {0}{1} on sm_{2}", Device.Blocks, Device.LimitedByMemory ? "*" : "",
                            Device.Capability);
  if (llvm::any_of(Devices, [](const Occupancy &Device) { return Device.LimitedByMemory; }))
    Stream << " (* limited by shared memory)";
  Stream << '\n';
}

void drawInTerminal(raw_ostream &Stream, const MapInput &Input) {
  Stream.enable_colors(wantsColor(Stream));
  for (const Layout &Whole : Input.Report.Layouts) {
    Stream << placeOf(Whole.Where) << ": ";
    Stream.changeColor(raw_ostream::SAVEDCOLOR, /*Bold=*/true) << Whole.Kernel;
    Stream.resetColor() << ": " << totalOf(Whole) << "\n  " << launchOf(Whole) << "\n\n";
    drawRegions(Stream, Whole);
    Stream << '\n';
    drawPhases(Stream, Whole);
    Stream << '\n';
    for (const Stage &Filled : Whole.Stages)
      Stream << "  stage: " << describe(Filled) << '\n';
    for (const BankPattern &Conflict : Whole.Conflicts)
      Stream << "  " << placeOf(Conflict.Where) << ": " << describe(Conflict) << '\n';
    drawOccupancy(Stream, occupancyOf(Whole, Input.Targets));
    Stream << '\n';
  }
  for (const Note &Remark :
       llvm::concat<const Note>(proofNotes(Input.Report), gapsInMap(Input.Report)))
    Stream << placeOf(Remark.Where) << ": " << Remark.Message << '\n';
}

} // namespace smem::tool
