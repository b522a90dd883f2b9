#include "checks/model/Edits.h"
#include "tool/edits/Patch.h"
#include "tool/project/Tree.h"
#include "tool/support/Paths.h"
#include "llvm/Support/FormatVariadic.h"

namespace smem::tool {
namespace {

using Lines = std::vector<llvm::StringRef>;

/// `Removed` lines from line `First`, counted from 0, give way to `Added`.
struct LineChange {
  size_t First = 0;
  size_t Removed = 0;
  std::vector<std::string> Added;

  size_t end() const { return First + Removed; }
};

constexpr size_t ContextLines = 3;

} // namespace

/// Each keeps its line end.
static Lines linesOf(llvm::StringRef Text) {
  Lines All;
  for (; !Text.empty(); Text = Text.drop_front(All.back().size()))
    All.push_back(Text.take_front(std::min(Text.find('\n'), Text.size()) + 1));
  return All;
}

/// Widens the edits to whole lines, and leaves out the lines at either end that stay as they are.
static std::vector<LineChange> lineChanges(const FileChange &File) {
  const llvm::StringRef Text = File.Before;
  std::vector<LineChange> All;
  for (llvm::ArrayRef<Edit> Rest = File.Edits; !Rest.empty();) {
    const size_t Begin = Text.take_front(Rest.front().Offset).rfind('\n') + 1;
    size_t End = Rest.front().Offset + 1;
    std::vector<Edit> Group;
    for (; !Rest.empty() && Rest.front().Offset < End; Rest = Rest.drop_front()) {
      End = std::min(Text.find('\n', Rest.front().Offset + Rest.front().Length), Text.size()) + 1;
      Group.push_back(Rest.front());
      Group.back().Offset -= Begin;
    }
    const std::string Edited = applyEdits(Text.slice(Begin, End), Group);
    const Lines Old = linesOf(Text.slice(Begin, End));
    const Lines New = linesOf(Edited);
    const auto [OldFrom, NewFrom] = std::ranges::mismatch(Old, New);
    const auto [OldTo, NewTo] = std::mismatch(Old.rbegin(), std::make_reverse_iterator(OldFrom),
                                              New.rbegin(), std::make_reverse_iterator(NewFrom));
    All.push_back({Text.take_front(Begin).count('\n') + (OldFrom - Old.begin()),
                   static_cast<size_t>(OldTo.base() - OldFrom),
                   {NewFrom, NewTo.base()}});
  }
  return All;
}

static void addLine(std::string &Hunk, char Sign, llvm::StringRef Line) {
  Hunk += Sign + Line.str() + (Line.ends_with("\n") ? "" : "\n\\ No newline at end of file\n");
}

static std::string hunksOf(const FileChange &File) {
  const Lines Old = linesOf(File.Before);
  const std::vector<LineChange> All = lineChanges(File);
  std::string Text;
  size_t Shift = 0; // May wrap round, and wraps back when it is added.
  for (llvm::ArrayRef Rest = All; !Rest.empty();) {
    const size_t First = Rest.front().First - std::min(Rest.front().First, ContextLines);
    const size_t NewFirst = First + Shift;
    std::string Hunk;
    size_t Line = First;
    for (; !Rest.empty() && Rest.front().First <= Line + 2 * ContextLines;
         Rest = Rest.drop_front()) {
      const LineChange &Change = Rest.front();
      for (; Line < Change.end(); ++Line)
        addLine(Hunk, Line < Change.First ? ' ' : '-', Old[Line]);
      for (const std::string &Added : Change.Added)
        addLine(Hunk, '+', Added);
      Shift += Change.Added.size() - Change.Removed;
    }
    for (const size_t End = std::min(Line + ContextLines, Old.size()); Line < End; ++Line)
      addLine(Hunk, ' ', Old[Line]);
    Text += llvm::formatv("@@ -{0},{1} +{2},{3} @@\n{4}", First + 1, Line - First, NewFirst + 1,
                          Line + Shift - NewFirst, Hunk);
  }
  return Text;
}

std::string patchBase(const Changes &All) {
  const auto HoldsAll = [&](llvm::StringRef Folder) {
    return llvm::all_of(llvm::make_first_range(All.Files),
                        [&](llvm::StringRef Path) { return isUnder(Path, Folder); });
  };
  std::string Here = realPath(currentDirectory());
  if (HoldsAll(Here))
    return Here;
  if (const auto Top = repositoryOf(All.Files.begin()->first); Top && HoldsAll(*Top))
    return *Top;
  const std::vector<llvm::StringRef> Above = ancestorsOf(Here);
  return llvm::find_if(Above, HoldsAll)->str();
}

std::string unifiedDiff(const Changes &All) {
  const std::string Base = patchBase(All);
  std::string Text;
  for (const auto &[Path, File] : All.Files) {
    const std::string Name = relativeTo(Path, Base);
    // The tab tells `patch` where a name with spaces ends.
    Text += llvm::formatv("--- a/{0}{1}\n+++ b/{0}{1}\n{2}", Name,
                          Name.find(' ') == std::string::npos ? "" : "\t", hunksOf(File));
  }
  return Text;
}

} // namespace smem::tool
