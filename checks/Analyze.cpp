#include "checks/Analyze.h"
#include "checks/Reanalysis.h"
#include "checks/Statuses.h"
#include "checks/fixes/Fixes.h"
#include "checks/frontend/dialect/Conditionals.h"
#include "checks/frontend/dialect/Flags.h"
#include "checks/frontend/dialect/MissingHeaders.h"
#include "checks/frontend/dialect/Placeholders.h"
#include "checks/frontend/lowering/PassDependence.h"
#include "checks/solver/Z3Process.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Lex/Preprocessor.h"

namespace smem {
namespace {

/// Each costs a parse, and code for more generations than these is rare.
constexpr size_t MaxNewerTargets = 2;
constexpr size_t MaxOptionalMacros = 2;
/// Clusters and bulk copies compile only from this target on, and code for it seldom tests for it.
constexpr llvm::StringLiteral Hopper = "sm_90a";

/// Host code is the same for every target, but for a name that only a newer one declares.
bool mayDependOnTarget(const ParseError &Error) {
  return !Error.InHostFunction || Error.Id == clang::diag::err_undeclared_var_use;
}

/// An edit outside a kernel's own text may bear on those that `--kernel` leaves out.
void withdrawFixesBeyondKernels(std::vector<Finding> &Findings, const TargetCode &Code) {
  const auto IsInKernel = [&](const Edit &Change) {
    return llvm::any_of(Code.Kernels, [&](const FoundKernel &Kernel) {
      return !Kernel.Code.empty() && Kernel.Code.front().holds(Change);
    });
  };
  for (Finding &Found : Findings)
    if (!llvm::all_of(Found.Fix, IsInKernel))
      Found.withdrawFix("a fix would edit code that other kernels may use; leave out '--kernel'");
}

ParseRequest withArchList(ParseRequest Request, const AnalysisOptions &Options) {
  if (Options.compiledTargets().size() > 1)
    Request.Flags.push_back(archListFlag(Options.compiledTargets()));
  return Request;
}

class FileAnalysis {
public:
  FileAnalysis(const ParseRequest &Request, const AnalysisOptions &Options, OtherFiles *Others)
      : Parsing(Request, Others), Options(Options), Named(Options.compiledTargets()),
        HasToolkit(!Request.Toolkit.empty()) {}

  llvm::Expected<FileReport> vet(llvm::ArrayRef<Finding> Fixed) {
    auto Parsed = parseFirst();
    if (!Parsed)
      return Parsed.takeError();
    const TargetCode Code(**Parsed, {FirstTarget, HasToolkit}, Parsing, {});
    FileReport Result;
    llvm::copy_if(Fixed, std::back_inserter(Result.Findings), [&](const Finding &Fault) {
      return !suitsFile(Parsing, Code, Options, otherTargets(Code, {}), Fault.Fix, Fault.Where);
    });
    Result.Dependencies = (*Parsed)->dependencies();
    llvm::append_range(Result.Dependencies, Parsing.helperDependencies());
    Result.SolverFailure = Z3Process::get().failure();
    return Result;
  }

  llvm::Expected<FileReport> run() {
    auto Parsed = parseFirst();
    if (!Parsed)
      return Parsed.takeError();
    std::string Target = FirstTarget;
    const unsigned Errors = (*Parsed)->errorCount();
    std::vector<TargetRequest> Older;
    std::vector<Edit> Placeholders;
    if (lacksOthersHeaders((*Parsed)->facts(), HasToolkit))
      addPlaceholders(**Parsed, Respell::DeviceCode, Placeholders);
    TargetReport Report = analyzeAndFix(std::move(*Parsed), {Target, HasToolkit}, &Older);
    for (const TargetRequest &Next : Older)
      if (llvm::Error Failure = addTarget(Report, Next))
        return Failure;
    for (size_t Extra = 0; Named.empty() && Extra < MaxNewerTargets; ++Extra) {
      const TargetRequest Next = nextTarget(Report, Target);
      if (Next.OnlyKernels.empty())
        break;
      if (llvm::Error Failure = addTarget(Report, Next))
        return Failure;
      Target = Next.Target;
    }
    salvageBrokenKernels(Report, std::move(Placeholders));
    addOptionalKernels(Report, Errors);
    FileReport Result = finish(std::move(Report), Options);
    Result.Dependencies.assign(Dependencies.begin(), Dependencies.end());
    for (const BuildMacro &Macro : Parsing.Device.macrosTaken())
      Remarks.push_back({Macro.Where, "linted with " + Macro.flag() + ", as given here"});
    Result.Remarks = std::move(Remarks);
    return Result;
  }

private:
  llvm::Expected<std::unique_ptr<ParsedFile>> parseFirst() {
    FirstTarget = newestTarget(Named);
    auto Parsed = Parsing.Device.parse(FirstTarget, {});
    if (auto Better = Parsed && Named.empty() ? parseForHopperIfBetter(**Parsed) : nullptr) {
      *Parsed = std::move(Better);
      FirstTarget = Hopper;
    }
    return Parsed;
  }

