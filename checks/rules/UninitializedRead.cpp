// Bytes that no thread wrote are read. Whether that matters shows in what the kernel writes out.
#include "checks/rules/Rules.h"
#include "llvm/IR/IntrinsicInst.h"

namespace smem {

namespace {

class UninitializedReadRule : public Rule {
public:
  using Rule::Rule;

  void onAccess(const Access &Event) override {
    if (Event.GarbageSource == 0 || State.Unmodelled != NoSite)
      return;
    // Copying a structure copies its padding too.
    if (Event.PartlyWritten && llvm::isa<llvm::MemTransferInst>(State.Sites[Event.Site].Inst))
      return;
    if (!Log.wants(Check::UninitializedRead, Event.Site, NoSite,
                   Event.AddressTaint | Event.ControlTaint))
      return;
    Sighting Seen = sightingAt(Check::UninitializedRead, Event);
    Seen.Message = {nameThread(Event.Thread), verbFor(Event.Kind),
                    nameElement(evidenceOf(Event)) +
                        ", which no thread has written, and the kernel's output depends on it"};
    const SharedVariable &Variable = State.variableOf(Event.Origin);
    Seen.Notes.push_back(
        {Variable.Where,
         "'" + Variable.Name + "' is declared here; shared memory has no initial value"});
    Log.add(std::move(Seen));
    Sources[Event.Site] = Event.GarbageSource;
  }

  void onGlobalAccess(const GlobalAccess &Event) override {
    if (Event.Kind == AccessKind::Read)
      return;
    const Taints Reaching =
        (Event.Content.Taint | Event.Address.Taint | Event.ControlTaint) & taint::GarbageSources;
    for (Taints Left = Reaching; Left != 0; Left &= Left - 1) {
      std::optional<uint64_t> &Output = Outputs[std::countr_zero(Left) - taint::FirstGarbageBit];
      Output = Output.value_or(0) + mix(Event.Address.Bits, Event.Content.Bits);
    }
  }

  void onEnd() override {
    for (Sighting &Seen : Log.Sightings) {
      if (Seen.Id != Check::UninitializedRead)
        continue;
      Seen.Output = Outputs[std::countr_zero(Sources[Seen.Site]) - taint::FirstGarbageBit];
      // Other input may have the bytes written, or not have them read.
      Seen.ControlBasis |= State.WriteGuards & (taint::Input | taint::Guess | taint::Opaque);
      if (((Seen.AddressBasis | State.WriteGuards) & (taint::Input | taint::Opaque)) != 0 ||
          (Seen.ControlBasis & taint::DataBound) != 0)
        Seen.Needs = Proof::OnlyPossible;
    }
  }

private:
  std::map<SiteId, Taints> Sources;
  std::array<std::optional<uint64_t>, taint::GarbageBits> Outputs;
};

} // namespace

RulePointer watchUninitializedReads(const RunState &State, SightingLog &Log) {
  return std::make_unique<UninitializedReadRule>(State, Log);
}

} // namespace smem
