#include "checks/frontend/dialect/FileParser.h"
#include "checks/frontend/dialect/Compilation.h"
#include "checks/frontend/dialect/EmbeddedHeaders.h"
#include "checks/frontend/dialect/LeadingIncludes.h"
#include "checks/frontend/dialect/MissingFlags.h"
#include "checks/frontend/dialect/Placeholders.h"
#include "checks/model/Profile.h"
#include "clang/Basic/Version.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace smem {
namespace {

/// With no cache, precompiling costs about a third more than a parse and a file seldom needs more
/// than two, one for its findings and one to confirm their fixes.
constexpr unsigned ParsesWithoutPrecompiling = 2;

/// One error can hide the next, but seldom more than once.
constexpr unsigned MaxMendingParses = 2;

/// The code that one macro shows may want another.
constexpr unsigned MaxMacroRounds = 3;

/// For the names, for their members, and for what those errors hid.
constexpr unsigned MaxPlaceholderRounds = 3;

/// Differs between builds of ours, which may store, skip or mend differently.
std::string programIdentity() {
  llvm::sys::fs::file_status Status;
  if (llvm::sys::fs::status(llvm::sys::fs::getMainExecutable("", nullptr), Status))
    return {};
  return llvm::utostr(Status.getSize()) + " " +
         llvm::itostr(Status.getLastModificationTime().time_since_epoch().count());
}

/// All that shapes the header, but for the files that it reads.
std::string cacheKey(const ParseRequest &Request, const Compilation &Run, llvm::StringRef Target,
                     const PrecompiledHeader &Header) {
  std::vector<std::string> Parts = {programIdentity(), clang::getClangFullVersion(),
                                    Target.str(),      Request.Toolkit,
                                    Header.SourcePath, Header.Source};
  if (Request.IsHostPass)
    Parts.emplace_back("host pass");
  if (!Request.PassesForNvcc)
    Parts.emplace_back("as Clang");
  if (!Request.Flags.empty())
    Parts.push_back(Request.Directory);
  llvm::append_range(Parts, Request.Flags);
  for (const auto &Entry : Run.compiler().getHeaderSearchOpts().UserEntries)
    Parts.push_back(Entry.Path);
  const std::string Joined = llvm::join(Parts, llvm::StringRef("\0", 1));
  return llvm::toHex(llvm::BLAKE3::hash<16>(llvm::arrayRefFromStringRef(Joined)));
}

/// What a library keeps for Clang may work round an error in the code that it gives nvcc.
bool mayNeedClangsCode(const ParsedFile &Parsed) {
  return Parsed.hidClang() && Parsed.facts().MissingIncludes.empty() &&
         !llvm::all_of(Parsed.errors(), std::mem_fn(&ParseError::InHostFunction));
}

bool dependsOn(const PrecompiledHeader &Header, const std::string &Path) {
  return llvm::any_of(Header.Facts.UserFiles, [&](const std::string &Used) {
    return llvm::sys::fs::equivalent(Used, Path);
  });
}

} // namespace

FileParser::FileParser(ParseRequest Given) : Request(std::move(Given)) {
  takeMacros(llvm::filter_to_vector(Request.BuildMacros, std::mem_fn(&BuildMacro::IsCertain)));
}

void FileParser::takeMacros(llvm::ArrayRef<BuildMacro> Macros) {
  for (const BuildMacro &Macro : Macros) {
    Request.Flags.push_back(Macro.flag());
    MacrosTaken.push_back(Macro);
    std::erase_if(Request.BuildMacros,
                  [&](const BuildMacro &Each) { return Each.Name == Macro.Name; });
  }
}

llvm::Expected<std::unique_ptr<ParsedFile>> FileParser::parse(llvm::StringRef Target,
                                                              llvm::ArrayRef<Edit> Edits) {
  auto Parsed = parseAndMend(Target, Edits);
  if (Parsed && !std::exchange(IsSettled, true)) {
    tryBuildMacros(*Parsed, Target, Edits);
    tryAsClang(*Parsed, Target, Edits);
  }
  return Parsed;
}

std::unique_ptr<ParsedFile> FileParser::parseWithPlaceholders(llvm::StringRef Target,
                                                              llvm::ArrayRef<Edit> Edits,
                                                              std::vector<Edit> Placeholders) {
  const Respell Side = Request.IsHostPass ? Respell::AllCode : Respell::DeviceCode;
  for (unsigned Round = 1;; ++Round) {
    auto Parsed = llvm::expectedToOptional(parse(Target, withPlaceholders(Edits, Placeholders)))
                      .value_or(nullptr);
    if (!Parsed || Round == MaxPlaceholderRounds || !addPlaceholders(*Parsed, Side, Placeholders))
      return Parsed;
  }
}

