#include "checks/TargetAnalysis.h"
#include "checks/explore/KernelAnalysis.h"
#include "checks/frontend/declarations/SourceRules.h"
#include "checks/frontend/dialect/MacroLines.h"
#include "checks/frontend/dialect/MissingHeaders.h"
#include "checks/frontend/dialect/ParsedFile.h"
#include "checks/frontend/dialect/SourcePlaces.h"
#include "checks/frontend/lowering/Signature.h"
#include "checks/model/CheckSelection.h"
#include "checks/model/Evidence.h"
#include "checks/model/Profile.h"
#include "checks/verdict/Verdict.h"
#include "clang/AST/Decl.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

namespace smem {
namespace {

/// The result with the callers' values, unless it says less than `Open`, which has none of them.
std::optional<KernelResult> ifBetter(KernelResult Informed, const KernelResult &Open) {
  const auto IsOnlyIn = [](const Finding &Found, const KernelResult &Other) {
    return !Found.Possible && Found.Id != Check::UnstatedAssumption &&
           llvm::none_of(Other.Findings, [&](const Finding &Each) {
             return !Each.Possible && Each.Id == Found.Id && Each.Where == Found.Where;
           });
  };
  const auto IsNew = [&](const Finding &Found) { return IsOnlyIn(Found, Open); };
  const auto IsLost = [&](const Finding &Found) { return IsOnlyIn(Found, Informed); };
  // What a caller leaves open is often the state of an object, whose parts agree in unseen ways.
  const size_t Unfounded = std::erase_if(Informed.Findings, [&](const Finding &Found) {
    return IsNew(Found) && Found.Witness && Found.Witness->RestsOnGuessedSize;
  });
  // Callers' sizes may be too large to run, and then no fault is cleared by its absence.
  const bool SaysLess =
      Unfounded != 0 ||
      (Informed.IsCutShort && (!Open.IsCutShort || llvm::any_of(Open.Findings, IsLost)));
  if (SaysLess && llvm::none_of(Informed.Findings, IsNew))
    return std::nullopt;
  return Informed;
}

class TargetAnalysis {
public:
  TargetAnalysis(const TargetCode &Code, const AnalysisOptions &Options, const Repetition *Repeated)
      : Code(Code), Parsed(Code.Parsed), Options(Options), Repeated(Repeated),
        SourceFindings(checkSource(Parsed, Options.Enabled)) {}

  TargetReport run() {
    for (const SourceFinding &Known : SourceFindings)
      if (Known.Reported.Kernel.empty() || selectsKernel(Options.Kernels, Known.Reported.Kernel))
        Report.Findings.push_back(Known.Reported);
    for (const FoundKernel &Kernel : Code.Kernels)
      if (!Repeated || Repeated->Kernels.contains(Kernel.Name))
        Report.Kernels.push_back(analyze(Kernel));
    profileEndOf("simulation");
    for (const ParseError &Error : Parsed.errors())
      if (const Location Where = locationOf(Parsed.sources(), Error.Where);
          !Error.FromGuess && !isExplained(Where))
        Report.CompilerErrors.push_back({Where, Error.Message});
    for (Finding &Found : Report.Findings)
      Found.MacroLines = linesOfMacrosAt(Parsed, Found.Where);
    Report.MissingIncludes = Parsed.facts().MissingIncludes;
    return std::move(Report);
  }

private:
  /// What the front end could not supply of a kernel.
  std::vector<Gap> unseenPartsOf(const FoundKernel &Kernel) const {
    std::vector<Gap> Gaps;
    if (const std::optional<Note> &Error = Kernel.Error)
      Gaps.push_back(
          {GapKind::ParseError, Error->Where,
           llvm::formatv("{0} does not compile ({1}: {2}); {3}",
                         Kernel.Instances.empty() ? "it" : "an instantiation",
                         shortPlace(Error->Where), Error->Message,
                         isExplained(Error->Where)
                             ? "see the finding on that line"
                             : cureFor(Error->Message, Parsed.facts(), Code.Request.HasToolkit))});
    else if (Kernel.Uninstantiated)
      Gaps.push_back({GapKind::NotCompiled, Kernel.Where,
                      "nothing in this file instantiates it, and its arguments could not be "
                      "guessed; lint a file that launches it"});
    llvm::append_range(Gaps, Kernel.UnseenCalls);
    for (const KernelInstance &Instance : Kernel.Instances)
      for (const std::string &File : Code.unreadLaunchersOf(*Instance.Definition))
        if (const Gap Unread{GapKind::NotRun, Kernel.Where,
                             llvm::formatv("'{0}' may launch it, and that launch could not be read",
                                           llvm::sys::path::filename(File))};
            !llvm::is_contained(Gaps, Unread))
          Gaps.push_back(Unread);
    return Gaps;
  }

  /// Edits move a kernel, so overloads are told apart by their order.
  const KernelOutcome &earlierOutcomeOf(const FoundKernel &Found) const {
    static const KernelOutcome None;
    auto Done = std::ranges::count(Report.Kernels, Found.Name, &KernelOutcome::Name);
    for (const KernelOutcome &Earlier : Repeated->Earlier)
      if (Earlier.Name == Found.Name && Done-- == 0)
        return Earlier;
    return None;
  }

