#include "checks/kernel/convergence/LaneValues.h"
#include "checks/kernel/Effect.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace smem {

bool LaneValues::Result::agreesInEachWarp() const {
  for (size_t Thread = 0; Thread < ByThread.size(); ++Thread)
    if (ByThread[Thread] != ByThread[Thread - Thread % WarpSize])
      return false;
  return !ByThread.empty();
}

static std::optional<uint64_t> specialValue(EffectSpec Spec, const Dim3 &Block, uint32_t Thread) {
  switch (Spec.Variant) {
  case Mode::ThreadIndex:
    return coordinatesOf(Thread, Block)[Spec.Immediate];
  case Mode::BlockShape:
    return Block[Spec.Immediate];
  case Mode::Lane:
    return Thread % WarpSize;
  default:
    return std::nullopt;
  }
}

LaneValues::Result LaneValues::compute(const Instruction &Inst) {
  Result Computed;
  if (const auto Spec = effectOf(Inst); Spec && specialValue(*Spec, Block, 0)) {
    for (uint32_t Thread = 0; Thread < volume(Block); ++Thread)
      Computed.ByThread.push_back(
          ConstantInt::get(Inst.getType(), specialValue(*Spec, Block, Thread).value_or(0)));
    return Computed;
  }
  if (!isa<BinaryOperator, CastInst, ICmpInst, SelectInst>(Inst))
    return {};
  SmallVector<const Result *, 3> Operands;
  for (const Value *Operand : Inst.operand_values()) {
    if (Operands.emplace_back(&of(*Operand))->ByThread.empty())
      return {};
    Computed.IsSampled |= Operands.back()->IsSampled;
  }
  // Samples may all lie on one side of a comparison that other values would put inside a warp.
  if (isa<ICmpInst>(Inst) && Computed.IsSampled &&
      !all_of(Operands, std::mem_fn(&Result::agreesInEachWarp)))
    return {};
  SmallVector<Constant *, 3> Previous;
  Constant *Folded = nullptr;
  for (size_t Thread = 0; Thread < volume(Block); ++Thread) {
    SmallVector<Constant *, 3> Own;
    for (const Result *Operand : Operands)
      Own.push_back(Operand->ByThread[Thread]);
    if (Own != std::exchange(Previous, Own))
      Folded = ConstantFoldInstOperands(&Inst, Own, Inst.getDataLayout());
    if (!isa_and_present<ConstantInt>(Folded))
      return {};
    Computed.ByThread.push_back(Folded);
  }
  return Computed;
}

const LaneValues::Result &LaneValues::of(const Value &Number) {
  const auto [Entry, IsNew] = Known.try_emplace(&Number);
  Result &Computed = Entry->second;
  if (!IsNew || !Number.getType()->isIntegerTy())
    return Computed;
  if (const auto *Fixed = dyn_cast<ConstantInt>(&Number))
    Computed.ByThread.assign(volume(Block), ConstantInt::get(Number.getType(), Fixed->getValue()));
  else if (const auto *Inst = dyn_cast<Instruction>(&Number))
    Computed = compute(*Inst);
  if (Computed.ByThread.empty() && !Divergent.contains(&Number)) {
    // Odd, so that none is a multiple of a warp by chance, and all different after the first.
    const APInt Picked(64, 1 + size_t{2} * Sample * Known.size());
    Computed.ByThread.assign(
        volume(Block),
        ConstantInt::get(Number.getType(),
                         Picked.zextOrTrunc(Number.getType()->getIntegerBitWidth())));
    Computed.IsSampled = true;
  }
  return Computed;
}

} // namespace smem
