// Lanes of a warp ask one bank for different words, and are served one after another.
#include "checks/rules/Banks.h"
#include "checks/rules/Rules.h"
#include "llvm/Support/FormatVariadic.h"

namespace smem {

/// One turn of the banks; more padding only repeats what less would do.
static constexpr int64_t MaxPaddingBytes = 128;

/// The fewest elements to add to each row, of those that keep the access aligned.
static std::optional<int64_t> paddingFor(const WarpRequests::Request &Worst,
                                         const SharedVariable &Variable) {
  if (Variable.Extents.size() < 2)
    return std::nullopt;
  const auto ElementSize = static_cast<int64_t>(Variable.ElementSize);
  const int64_t RowBytes = static_cast<int64_t>(Variable.Extents.back()) * ElementSize;
  const int64_t Stride = std::max<int64_t>(ElementSize, Worst.First.Size);
  for (int64_t Padding = Stride; RowBytes != 0 && Padding <= MaxPaddingBytes; Padding += Stride) {
    LaneOffsets Padded = Worst.Offsets;
    for (int64_t &Offset : Padded)
      if (Offset >= 0)
        Offset += (Offset - static_cast<int64_t>(Variable.Offset)) / RowBytes * Padding;
    if (bankCost(Padded, Worst.First.Size, Worst.First.writes() || Worst.First.ByWholeWarp)
            .degree() == 1)
      return Padding / ElementSize;
  }
  return std::nullopt;
}

namespace {

class BankConflictRule : public Rule {
public:
  BankConflictRule(const RunState &State, ObservationLog &Log)
      : Rule(State, Log), Requests(State) {}

  void onAccess(const Access &Event) override { Requests.onAccess(Event); }
  void onWideAccess(const Access &Event) override { Requests.onWideAccess(Event); }

  void onEnd() override {
    for (const WarpRequests::Request &Worst : Requests.conflicts()) {
      const SharedVariable &Variable = State.variableOf(Worst.First.Origin);
      Observation Seen = observationAt(Check::BankConflict, Worst.First);
      Seen.On.Control = 0;
      Seen.Message = {
          "warp " + std::to_string(Worst.First.Thread / WarpSize), verbFor(Worst.First.Kind),
          llvm::formatv(
              "'{0}' with a {1}-way bank conflict: {2} a lane take {3} passes in place of {4}",
              State.partitionOf(Worst.First.Origin).Name, Worst.Cost.degree(),
              countOf(Worst.First.Size, "byte"), Worst.Cost.Passes, Worst.Cost.Needed)};
      if (const auto Padding = paddingFor(Worst, Variable))
        Seen.Notes.push_back(
            {Variable.Where,
             llvm::formatv("padding the rows of '{0}' from {1} to {2} elements removes it",
                           Variable.Name, Variable.Extents.back(),
                           Variable.Extents.back() + *Padding)});
      else
        Seen.Notes.push_back(
            {Variable.Where,
             "pad or swizzle the index, so that the lanes' stride is an odd number of accesses"});
      Log.add(std::move(Seen));
    }
  }

private:
  WarpRequests Requests;
};

} // namespace

RulePointer watchBankConflicts(const RunState &State, ObservationLog &Log) {
  return std::make_unique<BankConflictRule>(State, Log);
}

} // namespace smem
