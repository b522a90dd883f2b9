#include "checks/explore/Limit.h"
#include "checks/explore/aimed/Objections.h"
#include "checks/explore/sizes/SizeFormula.h"
#include "checks/explore/values/Assignments.h"
#include "checks/model/Architecture.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace smem {
namespace {

using Values = std::vector<int64_t>;

/// Enough to show where the bytes go, without a wall of notes.
constexpr size_t MaxVariableNotes = 3;
constexpr uint64_t StepsPerQuestion = 10'000'000;

HostExpr exceeds(const HostExpr &Left, const HostExpr &Right) {
  return HostExpr::binary(HostOp::Less, Right, Left);
}

/// The largest static variables.
std::vector<Note> staticNotes(const Kernel &Subject) {
  std::vector<const SharedVariable *> Largest;
  for (const SharedVariable &Variable : Subject.Variables)
    if (!Variable.IsDynamic)
      Largest.push_back(&Variable);
  llvm::sort(Largest, [](const SharedVariable *Left, const SharedVariable *Right) {
    return std::pair(Right->Size, Left->Offset) < std::pair(Left->Size, Right->Offset);
  });
  std::vector<Note> Notes;
  for (const SharedVariable *Variable : llvm::ArrayRef(Largest).take_front(MaxVariableNotes))
    Notes.push_back({Variable->Where, llvm::formatv("'{0}' takes {1} static bytes", Variable->Name,
                                                    Variable->Size)});
  return Notes;
}

/// Only ptxas for an `a` target accepts more static bytes than the default limit.
std::optional<Finding> checkStaticSize(const Kernel &Subject, const AnalysisOptions &Options) {
  uint64_t Limit = DefaultBlockLimit;
  for (const std::string &Target : Options.Targets)
    if (Target.ends_with('a'))
      Limit = std::max(Limit, roomiestArchitecture(Target).MaxBytesPerBlock);
  if (Subject.StaticBytes <= Limit)
    return std::nullopt;
  Finding Fault{.Id = Check::Limit, .Where = Subject.Where, .Kernel = Subject.Name};
  Fault.Possible = Subject.GuessedTemplateArguments;
  Fault.Message = llvm::formatv(
      "'{0}' {1} {2} bytes of static shared memory, over the limit of {3}", Subject.Instance,
      Fault.Possible ? "may declare" : "declares", Subject.StaticBytes, Limit);
  Fault.Notes = staticNotes(Subject);
  if (Subject.StaticBytes <= roomiestArchitecture(Options.Targets).MaxBytesPerBlock)
    Fault.Notes.push_back({Subject.Where, "only dynamic shared memory can go beyond that, after "
                                          "an opt-in with 'cudaFuncSetAttribute'"});
  return Fault;
}

const Architecture &roomiestGpuFor(const Launch &Source, const AnalysisOptions &Options) {
  if (Source.RoomiestGpu)
    return *Source.RoomiestGpu;
  return Source.MayTestDevice ? roomiestArchitecture({}) : roomiestArchitecture(Options.Targets);
}

/// Judges the dynamic bytes of one launch.
class LaunchLimit {
public:
  LaunchLimit(const Kernel &Subject, const Launch &Source, const AnalysisOptions &Options)
      : Subject(Subject), Source(Source), Bytes(Source.DynamicBytes.Value),
        Device(roomiestGpuFor(Source, Options)),
        Static(static_cast<int64_t>(llvm::alignTo(Subject.StaticBytes, Subject.DynamicAlignment))),
        Most(roomIn(Source.BlockCapacity.value_or(
            HostExpr::constant(static_cast<int64_t>(Device.MaxBytesPerBlock))))),
        Granted(roomIn(DefaultBlockLimit)) {
    for (const OptIn &Call : Source.OptIns) {
      if (Call.KernelSymbol.empty())
        Granted = HostExpr::select(Call.Happened, Most, Granted);
      else if (isOwn(Call)) // A call that asks for too much fails and changes nothing.
        Granted = HostExpr::select(HostExpr::both(Call.Happened, isRefused(Call).isZero()),
                                   Call.Bytes.Value, Granted);
    }
    Fails = exceeds(Bytes, Granted);
  }

