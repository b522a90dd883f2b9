#include "checks/frontend/dialect/ArchitectureGuards.h"
#include "checks/frontend/dialect/Flags.h"
#include "checks/frontend/dialect/ParsedFile.h"
#include "llvm/ADT/StringSet.h"
#include <deque>

namespace smem {
namespace {

constexpr unsigned Hopper = 90;
constexpr unsigned LevelsPerCapability = 10; // __CUDA_ARCH__ is 900 on sm_90.

/// The targets that a second parse can be for, oldest first.
constexpr std::array<llvm::StringLiteral, 7> NewerTargets = {
    "sm_86", "sm_89", "sm_90a", "sm_100a", "sm_103a", "sm_110a", "sm_120a"};

struct Branch {
  TextSpan Body;
  llvm::ArrayRef<RawToken> Directive;
  const Branch *Previous = nullptr; ///< In the same conditional.
  const Branch *Outer = nullptr;
};

struct Definition {
  llvm::ArrayRef<RawToken> Body;
  const Branch *Within;
};

/// What a condition says of the architecture, through any macros.
struct Dependence {
  bool OnArchitecture = false;
  bool OnFeature = false;     ///< One that only an `a` target has.
  std::set<unsigned> Levels;  ///< Numbers that `__CUDA_ARCH__` may be compared with.
  llvm::StringSet<> Followed; ///< Macros.
};

class Conditionals {
public:
  void read(const TextSpan &File) {
    std::vector<Branch *> Open;
    for (llvm::ArrayRef<RawToken> Rest = File.Tokens; !Rest.empty();) {
      const llvm::ArrayRef<RawToken> Line = firstLine(Rest);
      Rest = Rest.drop_front(Line.size());
      const llvm::StringRef Name = Line.front().startsDirective() ? directiveName(Line) : "";
      const Branch *Previous = nullptr;
      if ((Name == "endif" || Name.starts_with("el")) && !Open.empty()) {
        Open.back()->Body.Tokens = {Open.back()->Directive.end(), Line.begin()};
        Previous = Open.back();
        Open.pop_back();
      }
      const Branch *Outer = Open.empty() ? nullptr : Open.back();
      if (Name.starts_with("if") || Name.starts_with("el"))
        Open.push_back(&Branches.emplace_back(Branch{{File.File, {}}, Line, Previous, Outer}));
      else if (Name == "define" && Line.size() > 2)
        Definitions[Line[2].Text].push_back({Line.drop_front(3), Outer});
    }
  }

  /// An `#else` depends on what the branches before it do.
  void follow(const Branch &Guarded, Dependence &Found) const {
    const llvm::StringRef Name = directiveName(Guarded.Directive);
    if (Name != "else")
      return follow(Guarded.Directive.drop_front(2), Name.ends_with("def"), Found);
    for (const Branch *Earlier = Guarded.Previous; Earlier != nullptr; Earlier = Earlier->Previous)
      follow(*Earlier, Found);
  }

  std::deque<Branch> Branches;

private:
  void follow(llvm::ArrayRef<RawToken> Condition, bool TestsDefinition, Dependence &Found) const {
    llvm::StringRef Before;
    for (const RawToken &Token : Condition) {
      unsigned Level = 0;
      if (!Token.Text.rtrim("uUlL").getAsInteger(10, Level))
        Found.Levels.insert(Before == ">" || Before == "<=" ? Level + 1 : Level);
      else if (Token.Text == "__CUDA_ARCH__")
        Found.OnArchitecture |= !TestsDefinition && Before != "defined";
      else if (Token.isWord())
        followMacro(Token.Text, Found);
      if (Token.Text != "(")
        Before = Token.Text;
    }
  }

  void followMacro(llvm::StringRef Name, Dependence &Found) const {
    if (!Found.Followed.insert(Name).second)
      return;
    // As in __CUDA_ARCH_FEAT_SM90_ALL, and in the macros that libraries derive from it.
    if (const unsigned Capability = capabilityOf(Name.split("_SM").second);
        Capability != 0 && Name.contains("ARCH")) {
      Found.OnArchitecture = Found.OnFeature = true;
      Found.Levels.insert(Capability * LevelsPerCapability);
    }
    Found.OnArchitecture |= Name.starts_with("__CUDA_ARCH_") && Name.ends_with("SPECIFIC__");
    const auto Known = Definitions.find(Name);
    if (Known == Definitions.end())
      return;
    for (const Definition &Macro : Known->second) {
      follow(Macro.Body, /*TestsDefinition=*/false, Found);
      for (const Branch *Guard = Macro.Within; Guard != nullptr; Guard = Guard->Outer)
        follow(*Guard, Found);
    }
  }

  llvm::StringMap<std::vector<Definition>> Definitions;
};

std::string newerTarget(const Dependence &Found, llvm::StringRef Target) {
  const unsigned Current = capabilityOf(Target);
  const bool LacksFeature = Found.OnFeature && Current >= Hopper && !Target.ends_with("a");
  const auto Level =
      Found.Levels.lower_bound(Current * LevelsPerCapability + (LacksFeature ? 0 : 1));
  if (Level != Found.Levels.end())
    for (const llvm::StringRef Newer : NewerTargets)
      if (capabilityOf(Newer) * LevelsPerCapability >= *Level)
        return Newer.str();
  return {};
}

bool wasSkipped(const Branch &Guarded, const PreprocessorFacts &Facts) {
  return !Guarded.Body.Tokens.empty() &&
         llvm::any_of(Facts.SkippedText, [&](const PreprocessorFacts::Skipped &Text) {
           return Text.Begin <= Guarded.Directive.front().Offset &&
                  Guarded.Body.Tokens.back().Offset < Text.End && Text.File == Guarded.Body.File;
         });
}

} // namespace

std::vector<HiddenText> hiddenByArchitecture(ParsedFile &Parsed, llvm::StringRef Target) {
  const PreprocessorFacts &Facts = Parsed.facts();
  UserText &Text = Parsed.text();
  if (Facts.SkippedText.empty() || llvm::none_of(Facts.UserFiles, [&](const std::string &File) {
        return Text.contentsOf(File).contains("_ARCH_");
      }))
    return {};
  Conditionals All;
  for (const std::string &File : Facts.UserFiles)
    All.read(Text.wholeOf(File));

  std::vector<HiddenText> Hidden;
  for (const Branch &Guarded : All.Branches) {
    if (!wasSkipped(Guarded, Facts) ||
        (Guarded.Outer != nullptr && wasSkipped(*Guarded.Outer, Facts)))
      continue;
    Dependence Found;
    All.follow(Guarded, Found);
    if (Found.OnArchitecture)
      Hidden.push_back({Guarded.Body, Text.locationOf(Guarded.Body.File, Guarded.Directive.front()),
                        newerTarget(Found, Target)});
  }
  return Hidden;
}

} // namespace smem
