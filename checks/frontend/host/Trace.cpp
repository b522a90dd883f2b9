#include "checks/frontend/host/Trace.h"
#include "checks/frontend/lowering/Symbols.h"
#include "clang/AST/DeclCXX.h"
#include "llvm/ADT/STLExtras.h"

namespace smem::host {

/// A run with more launches than this already has more than can be simulated, and is not forked.
static constexpr size_t MaxLaunchesToFork = 100;
/// A function that one file calls in more ways than these may get any values.
static constexpr size_t MaxCallsOfFunction = 16;

namespace {

class RouteLister {
public:
  explicit RouteLister(llvm::ArrayRef<Trace> Traces) : Traces(Traces) {}

  std::vector<Route> list(const clang::FunctionDecl *Target) {
    for (const Trace &Run : Traces) {
      SeenInRun.clear();
      for (const TracedLaunch &Met : Run.Launches)
        if (!Target || Met.Target == Target)
          add(Run, Met);
    }
    return std::move(Routes);
  }

private:
  const Symbol &named(const clang::FunctionDecl *Function) {
    const auto [Entry, IsNew] = Symbols.try_emplace(Function);
    if (IsNew && Function)
      Entry->second = symbolOf(*Function);
    return Entry->second;
  }

  /// Another entry point, such as an `init()`, may have been called first.
  void addOptInsOfOtherEntries(const Trace &Run, const TracedLaunch &Met, Launch &Result) {
    for (const Trace &Other : Traces) {
      if (Run.Entered.contains(Other.Entry))
        continue;
      for (const TracedOptIn &Call : Other.OptIns) {
        const auto IsSameCall = [&](const TracedOptIn &Own) {
          return Own.Kernel == Call.Kernel && Own.Where == Call.Where;
        };
        if (Call.IsSkipped || (Call.Kernel && Call.Kernel != Met.Target) ||
            llvm::is_contained(Call.Callers, Run.Entry) || llvm::any_of(Run.OptIns, IsSameCall))
          continue;
        // Which of them came last is not known, so each is taken to be enough.
        Result.OptIns.push_back({"", {}, HostExpr::constant(1), Call.Where});
        return;
      }
    }
  }

  void addOptIns(const Trace &Run, const TracedLaunch &Met, Launch &Result) {
    addOptInsOfOtherEntries(Run, Met, Result);
    const HostExpr &Bytes = Result.DynamicBytes.Value;
    for (const auto [Call, Made] : llvm::zip(Run.OptIns, Met.OptInsMade)) {
      const bool IsForAnother = Call.Kernel && Call.Kernel != Met.Target;
      HostValue Asked = Call.Bytes.value_or(HostValue());
      // An opt-in takes an `int`, and a launch a `size_t`.
      if (Asked.Value.withoutConversions() == Bytes.withoutConversions())
        Asked.Value = Bytes;
      else if (IsForAnother)
        continue;
      // An opt-in for just this count makes the earlier ones moot.
      if (!IsForAnother && Made.asConstant() == 1 && Asked.Value == Bytes)
        Result.OptIns.clear();
      if (Made.asConstant() != 0 || (Call.IsSkipped && Call.Kernel == Met.Target))
        Result.OptIns.push_back(
            {Call.Bytes ? named(Call.Kernel).Mangled : "", Asked, Made, Call.Where});
    }
  }

  bool hasUnknownCallers(const clang::FunctionDecl &Entry) const {
    const auto *Method = dyn_cast<clang::CXXMethodDecl>(&Entry);
    return (Method && Method->isVirtual()) ||
           llvm::any_of(Traces, [&](const Trace &Run) { return Run.Mentioned.contains(&Entry); });
  }

  /// If not, its first call stands for all that are left out.
  bool hasRoomForCallOf(const clang::FunctionDecl *Function) {
    auto &[First, Count] = Calls.try_emplace(Function, Routes.size(), 0).first->second;
    if (++Count > MaxCallsOfFunction)
      Routes[First].Missed = Doubt::Anything;
    return Count <= MaxCallsOfFunction;
  }

  void add(const Trace &Run, const TracedLaunch &Met) {
    Launch Written = Met.Written;
    Written.KernelSymbol = named(Met.Target).Mangled;
    // Where no opt-in can be needed, one would only tell equal launches apart.
    if (Written.DynamicBytes.Value.asConstant() != 0)
      addOptIns(Run, Met, Written);
    if (!SeenInRun.insert(hashWithGuards(Written)).second)
      return;
    if (!named(Met.Target).IsKernel && !hasRoomForCallOf(Met.Target))
      return;
    takeUnknowns(Written, Run.Unknowns.all());
    const bool IsOffered = isOfferedToOtherFiles(*Run.Entry) && !Run.Entry->isMain();
    Routes.push_back({IsOffered ? named(Run.Entry) : Symbol(), hasUnknownCallers(*Run.Entry),
                      named(Met.Target), std::move(Written), Met.Missed,
                      Run.Launches.size() <= MaxLaunchesToFork, Met.Ports, Met.Forwarded});
  }

  llvm::ArrayRef<Trace> Traces;
  std::map<const clang::FunctionDecl *, Symbol> Symbols;
  llvm::DenseSet<uint64_t> SeenInRun; ///< Spares a repeated launch the work of simplifying.
  std::vector<Route> Routes;
  /// The index of the first route to each function, and the number of them.
  std::map<const clang::FunctionDecl *, std::pair<size_t, size_t>> Calls;
};

} // namespace

std::vector<Route> routesIn(llvm::ArrayRef<Trace> Traces, const clang::FunctionDecl *Target) {
  return RouteLister(Traces).list(Target);
}

std::vector<StandingOptIn> optInsIn(llvm::ArrayRef<Trace> Traces) {
  std::vector<StandingOptIn> OptIns;
  for (const Trace &Run : Traces)
    for (const TracedOptIn &Call : Run.OptIns)
      if (Call.Kernel && !Call.IsSkipped)
        OptIns.push_back({symbolOf(*Call.Kernel),
                          Call.Bytes ? Call.Bytes->Value.asConstant() : std::nullopt, Call.Where});
  return OptIns;
}

} // namespace smem::host
