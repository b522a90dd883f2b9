#include "tool/report/Baseline.h"
#include "tool/support/Json.h"
#include "tool/support/SourceFiles.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MD5.h"

namespace smem::tool {

using llvm::StringRef;
namespace json = llvm::json;

constexpr int BaselineVersion = 1;

static std::string codeOf(StringRef Line) {
  std::string Code = asUtf8(Line.split("//").first);
  std::erase_if(Code, llvm::isSpace);
  return Code;
}

static std::vector<Signature> signaturesOf(const ReportInput &Input) {
  std::vector<Signature> Signatures;
  for (const Finding &Fault : Input.Result.Report.Findings)
    Signatures.push_back({infoOf(Fault.Id).Name.str(),
                          asUtf8(relativeTo(Fault.Where.File, Input.Root)), asUtf8(Fault.Kernel),
                          asUtf8(Fault.Variable), codeOf(Input.Sources.line(Fault.Where))});
  return Signatures;
}

std::vector<std::string> fingerprintsOf(const ReportInput &Input) {
  std::vector<std::string> Fingerprints;
  llvm::StringMap<unsigned> Seen;
  for (const Signature &Each : signaturesOf(Input)) {
    std::string Key =
        llvm::join_items('\n', Each.Check, Each.File, Each.Kernel, Each.Variable, Each.Code);
    Key += '\n' + std::to_string(Seen[Key]++);
    Fingerprints.emplace_back(llvm::MD5::hash(llvm::arrayRefFromStringRef(Key)).digest());
  }
  return Fingerprints;
}

std::string baselineOf(const ReportInput &Input) {
  const auto ToJson = [](const Signature &Each) {
    return json::Object{{"check", Each.Check},
                        {"file", Each.File},
                        {"kernel", Each.Kernel},
                        {"variable", Each.Variable},
                        {"code", Each.Code}};
  };
  return jsonText(json::Object{{"version", BaselineVersion},
                               {"findings", jsonArray(signaturesOf(Input), ToJson)}});
}

// NOLINTNEXTLINE(misc-use-internal-linkage): llvm::json finds it by its argument.
bool fromJSON(const json::Value &Entry, Signature &Into, json::Path Place) {
  json::ObjectMapper Fields(Entry, Place);
  return Fields && Fields.map("check", Into.Check) && Fields.map("file", Into.File) &&
         Fields.map("kernel", Into.Kernel) && Fields.map("variable", Into.Variable) &&
         Fields.map("code", Into.Code);
}

namespace {

struct BaselineFile {
  int Version = 0;
  std::vector<Signature> Entries;
};

bool fromJSON(const json::Value &Document, BaselineFile &Into, json::Path Place) {
  json::ObjectMapper Fields(Document, Place);
  return Fields && Fields.map("version", Into.Version) &&
         (Into.Version != BaselineVersion || Fields.map("findings", Into.Entries));
}

} // namespace

llvm::Expected<Baseline> Baseline::read(StringRef Path) {
  llvm::Expected<BaselineFile> File = readJson<BaselineFile>(Path, "baseline");
  if (!File)
    return File.takeError();
  if (File->Version != BaselineVersion)
    return llvm::createStringError(
        llvm::formatv("baseline '{0}' has version {1}, and this smem-tidy reads version {2}; "
                      "write it again with --write-baseline",
                      Path, File->Version, BaselineVersion));
  Baseline Result;
  Result.Entries = std::move(File->Entries);
  return Result;
}

std::vector<Finding> Baseline::newFindings(const ReportInput &Input) const {
  const std::vector<Signature> Signatures = signaturesOf(Input);
  std::vector<bool> IsKnown(Signatures.size());
  std::vector<Signature> Unused = Entries;
  const auto Match = [&](auto IsSamePlace) {
    for (const auto [Index, Now] : llvm::enumerate(Signatures)) {
      const auto Entry = llvm::find_if(Unused, [&, &Now = Now](const Signature &Then) {
        return Then.Code == Now.Code && Then.Check == Now.Check && IsSamePlace(Then, Now);
      });
      if (!IsKnown[Index] && Entry != Unused.end()) {
        IsKnown[Index] = true;
        Unused.erase(Entry);
      }
    }
  };
  // Code that is still in its old file was copied, and the copy's fault is a new one.
  const auto HasLeft = [&](const Signature &Then) {
    const StringRef Text = Input.Sources.text(absoluteFrom(Input.Root, Then.File));
    return llvm::none_of(llvm::split(Text, '\n'),
                         [&](StringRef Line) { return codeOf(Line) == Then.Code; }) ||
           !Text.contains(StringRef(Then.Kernel).split('<').first);
  };
  Match([](const Signature &Then, const Signature &Now) {
    return Then.File == Now.File && Then.Kernel == Now.Kernel && Then.Variable == Now.Variable;
  });
  // A helper's fault is filed under whichever kernel showed it first.
  Match([](const Signature &Then, const Signature &Now) { return Then.File == Now.File; });
  Match([&](const Signature &Then, const Signature &Now) {
    return Then.Kernel == Now.Kernel && HasLeft(Then);
  });

  // Bytes that an mbarrier waits for in vain may have been accepted as the stall that they cause.
  for (const auto [Index, Fault] : llvm::enumerate(Input.Result.Report.Findings)) {
    const auto Entry = llvm::find_if(Unused, [&, &Now = Signatures[Index]](const Signature &Then) {
      return Then.Check == infoOf(Check::DivergentBarrier).Name &&
             Then.Kernel == StringRef(Now.Kernel).split('<').first;
    });
    if (Fault.Id == Check::InvalidOperation && !IsKnown[Index] && Entry != Unused.end()) {
      IsKnown[Index] = true;
      Unused.erase(Entry);
    }
  }
  // An entry may also stand in a function that the finding's own line calls, for all its callers.
  for (const auto [Index, Fault] : llvm::enumerate(Input.Result.Report.Findings))
    for (const Location &Inner : Fault.Frames)
      if (llvm::any_of(Unused, [&, &Now = Signatures[Index]](const Signature &Then) {
            return Then.Check == Now.Check && Then.Variable == Now.Variable &&
                   Then.Kernel == StringRef(Now.Kernel).split('<').first &&
                   Then.File == asUtf8(relativeTo(Inner.File, Input.Root)) &&
                   Then.Code == codeOf(Input.Sources.line(Inner));
          }))
        IsKnown[Index] = true;

  std::vector<Finding> New;
  for (const auto [Index, Fault] : llvm::enumerate(Input.Result.Report.Findings))
    if (!IsKnown[Index])
      New.push_back(Fault);
  return New;
}

} // namespace smem::tool
