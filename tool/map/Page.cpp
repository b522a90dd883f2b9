// The map as a page, with the findings and a lane-by-bank view of each conflict.
#include "tool/map/Map.h"
#include "tool/map/Picture.h"
#include "tool/report/Formats.h"
#include "tool/support/Json.h"
#include "tool/support/Messages.h"
#include "tool/support/SourceFiles.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace smem::tool {
namespace {

using llvm::formatv;

constexpr int64_t Banks = 32;
constexpr int64_t BankWidth = 4;
/// The style sheet has this many colours for regions.
constexpr size_t Hues = 6;

/// Everything that comes from the user's source or file names goes through this.
std::string text(llvm::StringRef Raw) {
  std::string Escaped;
  llvm::raw_string_ostream Stream(Escaped);
  llvm::printHTMLEscaped(asUtf8(Raw), Stream);
  return Escaped;
}

std::string percent(uint64_t Bytes, uint64_t Axis) {
  return formatv("{0:F3}%", 100.0 * static_cast<double>(Bytes) / static_cast<double>(Axis));
}

/// Whether a lane that is served in the same pass wants another word of the same bank.
bool collides(const BankPattern &Conflict, size_t Lane, int64_t Word) {
  const int64_t Words = std::max<int64_t>(Conflict.Width / BankWidth, 1);
  const size_t LanesPerPass = std::max<int64_t>(Banks / Words, 1);
  for (const auto [Other, Offset] : llvm::enumerate(Conflict.LaneOffsets)) {
    if (Offset < 0 || Other / LanesPerPass != Lane / LanesPerPass)
      continue;
    for (int64_t Theirs = Offset / BankWidth; Theirs < Offset / BankWidth + Words; ++Theirs)
      if (Theirs != Word && Theirs % Banks == Word % Banks)
        return true;
  }
  return false;
}

class Page {
public:
  Page(llvm::raw_ostream &Out, const MapInput &Input) : Out(Out), Input(Input) {}

  void write() {
    Out << "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
           "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
        << formatv("<title>Shared memory of {0}</title>\n<style>\n{1}</style>\n</head>\n<body>\n"
                   "<h1>Shared memory of <code>{0}</code></h1>\n",
                   text(Input.Title), mapStyle().front().Contents);
    writeContents();
    for (const Note &Gap : gapsInMap(Input.Report))
      Out << formatv("<p class=\"gap\">{0}: {1}</p>\n", text(placeOf(Gap.Where)),
                     text(Gap.Message));
    for (const Note &Proof : proofNotes(Input.Report))
      Out << formatv("<p>{0}: {1}</p>\n", text(placeOf(Proof.Where)), text(Proof.Message));
    writeFindings();
    for (const auto [Index, Whole] : llvm::enumerate(Input.Report.Layouts))
      writeLayout(Index, Whole);
    Out << "</body>\n</html>\n";
  }

private:
  void writeContents() {
    const FileReport &Report = Input.Report;
    Out << formatv("<p class=\"quiet\">{0}, {1}</p>\n", counted(Report.Layouts.size(), "layout"),
                   counted(Report.Findings.size(), "finding"));
    if (Report.Layouts.size() < 2)
      return;
    Out << "<nav>\n";
    for (const auto [Index, Whole] : llvm::enumerate(Report.Layouts))
      Out << formatv("<a href=\"#layout{0}\">{1}</a>\n", Index, text(Whole.Kernel));
    Out << "</nav>\n";
  }

  void writeSourceLine(const Location &Where) {
    if (const llvm::StringRef Line = Sources.line(Where).trim(); !Line.empty())
      Out << formatv("<pre><span class=\"quiet\">{0}</span>  {1}</pre>\n", Where.Line, text(Line));
  }