  /// Values under which the launch fails and that the source itself leads to.
  std::optional<Values> establishedFault(llvm::ArrayRef<Values> Assignments) const {
    if (Source.Incomplete || Source.ForOtherTarget || Subject.GuessedTemplateArguments)
      return std::nullopt;
    for (const Values &Given : Assignments) {
      if (!Fails.holds(Given))
        continue;
      const HostExpr Chosen = HostExpr::constant(Bytes.evaluate(Given).value_or(0));
      const HostExpr Scope = Bytes.isGuess(Given) ? HostExpr::constant(1)
                                                  : HostExpr::binary(HostOp::Equal, Bytes, Chosen);
      if (!canSucceed(Scope, Assignments))
        return Given;
    }
    if (std::optional<Values> AtEdge = faultAtStatedMaximum(Assignments))
      return AtEdge;
    const HostExpr Expected = hostExpectsMore();
    return search(HostExpr::both(HostExpr::both(Expected, exceeds(Bytes, Most).isZero()), Fails));
  }

  bool mayFail() const { return Fails.asConstant() != 0; }
  std::optional<Values> possibleFault() const { return search(Fails); }

  /// Gives `Shown` the bound on the one size that the bytes depend on, and moves `Witness` to just
  /// past it; or else the bound on the bytes themselves.
  void findAssumption(Values &Witness, Evidence &Shown) const {
    for (const Quantity &Size : quantitiesOf(Subject, Source))
      if (const std::optional<unsigned> Index = Size.Value.asUnknown();
          Index && Bytes.unknowns() == std::set{*Index}) {
        Values Least = Witness;
        for (int64_t Fitting = 0; Least[*Index] - Fitting > 1;) {
          Values Between = Least;
          Between[*Index] = std::midpoint(Fitting, Least[*Index]);
          (Fails.holds(Between) ? Least[*Index] : Fitting) = Between[*Index];
        }
        const Clause Bound{Relation::AtMost, &Size, Least[*Index] - 1};
        if (Bound.Constant < 1 || mayHold(HostExpr::both(Fails, Bound.holds())))
          break;
        if (llvm::all_of(Source.Guards, [&](const HostExpr &Guard) { return Guard.holds(Least); }))
          Witness = Least;
        Shown.Assumption = Bound.spell();
        Shown.CanCheckAssumption = Size.IsWrittenAtLaunch && isOverDefaultOnly();
        return;
      }
    const int64_t Room = Granted.asConstant().value_or(Most.asConstant().value_or(-1));
    if (Bytes.isGuess(Witness) && !Source.DynamicBytes.Spelling.empty() && Room >= 0 &&
        !mayHold(HostExpr::both(Fails, atMost(Bytes, Room)))) {
      Shown.Assumption = asOperand(Source.DynamicBytes.Spelling) + " <= " + std::to_string(Room);
      Shown.CanCheckAssumption = isOverDefaultOnly();
    }
  }

  Finding describe(const Values &Witness, bool Possible) const {
    const int64_t Dynamic = Bytes.evaluate(Witness).value_or(0);
    const std::string Amount =
        Static == 0 ? llvm::formatv("{0} bytes of dynamic shared memory", Dynamic).str()
                    : llvm::formatv("{0} bytes of shared memory ({1} static and {2} dynamic)",
                                    Static + Dynamic, Static, Dynamic)
                          .str();
    Finding Fault{.Id = Check::Limit, .Where = userLocation(Source.Site), .Kernel = Subject.Name};
    Fault.Possible = Possible;
    Fault.Message =
        llvm::formatv("'{0}' {1} launched with {2}{3}, {4}", Subject.Instance,
                      Possible ? "may be" : "is", Amount, guesses(Witness), limitPassed(Witness));
    Fault.Notes = staticNotes(Subject);
    for (const OptIn &Call : Source.OptIns)
      if (!Call.KernelSymbol.empty() && Call.Where.isValid())
        Fault.Notes.push_back({Call.Where, describe(Call, Witness)});
    for (const Frame &Caller : Source.Site)
      if (!Caller.InLibrary && Caller.Where != Fault.Where)
        Fault.Notes.push_back({Caller.Where, "reached through this call"});
    Fault.Notes.erase(llvm::unique(Fault.Notes), Fault.Notes.end());
    return Fault;
  }

private:
  HostExpr roomIn(const HostExpr &Limit) const {
    return HostExpr::max(HostExpr::binary(HostOp::Subtract, Limit, HostExpr::constant(Static)), {});
  }
  HostExpr roomIn(int64_t Limit) const { return roomIn(HostExpr::constant(Limit)); }
  bool isOwn(const OptIn &Call) const { return Call.KernelSymbol == Source.KernelSymbol; }
  HostExpr isRefused(const OptIn &Call) const { return exceeds(Call.Bytes.Value, Most); }

