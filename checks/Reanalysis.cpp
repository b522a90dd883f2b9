#include "checks/Reanalysis.h"
#include "checks/Statuses.h"
#include "checks/fixes/confirm/Confirmation.h"
#include "checks/fixes/confirm/NewInstructions.h"
#include "checks/frontend/dialect/Conditionals.h"
#include "checks/frontend/lowering/DefinitionGraph.h"
#include "checks/frontend/lowering/PassDependence.h"
#include "checks/kernel/KernelCode.h"
#include "clang/AST/Attr.h"

namespace smem {

/// What fixes that only serve as notes may cost a file: a second or two, or a dozen light tries.
static constexpr uint64_t StepsForNotes = 200'000'000;
static constexpr uint64_t StepsPerParse = 15'000'000;
static constexpr uint64_t StepsPerInstance = 500'000;
/// For all instantiations and launches of one kernel: some fifteen seconds.
static constexpr uint64_t StepsInFull = 1'500'000'000;

/// A fix must bring in no fault, whichever checks the user chose.
static AnalysisOptions confirmationOptions(AnalysisOptions Options) {
  for (const CheckInfo &Info : allChecks())
    if (Info.OnByDefault)
      Options.Enabled.set(Info.Id);
  Options.Enabled.set(Check::ExitBeforeBarrier);
  Options.Possible = Options.ShowsAssumed = true;
  Options.WantFixes = false;
  Options.WantLayouts = false;
  return Options;
}

static bool runs(const FoundKernel &Kernel, llvm::ArrayRef<Edit> Edits) {
  return llvm::any_of(Edits, [&](const Edit &Change) {
    return llvm::any_of(Kernel.Code, [&](const TextSpan &Text) { return Text.holds(Change); });
  });
}

/// Those that run edited code. An edit of host code or of a type may bear on any kernel.
static std::set<std::string> kernelsAffected(const TargetCode &Code, llvm::ArrayRef<Edit> Edits) {
  const fixes::Places Source(Code.Parsed.ast(), {});
  const bool BearsOnAll = llvm::any_of(Edits, [&](const Edit &Change) {
    const clang::FunctionDecl *Around = Source.functionAround(Source.startOf(Change));
    return Source.startOf(Change).isValid() &&
           (!Around || (!Around->hasAttr<clang::CUDADeviceAttr>() &&
                        !Around->hasAttr<clang::CUDAGlobalAttr>()));
  });
  std::set<std::string> Names;
  for (const FoundKernel &Kernel : Code.Kernels)
    if (BearsOnAll || runs(Kernel, Edits))
      Names.insert(Kernel.Name);
  return Names;
}

static Analysis analysisOf(TargetReport Report, AnalysisOptions Options) {
  Options.Enabled = {}; // Gaps are compared as statuses, and not as findings.
  std::vector<ObservedFault> Faults = std::move(Report.Faults);
  const bool RepeatsPast = Report.RepeatsPast;
  return {finish(std::move(Report), Options), std::move(Faults), RepeatsPast};
}

Reanalysis::Reanalysis(Parsers &Parsing, const TargetCode &Unedited, const TargetReport &Before,
                       const AnalysisOptions &Options, std::vector<std::string> OtherTargets,
                       uint64_t &StepsSpent)
    : Parsing(Parsing), Unedited(Unedited), Before(Before), Options(Options),
      OtherTargets(std::move(OtherTargets)), StepsSpent(StepsSpent),
      Original(analysisOf(Before, Options)) {}

bool Reanalysis::isCutShort() const {
  return Options.FixesAreOnlyNotes && StepsSpent > StepsForNotes;
}

/// Those with findings too, so that each finding is seen to stay or to go.
static std::set<std::string> kernelsToRepeat(const TargetCode &Code, const TargetReport &Before,
                                             llvm::ArrayRef<Edit> Edits) {
  std::set<std::string> Names = kernelsAffected(Code, Edits);
  Names.insert(""); // So that it is never empty, which would stand for all.
  for (const Finding &Found : Before.Findings)
    Names.insert(Found.Kernel);
  return Names;
}

bool Reanalysis::parse(llvm::ArrayRef<Edit> Edits) {
  if (Edited && Edits.equals(LastEdits))
    return true;
  Edited.reset();
  EditedParse.reset();
  LastEdits = Edits;
  StepsSpent += StepsPerParse;
  TargetRequest Request = Unedited.Request;
  Request.OnlyKernels = kernelsToRepeat(Unedited, Before, Edits);
  EditedParse =
      llvm::expectedToOptional(Parsing.Device.parse(Request.Target, Edits)).value_or(nullptr);
  if (EditedParse)
    Edited.emplace(*EditedParse, Request, Parsing, Edits);
  return Edited.has_value();
}

Analysis Reanalysis::analyze(const TargetCode &Code, std::set<std::string> Kernels) {
  const Repetition Repeated{std::move(Kernels), Before.Kernels};
  TargetReport After = analyzeTarget(Code, confirmationOptions(Options), &Repeated);
  for (const KernelOutcome &Kernel : Before.Kernels)
    if (!Repeated.Kernels.contains(Kernel.Name))
      After.Kernels.push_back({Kernel.Name, Kernel.Where, Kernel.Covered, Kernel.HasSharedAccess,
                               Kernel.ExplainedByFinding, Kernel.Hidden});
  return analysisOf(std::move(After), Options);
}

std::optional<Analysis> Reanalysis::withEdits(llvm::ArrayRef<Edit> Edits) {
  std::set<std::string> Kernels = kernelsToRepeat(Unedited, Before, Edits);
  for (const KernelOutcome &Kernel : Before.Kernels)
    StepsSpent += Kernels.contains(Kernel.Name) ? Kernel.Steps : 0;
  if (isCutShort() || !parse(Edits))
    return std::nullopt;
  // Its errors speak against it, whatever its kernels would do.
  if (EditedParse->errorCount() > Unedited.Parsed.errorCount())
    return std::nullopt;
  return analyze(*Edited, std::move(Kernels));
}

std::optional<std::vector<Location>> Reanalysis::racesInFull(llvm::ArrayRef<Edit> Edits,
                                                             const std::string &Kernel) {
  const auto IsCutShort = [&](const KernelOutcome &Each) {
    return Each.Name == Kernel && Each.IsCutShort;
  };
  std::vector<Location> Races;
  if (llvm::none_of(Before.Kernels, IsCutShort))
    return Races;
  StepsSpent += StepsInFull;
  if (isCutShort() || TooLargeToRun.contains(Kernel) || !parse(Edits))
    return std::nullopt;
  const Repetition InFull{{Kernel}, {}, StepsInFull};
  const TargetReport After = analyzeTarget(*Edited, confirmationOptions(Options), &InFull);
  if (llvm::any_of(After.Kernels, IsCutShort)) {
    TooLargeToRun.insert(Kernel);
    return std::nullopt;
  }
  for (const ObservedFault &Fault : After.Faults)
    if (lacksOrder(Fault.Described.Id) && !Fault.IsExcused)
      Races.push_back(Fault.Described.Where);
  return Races;
}

Analysis Reanalysis::unedited(const std::string &Kernel) { return analyze(Unedited, {Kernel}); }

/// Every instantiation counts: also one with no shared memory, and one that was not run.
bool Reanalysis::suitsKernels(llvm::ArrayRef<Edit> Edits) {
  std::set<std::string> Users;
  std::set<std::string> Callers;
  for (const FoundKernel &Kernel : Unedited.Kernels) {
    for (const Edit &Change : Edits) {
      if (!runs(Kernel, Change))
        continue;
      Users.insert(Kernel.Name);
      if (Kernel.Code.front().holds(Change))
        continue;
      Callers.insert(Kernel.Name);
      // How a kernel that does not compile calls an edited helper cannot be told.
      if (Kernel.Error && Kernel.Instances.empty())
        return false;
    }
  }
  const fixes::Places Source(Unedited.Parsed.ast(), Edits);
  DefinitionGraph Graph(*EditedParse);
  for (const FoundKernel &Kernel : Edited->Kernels) {
    if (!Users.contains(Kernel.Name))
      continue;
    std::vector<KernelInstance> Instances = Kernel.Instances;
    for (const clang::FunctionDecl *Plain : Kernel.PlainInstances)
      Instances.push_back(
          {Plain, Graph.reachOf(*Plain).Definitions, false, std::make_shared<SharedUse>()});
    StepsSpent += Instances.size() * StepsPerInstance;
    for (const KernelInstance &Instance : Instances) {
      const auto Lowered = llvm::expectedToOptional(
          lowerKernel(Instance, EditedParse->ast(), EditedParse->preprocessor(), Options.Effort));
      const auto Code =
          Lowered ? llvm::expectedToOptional(KernelCode::create(*Lowered)) : std::nullopt;
      if (isCutShort() || !Code ||
          !fixes::areNewInstructionsSafe(**Code, Edited->launchesOf(*Instance.Definition), Source,
                                         Callers.contains(Kernel.Name)))
        return false;
    }
  }
  return true;
}

/// nvcc reads all of a file in that pass too, where a name that `__CUDA_ARCH__` guards is missing.
bool Reanalysis::suitsHostPass(llvm::ArrayRef<Edit> Edits) {
  if (!PassDependence(Unedited.Parsed).affectsAnything())
    return true;
  const auto ErrorsOf = [&](const TargetCode &Code, llvm::ArrayRef<Edit> Applied) {
    if (Code.HostParse)
      return Code.HostParse->errorCount();
    StepsSpent += StepsPerParse;
    const std::unique_ptr<ParsedFile> Parsed = Parsing.forHost(Code.Request.Target, Applied);
    return Parsed ? Parsed->errorCount() : UINT_MAX;
  };
  const unsigned Errors = ErrorsOf(*Edited, Edits);
  if (Errors != 0 && !HostErrors)
    HostErrors = ErrorsOf(Unedited, {});
  return Errors <= HostErrors.value_or(0);
}

/// Whether a branch that a macro of the build switches off names an edited helper.
static bool hasHiddenCaller(ParsedFile &Parsed, llvm::ArrayRef<Edit> Edits) {
  const fixes::Places Source(Parsed.ast(), {});
  const Conditionals &Directives = Parsed.conditionals();
  return llvm::any_of(Edits, [&](const Edit &Change) {
    const clang::FunctionDecl *Helper = Source.functionAround(Source.startOf(Change));
    return Helper && Helper->hasAttr<clang::CUDADeviceAttr>() && Helper->getIdentifier() &&
           llvm::any_of(Directives.branches(), [&](const Branch &Guarded) {
             return Guarded.WasSkipped && Guarded.Body.mentions(Helper->getName()) &&
                    !Directives.isForAnotherPlatform(Guarded) &&
                    !Directives.dependenceOf(Guarded).OpenMacro.empty();
           });
  });
}

bool Reanalysis::suitsAllUsers(llvm::ArrayRef<Edit> Edits) {
  if (hasHiddenCaller(Unedited.Parsed, Edits) || !parse(Edits) || !suitsKernels(Edits) ||
      !suitsHostPass(Edits))
    return false;
  return llvm::all_of(OtherTargets, [&](const std::string &Target) {
    StepsSpent += 2 * StepsPerParse;
    const auto Parsed =
        isCutShort() ? std::nullopt : llvm::expectedToOptional(Parsing.Device.parse(Target, {}));
    if (!Parsed)
      return false;
    const TargetCode Code(**Parsed, {Target, Unedited.Request.HasToolkit}, Parsing, {});
    return suitsFile(Parsing, Code, Options, {}, Edits, {});
  });
}

bool suitsFile(Parsers &Parsing, const TargetCode &Code, const AnalysisOptions &Options,
               std::vector<std::string> OtherTargets, llvm::ArrayRef<Edit> Edits,
               const Location &Mended) {
  const Repetition Affected{kernelsAffected(Code, Edits)};
  const fixes::Places Source(Code.Parsed.ast(), {});
  const bool EditsType = llvm::any_of(Edits, [&](const Edit &Change) {
    return Source.startOf(Change).isValid() && !Source.functionAround(Source.startOf(Change));
  });
  if (Affected.Kernels.empty() && !EditsType)
    return true;
  AnalysisOptions Own = Options;
  Own.WantFixes = true;
  Own.FixesAreOnlyNotes = false;
  const TargetReport Before = analyzeTarget(Code, Own, &Affected);
  uint64_t Steps = 0;
  Reanalysis Again(Parsing, Code, Before, Own, std::move(OtherTargets), Steps);
  fixes::Confirmation Judge(Again.original(), Code.Parsed.ast(), Again);
  const fixes::EditOutcome &Outcome = *Judge.attempt(Edits);
  return !Outcome.Faulty.contains(Source.find(Mended)) && Judge.isClean(Outcome);
}

} // namespace smem
