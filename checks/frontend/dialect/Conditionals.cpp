#include "checks/frontend/dialect/Conditionals.h"
#include "checks/frontend/dialect/Flags.h"
#include "checks/frontend/dialect/ParsedFile.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"

namespace smem {

static constexpr llvm::StringLiteral ArchMacro = "__CUDA_ARCH__";

Conditionals::Conditionals(ParsedFile &Parsed) : Parsed(Parsed) {
  for (const std::string &File : Parsed.facts().UserFiles)
    read(Parsed.text().wholeOf(File));
  llvm::StringMap<std::vector<const PreprocessorFacts::Skipped *>> SkippedByFile;
  for (const PreprocessorFacts::Skipped &Text : Parsed.facts().SkippedText)
    SkippedByFile[Text.File].push_back(&Text);
  for (Branch &Guarded : Branches)
    Guarded.WasSkipped =
        !Guarded.Body.Tokens.empty() &&
        llvm::any_of(SkippedByFile[Guarded.Body.File], [&](const PreprocessorFacts::Skipped *Text) {
          return Text->Begin <= Guarded.Directive.front().Offset &&
                 Guarded.Body.Tokens.back().Offset < Text->End;
        });
}

void Conditionals::read(const TextSpan &File) {
  std::vector<Branch *> Open;
  for (llvm::ArrayRef<RawToken> Rest = File.Tokens; !Rest.empty();) {
    const llvm::ArrayRef<RawToken> Line = firstLine(Rest);
    Rest = Rest.drop_front(Line.size());
    const llvm::StringRef Name = Line.front().startsDirective() ? directiveName(Line) : "";
    Branch *Previous = nullptr;
    if ((Name == "endif" || Name.starts_with("el")) && !Open.empty()) {
      Open.back()->Body.Tokens = {Open.back()->Directive.end(), Line.begin()};
      Previous = Open.back();
      Open.pop_back();
    }
    const Branch *Outer = Open.empty() ? nullptr : Open.back();
    if (Name.starts_with("if") || Name.starts_with("el")) {
      Open.push_back(
          &Branches.emplace_back(Branch{{File.File, {}}, Line, Previous, nullptr, Outer}));
      if (Previous != nullptr)
        Previous->Next = Open.back();
      continue;
    }
    if (Name == "define" && Line.size() > 2)
      Definitions[Line[2].Text].push_back({Line.drop_front(3), Outer});
    if (std::ranges::count(Line, ArchMacro, &RawToken::Text) != 0)
      OtherUses.push_back(Line);
  }
}

struct Conditionals::Search {
  Dependence Found;
  llvm::StringSet<> Followed; ///< Macros.
};

Dependence Conditionals::dependenceOf(const Branch &Guarded) const {
  Search State;
  follow(Guarded, State);
  return std::move(State.Found);
}

/// A branch is taken only if those before it are not.
void Conditionals::follow(const Branch &Guarded, Search &State) const {
  for (const Branch *Test = &Guarded; Test != nullptr; Test = Test->Previous)
    follow(Test->Directive.drop_front(2), directiveName(Test->Directive).ends_with("def"), "",
           State);
}

void Conditionals::follow(llvm::ArrayRef<RawToken> Condition, bool TestsDefinition,
                          llvm::StringRef Before, Search &State) const {
  Dependence &Found = State.Found;
  for (const RawToken &Token : Condition) {
    if (unsigned Level = 0; !Token.Text.rtrim("uUlL").getAsInteger(10, Level)) {
      if (Before != ">" && Before != "<=")
        Found.Levels.insert(Level);
      if (Before != ">=" && Before != "<")
        Found.Levels.insert(Level + 1);
    } else if (Token.Text == ArchMacro) {
      Found.OnPass = true;
      Found.OnArchitecture |= !TestsDefinition && Before != "defined";
    } else if (Token.isWord() && Token.Text != "defined") {
      followMacro(Token.Text, Before, State);
    }
    if (Token.Text != "(")
      Before = Token.Text;
  }
}

bool Conditionals::wasEverDefined(llvm::StringRef Macro) const {
  return Parsed.preprocessor().getIdentifierInfo(Macro)->hadMacroDefinition();
}

void Conditionals::followMacro(llvm::StringRef Name, llvm::StringRef Before, Search &State) const {
  if (!State.Followed.insert(Name).second)
    return;
  Dependence &Found = State.Found;
  // As in __CUDA_ARCH_FEAT_SM90_ALL, and in the macros that libraries derive from it.
  const unsigned Capability = Name.contains("ARCH") ? capabilityOf(Name.split("_SM").second) : 0;
  if (Capability != 0)
    Found.Levels.insert(archLevelOf(Capability));
  if (Capability != 0 || (Name.starts_with("__CUDA_ARCH_") && Name.ends_with("SPECIFIC__")))
    Found.OnPass = Found.OnArchitecture = Found.OnFeature = true;

  const auto Known = Definitions.find(Name);
  if (Known == Definitions.end()) {
    const bool IsKeyword =
        Parsed.preprocessor().getIdentifierInfo(Name)->getTokenID() != clang::tok::identifier;
    // Names that start with an underscore are the compiler's, so no build is expected to set them.
    if (Found.OpenMacro.empty() && Capability == 0 && !IsKeyword && !Name.starts_with("_") &&
        !wasEverDefined(Name) && !isNeverDefined(Name) && !Parsed.isUndefinedByFlag(Name))
      Found.OpenMacro = Name;
    return;
  }
  for (const Definition &Macro : Known->second) {
    if (Macro.Within != nullptr && isForAnotherPlatform(*Macro.Within))
      continue;
    // The words of a macro with parameters are not all macros.
    const std::string OpenBefore = Found.OpenMacro;
    follow(Macro.Body, /*TestsDefinition=*/false, Before, State);
    if (!Macro.Body.empty() && Macro.Body.front().Offset == std::prev(Macro.Body.begin())->end())
      Found.OpenMacro = OpenBefore;
    for (const Branch *Guard = Macro.Within; Guard != nullptr; Guard = Guard->Outer)
      follow(*Guard, State);
  }
}

static bool namesAnotherPlatform(llvm::StringRef Macro) {
  llvm::SmallVector<llvm::StringRef> Parts;
  llvm::SplitString(Macro, Parts, "_");
  return llvm::any_of(Parts, [](llvm::StringRef Part) {
    return llvm::is_contained({"HIP", "HIPCC", "HIPBLAS", "HCC", "ROCM", "AMD", "AMDGPU", "MUSA",
                               "MUSACC", "SYCL", "OPENCL", "MSC", "WIN32", "WIN64", "APPLE", "RTC"},
                              Part);
  });
}

bool Conditionals::isNeverDefined(llvm::StringRef Macro) const {
  // A macro whose definition is guarded by itself is met again, and is then taken for open.
  if (const auto [Entry, IsNew] = NeverDefined.try_emplace(Macro, false); !IsNew)
    return Entry->second;
  const auto Known = Definitions.find(Macro);
  const bool Never =
      !wasEverDefined(Macro) &&
      (namesAnotherPlatform(Macro) ||
       (Known != Definitions.end() && llvm::all_of(Known->second, [&](const Definition &Each) {
          return Each.Within != nullptr && isForAnotherPlatform(*Each.Within);
        })));
  return NeverDefined[Macro] = Never;
}

/// The operands of the outermost `Joiner`s.
static llvm::SmallVector<llvm::ArrayRef<RawToken>> splitAt(llvm::ArrayRef<RawToken> Condition,
                                                           llvm::StringRef Joiner) {
  llvm::SmallVector<llvm::ArrayRef<RawToken>> Parts;
  const RawToken *Start = Condition.begin();
  int Depth = 0;
  for (const RawToken &Token : Condition) {
    Depth += static_cast<int>(Token.Text == "(") - static_cast<int>(Token.Text == ")");
    if (Depth == 0 && Token.Text == Joiner)
      Parts.emplace_back(std::exchange(Start, std::next(&Token)), &Token);
  }
  Parts.emplace_back(Start, Condition.end());
  return Parts;
}

/// Empty unless the macros of other platforms settle it.
std::optional<bool> Conditionals::valueUnderNvcc(llvm::ArrayRef<RawToken> Condition) const {
  for (const bool Settles : {true, false}) {
    const auto Parts = splitAt(Condition, Settles ? "||" : "&&");
    if (Parts.size() == 1)
      continue;
    std::optional<bool> Value = !Settles;
    for (const llvm::ArrayRef<RawToken> Part : Parts) {
      const std::optional<bool> Own = valueUnderNvcc(Part);
      if (Own == Settles)
        return Own;
      Value = Own ? Value : std::nullopt;
    }
    return Value;
  }
  if (Condition.empty())
    return std::nullopt;
  const llvm::StringRef First = Condition.front().Text;
  if (Condition.size() == 1)
    return First == "0" || (Condition.front().isWord() && isNeverDefined(First))
               ? std::optional(false)
               : std::nullopt;
  if (First == "(" && Condition.back().Text == ")")
    return valueUnderNvcc(Condition.drop_front().drop_back());
  const std::optional<bool> Rest =
      First == "!" || First == "defined" ? valueUnderNvcc(Condition.drop_front()) : std::nullopt;
  return Rest && First == "!" ? !*Rest : Rest;
}

std::optional<bool> Conditionals::valueUnderNvcc(const Branch &Guarded) const {
  const std::optional<bool> Value = valueUnderNvcc(Guarded.Directive.drop_front(2));
  return Value && directiveName(Guarded.Directive).ends_with("ndef") ? !*Value : Value;
}

bool Conditionals::isForAnotherPlatform(const Branch &Guarded) const {
  for (const Branch *Earlier = Guarded.Previous; Earlier != nullptr; Earlier = Earlier->Previous)
    if (valueUnderNvcc(*Earlier) == true)
      return true;
  return valueUnderNvcc(Guarded) == false ||
         (Guarded.Outer != nullptr && isForAnotherPlatform(*Guarded.Outer));
}

/// As in `defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800`.
static bool holdsOnlyOnDevice(const Branch &Test) {
  const llvm::ArrayRef<RawToken> Condition = Test.Directive.drop_front(2);
  const auto IsDefinedArch = [](llvm::ArrayRef<RawToken> Part) {
    std::string Words;
    for (const RawToken &Token : Part)
      Words += Token.Text != "(" && Token.Text != ")" ? Token.Text : "";
    return Words == "defined" + ArchMacro.str();
  };
  return splitAt(Condition, "||").size() == 1 && splitAt(Condition, "?").size() == 1 &&
         llvm::any_of(splitAt(Condition, "&&"), IsDefinedArch);
}

/// An empty branch is never marked as skipped, but a later one that was taken tells.
static bool wasPassedOver(const Branch &Test) {
  for (const Branch *Later = Test.Next; Later != nullptr; Later = Later->Next)
    if (!Later->WasSkipped && !Later->Body.Tokens.empty())
      return true;
  return Test.WasSkipped;
}

bool Conditionals::mayDifferOnHost(const Branch &Guarded) const {
  for (const Branch *Test = &Guarded; Test != nullptr; Test = Test->Previous) {
    Search State;
    follow(Test->Directive.drop_front(2), /*TestsDefinition=*/false, "", State);
    if (State.Found.OnPass && !(holdsOnlyOnDevice(*Test) && wasPassedOver(*Test)))
      return true;
  }
  return false;
}

llvm::StringSet<> Conditionals::macrosOfPass() const {
  llvm::StringSet<> Names;
  for (const auto &[Name, All] : Definitions)
    for (const Definition &Macro : All)
      for (const Branch *Guard = Macro.Within; Guard != nullptr; Guard = Guard->Outer)
        if (!Names.contains(Name) && dependenceOf(*Guard).OnPass)
          Names.insert(Name);
  return Names;
}

bool Conditionals::distinguish(llvm::StringRef Target, llvm::StringRef Other) const {
  const auto [Low, High] =
      std::minmax({archLevelOf(capabilityOf(Target)), archLevelOf(capabilityOf(Other))});
  const bool HasFeatures = llvm::isAlpha(Target.back()) || llvm::isAlpha(Other.back());
  const auto Separates = [&](const Dependence &Found) {
    const auto Level = Found.Levels.upper_bound(Low);
    return Found.OnArchitecture &&
           ((Found.OnFeature && HasFeatures) || (Level != Found.Levels.end() && *Level <= High));
  };
  return llvm::any_of(Branches,
                      [&](const Branch &Each) { return Separates(dependenceOf(Each)); }) ||
         llvm::any_of(OtherUses, [&](llvm::ArrayRef<RawToken> Line) {
           Search State;
           follow(Line, /*TestsDefinition=*/false, "", State);
           // With no number beside it, its value goes on to code that may compare it with any.
           constexpr unsigned OldestLevel = 300;
           return Separates(State.Found) ||
                  State.Found.Levels.lower_bound(OldestLevel) == State.Found.Levels.end();
         });
}

} // namespace smem
