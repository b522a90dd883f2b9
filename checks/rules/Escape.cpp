// A shared address is left in global memory, where it outlives its block, or given to a child
// kernel.
#include "checks/rules/Rules.h"
#include "llvm/IR/Instructions.h"

namespace smem {

namespace {

class EscapeRule : public Rule {
public:
  using Rule::Rule;

  void onGlobalAccess(const GlobalAccess &Event) override {
    // An address that is overwritten is gone, and one that the block reads back was for itself.
    if (Event.Kind == AccessKind::Read || Event.Content.Origin == 0) {
      if (!Left.empty())
        Left.erase(Event.Address.Bits);
      return;
    }
    // As an integer it is a number to look at, not a pointer to follow.
    const auto *Store = llvm::dyn_cast<llvm::StoreInst>(State.Sites[Event.Site].Inst);
    if (Store ? Store->getValueOperand()->getType()->isPointerTy() : Event.Address.Bits % 8 == 0)
      Left[Event.Address.Bits] = Event;
  }

  void onEnd() override {
    if (State.End != Ending::Finished)
      return;
    for (const auto &[Address, Event] : Left) {
      if (!Log.wants(Check::Escape, Event.Site, NoSite, {0, basisOf(Event.Control)}))
        continue;
      const SharedVariable &Variable = State.variableOf(Event.Content.Origin);
      Observation Seen =
          observationAt(Check::Escape, {.Site = Event.Site,
                                        .Thread = Event.Thread,
                                        .Kind = AccessKind::Write,
                                        .Origin = Event.Content.Origin,
                                        .Offset = static_cast<int64_t>(Variable.Offset),
                                        .ControlBasis = basisOf(Event.Control)});
      Seen.Message = {nameThread(Event.Thread), "let",
                      "the address of '" + Variable.Name +
                          "' out of its block, where no other block or kernel can use it"};
      Seen.Notes.push_back(
          {Variable.Where,
           "'" + Variable.Name +
               "' lasts only as long as its block; copy the data to global memory instead"});
      Log.add(std::move(Seen));
    }
  }

private:
  std::map<uint64_t, GlobalAccess> Left;
};

} // namespace

RulePointer watchEscapes(const RunState &State, ObservationLog &Log) {
  return std::make_unique<EscapeRule>(State, Log);
}

} // namespace smem
