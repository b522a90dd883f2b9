#include "checks/kernel/GlobalStores.h"
#include "checks/kernel/KernelCode.h"
#include "checks/kernel/MemoryUse.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace smem {

/// Stand in a `Buffer` for the offset: the argument itself, and any pointer read from its buffer.
static constexpr int64_t Direct = -1;
static constexpr int64_t Indirect = -2;
static constexpr unsigned MaxIndirections = 4;

GlobalStores::GlobalStores(const KernelCode &Code) : Code(Code) {
  for (const Site &Place : Code.Sites)
    if (const MemoryUse Use = memoryUseOf(*Place.Inst);
        Use.Writes && !usesMbarrier(Place.Spec.Kind) && Code.Pointers.mayBeGlobal(Use.Writes) &&
        !(Use.IsAlwaysShared && Place.Spec.Kind != Effect::BulkCopy))
      Stores.emplace_back(Place.Inst, buffersOf(Use.Writes));
  for (const BasicBlock *Block : ReversePostOrderTraversal<const Function *>(&*Code.Subject->Body))
    Order.try_emplace(Block, Order.size());
}

/// The values that a pointer, or an address held as an integer, is a copy or an offset of.
static SmallVector<const Value *, 2> sourcesOf(const Value &Pointer) {
  const auto *Inst = dyn_cast<Instruction>(&Pointer);
  if (Inst && effectKindOf(*Inst) == Effect::Carve)
    return {Inst->getOperand(1)};
  if (isa<PHINode, SelectInst>(Pointer))
    return to_vector_of<const Value *, 2>(
        drop_begin(Inst->operand_values(), isa<SelectInst>(Pointer) ? 1 : 0));
  const unsigned Opcode = Operator::getOpcode(&Pointer);
  if (Opcode == Instruction::GetElementPtr || Instruction::isCast(Opcode) ||
      (Opcode == Instruction::Add && isa<ConstantInt>(cast<User>(Pointer).getOperand(1))))
    return {cast<User>(Pointer).getOperand(0)};
  return {};
}

GlobalStores::Buffers GlobalStores::buffersOf(const Value *Pointer, unsigned Depth) {
  Buffers Found;
  SmallSetVector<const Value *, 8> Met;
  Met.insert(Pointer);
  for (size_t Next = 0; Next != Met.size(); ++Next) {
    const Value *Source = Met[Next];
    if (const auto Earlier = sourcesOf(*Source); !Earlier.empty()) {
      Met.insert_range(Earlier);
    } else if (isa<llvm::Argument, GlobalVariable>(Source)) {
      Found.emplace_back(Source, Direct);
    } else if (const auto *Load = dyn_cast<LoadInst>(Source); Load && Depth < MaxIndirections) {
      int64_t Offset = 0;
      const auto *Holder = dyn_cast<llvm::Argument>(GetPointerBaseWithConstantOffset(
          Load->getPointerOperand(), Offset, Load->getDataLayout()));
      if (Holder && Holder->hasByValAttr()) {
        Found.emplace_back(Holder, Offset);
        continue;
      }
      const Buffers Tables = buffersOf(Load->getPointerOperand(), Depth + 1);
      if (Tables.empty())
        return {};
      for (const Buffer &Table : Tables)
        Found.emplace_back(Table.first, Indirect);
    } else if (!isa<ConstantData>(Source)) {
      return {};
    }
  }
  return Found;
}

bool GlobalStores::mayPrecede(const Instruction &Store, const Instruction &Load) const {
  const BasicBlock *From = Store.getParent();
  const BasicBlock *To = Load.getParent();
  const Loop *Around = Code.Loops.getLoopFor(From);
  // Only a barrier of the whole block keeps the threads at one place in the code.
  return Code.OrdersPartOfBlock || (Around && Around->getOutermostLoop()->contains(To)) ||
         (From == To ? Store.comesBefore(&Load) : Order.lookup(From) < Order.lookup(To));
}

/// Where the buffers are not known, results of floating arithmetic are not read back as integers.
static bool mayHaveSameType(const Instruction &Store, const Instruction &Load) {
  return !isa<StoreInst>(Store) || !isa<LoadInst>(Load) ||
         Store.getOperand(0)->getType()->isFPOrFPVectorTy() == Load.getType()->isFPOrFPVectorTy();
}

std::vector<const Instruction *> GlobalStores::takeThoseReadBy(const Instruction &Load) {
  std::vector<const Instruction *> Taken;
  if (Stores.empty())
    return Taken;
  const Buffers Read = buffersOf(memoryUseOf(Load).Reads);
  std::erase_if(Stores, [&](const auto &Entry) {
    const auto &[Store, Written] = Entry;
    const bool MayAlias =
        Read.empty() || Written.empty()
            ? mayHaveSameType(*Store, Load)
            : any_of(Written, [&](const Buffer &Each) { return is_contained(Read, Each); });
    if (!MayAlias || !mayPrecede(*Store, Load))
      return false;
    Taken.push_back(Store);
    return true;
  });
  return Taken;
}

} // namespace smem
