#include "checks/frontend/host/Trace.h"
#include "checks/frontend/host/Guards.h"
#include "checks/frontend/lowering/KernelSymbol.h"
#include "llvm/ADT/STLExtras.h"

namespace smem::host {

/// A switch over block sizes has about this many cases. Beyond it, selects serve.
static constexpr unsigned MaxForks = 12;
/// A run with more launches than this already has more than can be simulated, and is not forked.
static constexpr size_t MaxLaunchesToFork = 100;

uint64_t hashOfValues(Launch &Source) {
  const Location Where = userLocation(Source.Site);
  uint64_t Hash = llvm::hash_combine(Source.KernelSymbol, Where.File, Where.Line, Where.Column);
  forEachValue(Source, [&](const HostExpr &Part) { Hash = llvm::hash_combine(Hash, Part.hash()); });
  return Hash;
}

static uint64_t hashWithGuards(Launch &Source) {
  uint64_t Hash = hashOfValues(Source);
  for (const HostExpr &Guard : Source.Guards)
    Hash = llvm::hash_combine(Hash, Guard.hash());
  return Hash;
}

/// An opt-in takes an `int`, and a launch a `size_t`.
static HostExpr withoutConversions(const HostExpr &Bytes) {
  return Bytes.op() == HostOp::Convert ? withoutConversions(Bytes.operands()[0]) : Bytes;
}

namespace {

class Distiller {
public:
  explicit Distiller(llvm::ArrayRef<Trace> Traces) : Traces(Traces) {}

  std::vector<Launch> distil(const clang::FunctionDecl &Kernel) {
    for (const Trace &Run : Traces) {
      SeenInRun.clear();
      for (const TracedLaunch &Met : Run.Launches)
        if (Met.Kernel == &Kernel)
          add(Run, Met);
    }
    return std::move(Distinct);
  }

private:
  const std::string &symbolOf(const clang::FunctionDecl *Kernel) {
    const auto [Entry, IsNew] = Symbols.try_emplace(Kernel);
    if (IsNew && Kernel)
      Entry->second = kernelSymbol(*Kernel);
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
        if (Call.IsSkipped || (Call.Kernel && Call.Kernel != Met.Kernel) ||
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
      const bool IsForAnother = Call.Kernel && Call.Kernel != Met.Kernel;
      HostValue Asked = Call.Bytes.value_or(HostValue());
      if (withoutConversions(Asked.Value) == withoutConversions(Bytes))
        Asked.Value = Bytes;
      else if (IsForAnother)
        continue;
      // An opt-in for just this count makes the earlier ones moot.
      if (!IsForAnother && Made.asConstant() == 1 && Asked.Value == Bytes)
        Result.OptIns.clear();
      if (Made.asConstant() != 0 || (Call.IsSkipped && Call.Kernel == Met.Kernel))
        Result.OptIns.push_back({Call.Bytes ? symbolOf(Call.Kernel) : "", Asked, Made, Call.Where});
    }
  }

  void add(const Trace &Run, const TracedLaunch &Met) {
    Launch Result = Met.Written;
    Result.KernelSymbol = symbolOf(Met.Kernel);
    // Where no opt-in can be needed, one would only tell equal launches apart.
    if (Result.DynamicBytes.Value.asConstant() != 0)
      addOptIns(Run, Met, Result);
    if (!SeenInRun.insert(hashWithGuards(Result)).second || !applyGuards(Result, Run.Unknowns))
      return;
    dropUnrelatedGuards(Result, Run.Unknowns);
    dropUnwieldyGuards(Result, Run.Unknowns);
    fork(Run, Met.Missed, std::move(Result),
         Run.Launches.size() > MaxLaunchesToFork ? 1 : MaxForks);
  }

  /// Splits a launch on the tests that choose its block or its bytes from a few constants.
  void fork(const Trace &Run, Doubt Missed, Launch Whole, unsigned Allowed) {
    for (const HostValue *Part : {&Whole.Block[0], &Whole.Block[1], &Whole.DynamicBytes}) {
      const unsigned Choices = Part->Value.constantChoices();
      if (Choices < 2 || Choices > Allowed)
        continue;
      const llvm::ArrayRef<HostExpr> Arms = Part->Value.operands();
      for (const bool Taken : {true, false}) {
        Launch Case = Whole;
        Case.Guards.push_back(Taken ? Arms[0] : Arms[0].isZero());
        // Each case gets its share, which is always less than the whole.
        if (applyGuards(Case, Run.Unknowns))
          fork(Run, Missed, std::move(Case),
               Allowed * Arms[Taken ? 1 : 2].constantChoices() / Choices);
      }
      return;
    }
    finish(Run, Missed, std::move(Whole));
  }

  void finish(const Trace &Run, Doubt Missed, Launch Result) {
    llvm::DenseMap<unsigned, unsigned> Numbers;
    const auto Renumber = [&](HostExpr &Part) {
      Part = Part.mapUnknowns([&](unsigned Index) {
        const auto [Entry, IsNew] = Numbers.try_emplace(Index, Result.Unknowns.size());
        if (IsNew)
          Result.Unknowns.push_back(static_cast<const Unknown &>(Run.Unknowns[Index]));
        return HostExpr::unknown(Entry->second);
      });
    };
    forEachValue(Result, Renumber);
    llvm::for_each(Result.Guards, Renumber);
    Result.Incomplete |=
        Missed == Doubt::Anything || (Missed == Doubt::Guards && !Result.Unknowns.empty());

    uint64_t Hash = hashWithGuards(Result);
    for (const Unknown &Range : Result.Unknowns)
      Hash = llvm::hash_combine(Hash, Range.Min, Range.Max);
    const auto [Entry, IsNew] = Positions.try_emplace(Hash, Distinct.size());
    if (IsNew)
      Distinct.push_back(std::move(Result));
    else if (Distinct[Entry->second].Incomplete && !Result.Incomplete)
      Distinct[Entry->second] = std::move(Result);
  }

  llvm::ArrayRef<Trace> Traces;
  llvm::DenseMap<const clang::FunctionDecl *, std::string> Symbols;
  llvm::DenseSet<uint64_t> SeenInRun;         ///< Spares a repeated launch the work of simplifying.
  llvm::DenseMap<uint64_t, size_t> Positions; ///< In `Distinct`, by hash.
  std::vector<Launch> Distinct;
};

} // namespace

std::vector<Launch> distilLaunches(llvm::ArrayRef<Trace> Traces,
                                   const clang::FunctionDecl &Kernel) {
  return Distiller(Traces).distil(Kernel);
}

} // namespace smem::host
