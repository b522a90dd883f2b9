// A launch reserves dynamic bytes beyond the last that the kernel touches.
#include "checks/model/Architecture.h"
#include "checks/rules/Rules.h"
#include "llvm/Support/FormatVariadic.h"

namespace smem {

namespace {

class UnusedBytesRule : public Rule {
public:
  UnusedBytesRule(const RunState &State, ObservationLog &Log, const Architecture &Target)
      : Rule(State, Log), Target(Target) {}

  void onAccess(const Access &Event) override {
    if (!State.variableOf(Event.Origin).IsDynamic)
      return;
    Used = std::max(Used,
                    Event.Offset + Event.Size - static_cast<int64_t>(State.Subject.DynamicOffset));
    InputDecides |= (Event.AddressBasis & (basis::Input | basis::MadeUp)) != 0 ||
                    (Event.ControlBasis & basis::Bound) != 0;
  }

  void onEnd() override {
    const uint64_t Given = State.Spec.Values.DynamicBytes.value_or(0);
    // Memory is handed out by the granule, so less than one costs nothing.
    if (Given < Used + Target.Granule || InputDecides || State.has(GapKind::UnknownCopySize) ||
        State.End != Ending::Finished)
      return;
    const auto Blocks = [&](uint64_t Dynamic) {
      return Target.blocksPerSM(State.Subject.DynamicOffset + Dynamic, State.BlockThreads);
    };
    const std::string Cost =
        Blocks(Given) == Blocks(Used)
            ? llvm::formatv("on sm_{0} that costs no blocks per SM yet", Target.Capability).str()
            : llvm::formatv("on sm_{0} that allows {1} per SM in place of {2}", Target.Capability,
                            countOf(Blocks(Given), "block"), Blocks(Used))
                  .str();
    Observation Seen{Check::UnusedBytes,
                     NoSite,
                     NoSite,
                     {},
                     {},
                     {"this launch", "reserve",
                      llvm::formatv("{0} of dynamic shared memory, but '{1}' touches only {2}; {3}",
                                    countOf(Given, "byte"), State.Subject.Name, Used, Cost)}};
    Seen.Facts.NeededBytes = Used;
    Log.add(std::move(Seen));
  }

private:
  const Architecture &Target;
  int64_t Used = 0;
  bool InputDecides = false;
};

} // namespace

RulePointer watchUnusedBytes(const RunState &State, ObservationLog &Log,
                             llvm::ArrayRef<std::string> Targets) {
  return std::make_unique<UnusedBytesRule>(State, Log, roomiestArchitecture(Targets));
}

} // namespace smem
