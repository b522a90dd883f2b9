#include "checks/explore/Coverage.h"
#include "checks/kernel/KernelCode.h"

namespace smem {

bool isSharedAccess(const Site &Place) {
  return Place.MayBeShared && Place.Spec.Kind != Effect::Wide;
}

Coverage::Coverage(const KernelCode &Code) : Code(Code), Reached(Code.Sites.size()) {}

void Coverage::add(const RunRecord &Run) {
  for (size_t Place = 0; Place < Reached.size(); ++Place)
    Reached[Place] = Reached[Place] || Run.Stats[Place].Executions != 0;
  for (const auto [Block, Basis] : Run.Branches)
    Branches[Block] |= Basis;
}

bool Coverage::lacksSecondRound() const {
  return llvm::any_of(Branches, [&](const auto &Branch) {
    const llvm::BasicBlock *Block = Branch.first;
    const llvm::Loop *Around = Code.Loops.getLoopFor(Block);
    return (Branch.second & (taint::Guess | taint::Repeated)) == taint::Guess && Around &&
           Around->isLoopExiting(Block) && llvm::any_of(Code.Sites, [&](const Site &Place) {
             return orders(Place.Spec.Kind) && Around->contains(Place.Inst);
           });
  });
}

std::vector<SiteId> Coverage::missed(Taints Causes) const {
  llvm::DenseMap<const llvm::BasicBlock *, bool> Open;
  // Walks up to the branches that did run, and turned away.
  const auto IsOpen = [&](const llvm::BasicBlock *Start) {
    llvm::SmallVector<const llvm::BasicBlock *> Pending{Start};
    llvm::SmallPtrSet<const llvm::BasicBlock *, 16> Seen;
    while (!Pending.empty())
      for (const llvm::BasicBlock *Controller : Code.controllersOf(*Pending.pop_back_val())) {
        const Taints Basis = Branches.lookup(Controller);
        if ((Basis & Causes) != 0)
          return true;
        if (Basis == 0 && Seen.insert(Controller).second)
          Pending.push_back(Controller);
      }
    return false;
  };
  std::vector<SiteId> Missed;
  for (size_t Place = 0; Place < Reached.size(); ++Place) {
    if (Reached[Place] || !isSharedAccess(Code.Sites[Place]))
      continue;
    const llvm::BasicBlock *Block = Code.Sites[Place].Inst->getParent();
    const auto [Known, IsNew] = Open.try_emplace(Block);
    if (IsNew)
      Known->second = IsOpen(Block);
    if (Known->second)
      Missed.push_back(Place);
  }
  return Missed;
}

} // namespace smem