  void writeFindings() {
    if (Input.Report.Findings.empty())
      return;
    Out << "<section>\n<h2>Findings</h2>\n";
    for (const Finding &Fault : Input.Report.Findings) {
      Out << formatv("<div class=\"finding\">\n<p><span class=\"check\">{0}</span> {1} "
                     "<span class=\"quiet\">{2}</span></p>\n",
                     infoOf(Fault.Id).Name, text(Fault.Message), text(placeOf(Fault.Where)));
      writeSourceLine(Fault.Where);
      for (const Note &Remark : Fault.Notes)
        Out << formatv("<p class=\"quiet\">{0}: {1}</p>\n", text(placeOf(Remark.Where)),
                       text(Remark.Message));
      Out << "</div>\n";
    }
    Out << "</section>\n";
  }

  void writeLayout(size_t Index, const Layout &Whole) {
    Out << formatv("<section id=\"layout{0}\">\n<h2><code>{1}</code> <small>{2}</small></h2>\n"
                   "<p class=\"quiet\">{3}, {4}</p>\n",
                   Index, text(Whole.Kernel), totalOf(Whole), text(placeOf(Whole.Where)),
                   text(launchOf(Whole)));
    writeRegions(Whole);
    Out << "<div class=\"columns\">\n";
    writePhases(Whole);
    writeOccupancy(Whole);
    Out << "</div>\n";
    if (!Whole.Stages.empty()) {
      Out << "<h3>Stages</h3>\n<ul>\n";
      for (const Stage &Filled : Whole.Stages)
        Out << "<li>" << text(describe(Filled)) << "</li>\n";
      Out << "</ul>\n";
    }
    if (!Whole.Conflicts.empty()) {
      Out << "<h3>Bank conflicts</h3>\n<div class=\"columns\">\n";
      for (const BankPattern &Conflict : Whole.Conflicts)
        writeConflict(Conflict);
      Out << "</div>\n";
    }
    Out << "</section>\n";
  }

  void writeTrack(const Layout &Whole, const Region &Part) {
    static constexpr std::array Classes{"own", "overlapped", "past"};
    const uint64_t Axis = axisLengthOf(Whole);
    Out << "<div class=\"track\">";
    for (const Stretch &Bytes : stretchesOf(Whole, Part))
      Out << formatv(R"(<i class="{0}" style="left:{1};width:{2}" title="bytes {3} to {4}"></i>)",
                     Classes[static_cast<size_t>(Bytes.Use)], percent(Bytes.Begin, Axis),
                     percent(Bytes.End - Bytes.Begin, Axis), Bytes.Begin, Bytes.End - 1);
    if (const std::optional<uint64_t> End = launchEndOf(Whole))
      Out << formatv(R"(<b style="left:{0}"></b>)", percent(*End, Axis));
    Out << "</div>";
  }

  void writeRegions(const Layout &Whole) {
    Out << formatv("<div class=\"scroll\"><table class=\"regions\">\n<tr><th>Name</th><th>Type</th>"
                   "<th>Kind</th><th class=\"number\">Offset</th><th class=\"number\">Bytes</th>"
                   "<th class=\"number\">Align</th>"
                   "<th class=\"axis\"><div><span>0</span><span>{0}</span></div></th></tr>\n",
                   axisLengthOf(Whole));
    for (const auto [Index, Part] : llvm::enumerate(Whole.Regions)) {
      Out << formatv("<tr class=\"hue{0}\"><td class=\"name\" title=\"{1}\"><code>{2}</code></td>"
                     "<td><code>{3}</code></td><td>{4}</td><td class=\"number\">{5}</td>"
                     "<td class=\"number\">{6}</td><td class=\"number\">{7}</td><td>",
                     Index % Hues, text(placeOf(Part.Where)), text(Part.Name), text(Part.Type),
                     Part.IsDynamic ? "dynamic" : "static", Part.Offset, Part.Size, Part.Alignment);
      writeTrack(Whole, Part);
      if (const std::string Remarks = remarksOn(Whole, Part); !Remarks.empty())
        Out << formatv("<div class=\"remark\">{0}</div>", text(Remarks));
      Out << "</td></tr>\n";
    }
    Out << "</table></div>\n";
    if (const std::optional<uint64_t> End = launchEndOf(Whole))
      Out << formatv("<p class=\"legend\">the launch's bytes end at {0}</p>\n", *End);
  }

