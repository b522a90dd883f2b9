#include "checks/fixes/source/KernelFlow.h"
#include "checks/explore/values/Scenario.h"
#include "checks/model/DebugPlaces.h"
#include "clang/AST/ASTContext.h"
#include "llvm/IR/InstIterator.h"

namespace smem::fixes {

bool KernelFlow::isInStatement(const llvm::Instruction &Inst, const Gap &Place) {
  if (!Inst.getDebugLoc() || llvm::isa<llvm::PHINode, llvm::AllocaInst>(Inst) || !Place.next())
    return false;
  const auto [Entry, IsNew] = Frames.try_emplace(Inst.getDebugLoc().getAsMDNode());
  if (IsNew) {
    const CallStack Stack = callStackOf(Inst, *Code->Subject);
    for (auto Call = Stack.rbegin(); Call != Stack.rend() && !Call->InLibrary; ++Call)
      Entry->second.push_back(Source.find(Call->Where));
  }
  llvm::ArrayRef<clang::SourceLocation> Rest = Entry->second;
  const auto Enters = [&](const clang::Stmt &Node) {
    return !Rest.empty() &&
           covers(Place.ast().getSourceManager(), Node.getSourceRange(), Rest.consume_front());
  };
  for (size_t Size = 2; Size <= Place.Block.size(); ++Size)
    if (endsInBody(llvm::ArrayRef(Place.Block).take_front(Size)) &&
        !Enters(*Place.Block[Size - 2].Node))
      return false;
  return Enters(*Place.next());
}

const llvm::Instruction *KernelFlow::firstOf(const Gap &Place) {
  for (const llvm::Instruction &Inst : llvm::instructions(*Code->Subject->Body))
    if (isInStatement(Inst, Place))
      return &Inst;
  return nullptr;
}

const llvm::Instruction *KernelFlow::instructionAfter(const Gap &Place) {
  for (Gap Next = Place; Next.next(); ++Next.Index)
    if (const llvm::Instruction *First = firstOf(Next))
      return First;
  return nullptr;
}

const llvm::BasicBlock *KernelFlow::blockAt(const Gap &Place) {
  const llvm::Instruction *Near = instructionAfter(Place);
  for (size_t Index = Place.Index; !Near && Index-- > 0;)
    Near = firstOf(Place.at(Index));
  return Near ? Near->getParent() : nullptr;
}

std::vector<const Site *> KernelFlow::sitesOf(const Gap &Place) {
  std::vector<const Site *> Own;
  for (const Site &Each : Code->Sites)
    if (isInStatement(*Each.Inst, Place))
      Own.push_back(&Each);
  return Own;
}

Convergence &KernelFlow::threads() {
  if (!Threads) {
    AdmittedBlocks Blocks = blocksOf(*Code, *Witness.Source);
    if (Witness.Source->Site.empty())
      Blocks.Typical = {Witness.Values.Block};
    Threads.emplace(*Code, std::move(Blocks));
  }
  return *Threads;
}

} // namespace smem::fixes