  std::optional<Values> search(const HostExpr &Condition) const {
    if (Condition.asConstant() == 0)
      return std::nullopt;
    Launch Narrowed = Source;
    Narrowed.Guards.push_back(Condition);
    std::vector<Values> Found = chooseAssignments(Narrowed, {}, 1);
    return Found.empty() ? std::nullopt : std::optional(std::move(Found.front()));
  }

  /// False only if the solver shows that it cannot.
  bool mayHold(const HostExpr &Condition) const {
    SolverBudget Budget{StepsPerQuestion};
    return !AdmittedValues(Source, Budget).where(Condition).areNone();
  }

  bool canSucceed(const HostExpr &Scope, llvm::ArrayRef<Values> Assignments) const {
    const HostExpr Succeeds = HostExpr::both(Scope, Fails.isZero());
    return llvm::any_of(Assignments, [&](const Values &Given) { return Succeeds.holds(Given); }) ||
           mayHold(Succeeds);
  }

  /// With an opt-in the bound is that of one GPU, which no check should fix for later ones.
  bool isOverDefaultOnly() const { return Source.OptIns.empty(); }

  /// A guard that lets a size through says that the launch is meant to work with it.
  std::optional<Values> faultAtStatedMaximum(llvm::ArrayRef<Values> Assignments) const {
    if (llvm::any_of(Source.Guards,
                     [&](const HostExpr &Guard) { return comparesBytesWithUnknown(Guard); }))
      return std::nullopt;
    for (const unsigned Index : Bytes.unknowns())
      if (const std::optional<int64_t> Greatest = statedMaximum(Source, Index)) {
        const HostExpr AtEdge = equalTo(HostExpr::unknown(Index), *Greatest);
        const auto Found =
            search(HostExpr::both(HostExpr::both(AtEdge, exceeds(Bytes, Most).isZero()), Fails));
        if (Found && !canSucceed(AtEdge, Assignments))
          return Found;
      }
    return std::nullopt;
  }

  /// Whether `Test` weighs the byte count against something that we cannot see.
  bool comparesBytesWithUnknown(const HostExpr &Test) const {
    return Test.contains(Bytes) && Test.unknowns() != Bytes.unknowns();
  }

  /// Holds where the host's own opt-ins show that it expects the count to pass the default limit.
  HostExpr hostExpectsMore() const {
    if (Bytes.asConstant() || llvm::any_of(Source.Guards, [&](const HostExpr &Guard) {
          return comparesBytesWithUnknown(Guard);
        }))
      return {};
    HostExpr ForAnother;
    bool HasThreshold = false;
    for (const OptIn &Call : Source.OptIns) {
      if (!isOwn(Call) && Call.Bytes.Value == Bytes)
        ForAnother = HostExpr::either(ForAnother, Call.Happened);
      else if (Call.Happened.contains(Bytes) && !comparesBytesWithUnknown(Call.Happened))
        HasThreshold = true;
      else
        return {};
    }
    return HasThreshold
               ? HostExpr::both(exceeds(Bytes, roomIn(DefaultBlockLimit)),
                                exceeds(Bytes, HostExpr::constant(DefaultBlockLimit)).isZero())
               : ForAnother;
  }

  std::string guesses(const Values &Witness) const {
    std::vector<std::string> Parts;
    if (Bytes.isGuess(Witness))
      for (const unsigned Index : Bytes.unknowns())
        Parts.push_back(llvm::formatv("'{0}' is {1}", Source.Unknowns[Index].Name, Witness[Index]));
    return Parts.empty() ? "" : " when " + llvm::join(Parts, " and ");
  }