  llvm::Error addTarget(TargetReport &Report, const TargetRequest &Request) {
    auto Parsed = Parsing.Device.parse(Request.Target, {});
    if (!Parsed)
      return Parsed.takeError();
    merge(Report, analyzeAndFix(std::move(*Parsed), Request), Request.Target);
    return llvm::Error::success();
  }

  /// A kernel may need a missing header only for what has no bearing on its shared memory.
  void salvageBrokenKernels(TargetReport &Report, std::vector<Edit> Placeholders) {
    const std::set<std::string> Broken = brokenKernelsOf(Report);
    if (Broken.empty() || Placeholders.empty())
      return;
    const auto Parsed =
        Parsing.Device.parseWithPlaceholders(FirstTarget, {}, std::move(Placeholders));
    if (!Parsed)
      return;
    const TargetCode Code(
        *Parsed, {FirstTarget, HasToolkit, Broken, Options.Kernels, /*HasPlaceholders=*/true},
        Parsing, {});
    mergeSalvaged(Report, analyzeTarget(Code, Options));
  }

  /// What a macro switches off is analysed with that macro, if it then compiles.
  void addOptionalKernels(TargetReport &Report, unsigned UsualErrors) {
    size_t Tried = 0;
    const ParseRequest &Request = Parsing.Device.request();
    const auto Offered = [&](llvm::StringRef Macro) {
      const auto Given = std::ranges::find(Request.BuildMacros, Macro, &BuildMacro::Name);
      return Given == Request.BuildMacros.end() ? nullptr : &*Given;
    };
    for (const auto &[Macro, Kernels] : optionalKernelsOf(Report, Offered)) {
      if (Tried++ == MaxOptionalMacros)
        return;
      ParseRequest WithMacro = Request;
      const std::string Flag = Offered(Macro) ? Offered(Macro)->flag() : "-D" + Macro;
      WithMacro.Flags.push_back(Flag);
      FileAnalysis Other(WithMacro, Options, Parsing.Others);
      auto Parsed = llvm::expectedToOptional(Other.Parsing.Device.parse(FirstTarget, {}));
      if (!Parsed || (*Parsed)->errorCount() > UsualErrors)
        continue;
      Other.FirstTarget = FirstTarget;
      merge(Report, Other.analyzeAndFix(std::move(*Parsed), {FirstTarget, HasToolkit, Kernels}),
            Flag);
      if (Offered(Macro))
        Remarks.push_back({Offered(Macro)->Where, "also linted with " + Flag + ", as given here"});
      Dependencies.merge(Other.Dependencies);
    }
  }

  /// The other named targets, less those whose code is that of a newer one, each with the kernels
  /// that `__CUDA_ARCH__` can change.
  std::vector<TargetRequest> olderTargets(const TargetCode &Newest) const {
    std::vector<std::string> Targets = Named;
    llvm::sort(Targets,
               [](llvm::StringRef Left, llvm::StringRef Right) { return isOlder(Right, Left); });
    Targets.erase(llvm::unique(Targets), Targets.end());
    if (Targets.size() < 2)
      return {};
    std::set<std::string> Affected;
    PassDependence Architecture(Newest.Parsed);
    for (const FoundKernel &Kernel : Newest.Kernels)
      if ((!Kernel.SharedVariables.empty() || !Kernel.Hidden.empty()) &&
          Architecture.affects(Kernel))
        Affected.insert(Kernel.Name);
    std::vector<TargetRequest> Requests;
    for (size_t Index = 1; Index < Targets.size() && !Affected.empty(); ++Index)
      if (Newest.Parsed.conditionals().distinguish(Targets[Index - 1], Targets[Index]))
        Requests.push_back({Targets[Index], HasToolkit, Affected});
    return Requests;
  }

  /// The oldest target after `Done` that would show hidden code, and the kernels that have it.
  TargetRequest nextTarget(const TargetReport &Report, llvm::StringRef Done) const {
    TargetRequest Next{"", HasToolkit};
    for (const KernelOutcome &Kernel : Report.Kernels) {
      for (const Hiding &How : llvm::make_second_range(Kernel.Hidden)) {
        const std::string &Target = How.Name;
        if (How.Cause != Hiding::Architecture || !isOlder(Done, Target))
          continue;
        if (Next.Target.empty() || isOlder(Target, Next.Target))
          Next = {Target, HasToolkit};
        if (Target == Next.Target)
          Next.OnlyKernels.insert(Kernel.Name);
      }
    }
    return Next;
  }