  void writePhases(const Layout &Whole) {
    Out << "<div class=\"scroll\"><h3>Between barriers</h3>\n<table "
           "class=\"phases\">\n<tr><th></th>";
    for (const auto [Index, Part] : llvm::enumerate(Whole.Regions))
      Out << formatv("<th class=\"name hue{0}\"><code>{1}</code></th>", Index % Hues,
                     text(Part.Name));
    Out << "</tr>\n";
    for (const Phase &Interval : Whole.Phases) {
      Out << formatv("<tr><td>{0}</td>", nameOf(Interval));
      for (unsigned Index = 0; Index < Whole.Regions.size(); ++Index) {
        Out << formatv("<td class=\"hue{0}\">", Index % Hues);
        for (const char Access : accessesIn(Interval, Index))
          Out << formatv("<span class=\"{0}\">{0}</span>", Access == 'W' ? "write" : "read");
        Out << "</td>";
      }
      Out << "</tr>\n";
    }
    Out << "</table></div>\n";
  }

  void writeOccupancy(const Layout &Whole) {
    const std::vector<Occupancy> Devices = occupancyOf(Whole, Input.Targets);
    Out << "<div class=\"scroll\"><h3>Blocks per SM</h3>\n<table>\n<tr>";
    for (const Occupancy &Device : Devices)
      Out << formatv("<th>sm_{0}</th>", Device.Capability);
    Out << "</tr>\n<tr>";
    for (const Occupancy &Device : Devices)
      Out << formatv("<td>{0}{1}</td>", Device.Blocks, Device.LimitedByMemory ? "*" : "");
    Out << "</tr>\n</table>\n";
    if (llvm::any_of(Devices, [](const Occupancy &Device) { return Device.LimitedByMemory; }))
      Out << "<p class=\"quiet\">* limited by shared memory</p>\n";
    Out << "</div>\n";
  }

  /// Banks run across and lanes run down, one unit each.
  void writeConflict(const BankPattern &Conflict) {
    Out << formatv("<figure>\n<figcaption>{0}</figcaption>\n", text(describe(Conflict)));
    writeSourceLine(Conflict.Where);
    Out << R"(<svg viewBox="-4.5 -4 37 36.5" role="img" aria-label="the bank of each lane">)"
           R"(<rect class="board" width="32" height="32"/><text x="16" y="-2.6">bank</text>)"
           R"svg(<text transform="translate(-3.2 16) rotate(-90)">lane</text>)svg";
    for (int64_t Tick = 0; Tick < Banks; Tick += 4)
      Out << formatv(R"(<path d="M{0} 0v32M0 {0}h32"/><text x="{0}.5" y="-0.6">{0}</text>)"
                     R"(<text x="-1.3" y="{0}.95">{0}</text>)",
                     Tick);
    for (const auto [Lane, Offset] : llvm::enumerate(Conflict.LaneOffsets))
      for (int64_t Word = Offset / BankWidth;
           Offset >= 0 && Word * BankWidth < Offset + Conflict.Width; ++Word)
        Out << formatv(R"(<rect class="{0}" x="{1}.08" y="{2}.08" width=".84" height=".84">)"
                       "<title>lane {2}: byte {3}, bank {1}</title></rect>\n",
                       collides(Conflict, Lane, Word) ? "collides" : "alone", Word % Banks, Lane,
                       Word * BankWidth);
    Out << "</svg>\n</figure>\n";
  }

  llvm::raw_ostream &Out;
  const MapInput &Input;
  SourceFiles Sources;
};

} // namespace

void drawAsPage(llvm::raw_ostream &Stream, const MapInput &Input) { Page(Stream, Input).write(); }

} // namespace smem::tool
