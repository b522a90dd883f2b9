#include "checks/frontend/lowering/HiddenSharedCode.h"
#include "checks/frontend/dialect/Flags.h"
#include "checks/frontend/dialect/ParsedFile.h"
#include "checks/frontend/lowering/Mentions.h"
#include "checks/frontend/lowering/UnparsedKernels.h"
#include "clang/AST/Decl.h"

namespace smem {

using namespace clang;

namespace {

/// Adds the pointers and references that `Tokens` derive from `Names`, as in `float *b = a + n`.
void addDerivedNames(llvm::ArrayRef<RawToken> Tokens, llvm::StringSet<> &Names) {
  for (; Tokens.size() > 3; Tokens = Tokens.drop_front()) {
    if (!llvm::is_contained({"*", "&", "auto"}, Tokens[0].Text) || Tokens[2].Kind != tok::equal)
      continue;
    const auto Value = Tokens.drop_front(3).take_until(
        [](const RawToken &Token) { return Token.Kind == tok::semi; });
    if (llvm::any_of(Value, [&](const RawToken &Token) { return Names.contains(Token.Text); }))
      Names.insert(Tokens[1].Text);
  }
}

/// A local hides whatever else has its name.
std::vector<RawToken> withoutLocals(llvm::ArrayRef<RawToken> Tokens, const FunctionDecl &Function) {
  llvm::StringSet<> Locals;
  for (const Decl *Local : Function.decls())
    if (const auto *Variable = dyn_cast<VarDecl>(Local); Variable && Variable->getIdentifier())
      Locals.insert(Variable->getName());
  std::vector<RawToken> Others;
  llvm::copy_if(Tokens, std::back_inserter(Others),
                [&](const RawToken &Token) { return !Locals.contains(Token.Text); });
  return Others;
}

/// Whether `Text` holds another version of a helper.
bool defines(const TextSpan &Text, const FunctionDecl &Helper) {
  int Depth = 0;
  return Helper.getIdentifier() != nullptr && Text.mentions("__device__") &&
         llvm::any_of(Text.Tokens, [&](const RawToken &Token) {
           Depth += static_cast<int>(Token.Kind == tok::l_brace);
           Depth -= static_cast<int>(Token.Kind == tok::r_brace);
           return Depth == 0 && Token.Text == Helper.getName();
         });
}

/// The targets that a second parse can be for, oldest first.
constexpr std::array<llvm::StringLiteral, 7> NewerTargets = {
    "sm_86", "sm_89", "sm_90a", "sm_100a", "sm_103a", "sm_110a", "sm_120a"};

std::string newerTarget(const Dependence &Found, llvm::StringRef Target) {
  constexpr unsigned Hopper = 90;
  const unsigned Current = capabilityOf(Target);
  const bool LacksFeature = Found.OnFeature && Current >= Hopper && !Target.ends_with("a");
  const auto Level = Found.Levels.lower_bound(archLevelOf(Current) + (LacksFeature ? 0 : 1));
  if (Level != Found.Levels.end())
    for (const llvm::StringRef Newer : NewerTargets)
      if (archLevelOf(capabilityOf(Newer)) >= *Level)
        return Newer.str();
  return {};
}

/// Whether the branch that was taken in its place stops the build.
bool standsBesideError(const Branch &Skipped) {
  const Branch *Other = &Skipped;
  while (Other->Previous != nullptr)
    Other = Other->Previous;
  for (; Other != nullptr; Other = Other->Next)
    if (const llvm::ArrayRef<RawToken> Tokens = Other->Body.Tokens;
        !Other->WasSkipped && Tokens.size() > 1 && Tokens.front().startsDirective() &&
        directiveName(Tokens) == "error")
      return true;
  return false;
}

} // namespace

HiddenSharedCode::HiddenSharedCode(ParsedFile &Parsed, llvm::StringRef Target, Mentions &Shared)
    : Parsed(Parsed), Shared(Shared) {
  if (Parsed.facts().SkippedText.empty())
    return;
  const Conditionals &All = Parsed.conditionals();
  for (const Branch &Guarded : All.branches()) {
    if (!Guarded.WasSkipped || (Guarded.Outer != nullptr && Guarded.Outer->WasSkipped) ||
        All.isForAnotherPlatform(Guarded))
      continue;
    const Dependence Found = All.dependenceOf(Guarded);
    Hiding How{Hiding::Macro, Found.OpenMacro};
    if (Found.OnArchitecture)
      How = {Hiding::Architecture, newerTarget(Found, Target),
             std::ranges::count(Guarded.Directive, Found.OpenMacro, &RawToken::Text) != 0
                 ? Found.OpenMacro
                 : ""};
    else if (standsBesideError(Guarded))
      How.Cause = Hiding::Error;
    else if (Found.OpenMacro.empty())
      continue;
    Branches.push_back({Guarded.Body,
                        Parsed.text().locationOf(Guarded.Body.File, Guarded.Directive.front()),
                        How});
  }
}

void HiddenSharedCode::markBranches(FoundKernel &Kernel,
                                    llvm::ArrayRef<const FunctionDecl *> Reached) const {
  if (Branches.empty())
    return;
  llvm::StringSet<> Handed;
  if (!Kernel.SharedVariables.empty())
    Handed = {"__syncthreads", "__syncwarp"};
  for (const VarDecl *Variable : Kernel.SharedVariables)
    Handed.insert(Variable->getName());
  llvm::StringMap<std::vector<TextSpan>> DerivedIn;
  for (const FunctionDecl *Function : Reached) {
    // A caller's pointer reaches a function only as a parameter, most likely under the same name.
    llvm::StringSet<> Names = Handed;
    for (const ParmVarDecl *Parameter : Function->parameters())
      if (!Parameter->getType()->isArithmeticType() &&
          llvm::any_of(DerivedIn[Parameter->getName()], [&](const TextSpan &Caller) {
            return !Function->getIdentifier() || Caller.mentions(Function->getName());
          }))
        Names.insert(Parameter->getName());
    const auto IsShared = [&](llvm::StringRef Word) { return Names.contains(Word); };
    const TextSpan Text = Parsed.text().spanOf(Function->getSourceRange());
    addDerivedNames(Text.Tokens, Names);
    for (const llvm::StringRef Name : Names.keys())
      if (!Handed.contains(Name))
        DerivedIn[Name].push_back(Text);
    for (const HiddenText &Hidden : Branches) {
      const bool Inside = Text.contains(Hidden.Body);
      if (!Inside && (Function == Reached.front() || !defines(Hidden.Body, *Function)))
        continue;
      if ((Inside && llvm::any_of(Shared.wordsOf(Hidden.Body.Tokens).keys(), IsShared)) ||
          Shared.in(Inside ? withoutLocals(Hidden.Body.Tokens, *Function)
                           : Hidden.Body.Tokens.vec()))
        Kernel.Hidden[Hidden.Where] = Hidden.How;
    }
  }
}

void HiddenSharedCode::addKernels(std::vector<FoundKernel> &Kernels) const {
  for (const HiddenText &Hidden : Branches) {
    for (const KernelText &Text : kernelsInText(Hidden.Body)) {
      if (!Shared.in(Text.Whole.Tokens))
        continue;
      // A namesake in another branch is another version of it, and one in the same an overload.
      auto Seen = llvm::find_if(Kernels, [&](const FoundKernel &Kernel) {
        return Kernel.Name == Text.Name->Text && Kernel.Where.File == Text.Whole.File &&
               !Kernel.Hidden.contains(Hidden.Where);
      });
      if (Seen == Kernels.end())
        Seen = Kernels.insert(
            Seen, {Text.Name->Text.str(), Parsed.text().locationOf(Text.Whole.File, *Text.Name)});
      Seen->Hidden[Hidden.Where] = Hidden.How;
    }
  }
}

} // namespace smem
