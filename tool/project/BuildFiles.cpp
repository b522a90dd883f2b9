#include "tool/project/BuildFiles.h"
#include "tool/support/Files.h"
#include "tool/support/Paths.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

namespace smem::tool {

using llvm::Regex;
using llvm::StringRef;
namespace path = llvm::sys::path;

using Groups = llvm::SmallVector<StringRef>;

static std::vector<Groups> matchesOf(const Regex &Pattern, StringRef Text) {
  std::vector<Groups> All;
  for (Groups Match; Pattern.match(Text, &Match); Text = Text.substr(Match[0].end() - Text.begin()))
    All.push_back(Match);
  return All;
}

namespace {

/// One build file. All three languages start a comment with `#`, and set a variable on one line.
class Script {
public:
  /// `Setting` matches a variable's name and its value.
  Script(StringRef File, StringRef Written, const Regex &Setting) : File(File) {
    for (const StringRef Line : llvm::split(withoutByteOrderMark(Written), '\n'))
      Text += Line.split('#').first.rtrim().str() + '\n';
    for (const Groups &Match : matchesOf(Setting, Text))
      Variables.try_emplace(Match[1], Match[2]);
  }

  /// `Name` lies in the text. A macro whose value cannot be worked out is left out.
  void add(StringRef Name, std::optional<StringRef> Value, bool IsCertain, StringRef OnlyFor = "") {
    static const Regex Reference(R"(^\$?[{(]([A-Za-z_0-9]+)[})]$)");
    static const Regex Plain(R"(^[-+A-Za-z_0-9.:]*$)");
    if (Groups Match; Value && Reference.match(*Value, &Match))
      Value = Variables.lookup(Match[1]);
    if (Value && (Value->empty() || !Plain.match(*Value)))
      return;
    const StringRef Before(Text.data(), Name.data() - Text.data());
    const Location Where{File.str(), static_cast<unsigned>(Before.count('\n') + 1),
                         static_cast<unsigned>(Before.size() - Before.rfind('\n'))};
    Found.push_back(
        {{Name.str(), Value ? "=" + Value->str() : "", Where, IsCertain}, OnlyFor.str()});
  }

  /// `Pattern` matches what comes before a macro, its name, and its value after `=`.
  void addAll(const Regex &Pattern, StringRef Part, bool IsCertain, StringRef OnlyFor = "") {
    for (const Groups &Match : matchesOf(Pattern, Part))
      add(Match[2], Match[3].empty() ? std::nullopt : std::optional(Match[3].drop_front()),
          IsCertain, OnlyFor);
  }

  void addFlags(StringRef Part, bool IsCertain, StringRef OnlyFor = "") {
    static const Regex Flag(
        R"((^|[[:space:]"'(=:,])-D ?([A-Za-z_][A-Za-z_0-9]*)(=\$\([A-Za-z_0-9]+\)|=[^[:space:]"')>,]*)?)");
    addAll(Flag, Part, IsCertain, OnlyFor);
  }

  std::string Text;
  llvm::StringMap<StringRef> Variables;
  std::vector<GivenMacro> Found;

private:
  StringRef File;
};

} // namespace

std::vector<GivenMacro> macrosInCMake(StringRef File, StringRef Text) {
  static const Regex Setting(R"re(set *\( *([A-Za-z_0-9]+) +"?([-A-Za-z_0-9.]+)"?[ )])re",
                             Regex::IgnoreCase);
  static const Regex Command(R"(([A-Za-z_]+) *\((([^()]|\([^()]*\))*)\))");
  static const Regex Definition(
      R"(([[:space:]"]|>:|^)([A-Za-z_][A-Za-z_0-9]*)(=[^[:space:]">]*)?)");
  Script Code(File, Text, Setting);
  const std::vector<Groups> Commands = matchesOf(Command, Code.Text);
  llvm::StringMap<std::string> Sources;
  for (const Groups &Call : Commands)
    if (Call[1].ends_with_insensitive("add_library") ||
        Call[1].ends_with_insensitive("add_executable"))
      Sources[llvm::getToken(Call[2]).first] = Call[2];
  int Depth = path::extension(File) == ".cmake" ? 1 : 0; // Nothing says that it is included.
  for (const Groups &Call : Commands) {
    const std::string Name = Call[1].lower();
    Depth += llvm::is_contained({"if", "foreach", "function", "macro"}, Name) ? 1 : 0;
    Depth -= llvm::is_contained({"endif", "endforeach", "endfunction", "endmacro"}, Name) ? 1 : 0;
    const bool IsForTarget = Name.starts_with("target_compile_");
    const auto [First, Rest] = llvm::getToken(Call[2]);
    const bool SetsCudaFlags = First == "CMAKE_CUDA_FLAGS" || First == "CUDA_NVCC_FLAGS" ||
                               Rest.ltrim().starts_with("CMAKE_CUDA_FLAGS ") ||
                               Rest.ltrim().starts_with("CUDA_NVCC_FLAGS ");
    const bool IsCertain = Depth == 0 && !Call[2].contains("$<") &&
                           (IsForTarget || SetsCudaFlags || Name == "add_definitions" ||
                            Name.starts_with("add_compile_"));
    const bool IsForAll = !IsForTarget || (Sources.size() == 1 && Sources.contains(First));
    const std::string OnlyFor = IsForAll ? "" : Sources.lookup(First) + " ";
    if (Name != "remove_definitions" && Name != "message")
      Code.addFlags(Call[2], IsCertain, OnlyFor);
    if (Name.ends_with("compile_definitions"))
      Code.addAll(Definition, IsForTarget ? Rest : Call[2], IsCertain, OnlyFor);
    else if (Name.starts_with("set_"))
      Code.addAll(Definition, Call[2].split("COMPILE_DEFINITIONS").second, /*IsCertain=*/false);
  }
  std::erase_if(Code.Found, [](const GivenMacro &Given) {
    return llvm::is_contained({"PUBLIC", "PRIVATE", "INTERFACE"}, Given.Macro.Name);
  });
  return std::move(Code.Found);
}

