// Bytes that no thread wrote are read. Whether that matters shows in what the kernel writes out.
#include "checks/rules/Rules.h"
#include "llvm/IR/IntrinsicInst.h"

namespace smem {

namespace {

class UninitializedReadRule : public Rule {
public:
  using Rule::Rule;

  void onAccess(const Access &Event) override {
    if (Event.GarbageLabel == 0)
      return;
    // Copying a structure copies its padding too.
    if (Event.PartlyWritten && llvm::isa<llvm::MemTransferInst>(State.Sites[Event.Site].Inst))
      return;
    const Grounds On = unlessUnknown(groundsOf(Event));
    if (!Log.wants(Check::UninitializedRead, Event.Site, NoSite, On))
      return;
    Observation Seen = observationAt(Check::UninitializedRead, Event);
    Seen.On = On;
    Seen.Message = {nameThread(Event.Thread), verbFor(Event.Kind),
                    nameElement(evidenceOf(Event)) +
                        ", which no thread has written, and the kernel's output depends on it"};
    const SharedVariable &Variable = State.variableOf(Event.Origin);
    Seen.Notes.push_back(
        {Variable.Where,
         "'" + Variable.Name + "' is declared here; shared memory has no initial value"});
    Log.add(std::move(Seen));
    LabelOf[Event.Site] = Event.GarbageLabel;
  }

  void onGlobalAccess(const GlobalAccess &Event) override {
    if (Event.Kind == AccessKind::Read)
      return;
    const Labels Reaching = labelsOf(Event.Content.Taint | Event.Address.Taint | Event.Control);
    for (unsigned Left = Reaching & label::Garbage; Left != 0; Left &= Left - 1) {
      std::optional<uint64_t> &Output = Outputs[std::countr_zero(Left)];
      Output = Output.value_or(0) + mix(Event.Address.Bits, Event.Content.Bits);
    }
  }

  void onEnd() override {
    for (Observation &Seen : Log.Observations) {
      if (Seen.Id == Check::UninitializedRead) {
        const Labels Own = LabelOf[Seen.Site];
        Seen.Garbage = {Outputs[std::countr_zero(Own)], (State.Untraced & Own) != 0,
                        basisOf(State.WriteGuards)};
      }
    }
  }

private:
  std::map<SiteId, Labels> LabelOf;
  std::array<std::optional<uint64_t>, label::Count> Outputs;
};

} // namespace

RulePointer watchUninitializedReads(const RunState &State, ObservationLog &Log) {
  return std::make_unique<UninitializedReadRule>(State, Log);
}

} // namespace smem
