#include "checks/kernel/convergence/NeedlessBarrier.h"
#include "llvm/IR/CFG.h"

using namespace llvm;

namespace smem {
namespace {

/// What runs on one side of a barrier, up to the next.
struct Interval {
  DenseSet<PointsTo::Object> Read;
  DenseSet<PointsTo::Object> Written;
  bool Waits = false;     ///< For asynchronous work that may have started anywhere.
  bool IsUnknown = false; ///< It takes part in a protocol that is more than reads and writes.

  void add(const Site &Place, const KernelCode &Code) {
    const Effect Kind = Place.Spec.Kind;
    Waits |= Kind == Effect::WaitGroups;
    IsUnknown |= Kind == Effect::Unmodelled || Kind == Effect::Call ||
                 (Place.isSync() &&
                  !is_contained({Effect::WaitGroups, Effect::Commit, Effect::WarpSync}, Kind));
    const MemoryUse Use = memoryUseOf(*Place.Inst);
    for (const auto &[Pointer, Objects] : {std::pair(Use.Reads, &Read), {Use.Writes, &Written}}) {
      IsUnknown |= Pointer && Code.Pointers.of(Pointer).empty();
      for (const PointsTo::Object Target :
           Pointer ? Code.Pointers.of(Pointer) : PointsTo::Objects())
        if (!Code.Pointers.isLocal(Target))
          Objects->insert(Target);
    }
  }
};

Interval intervalBeside(const Instruction &Barrier, const Instruction &Added,
                        const KernelCode &Code, bool After) {
  Interval Found;
  DenseSet<const Instruction *> Seen;
  SmallVector<const Instruction *> Pending;
  const auto StepFrom = [&](const Instruction &Inst) {
    if (const Instruction *Next = After ? Inst.getNextNode() : Inst.getPrevNode())
      Pending.push_back(Next);
    else if (After)
      for (const BasicBlock *Block : successors(Inst.getParent()))
        Pending.push_back(&Block->front());
    else
      for (const BasicBlock *Block : predecessors(Inst.getParent()))
        Pending.push_back(&Block->back());
  };
  StepFrom(Barrier);
  while (!Pending.empty()) {
    const Instruction &Inst = *Pending.pop_back_val();
    const bool IsBarrier =
        effectKindOf(Inst) == Effect::Barrier && !isCountedBarrier(Inst) && &Inst != &Barrier;
    if (IsBarrier || (After && &Inst == &Added) || !Seen.insert(&Inst).second)
      continue;
    if (Code.siteOf(Inst) != NoSite && &Inst != &Barrier)
      Found.add(Code.Sites[Code.siteOf(Inst)], Code);
    if (&Inst != &Added)
      StepFrom(Inst);
  }
  return Found;
}

} // namespace

bool isNeedlessGiven(const Instruction &Barrier, const Instruction &Added, const KernelCode &Code) {
  const Interval Before = intervalBeside(Barrier, Added, Code, /*After=*/false);
  const Interval After = intervalBeside(Barrier, Added, Code, /*After=*/true);
  if (Before.IsUnknown || After.IsUnknown)
    return false;
  if (Before.Waits && (!After.Read.empty() || !After.Written.empty()))
    return false;
  return none_of(Before.Read,
                 [&](PointsTo::Object Source) { return After.Written.contains(Source); }) &&
         none_of(Before.Written, [&](PointsTo::Object Target) {
           return After.Read.contains(Target) ||
                  (Target == PointsTo::GlobalMemory && After.Written.contains(Target));
         });
}

} // namespace smem