  KernelResult simulate(const FoundKernel &Found, Callers From) const {
    const auto Lower = [&](size_t Index) {
      return lowerKernel(Found.Instances[Index], Parsed.ast(), Parsed.preprocessor(),
                         Options.Effort);
    };
    const auto Launches = [&](size_t Index) {
      return Code.launchesOf(*Found.Instances[Index].Definition, From);
    };
    KernelFamily Family{Found.Where,
                        unseenPartsOf(Found),
                        {},
                        Found.Instances.size(),
                        Lower,
                        Launches,
                        Repeated ? &earlierOutcomeOf(Found).Runs : nullptr,
                        Repeated ? Repeated->StepsInFull : 0};
    for (const KernelInstance &Instance : Found.Instances)
      Family.Definitions += Found.isGuessed() ? 0 : Instance.Reachable.size();
    for (const clang::FunctionDecl *Definition : Found.PlainInstances)
      if (std::vector<Launch> WithBytes = Code.launchesOf(*Definition, From); !WithBytes.empty()) {
        auto Subject = std::make_shared<Kernel>();
        describeSignature(*Definition, *Subject);
        Family.Plain.emplace_back(std::move(Subject), std::move(WithBytes));
      }
    return analyzeKernel(Family, Options, Found.isGuessed() ? Code.Families : Code.FamiliesInUse);
  }

  bool callersChangeLaunchesOf(const FoundKernel &Kernel) const {
    const auto Changes = [&](const clang::FunctionDecl *Definition) {
      return !std::ranges::equal(Code.launchesOf(*Definition, Callers::Read),
                                 Code.launchesOf(*Definition), {}, hashWithGuards, hashWithGuards);
    };
    return llvm::any_of(Kernel.PlainInstances, Changes) ||
           llvm::any_of(Kernel.Instances,
                        [&](const KernelInstance &Each) { return Changes(Each.Definition); });
  }

  KernelOutcome analyze(const FoundKernel &Kernel) {
    Callers From = Repeated ? earlierOutcomeOf(Kernel).From : Callers::Unknown;
    KernelResult Result = simulate(Kernel, From);
    // Most kernels are right whatever they are given, so their callers need not be parsed.
    if (!Repeated && Result.DependsOnValues && callersChangeLaunchesOf(Kernel))
      if (auto Informed = ifBetter(simulate(Kernel, Callers::Read), Result)) {
        Result = std::move(*Informed);
        From = Callers::Read;
      }
    // A guess that cannot be run is no fault of the kernel's.
    if (!Kernel.Error && Kernel.isGuessed() && statusOf(Result.Covered) == KernelStatus::Skipped)
      for (Gap &Found : Result.Covered.Gaps)
        Found = {GapKind::NotCompiled, Found.Where,
                 "with guessed template arguments, " + Found.Reason};
    Result.Covered.IsGuessed = Kernel.isGuessed() && !Kernel.Error;
    llvm::append_range(Report.Layouts, Result.Layouts);
    for (Finding &Found : Result.Findings)
      report(std::move(Found), Kernel);
    llvm::copy_if(Result.Faults, std::back_inserter(Report.Faults),
                  [&](const ObservedFault &Fault) {
                    return !followsFromDeclaration(Fault.Described, Kernel);
                  });
    Report.RepeatsPast &= Result.RepeatsPast;
    return {Kernel.Name,
            Kernel.Where,
            std::move(Result.Covered),
            Result.HasSharedAccess,
            Kernel.Error && isExplained(Kernel.Error->Where),
            Kernel.Hidden,
            Result.Steps,
            Result.IsCutShort,
            std::move(Result.Runs),
            From,
            Code.entriesOf(Kernel),
            !Kernel.SharedVariables.empty()};
  }

  bool followsFromDeclaration(const Finding &Found, const FoundKernel &Kernel) const {
    return llvm::any_of(Kernel.SharedVariables, [&](const clang::VarDecl *Variable) {
      return Variable->getName() == Found.Variable &&
             llvm::any_of(SourceFindings, [&](const SourceFinding &Known) {
               return llvm::is_contained(Known.Declarations,
                                         locationOf(Parsed.sources(), Variable->getLocation()));
             });
    });
  }

  /// Reports the cause and drops what follows from it.
  void report(Finding Found, const FoundKernel &Kernel) {
    if (followsFromDeclaration(Found, Kernel))
      return;
    for (const clang::VarDecl *Variable : Kernel.SharedVariables)
      if (Variable->getName() == Found.Variable && Found.Id == Check::UninitializedRead &&
          Options.Enabled.contains(Check::Declaration))
        Found = blameSkippedInitializer(*Variable, Found).value_or(Found);
    if (Found.Witness && Found.Witness->Source)
      for (const Location &Call : Found.Witness->Source->OutsideCalls)
        Found.Notes.push_back({Call, "reached through this call"});
    // Kernels that share a helper share its faults. Within one, an access may need two barriers.
    const Location Other =
        lacksOrder(Found.Id) ? userLocation(Found.Witness->First->Stack) : Location();
    auto &[Owner, Others] =
        Reported.try_emplace({Found.Id, Found.Where, Found.Variable}, &Kernel, std::set<Location>())
            .first->second;
    if (Owner == &Kernel && Others.insert(Other).second)
      Report.Findings.push_back(std::move(Found));
  }

  bool isExplained(const Location &Error) const {
    return llvm::any_of(SourceFindings, [&](const SourceFinding &Known) {
      return Known.Reported.Where.File == Error.File && Known.Reported.Where.Line == Error.Line;
    });
  }

  const TargetCode &Code;
  ParsedFile &Parsed;
  const AnalysisOptions &Options;
  const Repetition *Repeated;
  std::vector<SourceFinding> SourceFindings;
  std::map<std::tuple<Check, Location, std::string>,
           std::pair<const FoundKernel *, std::set<Location>>>
      Reported;
  TargetReport Report;
};

} // namespace

TargetReport analyzeTarget(const TargetCode &Code, const AnalysisOptions &Options,
                           const Repetition *Repeated) {
  return TargetAnalysis(Code, Options, Repeated).run();
}

} // namespace smem
