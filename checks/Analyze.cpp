#include "checks/Analyze.h"
#include "checks/Statuses.h"
#include "checks/fixes/Fixes.h"
#include "checks/frontend/dialect/Conditionals.h"
#include "checks/frontend/dialect/FileParser.h"
#include "checks/frontend/dialect/Flags.h"
#include "checks/frontend/lowering/PassDependence.h"
#include "clang/Basic/DiagnosticSema.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

namespace smem {
namespace {

/// Each costs a parse, and code for more generations than these is rare.
constexpr size_t MaxNewerTargets = 2;
/// Clusters and bulk copies compile only from this target on, and code for it seldom tests for it.
constexpr llvm::StringLiteral Hopper = "sm_90a";
/// What fixes that only serve as notes may cost a file: a second or two, or a dozen light tries.
constexpr uint64_t StepsForNotes = 200'000'000;
constexpr uint64_t StepsPerParse = 15'000'000;

unsigned errorsOfParse(const ParsedFile &Parsed) {
  return llvm::count_if(Parsed.errors(), [](const ParseError &Error) { return !Error.FromGuess; });
}

/// Host code is the same for every target, but for a name that only a newer one declares.
bool mayDependOnTarget(const ParseError &Error) {
  return !Error.InHostFunction || Error.Id == clang::diag::err_undeclared_var_use;
}

/// Those with findings, and those that run edited code. An edit elsewhere, as in host code or in a
/// type, may bear on any kernel.
std::set<std::string> kernelsToReanalyze(const TargetReport &Before, llvm::ArrayRef<Edit> Edits) {
  const auto Holds = [](const KernelOutcome &Kernel, const Edit &Change) {
    return llvm::any_of(Kernel.Code, [&](const SourceSpan &Span) {
      return Span.File == Change.File && Change.Offset > Span.Offset &&
             Change.Offset <= Span.Offset + Span.Length;
    });
  };
  std::set<std::string> Names;
  for (const Finding &Found : Before.Findings)
    Names.insert(Found.Kernel);
  for (const Edit &Change : Edits) {
    const bool IsElsewhere = llvm::none_of(
        Before.Kernels, [&](const KernelOutcome &Kernel) { return Holds(Kernel, Change); });
    for (const KernelOutcome &Kernel : Before.Kernels)
      if (IsElsewhere || Holds(Kernel, Change))
        Names.insert(Kernel.Name);
  }
  return Names;
}

class FileAnalysis {
public:
  FileAnalysis(const ParseRequest &Request, const AnalysisOptions &Options)
      : Parser(Request), HostParser(forHostPass(Request)), Options(Options),
        Named(Options.compiledTargets()), HasToolkit(!Request.Toolkit.empty()) {}

  llvm::Expected<FileReport> run() {
    std::string Target = newestTarget(Named);
    auto Parsed = Parser.parse(Target, {});
    if (!Parsed)
      return Parsed.takeError();
    if (auto Better = Named.empty() ? parseForHopperIfBetter(**Parsed) : nullptr) {
      *Parsed = std::move(Better);
      Target = Hopper;
    }
    std::vector<TargetRequest> Older;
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
    FileReport Result = finish(std::move(Report), Options.Enabled);
    Result.Dependencies.assign(Dependencies.begin(), Dependencies.end());
    return Result;
  }

private:
  static ParseRequest forHostPass(ParseRequest Request) {
    Request.IsHostPass = true;
    return Request;
  }

