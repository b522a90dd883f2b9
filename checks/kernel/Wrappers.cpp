#include "checks/kernel/Wrappers.h"
#include "checks/model/DebugPlaces.h"
#include "checks/model/Markers.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace smem {

DebugPlaces placesOfInlinePtx(const Function &Body) {
  DebugPlaces Places;
  for (const Instruction &Inst : instructions(Body))
    if (const auto *Call = dyn_cast<CallInst>(&Inst);
        Call && Call->isInlineAsm() && Call->getDebugLoc())
      Places.insert(Call->getDebugLoc());
  return Places;
}

void markWrappers(const KernelCode &Code, const DebugPlaces &InlinePtx) {
  if (InlinePtx.empty())
    return;
  // A function that both waits and touches data decides their order, and so is no mere wrapper.
  std::array<DebugPlaces, 2> CallsThat;
  for (const Site &Place : Code.Sites) {
    const bool Waits = is_contained({Effect::Barrier, Effect::MbarrierWait}, Place.Spec.Kind);
    if (Waits || (Place.isSharedAccess() && !Place.isSync()))
      for (const DILocation *At = Place.Inst->getDebugLoc(); At; At = At->getInlinedAt())
        CallsThat[Waits].insert(At->getInlinedAt());
  }
  const Kernel &Subject = *Code.Subject;
  DenseMap<const DIFile *, bool> AreHeaders;
  const auto IsWrapper = [&](const DILocation &At) {
    const auto [Entry, IsNew] = AreHeaders.try_emplace(At.getFile());
    if (IsNew && At.getFile())
      Entry->second = !is_contained({Subject.MainFile, Subject.Where.File}, pathOf(*At.getFile()));
    return Entry->second && At.getInlinedAt() &&
           !(CallsThat[0].contains(At.getInlinedAt()) && CallsThat[1].contains(At.getInlinedAt()));
  };
  for (const Site &Place : Code.Sites) {
    DILocation *Caller = Place.Inst->getDebugLoc();
    if (!InlinePtx.contains(Caller))
      continue;
    while (IsWrapper(*Caller))
      Caller = Caller->getInlinedAt();
    const_cast<Instruction *>(Place.Inst)
        ->setMetadata(WrapperCallerNote, MDNode::get(Caller->getContext(), Caller));
  }
}

} // namespace smem
