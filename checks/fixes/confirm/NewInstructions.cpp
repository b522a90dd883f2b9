#include "checks/fixes/confirm/NewInstructions.h"
#include "checks/explore/values/Scenario.h"
#include "checks/kernel/convergence/Convergence.h"
#include "checks/model/DebugPlaces.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace smem::fixes {

/// Threads that have left hold up no barrier. Only a kernel's own text can count on that, since the
/// author of a helper's caller never agreed to it.
static bool allArrive(const Arrival &Threads, bool IsInKernel) {
  return Threads.Splits == 0 || (Threads.OthersExit && IsInKernel);
}

static bool isConvergent(const Instruction &Barrier, bool IsInKernel, Convergence &Threads) {
  const BasicBlock &Place = *Barrier.getParent();
  const Value *Mask = laneMaskOf(Barrier);
  if (!Mask)
    return allArrive(Threads.ofBlock(Place), IsInKernel);
  const auto *Fixed = dyn_cast<ConstantInt>(Mask);
  return allArrive(Threads.ofWarp(Place, Mask), IsInKernel && namesAllLanes(Mask)) ||
         (Fixed && Threads.lanesAt(Place) == static_cast<uint32_t>(Fixed->getZExtValue()));
}

bool areNewInstructionsSafe(const KernelCode &Code, ArrayRef<Launch> Launches, const Places &Edited,
                            bool EditsHelper) {
  DenseSet<const Instruction *> Added;
  std::vector<std::pair<const Instruction *, bool>> Barriers;
  bool HasCalls = false;
  bool HasNew = false;
  for (const Instruction &Inst : instructions(*Code.Subject->Body)) {
    HasCalls |= is_contained({Effect::Call, Effect::Unmodelled}, effectKindOf(Inst));
    const bool IsAtomic = isa<AtomicRMWInst, AtomicCmpXchgInst>(Inst);
    const bool IsBarrier =
        is_contained({Effect::Barrier, Effect::WarpSync, Effect::ClusterWait}, effectKindOf(Inst));
    if (!IsAtomic && !IsBarrier && !(Inst.isTerminator() && Inst.getNumSuccessors() > 1))
      continue;
    const CallStack Stack = callStackOf(Inst, *Code.Subject);
    const auto IsNew = [&](const Frame &Call) {
      return !Call.InLibrary && Edited.isNew(Call.Where);
    };
    if (none_of(Stack, IsNew))
      continue;
    HasNew = true;
    if (IsAtomic && Code.Pointers.mayBeLocal(Inst.getOperand(0)))
      return false;
    if (IsBarrier)
      Barriers.emplace_back(&Inst, IsNew(Stack.back()));
    if (IsBarrier || Stack.front().InLibrary)
      Added.insert(&Inst);
  }
  // The edit may be behind a recursive or an indirect call, where nothing can be told of it.
  if (!HasNew && HasCalls && EditsHelper)
    return false;
  if (Barriers.empty())
    return true;
  Convergence Threads(Code, blocksOf(Code, Launches), std::move(Added));
  return all_of(Barriers, [&](const auto &Barrier) {
    return isConvergent(*Barrier.first, /*IsInKernel=*/Barrier.second, Threads);
  });
}

} // namespace smem::fixes