  /// Errors that no missing header explains may come from a target that is too old.
  std::unique_ptr<ParsedFile> parseForHopperIfBetter(const ParsedFile &Usual) {
    if (llvm::none_of(Usual.errors(), mayDependOnTarget) || !HasToolkit ||
        !Usual.facts().MissingIncludes.empty())
      return nullptr;
    auto Newer = llvm::expectedToOptional(Parsing.Device.parse(Hopper, {}));
    return Newer && (*Newer)->errorCount() < Usual.errorCount() ? std::move(*Newer) : nullptr;
  }

  /// Those that a fix for `Own` has to suit too: the oldest that is named, which has the fewest
  /// instructions, and any whose code may differ.
  std::vector<std::string> otherTargets(const TargetCode &Own, const TargetReport &Report) const {
    const std::string &Target = Own.Request.Target;
    std::set<std::string> Others;
    for (const std::string &Other : Named)
      if (Other == *llvm::min_element(Named, isOlder) ||
          Own.Parsed.conditionals().distinguish(Target, Other))
        Others.insert(Other);
    if (Named.empty())
      Others = {FirstTarget, nextTarget(Report, Target).Target};
    std::erase_if(Others,
                  [&](const std::string &Other) { return Other.empty() || Other == Target; });
    return {Others.begin(), Others.end()};
  }

  /// `Older` receives the named targets that need an analysis of their own.
  TargetReport analyzeAndFix(std::unique_ptr<ParsedFile> Parsed, TargetRequest Request,
                             std::vector<TargetRequest> *Older = nullptr) {
    Request.Selection = Options.Kernels;
    const TargetCode Code(*Parsed, Request, Parsing, {});
    if (Older)
      *Older = olderTargets(Code);
    TargetReport Report = analyzeTarget(Code, Options);
    for (const ParsedFile *Pass : {Parsed.get(), Code.HostParse.get()})
      for (std::string &Path : Pass ? Pass->dependencies() : std::vector<std::string>())
        Dependencies.insert(std::move(Path));
    for (std::string &Path : Parsing.helperDependencies())
      Dependencies.insert(std::move(Path));
    if (!Options.WantFixes) {
      for (Finding &Found : Report.Findings)
        Found.Fix.clear(); // They are only proposals.
    } else if (!Report.Findings.empty()) {
      Reanalysis Again(Parsing, Code, Report, Options, otherTargets(Code, Report), StepsOnFixes);
      Report.Findings =
          withFixes(Again.original(), Parsed->ast(), Again,
                    {Options.SeesOneFile, Parsed->preprocessor().isMacroDefined("__CUDACC_RDC__")});
      if (!Options.Kernels.empty())
        withdrawFixesBeyondKernels(Report.Findings, Code);
    }
    return Report;
  }

  Parsers Parsing;
  const AnalysisOptions &Options;
  const std::vector<std::string> &Named; ///< The targets that the build compiles for.
  bool HasToolkit;
  std::string FirstTarget;
  uint64_t StepsOnFixes = 0;
  std::set<std::string> Dependencies;
  std::vector<Note> Remarks;
};

} // namespace

llvm::Expected<FileReport> analyze(const ParseRequest &Request, const AnalysisOptions &Options,
                                   OtherFiles *Others) {
  Z3Process::get().beginFile();
  return FileAnalysis(withArchList(Request, Options), Options, Others).run();
}

llvm::Expected<FileReport> vetFixes(const ParseRequest &Request, const AnalysisOptions &Options,
                                    OtherFiles *Others, llvm::ArrayRef<Finding> Fixed) {
  Z3Process::get().beginFile();
  return FileAnalysis(withArchList(Request, Options), Options, Others).vet(Fixed);
}

llvm::Expected<FileReport> summarize(ParseRequest Request, const AnalysisOptions &Options) {
  Request.IsHostPass = true;
  FileParser Parser(withArchList(std::move(Request), Options));
  auto Parsed = Parser.parse(newestTarget(Options.compiledTargets()), {});
  if (!Parsed)
    return Parsed.takeError();
  FileReport Result;
  Result.ForOthers = summarizeHostCode((*Parsed)->ast(), (*Parsed)->errorPlaces());
  Result.Dependencies = (*Parsed)->dependencies();
  return Result;
}

} // namespace smem
