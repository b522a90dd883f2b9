#include "tool/project/Configuration.h"
#include "checks/model/CheckSelection.h"
#include "clang-tidy/ClangTidyOptions.h"
#include "tool/support/Messages.h"
#include "tool/support/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLParser.h"

namespace smem::tool {

using clang::tidy::ClangTidyOptions;
using llvm::StringRef;

static bool isOurs(StringRef Name) { return Name.starts_with("smem-"); }

/// A project's `-*,bugprone-*` is about other checks, so it leaves our defaults alone. So does
/// naming a check that is off by default.
static CheckSet configuredChecks(CheckSet Defaults, StringRef Checks) {
  std::vector<CheckGlob> Globs = splitGlobs(Checks);
  const auto TurnsOursOn = [](const CheckGlob &Glob) {
    return Glob.IsPositive && isOurs(Glob.Pattern) &&
           llvm::any_of(allChecks(), [&](const CheckInfo &Info) {
             return Info.OnByDefault && Glob.matches(Info.Name);
           });
  };
  if (llvm::any_of(Globs, TurnsOursOn))
    return applyGlobs(applyGlobs(Defaults, "-*"), Globs);
  std::erase_if(Globs, [](const CheckGlob &Glob) { return !isOurs(Glob.Pattern); });
  return applyGlobs(Defaults, Globs);
}

static std::optional<StringRef> valueOf(const ClangTidyOptions &Options, StringRef Key) {
  const auto Found = Options.CheckOptions.find(Key);
  return Found == Options.CheckOptions.end() ? std::nullopt
                                             : std::optional<StringRef>(Found->second.Value);
}

/// A slip in one of our names would silently turn a check off, so it is an error.
static std::string mistakeIn(const ClangTidyOptions &Options) {
  const std::string Checks = Options.Checks.value_or("");
  for (const CheckGlob &Glob : splitGlobs(Checks))
    if (isOurs(Glob.Pattern) && !Glob.matchesAnyCheck())
      return unknownCheck(Glob.Pattern);
  std::vector<std::string> Known;
  AnalysisOptions Unused;
  std::string Mistake = llvm::toString(applyCheckOptions(
      Unused, [&](StringRef Key) { return valueOf(Options, Known.emplace_back(Key)); }));
  for (const StringRef Key : Options.CheckOptions.keys())
    if (isOurs(Key) && !llvm::is_contained(Known, Key))
      return ("unknown option '" + Key + "'" +
              didYouMean(Key, llvm::to_vector_of<StringRef>(Known)))
          .str();
  return Mistake;
}

static ClangTidyOptions parse(llvm::MemoryBufferRef File, std::string &Problem) {
  const std::string Name = displayPath(File.getBufferIdentifier());
  std::string Complaint;
  bool OnlyUnknownKeys = true;
  llvm::ErrorOr<ClangTidyOptions> Options =
      clang::tidy::parseConfigurationWithDiags(File, [&](const llvm::SMDiagnostic &Message) {
        OnlyUnknownKeys &= Message.getMessage().starts_with("unknown key");
        if (Complaint.empty())
          Complaint =
              llvm::formatv("{0}:{1}: {2}", Name, Message.getLineNo(), Message.getMessage());
      });
  if (Options) {
    if (const std::string Mistake = mistakeIn(*Options); !Mistake.empty())
      Problem = Name + ": " + Mistake;
    return *Options;
  }
  // A file written for another version of clang-tidy is no obstacle if it says nothing to us.
  if (OnlyUnknownKeys && !File.getBuffer().contains("smem-") &&
      !File.getBuffer().contains("ExtraArgs"))
    printNote(Complaint + "; the file is ignored");
  else
    Problem = Complaint;
  return {};
}

namespace {
struct Provider : clang::tidy::FileOptionsProvider {
  using FileOptionsProvider::ConfigFileHandlers;

  explicit Provider(ConfigFileHandlers Handlers)
      : FileOptionsProvider({}, {}, {}, std::move(Handlers)) {
    FS = llvm::vfs::getRealFileSystem(); // The constructor that takes handlers leaves it null.
  }
};
} // namespace

Configuration::Configuration(const ProjectSettings &Settings) : Settings(Settings) {
  const auto Parse = [this](llvm::MemoryBufferRef File) {
    return parse(File, Problems[llvm::sys::path::parent_path(File.getBufferIdentifier())]);
  };
  Files = std::make_unique<Provider>(Provider::ConfigFileHandlers{{".clang-tidy", Parse}});
}

Configuration::~Configuration() = default;

llvm::Expected<FileConfiguration> Configuration::of(StringRef File) {
  const ClangTidyOptions Found = Files->getOptions(File);
  for (const StringRef Folder : ancestorsOf(File))
    if (const auto Known = Problems.find(Folder); Known != Problems.end() && !Known->second.empty())
      return llvm::createStringError(Known->second);
  FileConfiguration Result{Settings.Analysis,
                           Found.ExtraArgsBefore.value_or(std::vector<std::string>()),
                           Found.ExtraArgs.value_or(std::vector<std::string>()),
                           Found.RemovedArgs.value_or(std::vector<std::string>())};
  CheckSet &Enabled = Result.Options.Enabled;
  Enabled = configuredChecks(Enabled, Found.Checks.value_or(""));
  if (llvm::Error Failure =
          applyCheckOptions(Result.Options, [&](StringRef Key) { return valueOf(Found, Key); }))
    return Failure;
  Result.Options.Effort = Settings.Effort.value_or(Result.Options.Effort);
  Enabled = applyGlobs(Enabled, Settings.Checks);
  const std::string AllGlobs = Found.Checks.value_or("") + "," + Settings.Checks;
  Result.HasChecks = !applyGlobs(Enabled, "-smem-not-analyzed").empty() ||
                     (!Enabled.empty() && StringRef(AllGlobs).contains("smem-not-analyzed"));
  return Result;
}

} // namespace smem::tool