  std::string limitPassed(const Values &Witness) const {
    if (exceeds(Bytes, roomIn(static_cast<int64_t>(Device.MaxBytesPerBlock))).holds(Witness))
      return llvm::formatv("over the {0} that the roomiest target, sm_{1}, allows",
                           Device.MaxBytesPerBlock, Device.Capability);
    if (Source.BlockCapacity && exceeds(Bytes, Most).holds(Witness))
      return llvm::formatv("over the {0} that this GPU allows",
                           Source.BlockCapacity->evaluate(Witness).value_or(0));
    if (llvm::any_of(Source.OptIns, [&](const OptIn &Call) {
          return isOwn(Call) && Call.Happened.holds(Witness) && !isRefused(Call).holds(Witness);
        }))
      return llvm::formatv("over the {0} dynamic bytes that it opted in to",
                           Granted.evaluate(Witness).value_or(0));
    return llvm::formatv("over the {0} allowed without an opt-in", DefaultBlockLimit);
  }

  std::string describe(const OptIn &Call, const Values &Witness) const {
    if (!isOwn(Call))
      return "this opt-in is for another kernel";
    if (!Call.Happened.holds(Witness))
      return Static == 0 ? "this opt-in is skipped"
                         : "this opt-in is skipped, although static bytes count towards the limit";
    const int64_t Asked = Call.Bytes.Value.evaluate(Witness).value_or(0);
    if (isRefused(Call).holds(Witness))
      return llvm::formatv("this opt-in fails: it asks for {0} dynamic bytes, and {1} are there",
                           Asked, Most.evaluate(Witness).value_or(0));
    return llvm::formatv("opted in to {0} dynamic bytes here", Asked);
  }

  const Kernel &Subject;
  const Launch &Source;
  HostExpr Bytes;
  const Architecture &Device;
  int64_t Static;
  HostExpr Most;    ///< The dynamic bytes that an opt-in can give.
  HostExpr Granted; ///< Those that the launch may have.
  HostExpr Fails;
};

} // namespace

std::optional<Finding> checkLimit(const std::shared_ptr<const Kernel> &Subject,
                                  const std::shared_ptr<const Launch> &Source,
                                  llvm::ArrayRef<std::vector<int64_t>> Assignments,
                                  const AnalysisOptions &Options) {
  std::optional<Finding> Fault = checkStaticSize(*Subject, Options);
  if (Fault || Source->Site.empty())
    return Fault;

  const LaunchLimit Limit(*Subject, *Source, Options);
  std::optional<Values> Witness = Limit.establishedFault(Assignments);
  const bool Possible = !Witness;
  if (Possible)
    Witness = Limit.possibleFault();
  if (!Witness)
    return std::nullopt;

  Evidence Shown{.Subject = Subject, .Source = Source};
  if (Possible && !Subject->GuessedTemplateArguments)
    Limit.findAssumption(*Witness, Shown);
  Shown.Values.DynamicBytes = Source->DynamicBytes.Value.evaluate(*Witness).value_or(0);
  Shown.Values.BytesGuessed = Source->DynamicBytes.Value.isGuess(*Witness);
  Shown.NeededBytes = *Shown.Values.DynamicBytes;
  Fault = Limit.describe(*Witness, Possible);
  Fault->Witness = std::make_shared<const Evidence>(std::move(Shown));
  return Fault;
}

std::vector<Finding> checkLimits(const std::shared_ptr<const Kernel> &Subject,
                                 llvm::ArrayRef<Launch> Launches, const AnalysisOptions &Options) {
  constexpr unsigned Assignments = 8;
  std::vector<Finding> Faults;
  for (const Launch &Source : Launches) {
    if (!LaunchLimit(*Subject, Source, Options).mayFail())
      continue;
    auto Fault = checkLimit(Subject, std::make_shared<const Launch>(Source),
                            chooseAssignments(Source, {}, Assignments), Options);
    if (Fault && std::ranges::find(Faults, Fault->Where, &Finding::Where) == Faults.end())
      Faults.push_back(std::move(*Fault));
  }
  return Faults;
}

bool mayExceedLimit(const Kernel &Subject, const Launch &Source, const AnalysisOptions &Options) {
  return Source.DynamicBytes.Value.constantChoices() != 0 &&
         LaunchLimit(Subject, Source, Options).mayFail();
}

} // namespace smem
