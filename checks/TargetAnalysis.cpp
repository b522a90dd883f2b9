#include "checks/TargetAnalysis.h"
#include "checks/explore/KernelAnalysis.h"
#include "checks/frontend/declarations/SourceRules.h"
#include "checks/frontend/dialect/ParsedFile.h"
#include "checks/frontend/dialect/SourcePlaces.h"
#include "checks/model/Profile.h"
#include "clang/AST/Decl.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

namespace smem {
namespace {

/// More would bury the error itself.
constexpr size_t MaxHeadersNamed = 3;

bool isToolkitHeader(llvm::StringRef Name) {
  return llvm::any_of(std::array{"cub", "cuda", "cufft", "curand", "cusolver", "cusparse",
                                 "cuComplex", "cooperative_groups", "mma.h", "nv", "thrust/"},
                      [&](llvm::StringRef Prefix) { return Name.starts_with(Prefix); });
}

std::string quoteHeaders(llvm::ArrayRef<std::string> Names) {
  const std::string Quoted = "'" + llvm::join(Names.take_front(MaxHeadersNamed), "', '") + "'";
  return Names.size() > MaxHeadersNamed
             ? llvm::formatv("{0} and {1} more", Quoted, Names.size() - MaxHeadersNamed).str()
             : Quoted;
}

std::string cureFor(const PreprocessorFacts &Facts, bool HasToolkit) {
  const std::string Install =
      "install the CUDA Toolkit, or only its headers, and name it with --cuda-path";
  std::vector<std::string> Missing = Facts.MissingIncludes;
  if (!HasToolkit && llvm::any_of(Missing, isToolkitHeader)) {
    std::erase_if(Missing, std::not_fn(isToolkitHeader));
    return "the built-in declarations lack " + quoteHeaders(Missing) + ": " + Install;
  }
  if (!Missing.empty())
    return quoteHeaders(Missing) + " could not be found: pass the folder with '-- -I DIR', or a "
                                   "compile database with -p";
  if (!HasToolkit)
    return "if nvcc compiles this, " + Install;
  if (!Facts.StoodInFor.empty())
    return "a stand-in was used for " + quoteHeaders(Facts.StoodInFor) +
           ": pass the real headers' folder with '-- -I DIR'";
  return "mend the error, or pass the flags that the file is built with after '--'";
}

class TargetAnalysis {
public:
  TargetAnalysis(const TargetCode &Code, const AnalysisOptions &Options)
      : Code(Code), Parsed(Code.Parsed), Options(Options),
        SourceFindings(checkSource(Parsed, Options.Enabled)) {}

  TargetReport run() {
    for (const SourceFinding &Known : SourceFindings)
      Report.Findings.push_back(Known.Reported);
    for (const FoundKernel &Kernel : Code.Kernels)
      Report.Kernels.push_back(analyze(Kernel));
    profileEndOf("simulation");
    for (const ParseError &Error : Parsed.errors())
      if (const Location Where = locationOf(Parsed.sources(), Error.Where);
          !Error.FromGuess && !isExplained(Where))
        Report.CompilerErrors.push_back({Where, Error.Message});
    return std::move(Report);
  }

private:
  KernelOutcome analyze(const FoundKernel &Kernel) {
    KernelOutcome Outcome{{Kernel.Name, Kernel.Where}};
    Outcome.Hidden = Kernel.Hidden;
    Outcome.Code = Kernel.Code;
    KernelReport &Entry = Outcome.Entry;
    if (!Kernel.Instances.empty())
      simulate(Kernel, Outcome);
    if (Kernel.Error) {
      const bool SomeRan = Outcome.ReachesSharedMemory && Entry.Status != KernelStatus::Skipped;
      Entry.Status = SomeRan ? KernelStatus::Partial : KernelStatus::Skipped;
      Outcome.ExplainedByFinding = isExplained(Kernel.Error->Where);
      Entry.Reason = llvm::formatv(
          "{0} does not compile ({1}:{2}: {3}); {4}", SomeRan ? "an instantiation" : "it",
          llvm::sys::path::filename(Kernel.Error->Where.File), Kernel.Error->Where.Line,
          Kernel.Error->Message,
          Outcome.ExplainedByFinding ? "see the finding on that line"
                                     : cureFor(Parsed.facts(), Code.Request.HasToolkit));
    } else if (Kernel.Uninstantiated) {
      Entry.Status = KernelStatus::Uninstantiated;
      Entry.Reason =
          "nothing in this file instantiates it, and its arguments could not be guessed; lint "
          "a file that launches it";
    }
    Outcome.ReachesSharedMemory |= Kernel.Error || Kernel.Uninstantiated;
    return Outcome;
  }

