#include "checks/kernel/Effect.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include <bit>

namespace smem {

static constexpr llvm::StringLiteral EffectFunction = "smem.effect";

llvm::CallInst *emitEffect(llvm::IRBuilderBase &Builder, EffectSpec Spec,
                           llvm::ArrayRef<llvm::Value *> Operands, llvm::Type *Result) {
  llvm::SmallVector<llvm::Value *, 8> Arguments{Builder.getInt64(std::bit_cast<uint64_t>(Spec))};
  llvm::append_range(Arguments, Operands);
  auto *Signature = llvm::FunctionType::get(Result, Builder.getInt64Ty(), /*isVarArg=*/true);
  return Builder.CreateCall(
      Builder.GetInsertBlock()->getModule()->getOrInsertFunction(EffectFunction, Signature),
      Arguments);
}

std::optional<EffectSpec> effectOf(const llvm::Instruction &Inst) {
  const auto *Call = llvm::dyn_cast<llvm::CallInst>(&Inst);
  if (!Call || Call->getCalledOperand()->getName() != EffectFunction)
    return std::nullopt;
  return std::bit_cast<EffectSpec>(
      llvm::cast<llvm::ConstantInt>(Call->getArgOperand(0))->getZExtValue());
}

bool isCountedBarrier(const llvm::Instruction &Inst) {
  return effectKindOf(Inst) == Effect::Barrier &&
         Inst.getOperand(2) != llvm::Constant::getNullValue(Inst.getOperand(2)->getType());
}

} // namespace smem
