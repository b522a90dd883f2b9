#include "tool/edits/Changes.h"
#include "checks/fixes/Fingerprint.h"
#include "checks/model/Edits.h"
#include "tool/support/Files.h"
#include "tool/support/Messages.h"
#include "tool/support/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

namespace smem::tool {

namespace fs = llvm::sys::fs;

std::string FileChange::after() const { return applyEdits(Before, Edits); }

std::string placeOf(const Finding &Fault) {
  return llvm::formatv("{0}:{1}:{2}", displayPath(Fault.Where.File), Fault.Where.Line,
                       Fault.Where.Column);
}

/// A new file takes the old one's place, so the system would not object to a read-only one.
static bool isReadOnly(const std::string &Path) {
  const llvm::ErrorOr<fs::perms> Permissions = fs::getPermissions(Path);
  return !Permissions || (*Permissions & fs::all_write) == 0 || !fs::can_write(Path);
}

/// The files that `Fix` touches, with its edits added to those in `Earlier`.
static llvm::Expected<std::map<std::string, FileChange>>
withFix(const Changes &Earlier, llvm::ArrayRef<Edit> Fix, bool ToWrite) {
  std::map<std::string, FileChange> Touched;
  for (Edit Change : Fix) {
    Change.File = realPath(Change.File);
    const auto Refuse = [&](llvm::StringRef Why) {
      return llvm::createStringError("'" + displayPath(Change.File) + "' " + Why);
    };
    const auto [Entry, IsNew] = Touched.try_emplace(Change.File);
    FileChange &File = Entry->second;
    if (IsNew && Earlier.Files.contains(Change.File))
      File = Earlier.Files.at(Change.File);
    else if (IsNew)
      if (llvm::Error Failure = readFile(Change.File, "source file").moveInto(File.Before))
        return Failure;
    if (fingerprintOf(File.Before) != Change.Fingerprint)
      return Refuse("has changed since it was analysed");
    if (ToWrite && isReadOnly(Change.File))
      return Refuse("is read-only");
    const std::optional<std::vector<Edit>> Merged = mergeEdits(File.Edits, Change);
    if (!Merged)
      return Refuse("gets another fix in the same place");
    File.Edits = *Merged;
  }
  return Touched;
}

Changes gatherChanges(llvm::ArrayRef<Finding> Findings, bool ToWrite) {
  Changes All;
  for (const Finding &Fault : Findings) {
    if (Fault.Fix.empty())
      continue;
    auto Touched = withFix(All, Fault.Fix, ToWrite);
    if (!Touched) {
      printNote(placeOf(Fault) + ": not fixed: " + llvm::toString(Touched.takeError()));
      continue;
    }
    for (auto &[Path, File] : *Touched)
      All.Files[Path] = std::move(File);
    All.Served.push_back(&Fault);
  }
  return All;
}

} // namespace smem::tool
