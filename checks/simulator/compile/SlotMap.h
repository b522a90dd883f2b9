// Gives each IR value its registers, and each local and global variable its address.
#pragma once

#include "checks/kernel/Slice.h"
#include "checks/simulator/Program.h"
#include "llvm/ADT/DenseMap.h"
#include <map>

namespace llvm {
class Constant;
class DataLayout;
class GlobalVariable;
} // namespace llvm

namespace smem {

/// One scalar of a value. A vector, a structure or a very wide integer has several, which stand
/// in consecutive slots.
struct Leaf {
  uint64_t Offset;
  llvm::Type *Type;
};

llvm::SmallVector<Leaf, 4> leavesOf(llvm::Type *Whole, const llvm::DataLayout &Layout);

/// How many leaves come before the member that `Indices` name.
unsigned leavesBefore(llvm::Type *Whole, llvm::ArrayRef<unsigned> Indices,
                      const llvm::DataLayout &Layout);

class SlotMap {
public:
  SlotMap(Program &Output, const Slice &Kept);

  /// The first slot of a value. One outside the slice reads as `basis::Sliced`.
  Slot of(const llvm::Value *Operand);
  /// Whether the instruction needs no op, as its slots are another's or are set before the run.
  bool isFree(const llvm::Instruction &Inst) const;
  /// Whether an instruction of the slice uses its result.
  bool isRead(const llvm::Instruction &Inst) const;
  Slot fresh(unsigned Count = 1);
  Slot number(uint64_t Bits) { return constant({Bits}); }
  Slot constant(Value Known);
  unsigned countOf(llvm::Type *Whole) const { return leavesOf(Whole, Layout).size(); }
  void assign(const llvm::Value *Defined, Slot First) { Slots[Defined] = First; }

  const llvm::DataLayout &Layout;

private:
  Slot place(const llvm::Value *Operand);
  Slot placeInstruction(const llvm::Instruction &Inst);
  Slot placeAll(llvm::ArrayRef<Value> Known);
  void flatten(const llvm::Constant &Whole, llvm::SmallVectorImpl<Value> &Scalars);
  Value evaluate(const llvm::Constant &Scalar);
  Value addressOf(const llvm::GlobalVariable &Global);
  Value allocateLocal(uint64_t Size, uint64_t Alignment);

  Program &Output;
  const Slice &Kept;
  llvm::DenseMap<const llvm::Value *, Slot> Slots;
  llvm::DenseMap<const llvm::GlobalVariable *, Value> Globals;
  llvm::DenseMap<std::tuple<uint64_t, Taints, OriginId>, Slot> Constants;
  std::map<uint64_t, Slot> Specials;
  uint64_t NextBuffer;
  uint64_t LargeLocals = 0;
};

} // namespace smem
