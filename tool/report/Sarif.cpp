// SARIF 2.1.0. Clang's own writer has no fixes, fingerprints or relative paths.
#include "tool/report/Baseline.h"
#include "tool/report/CheckPages.h"
#include "tool/support/Json.h"
#include "tool/support/SourceFiles.h"
#include "llvm/ADT/StringExtras.h"
#include <map>

namespace smem::tool {

using llvm::StringRef;
using llvm::json::Array;
using llvm::json::Object;

/// Code such as `f[i](x)` must not turn into a link.
static Object message(StringRef Text) {
  std::string Escaped;
  for (const auto [Index, Character] : llvm::enumerate(Text)) {
    if (Character == ']' && Text.substr(Index + 1).starts_with("("))
      Escaped += '\\';
    Escaped += Character;
  }
  return Object{{"text", asUtf8(Escaped)}};
}

static std::string uriOf(StringRef Path) {
  const std::string Uri = percentEscaped(
      Path, [](char Byte) { return !llvm::isAlnum(Byte) && !StringRef("/-._~").contains(Byte); });
  return Path.starts_with("/") ? "file://" + Uri : Uri;
}

static Object rule(const CheckInfo &Info) {
  return Object{{"id", Info.Name},
                {"shortDescription", Object{{"text", Info.Summary}}},
                {"fullDescription", Object{{"text", Info.Summary}}},
                {"help", Object{{"text", pageOf(Info)}, {"markdown", pageOf(Info)}}},
                {"defaultConfiguration", Object{{"level", "warning"}}}};
}

namespace {

class SarifRun {
public:
  explicit SarifRun(const ReportInput &Input) : Input(Input) {}

  Object build() const {
    Array Results;
    for (const auto &[Fault, Fingerprint] :
         llvm::zip(Input.Result.Report.Findings, fingerprintsOf(Input)))
      Results.push_back(result(Fault, Fingerprint));
    Object Driver{{"name", "smem-tidy"},
                  {"version", SMEM_TIDY_VERSION},
                  {"rules", jsonArray(allChecks(), rule)}};
    Object Root{{"uri", uriOf(StringRef(Input.Root).rtrim('/').str() + "/")}};
    return Object{{"tool", Object{{"driver", std::move(Driver)}}},
                  {"originalUriBaseIds", Object{{"%SRCROOT%", std::move(Root)}}},
                  {"columnKind", "unicodeCodePoints"},
                  {"invocations", Array{invocation()}},
                  {"results", std::move(Results)}};
  }

private:
  Object artifact(StringRef File) const {
    const std::string Path = relativeTo(File, Input.Root);
    Object Artifact{{"uri", uriOf(Path)}};
    if (!Path.starts_with('/'))
      Artifact["uriBaseId"] = "%SRCROOT%";
    return Artifact;
  }

  Object region(const Location &Start) const {
    return Object{{"startLine", Start.Line}, {"startColumn", Input.Sources.characterColumn(Start)}};
  }

  Object location(const Location &Where) const {
    Object Physical{{"artifactLocation", artifact(Where.File)}};
    if (Where.isValid())
      Physical["region"] = region(Where);
    return Object{{"physicalLocation", std::move(Physical)}};
  }

  Object replacement(const Edit &Change) const {
    Object Deleted = region(Input.Sources.locationAt(Change.File, Change.Offset));
    const Location End = Input.Sources.locationAt(Change.File, Change.Offset + Change.Length);
    Deleted["endLine"] = End.Line;
    Deleted["endColumn"] = Input.Sources.characterColumn(End);
    return Object{{"deletedRegion", std::move(Deleted)},
                  {"insertedContent", Object{{"text", asUtf8(Change.Text)}}}};
  }

  Object fix(const Finding &Fault) const {
    std::map<std::string, Array> ByFile;
    for (const Edit &Change : Fault.Fix)
      ByFile[Change.File].push_back(replacement(Change));
    Array Changes;
    for (auto &[File, Replacements] : ByFile)
      Changes.push_back(
          Object{{"artifactLocation", artifact(File)}, {"replacements", std::move(Replacements)}});
    return Object{{"artifactChanges", std::move(Changes)}};
  }

  Object result(const Finding &Fault, const std::string &Fingerprint) const {
    Array Related;
    for (const Note &Remark : Fault.Notes) {
      Object Place = Remark.Where.isValid() ? location(Remark.Where) : Object();
      Place["id"] = Related.size();
      Place["message"] = message(Remark.Message);
      Related.push_back(std::move(Place));
    }
    Object Result{{"ruleId", infoOf(Fault.Id).Name},
                  {"ruleIndex", static_cast<int>(Fault.Id)},
                  {"level", Fault.Possible ? "note" : "warning"},
                  {"message", message(Fault.Message)},
                  {"locations", Array{location(Fault.Where)}},
                  {"relatedLocations", std::move(Related)},
                  {"partialFingerprints", Object{{"smemTidy/v1", Fingerprint}}}};
    if (!Fault.Fix.empty())
      Result["fixes"] = Array{fix(Fault)};
    return Result;
  }

  Object invocation() const {
    Array Notifications;
    const auto Notify = [&](StringRef Level, const Location &Where, StringRef Text) {
      Notifications.push_back(Object{
          {"level", Level}, {"message", message(Text)}, {"locations", Array{location(Where)}}});
    };
    for (const Failure &Failed : Input.Result.Failures)
      Notify("error", {Failed.File}, Failed.Message);
    for (const Note &Gap : coverageNotes(Input.Result.Report))
      Notify("note", Gap.Where, Gap.Message);
    return Object{{"executionSuccessful", Input.Result.Failures.empty()},
                  {"toolExecutionNotifications", std::move(Notifications)}};
  }

  const ReportInput &Input;
};

} // namespace

void writeSarif(llvm::raw_ostream &Stream, const ReportInput &Input) {
  Stream << jsonText(Object{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                            {"version", "2.1.0"},
                            {"runs", Array{SarifRun(Input).build()}}});
}

} // namespace smem::tool
