#include "checks/link/Distil.h"
#include "checks/link/Guards.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/Hashing.h"

namespace smem {

/// A switch over block sizes has about this many cases. Beyond it, selects serve.
static constexpr unsigned MaxForks = 12;

namespace {

class Distiller {
public:
  /// Splits a launch on the tests that choose its block or its bytes from a few constants.
  void fork(Doubt Missed, Launch Whole, unsigned Allowed) {
    for (const HostValue *Part : {&Whole.Block[0], &Whole.Block[1], &Whole.DynamicBytes}) {
      const unsigned Choices = Part->Value.constantChoices();
      if (Choices < 2 || Choices > Allowed)
        continue;
      const llvm::ArrayRef<HostExpr> Arms = Part->Value.operands();
      for (const bool Taken : {true, false}) {
        Launch Case = Whole;
        Case.Guards.push_back(Taken ? Arms[0] : Arms[0].isZero());
        // Each case gets its share, which is always less than the whole.
        if (applyGuards(Case))
          fork(Missed, std::move(Case), Allowed * Arms[Taken ? 1 : 2].constantChoices() / Choices);
      }
      return;
    }
    finish(Missed, std::move(Whole));
  }

  std::vector<Launch> Distinct;

private:
  void finish(Doubt Missed, Launch Result) {
    takeUnknowns(Result, Result.Unknowns);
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

  llvm::DenseMap<uint64_t, size_t> Positions; ///< In `Distinct`, by hash.
};

} // namespace

std::optional<Launch> simplified(Launch Written) {
  if (!applyGuards(Written))
    return std::nullopt;
  dropUnrelatedGuards(Written);
  dropUnwieldyGuards(Written);
  takeUnknowns(Written, Written.Unknowns);
  return Written;
}

std::vector<Launch> distilLaunches(std::vector<Route> Routes) {
  Distiller Launches;
  for (Route &Way : Routes)
    if (std::optional<Launch> Reached = simplified(std::move(Way.Written)))
      Launches.fork(Way.Missed, std::move(*Reached), Way.MayFork ? MaxForks : 1);
  return std::move(Launches.Distinct);
}

} // namespace smem
