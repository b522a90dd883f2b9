// An instruction's operands, or the threads that run it, break its own rules.
#include "checks/rules/Rules.h"
#include "llvm/Support/FormatVariadic.h"

namespace smem {

namespace {

class BreachRule : public Rule {
public:
  using Rule::Rule;

  void onBreach(Breach Broken, const Waiter &By) override {
    // A fragment in global memory is no concern of ours.
    if (State.Sites[By.Site].Spec.Kind == Effect::MatrixTile && !State.Sites[By.Site].MayBeShared)
      return;
    const Grounds On = unlessUnknown({0, By.Why});
    if (!Log.wants(Check::InvalidOperation, By.Site, NoSite, On))
      return;
    const auto [Verb, Rest] = wordsFor(Broken);
    Observation Seen =
        observationAt(Check::InvalidOperation, By.Site, NoSite, On,
                      {nameThread(By.Thread), Verb, llvm::formatv(Rest, By.Operand)});
    Seen.Phases = Broken == Breach::UnorderedArrival ? PhaseFault::Unordered : PhaseFault::None;
    Seen.IsOfWarp = Broken == Breach::PartOfWarp;
    Log.add(std::move(Seen));
  }

private:
  /// With `{0}` for the operand.
  static std::pair<const char *, const char *> wordsFor(Breach Broken) {
    switch (Broken) {
    case Breach::BarrierId:
      return {"name", "barrier {0}, but a block has only 0 to 15"};
    case Breach::BarrierCount:
      return {"give", "this barrier a count of {0}, which is no multiple of 32"};
    case Breach::UnorderedArrival:
      return {"arrive", "at this barrier for {0} threads when others may still be filling it, so "
                        "it can open for the wrong warps"};
    case Breach::PartOfWarp:
      return {"run", "this instruction with {0} of its warp's lanes, but it needs all 32"};
    case Breach::CopySize:
      return {"start", "a bulk copy of {0} bytes, which is no multiple of 16"};
    case Breach::FillSize:
      return {"clear", "{0} bytes with st.bulk, which is no multiple of 8"};
    case Breach::ColumnCount:
      return {"allocate", "{0} columns of tensor memory, which is no power of two from 32 to 512"};
    case Breach::TooManyColumns:
      return {"allocate", "{0} columns of tensor memory, but its block has not so many left"};
    case Breach::UnallocatedColumn:
      return {"use", "column {0} of tensor memory, which is not allocated"};
    case Breach::UnfreedColumns:
      return {"allocate", "{0} columns of tensor memory that are still held when the block exits"};
    case Breach::LaneOfOtherWarp:
      return {"use", "lane {0} of tensor memory, which belongs to another warp of its warpgroup"};
    }
    llvm_unreachable("every breach has its words");
  }
};

} // namespace

RulePointer watchBreaches(const RunState &State, ObservationLog &Log) {
  return std::make_unique<BreachRule>(State, Log);
}

} // namespace smem