std::vector<GivenMacro> macrosInMakefile(StringRef File, StringRef Text) {
  static const Regex Setting(R"(^([A-Za-z_0-9]+) *[?:]?= *([-A-Za-z_0-9.]+)$)", Regex::Newline);
  static const Regex ForNvcc(R"(^[A-Za-z_]*(NVCC|CUDA|NVFLAGS|CUFLAGS)[A-Za-z_]* *[?:+]?=)");
  Script Code(File, Text, Setting);
  int Depth = 0;
  StringRef Rule;
  for (const StringRef Line : llvm::split(Code.Text, '\n')) {
    const StringRef First = llvm::getToken(Line, " \t(").first;
    Depth += llvm::is_contained({"ifeq", "ifneq", "ifdef", "ifndef"}, First) ? 1 : 0;
    Depth -= First == "endif" ? 1 : 0;
    if (Line.starts_with('\t')) {
      Code.addFlags(Line, Depth == 0, (Rule + Line).str());
      continue;
    }
    Rule = Line;
    Code.addFlags(Line, Depth == 0 && ForNvcc.match(Line));
  }
  return std::move(Code.Found);
}

std::vector<GivenMacro> macrosInPython(StringRef File, StringRef Text) {
  static const Regex Setting(R"(^([A-Za-z_0-9]+) *= *["']?([-0-9.]+)["']?$)", Regex::Newline);
  static const Regex Pair(
      R"(\( *["']([A-Z_][A-Za-z_0-9]*)["'] *, *(str\()?["']?([-A-Za-z_0-9.]*))");
  Script Code(File, Text, Setting);
  const bool HasOneExtension = StringRef(Code.Text).count("Extension(") == 1;
  std::vector<size_t> Blocks; // The indentation of each that the line is in.
  bool InMacros = false;
  for (const StringRef Line : llvm::split(Code.Text, '\n')) {
    const size_t Indentation = Line.find_first_not_of(" \t");
    while (!Line.empty() && !Blocks.empty() && Indentation <= Blocks.back())
      Blocks.pop_back();
    if (Line.ends_with(':'))
      Blocks.push_back(Indentation);
    const bool IsCertain = HasOneExtension && Blocks.empty() && !Line.contains(" if ");
    Code.addFlags(Line, IsCertain && !Line.contains("cxx"));
    InMacros |= Line.contains("macros");
    for (const Groups &Match : InMacros ? matchesOf(Pair, Line) : std::vector<Groups>())
      if (Match[3] == "None")
        Code.add(Match[1], std::nullopt, IsCertain);
      else
        Code.add(Match[1], Code.Variables.contains(Match[3]) ? Code.Variables[Match[3]] : Match[3],
                 IsCertain);
    InMacros &= !Line.contains(']') && !Line.contains(".append(");
  }
  return std::move(Code.Found);
}

const std::vector<GivenMacro> &BuildFiles::macrosOfFolder(StringRef Folder) {
  const auto [Entry, IsNew] = ByFolder.try_emplace(Folder);
  if (!IsNew)
    return Entry->second;
  const auto Read = [&](const std::string &File, auto MacrosIn) {
    if (const auto Text = llvm::expectedToOptional(readFile(File, "build file")))
      llvm::append_range(Entry->second, MacrosIn(File, *Text));
  };
  Read((Folder + "/CMakeLists.txt").str(), macrosInCMake);
  for (const std::string &File : entriesOf((Folder + "/cmake").str()))
    if (File.ends_with(".cmake"))
      Read(File, macrosInCMake);
  for (const StringRef Name : {"/Makefile", "/makefile", "/GNUmakefile"})
    Read((Folder + Name).str(), macrosInMakefile);
  Read((Folder + "/setup.py").str(), macrosInPython);
  return Entry->second;
}

std::vector<BuildMacro> BuildFiles::macrosFor(StringRef File, StringRef Root) {
  std::vector<BuildMacro> ForFile;
  std::vector<BuildMacro> ForOthers;
  for (const StringRef Folder : ancestorsOf(path::parent_path(File)))
    if (isUnder(Folder, Root))
      for (const GivenMacro &Given : macrosOfFolder(Folder)) {
        const bool IsForFile =
            Given.OnlyFor.empty() || StringRef(Given.OnlyFor).contains(path::filename(File));
        (IsForFile ? ForFile : ForOthers).emplace_back(Given.Macro).IsCertain &= IsForFile;
      }
  std::vector<BuildMacro> Macros;
  for (const BuildMacro &Macro : llvm::concat<BuildMacro>(ForFile, ForOthers)) {
    const auto Known = std::ranges::find(Macros, Macro.Name, &BuildMacro::Name);
    if (Known == Macros.end())
      Macros.push_back(Macro);
    else if (Macro.IsCertain && !Known->IsCertain)
      *Known = Macro;
  }
  return Macros;
}

} // namespace smem::tool
