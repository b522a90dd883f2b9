#include "checks/frontend/lowering/PointerTables.h"
#include "checks/model/Markers.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ReplaceConstant.h"

using namespace llvm;

namespace smem {

static bool holdsSharedAddress(const Value *Part) {
  if (const auto *Global = dyn_cast<GlobalVariable>(Part))
    return Global->getAddressSpace() == SharedAddressSpace;
  return isa<ConstantExpr, ConstantAggregate>(Part) &&
         any_of(cast<Constant>(Part)->operand_values(), holdsSharedAddress);
}

void localizePointerTables(Function &Kernel) {
  for (GlobalVariable &Table : Kernel.getParent()->globals()) {
    if (!Table.isConstant() || !Table.hasInitializer() ||
        !holdsSharedAddress(Table.getInitializer()))
      continue;
    convertUsersOfConstantsToInstructions(&Table, &Kernel);
    const auto IsInKernel = [&](const Use &Named) {
      const auto *Inst = dyn_cast<Instruction>(Named.getUser());
      return Inst && Inst->getFunction() == &Kernel;
    };
    if (none_of(Table.uses(), IsInKernel))
      continue;
    IRBuilder<> Builder(&Kernel.getEntryBlock().front());
    Value *Local = Builder.CreateAlloca(Table.getValueType());
    Builder.CreateStore(Table.getInitializer(), Local);
    Table.replaceUsesWithIf(Builder.CreateAddrSpaceCast(Local, Table.getType()), IsInKernel);
  }
}

} // namespace smem