  llvm::Error addTarget(TargetReport &Report, const TargetRequest &Request) {
    auto Parsed = Parser.parse(Request.Target, {});
    if (!Parsed)
      return Parsed.takeError();
    merge(Report, analyzeAndFix(std::move(*Parsed), Request), Request.Target);
    return llvm::Error::success();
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
      for (const auto &[Cause, Target] : llvm::make_second_range(Kernel.Hidden)) {
        if (Cause != Hiding::Architecture || !isOlder(Done, Target))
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
    auto Newer = llvm::expectedToOptional(Parser.parse(Hopper, {}));
    return Newer && errorsOfParse(**Newer) < errorsOfParse(Usual) ? std::move(*Newer) : nullptr;
  }

  std::unique_ptr<ParsedFile> parseForHost(llvm::StringRef Target, llvm::ArrayRef<Edit> Edits) {
    return llvm::expectedToOptional(HostParser.parse(Target, Edits)).value_or(nullptr);
  }

  /// `Older` receives the named targets that need an analysis of their own.
  TargetReport analyzeAndFix(std::unique_ptr<ParsedFile> Parsed, const TargetRequest &Request,
                             std::vector<TargetRequest> *Older = nullptr) {
    const TargetCode Code(*Parsed, Request, [&] { return parseForHost(Request.Target, {}); });
    if (Older)
      *Older = olderTargets(Code);
    TargetReport Report = analyzeTarget(Code, Options);
    for (const ParsedFile *Pass : {Parsed.get(), Code.HostParse.get()})
      for (std::string &Path : Pass ? Pass->dependencies() : std::vector<std::string>())
        Dependencies.insert(std::move(Path));
    if (!Options.WantFixes) {
      for (Finding &Found : Report.Findings)
        Found.Fix.clear(); // They are only proposals.
    } else if (!Report.Findings.empty()) {
      FileReport Fixed = finish(Report, /*Enabled=*/{});
      attachFixes(
          Fixed, errorsOfParse(*Parsed), Parsed->ast(),
          [&](llvm::ArrayRef<Edit> Edits) { return reanalyze(Code, Report, Edits); },
          [&] { return isOverBudgetForNotes(); });
      Report.Findings = std::move(Fixed.Findings);
    }
    return Report;
  }

  std::optional<Reanalysis> reanalyze(const TargetCode &Unedited, const TargetReport &Before,
                                      llvm::ArrayRef<Edit> Edits) {
    TargetRequest Request = Unedited.Request;
    if (!Edits.empty())
      Request.OnlyKernels = kernelsToReanalyze(Before, Edits);
    const auto IsLeftOut = [&](const KernelOutcome &Kernel) {
      return !Request.OnlyKernels.empty() && !Request.OnlyKernels.contains(Kernel.Name);
    };
    StepsOnFixes += StepsPerParse;
    for (const KernelOutcome &Kernel : Before.Kernels)
      StepsOnFixes += IsLeftOut(Kernel) ? 0 : Kernel.Steps;
    if (isOverBudgetForNotes())
      return std::nullopt;
    const auto Analyze = [&](const TargetCode &Code) {
      TargetReport After = analyzeTarget(Code, confirmationOptions(Options));
      llvm::copy_if(Before.Kernels, std::back_inserter(After.Kernels), IsLeftOut);
      return Reanalysis{finish(std::move(After), /*Enabled=*/{}), errorsOfParse(Code.Parsed)};
    };
    if (Edits.empty())
      return Analyze(Unedited);
    const auto Parsed = llvm::expectedToOptional(Parser.parse(Request.Target, Edits));
    return Parsed ? std::optional(Analyze(
                        {**Parsed, Request, [&] { return parseForHost(Request.Target, Edits); }}))
                  : std::nullopt;
  }

  bool isOverBudgetForNotes() const {
    return Options.FixesAreOnlyNotes && StepsOnFixes > StepsForNotes;
  }

  FileParser Parser;
  FileParser HostParser;
  const AnalysisOptions &Options;
  const std::vector<std::string> &Named; ///< The targets that the build compiles for.
  bool HasToolkit;
  uint64_t StepsOnFixes = 0;
  std::set<std::string> Dependencies;
};

} // namespace

llvm::Expected<FileReport> analyze(const ParseRequest &Request, const AnalysisOptions &Options) {
  return FileAnalysis(Request, Options).run();
}

} // namespace smem