void FileParser::tryBuildMacros(std::unique_ptr<ParsedFile> &Parsed, llvm::StringRef Target,
                                llvm::ArrayRef<Edit> Edits) {
  for (unsigned Round = 0; Round < MaxMacroRounds; ++Round) {
    const WantedMacros Wanted = findWantedMacros(*Parsed, Request.BuildMacros);
    if (Wanted.Macros.empty())
      return;
    const ParseRequest Before = Request;
    takeMacros(Wanted.Macros);
    auto Other = llvm::expectedToOptional(parseAndMend(Target, Edits));
    if (!Other || (!Wanted.HideTheFile && (*Other)->errorCount() >= Parsed->errorCount())) {
      Request = Before;
      MacrosTaken.resize(MacrosTaken.size() - Wanted.Macros.size());
      return;
    }
    Parsed = std::move(*Other);
  }
}

void FileParser::tryAsClang(std::unique_ptr<ParsedFile> &Parsed, llvm::StringRef Target,
                            llvm::ArrayRef<Edit> Edits) {
  if (!mayNeedClangsCode(*Parsed))
    return;
  Request.PassesForNvcc = false;
  auto AsClang = llvm::expectedToOptional(parseAndMend(Target, Edits));
  Request.PassesForNvcc = !AsClang || (*AsClang)->errorCount() >= Parsed->errorCount();
  if (!Request.PassesForNvcc)
    Parsed = std::move(*AsClang);
}

llvm::Expected<std::unique_ptr<ParsedFile>> FileParser::parseAndMend(llvm::StringRef Target,
                                                                     llvm::ArrayRef<Edit> Edits) {
  Omissions Missing;
  for (unsigned Mended = 0;; ++Mended) {
    auto Parsed = parseOnce(Target, Edits, Missing);
    if (!Parsed || Mended == MaxMendingParses)
      return Parsed;
    const size_t Known = Missing.size();
    Missing.merge(findOmissions(**Parsed));
    if (std::optional<std::string> Flag = findMissingFlag(**Parsed, Request.Flags))
      Request.Flags.push_back(std::move(*Flag));
    else if (Missing.size() == Known)
      return Parsed;
  }
}

llvm::Expected<std::unique_ptr<ParsedFile>> FileParser::parseOnce(llvm::StringRef Target,
                                                                  llvm::ArrayRef<Edit> Edits,
                                                                  const Omissions &Missing) {
  auto Run = Compilation::create(Request, Target, Edits);
  if (!Run)
    return Run.takeError();
  if (++ParsesByTarget[Target.str()] > ParsesWithoutPrecompiling || !Request.CacheDirectory.empty())
    usePrecompiledHeader(**Run, Target, Edits, Missing);
  if (llvm::Error Failure = (*Run)->parse(Missing))
    return Failure;
  profileEndOf("parse");
  return std::make_unique<ParsedFile>(std::move(*Run));
}

void FileParser::usePrecompiledHeader(Compilation &Run, llvm::StringRef Target,
                                      llvm::ArrayRef<Edit> Edits, const Omissions &Missing) {
  SourceFiles Files(Request, Edits);
  const LeadingIncludes Longest =
      leadingIncludes(Request.File, Files, Run.compiler().getHeaderSearchOpts());
  std::set<std::string> MustParse = {Request.File};
  for (const Edit &Change : Edits)
    MustParse.insert(Change.File);
  for (const Location &Place : llvm::make_first_range(Missing))
    MustParse.insert(Place.File);
  for (const LeadingIncludes &Leading : {Longest, LeadingIncludes()}) {
    const PrecompiledHeader &Header = precompiled(Run, Target, Leading.Directives);
    if (!Header.Ast.empty() &&
        llvm::none_of(MustParse, [&](const std::string &Path) { return dependsOn(Header, Path); }))
      return Run.startFrom(Header, Leading.Bytes);
  }
}

const PrecompiledHeader &FileParser::precompiled(const Compilation &Run, llvm::StringRef Target,
                                                 const std::string &Directives) {
  // Only an operand in angle brackets means the same from any folder.
  const bool Anywhere =
      llvm::StringRef(Directives).count("include") == llvm::StringRef(Directives).count(">\n");
  PrecompiledHeader Header;
  Header.SourcePath =
      (Anywhere ? llvm::StringRef(EmbeddedRoot) : llvm::sys::path::parent_path(Request.File))
          .str() +
      "/.smem-tidy-leading-includes";
  Header.Source = Directives;
  const std::string Key = cacheKey(Request, Run, Target, Header);
  if (const auto Known = Headers.find(Key); Known != Headers.end())
    return Known->second;

  // The name lets llvm::pruneCache keep the folder within its cap.
  const std::string Path = Request.CacheDirectory + "/llvmcache-" + Key;
  const bool Cached = !Request.CacheDirectory.empty();
  if (std::optional<PrecompiledHeader> Stored = Cached ? loadPrecompiledHeader(Path) : std::nullopt)
    return Headers[Key] = std::move(*Stored);
  ParseRequest Leading = Request;
  Leading.File = Header.SourcePath;
  if (auto Build = Compilation::create(Leading, Target, {}))
    (*Build)->precompile(Header);
  else
    llvm::consumeError(Build.takeError());
  if (Cached)
    storePrecompiledHeader(Header, Path);
  return Headers[Key] = std::move(Header);
}

} // namespace smem
