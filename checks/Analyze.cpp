#include "checks/Analyze.h"
#include "checks/TargetAnalysis.h"
#include "checks/fixes/Fixes.h"
#include "checks/frontend/dialect/FileParser.h"
#include "checks/frontend/dialect/Flags.h"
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

/// Worsens the status of a kernel with code that no parse showed.
void accountForHidden(KernelOutcome &Kernel) {
  KernelReport &Entry = Kernel.Entry;
  if (Kernel.Hidden.empty() || Entry.Status != KernelStatus::Checked)
    return;
  const auto &[Where, NewerTarget] = *Kernel.Hidden.begin();
  Entry.Status = Kernel.ReachesSharedMemory ? KernelStatus::Partial : KernelStatus::Skipped;
  Entry.Reason = llvm::formatv(
      "__CUDA_ARCH__ hides shared-memory code at {0}:{1}; lint again with {2}",
      llvm::sys::path::filename(Where.File), Where.Line,
      NewerTarget.empty() ? "--arch set to a target that compiles it" : "--arch=" + NewerTarget);
  Kernel.ReachesSharedMemory = true;
}

FileReport finish(TargetReport Analysed, CheckSet Enabled) {
  FileReport Report;
  Report.Findings = std::move(Analysed.Findings);
  Report.Layouts = std::move(Analysed.Layouts);
  Report.CompilerErrors = std::move(Analysed.CompilerErrors);
  for (KernelOutcome &Kernel : Analysed.Kernels) {
    accountForHidden(Kernel);
    const KernelReport &Entry = Kernel.Entry;
    (Kernel.ReachesSharedMemory ? Report.Kernels : Report.KernelsWithoutSharedMemory)
        .push_back(Entry);
    if (Entry.Status == KernelStatus::Skipped && !Kernel.ExplainedByFinding &&
        Enabled.contains(Check::NotAnalyzed))
      Report.Findings.push_back(
          {Check::NotAnalyzed, Entry.Where,
           llvm::formatv("kernel '{0}' was not analysed: {1}", Entry.Name, Entry.Reason),
           Entry.Name});
  }
  return Report;
}

/// Folds in what a newer target showed of the same kernel, or of another version of it.
void mergeKernel(KernelOutcome &Kernel, const KernelOutcome &Newer) {
  std::erase_if(Kernel.Hidden,
                [&](const auto &Branch) { return !Newer.Hidden.contains(Branch.first); });
  if (!Kernel.ReachesSharedMemory) {
    Kernel = {Newer.Entry, Newer.ReachesSharedMemory, Newer.ExplainedByFinding, Kernel.Hidden};
  } else if (Kernel.Entry.Status == KernelStatus::Checked &&
             Newer.Entry.Status != KernelStatus::Checked) {
    Kernel.Entry.Status = KernelStatus::Partial;
    Kernel.Entry.Reason = "for a newer target, " + Newer.Entry.Reason;
  }
}

void merge(TargetReport &Report, TargetReport Newer) {
  for (Finding &Found : Newer.Findings)
    if (llvm::none_of(Report.Findings, [&](const Finding &Known) {
          return Known.Id == Found.Id && Known.Where == Found.Where;
        }))
      Report.Findings.push_back(std::move(Found));
  for (Layout &Drawn : Newer.Layouts)
    if (llvm::none_of(Report.Layouts, [&](const Layout &Known) {
          return Known.Kernel == Drawn.Kernel && Known.LaunchedAt == Drawn.LaunchedAt &&
                 Known.StaticBytes == Drawn.StaticBytes;
        }))
      Report.Layouts.push_back(std::move(Drawn));
  for (const KernelOutcome &Kernel : Newer.Kernels) {
    auto Known = llvm::find_if(Report.Kernels, [&](const KernelOutcome &Other) {
      return Other.Entry.Name == Kernel.Entry.Name && Other.Entry.Where == Kernel.Entry.Where;
    });
    if (Known == Report.Kernels.end())
      Known = llvm::find_if(Report.Kernels, [&](const KernelOutcome &Other) {
        return Other.Entry.Name == Kernel.Entry.Name && !Other.Hidden.empty();
      });
    if (Known != Report.Kernels.end())
      mergeKernel(*Known, Kernel);
    else
      Report.Kernels.push_back(Kernel);
  }
}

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
        Names.insert(Kernel.Entry.Name);
  }
  return Names;
}

class FileAnalysis {
public:
  FileAnalysis(const ParseRequest &Request, const AnalysisOptions &Options)
      : Parser(Request), Options(Options), HasToolkit(!Request.Toolkit.empty()) {}

  llvm::Expected<FileReport> run() {
    const bool Named = !Options.Targets.empty();
    std::string Target = newestTarget(Options.Targets);
    auto Parsed = Parser.parse(Target, {});
    if (!Parsed)
      return Parsed.takeError();
    if (auto Better = Named ? nullptr : parseForHopperIfBetter(**Parsed)) {
      *Parsed = std::move(Better);
      Target = Hopper;
    }
    TargetReport Report = analyzeAndFix(std::move(*Parsed), {Target, HasToolkit});
    for (size_t Extra = 0; !Named && Extra < MaxNewerTargets; ++Extra) {
      const TargetRequest Next = nextTarget(Report, Target);
      if (Next.OnlyKernels.empty())
        break;
      auto Newer = Parser.parse(Next.Target, {});
      if (!Newer)
        return Newer.takeError();
      merge(Report, analyzeAndFix(std::move(*Newer), Next));
      Target = Next.Target;
    }
    FileReport Result = finish(std::move(Report), Options.Enabled);
    Result.Dependencies.assign(Dependencies.begin(), Dependencies.end());
    return Result;
  }

private:
  /// The oldest target after `Done` that would show hidden code, and the kernels that have it.
  TargetRequest nextTarget(const TargetReport &Report, llvm::StringRef Done) const {
    TargetRequest Next{"", HasToolkit};
    for (const KernelOutcome &Kernel : Report.Kernels) {
      for (const std::string &Target : llvm::make_second_range(Kernel.Hidden)) {
        if (!isOlder(Done, Target))
          continue;
        if (Next.Target.empty() || isOlder(Target, Next.Target))
          Next = {Target, HasToolkit};
        if (Target == Next.Target)
          Next.OnlyKernels.insert(Kernel.Entry.Name);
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

  TargetReport analyzeAndFix(std::unique_ptr<ParsedFile> Parsed, const TargetRequest &Request) {
    const TargetCode Code(*Parsed, Request);
    TargetReport Report = analyzeTarget(Code, Options);
    for (std::string &Path : Parsed->dependencies())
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
      return !Request.OnlyKernels.empty() && !Request.OnlyKernels.contains(Kernel.Entry.Name);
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
    return Parsed ? std::optional(Analyze({**Parsed, Request})) : std::nullopt;
  }

  bool isOverBudgetForNotes() const {
    return Options.FixesAreOnlyNotes && StepsOnFixes > StepsForNotes;
  }

  FileParser Parser;
  const AnalysisOptions &Options;
  bool HasToolkit;
  uint64_t StepsOnFixes = 0;
  std::set<std::string> Dependencies;
};

} // namespace

llvm::Expected<FileReport> analyze(const ParseRequest &Request, const AnalysisOptions &Options) {
  return FileAnalysis(Request, Options).run();
}

} // namespace smem
