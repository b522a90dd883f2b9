#include "checks/frontend/lowering/TemplateGuesser.h"
#include "checks/frontend/dialect/ParsedFile.h"
#include "checks/frontend/lowering/SpelledArguments.h"
#include "checks/model/Architecture.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/TemplateDeduction.h"
#include <random>

namespace smem {

using namespace clang;

namespace {

/// Enough for two flags to go every way, and for a fault that one guess causes to be refuted.
constexpr size_t WantedInstances = 4;

/// An attempt costs an instantiation, and a template that so many do not fit needs its real caller.
constexpr unsigned MaxAttempts = 40;

/// Clang lets an array of no elements pass, as from `N / 64`, and no real build has one or has more
/// static bytes than a block may.
bool isPlausible(const Reach &Instance) {
  if (Instance.Broken)
    return false;
  uint64_t Bytes = 0;
  for (const VarDecl *Variable : Instance.SharedVariables) {
    if (Variable->hasExternalStorage())
      continue;
    const int64_t Size =
        Variable->getASTContext().getTypeSizeInChars(Variable->getType()).getQuantity();
    if (Size == 0)
      return false;
    Bytes += Size;
  }
  return Bytes <= DefaultBlockLimit;
}

/// Once a guessed type works it stays, because an `extern` shared array may not take two.
bool canVary(const ParameterCandidates &Parameter) {
  return Parameter.AreSpelled ||
         Parameter.Arguments.front().getKind() == TemplateArgument::Integral;
}

/// A round value that passes the highest test of `Name` against a number; zero if there is none.
int64_t largestThreshold(llvm::ArrayRef<RawToken> Tokens, llvm::StringRef Name) {
  int64_t Largest = 0;
  for (; Tokens.size() > 2; Tokens = Tokens.drop_front())
    if (int64_t Bound = 0; Tokens[0].Text == Name &&
                           llvm::is_contained({">=", "==", ">"}, Tokens[1].Text) &&
                           !Tokens[2].Text.getAsInteger(0, Bound) && Bound <= UINT16_MAX)
      Largest = std::max(Largest, Tokens[1].Text == ">" ? 2 * Bound : Bound);
  return Largest;
}

void vary(llvm::ArrayRef<ParameterCandidates> Parameters, llvm::MutableArrayRef<size_t> Choices) {
  for (const auto &[Parameter, Choice] : llvm::zip(Parameters, Choices))
    if (canVary(Parameter))
      Choice = (Choice + 1) % Parameter.Arguments.size();
}

} // namespace

std::vector<const FunctionDecl *>
TemplateGuesser::guess(FunctionTemplateDecl &Kernel,
                       llvm::ArrayRef<FunctionTemplateDecl *> Launchers) {
  for (FunctionTemplateDecl *Launcher : Launchers)
    if (soundInstances(Kernel).empty())
      search(*Launcher, Kernel);
  if (soundInstances(Kernel).empty())
    search(Kernel, Kernel);
  return soundInstances(Kernel);
}

std::vector<const FunctionDecl *>
TemplateGuesser::soundInstances(const FunctionTemplateDecl &Kernel) {
  std::vector<const FunctionDecl *> Instances;
  for (const FunctionDecl *Instance : Kernel.specializations())
    if (Instance->isTemplateInstantiation() && Instance->doesThisDeclarationHaveABody() &&
        isPlausible(Graph.reachOf(*Instance)))
      Instances.push_back(Instance);
  return Instances;
}

/// After a failure, changes one of the parameters that the errors point to.
void TemplateGuesser::search(FunctionTemplateDecl &Template, const FunctionTemplateDecl &Kernel) {
  const std::vector<ParameterCandidates> Parameters = Candidates.of(Template);
  if (llvm::any_of(Parameters, [](const auto &Parameter) { return Parameter.Arguments.empty(); }))
    return;
  std::minstd_rand Random; // NOLINT(bugprone-random-generator-seed): results must repeat.
  std::vector<size_t> Choices(Parameters.size());
  std::vector<size_t> Suspects = suspects(Parameters, Parsed.errors().size());
  std::set<std::vector<size_t>> Tried;
  size_t Found = 0;
  std::optional<std::vector<size_t>> Sound;
  for (unsigned Attempt = 0; Attempt < MaxAttempts && Found < WantedInstances; ++Attempt) {
    if (Tried.insert(Choices).second) {
      const size_t FirstError = Parsed.errors().size();
      instantiate(Template, Parameters, Choices);
      if (const size_t Now = soundInstances(Kernel).size(); Now > std::exchange(Found, Now)) {
        Sound = Sound.value_or(Choices);
        vary(Parameters, Choices);
        continue;
      }
      Suspects = suspects(Parameters, FirstError);
    } else if (Found != 0) {
      std::erase_if(Suspects, [&](size_t Index) { return !canVary(Parameters[Index]); });
    }
    if (Suspects.empty())
      break;
    const size_t Changed = Suspects[Random() % Suspects.size()];
    const size_t Count = Parameters[Changed].Arguments.size();
    Choices[Changed] = (Choices[Changed] + 1 + Random() % (Count - 1)) % Count;
  }
  if (Sound)
    passThresholds(Template, Kernel, Parameters, *Sound);
}

/// The usual guesses are small, and would never compile what is under `if (Size >= 1024)`.
void TemplateGuesser::passThresholds(FunctionTemplateDecl &Template,
                                     const FunctionTemplateDecl &Kernel,
                                     std::vector<ParameterCandidates> Parameters,
                                     llvm::ArrayRef<size_t> Choices) {
  const TextSpan Text = Parsed.text().spanOf(Kernel.getTemplatedDecl()->getSourceRange());
  for (auto [Parameter, Choice] : llvm::zip_equal(Parameters, Choices)) {
    const TemplateArgument Usual = Parameter.Arguments[Choice];
    const int64_t Threshold = largestThreshold(Text.Tokens, Parameter.Name);
    if (Parameter.AreSpelled || Usual.getKind() != TemplateArgument::Integral ||
        Threshold <= Usual.getAsIntegral().getExtValue())
      continue;
    Parameter.Arguments[Choice] = integerArgument(Parsed.ast(), Usual.getIntegralType(), Threshold);
    instantiate(Template, Parameters, Choices);
    Parameter.Arguments[Choice] = Usual;
  }
}

void TemplateGuesser::instantiate(FunctionTemplateDecl &Template,
                                  llvm::ArrayRef<ParameterCandidates> Parameters,
                                  llvm::ArrayRef<size_t> Choices) {
  Sema &Actions = Parsed.sema();
  const SourceLocation Where = Template.getLocation();
  TemplateArgumentListInfo Arguments(Where, Where);
  for (const auto &[Parameter, Choice] : llvm::zip(Parameters, Choices))
    Arguments.addArgument(
        Actions.getTrivialTemplateArgumentLoc(Parameter.Arguments[Choice], {}, Where));
  FunctionDecl *Instance = nullptr;
  sema::TemplateDeductionInfo Deduction(Where);
  if (Actions.DeduceTemplateArguments(&Template, &Arguments, Instance, Deduction,
                                      /*IsAddressOfFunction=*/true) !=
      TemplateDeductionResult::Success)
    return;
  Actions.MarkFunctionReferenced(Where, Instance);
  Actions.PerformPendingInstantiations();
}

/// The parameters with a choice that the errors name, or all with a choice if they name none.
std::vector<size_t> TemplateGuesser::suspects(llvm::ArrayRef<ParameterCandidates> Parameters,
                                              size_t FirstError) {
  const auto Errors = llvm::ArrayRef(Parsed.errors()).drop_front(FirstError);
  std::vector<size_t> Open;
  std::vector<size_t> Named;
  for (const auto &[Index, Parameter] : llvm::enumerate(Parameters)) {
    if (Parameter.Arguments.size() < 2)
      continue;
    Open.push_back(Index);
    if (!Errors.empty() && Parsed.text().spanOf(Errors.front().Range).mentions(Parameter.Name))
      Named.push_back(Index);
  }
  return Named.empty() ? Open : Named;
}

} // namespace smem