  void simulate(const FoundKernel &Kernel, KernelOutcome &Outcome) {
    const auto Lower = [&](size_t Index) {
      return lowerKernel(Kernel.Instances[Index], Parsed.ast(), Parsed.preprocessor());
    };
    const auto Launches = [&](size_t Index) {
      return Code.Host->launchesOf(*Kernel.Instances[Index].Definition);
    };
    KernelResult Result =
        analyzeKernel({Kernel.Instances.size(), Lower, Launches}, Options, Code.Families);
    Outcome.ReachesSharedMemory = Result.ReachesSharedMemory;
    Outcome.Steps = Result.Steps;
    Outcome.Entry.Status = Result.Status;
    Outcome.Entry.Reason = Result.Reason;
    if (Result.Status == KernelStatus::Skipped &&
        Kernel.Instances.front().GuessedTemplateArguments) {
      Outcome.Entry.Status = KernelStatus::Uninstantiated;
      Outcome.Entry.Reason = "with guessed template arguments, " + Result.Reason;
    }
    llvm::append_range(Report.Layouts, Result.Layouts);
    for (Finding &Found : Result.Findings)
      report(std::move(Found), Kernel);
  }

  /// Reports the cause and drops what follows from it.
  void report(Finding Found, const FoundKernel &Kernel) {
    for (const clang::VarDecl *Variable : Kernel.SharedVariables) {
      if (Variable->getName() != Found.Variable)
        continue;
      const Location Declared = locationOf(Parsed.sources(), Variable->getLocation());
      if (llvm::any_of(SourceFindings, [&](const SourceFinding &Known) {
            return llvm::is_contained(Known.Declarations, Declared);
          }))
        return;
      if (Found.Id == Check::UninitializedRead && Options.Enabled.contains(Check::Declaration))
        Found = blameSkippedInitializer(*Variable, Found).value_or(Found);
    }
    // Kernels that share a helper share its faults.
    if (Reported.emplace(Found.Id, Found.Where, Found.Variable).second)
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
  std::vector<SourceFinding> SourceFindings;
  std::set<std::tuple<Check, Location, std::string>> Reported;
  TargetReport Report;
};

} // namespace

TargetCode::TargetCode(ParsedFile &Parsed, TargetRequest Asked)
    : Parsed(Parsed), Request(std::move(Asked)), Kernels(findKernels(Parsed, Request.Target)),
      Families(llvm::count_if(
          Kernels, [](const FoundKernel &Kernel) { return !Kernel.Instances.empty(); })) {
  profileEndOf("kernels");
  std::erase_if(Kernels, [&](const FoundKernel &Kernel) {
    return !Request.OnlyKernels.empty() && !Request.OnlyKernels.contains(Kernel.Name);
  });
  std::vector<const clang::FunctionDecl *> Definitions;
  for (const FoundKernel &Kernel : Kernels)
    for (const KernelInstance &Instance : Kernel.Instances)
      Definitions.push_back(Instance.Definition);
  Host.emplace(
      Parsed.ast(), Definitions,
      llvm::map_to_vector(Parsed.errors(), [](const ParseError &Error) { return Error.Where; }));
  profileEndOf("launches");
}

TargetReport analyzeTarget(const TargetCode &Code, const AnalysisOptions &Options) {
  return TargetAnalysis(Code, Options).run();
}

} // namespace smem
