#include "checks/prover/Accesses.h"
#include "checks/solver/FixedWidth.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace smem {

static bool isListed(const Site &Place) {
  return is_contained(
      {Effect::Nothing, Effect::Wide, Effect::CopyAsync, Effect::MatrixRows, Effect::MatrixTile},
      Place.Spec.Kind);
}

bool hasUnlistedAccesses(const KernelCode &Code) {
  return any_of(Code.Sites, [](const Site &Place) {
    return is_contained({Effect::Unmodelled, Effect::ClusterArrive, Effect::ClusterWait},
                        Place.Spec.Kind) ||
           (Place.MayBeShared && !isListed(Place));
  });
}

/// `Access` has its address. This gives the rest, as terms of its block.
static void addShape(SymbolicThread &Thread, SymbolicAccess &Access) {
  const Instruction &Inst = *Access.Place->Inst;
  const EffectSpec Spec = Access.Place->Spec;
  TermTable &Table = Thread.Table;
  const auto Operand = [&](unsigned Index) {
    return Thread.asUnsigned(*Inst.getOperand(Index + 1), *Inst.getParent());
  };
  Term Alignment = Table.constant(1);
  if (Spec.Kind == Effect::Wide || Spec.Kind == Effect::CopyAsync) {
    Access.Size = Operand(Spec.Kind == Effect::Wide ? 1 : 2);
    Alignment = Operand(2);
  } else if (Spec.Kind == Effect::MatrixRows) {
    Access.Size = Alignment = Table.constant(RowBytes);
    Access.Runs = Thread.Lane < Spec.Immediate;
  } else if (Spec.Kind == Effect::MatrixTile) {
    // Which lane moves which element is not specified, so each takes one line.
    const auto Tile = std::bit_cast<TileShape>(Spec.Immediate);
    const uint32_t Bytes = Tile.LineElements * Tile.ElementBits / 8;
    Access.IsAligned =
        isZero(remainder(Access.Address, Number(Tile.ElementBits > 8 ? TileAlignment : 1)));
    Access.Address =
        Access.Address + quotient(Thread.Lane * Operand(1) * Tile.ElementBits, Number(8));
    Access.Size = Table.constant(Bytes);
    Alignment = Table.constant(std::min(RowBytes, Bytes));
    Access.Runs = Thread.Lane < Tile.Lines;
  } else if (isa<MemIntrinsic>(Inst)) {
    Access.Size = Operand(1);
    Access.Runs = Access.Size >= 1;
  } else {
    const bool IsPlain = isa<LoadInst, StoreInst>(Inst);
    Type *Accessed = IsPlain ? getLoadStoreType(&Inst) : Inst.getOperand(1)->getType();
    const auto Bytes = static_cast<int64_t>(Inst.getDataLayout().getTypeStoreSize(Accessed));
    Access.Size = Table.constant(Bytes);
    if (!Access.Place->IsPartOfWide)
      Alignment = Table.constant(static_cast<int64_t>(neededAlignment(
          IsPlain ? getLoadStoreAlignment(&Inst).value() : LargestAlignment, Bytes)));
  }
  Access.IsAligned = Access.IsAligned && isZero(remainder(Access.Address, Alignment));
}

std::vector<SymbolicAccess> accessesOf(SymbolicThread &Thread) {
  const KernelCode &Code = Thread.Code;
  const Term Always = Thread.Table.constant(1);
  std::vector<SymbolicAccess> All;
  for (const Site &Place : Code.Sites) {
    if (!Place.MayBeShared || !isListed(Place))
      continue;
    const BasicBlock &Block = *Place.Inst->getParent();
    const MemoryUse Use = memoryUseOf(*Place.Inst);
    const bool IsAtomic = isa<AtomicRMWInst, AtomicCmpXchgInst>(Place.Inst);
    for (const bool Writes : {false, true}) {
      const Value *Pointer = Writes ? Use.Writes : Use.Reads;
      const bool IsSurelyShared =
          Use.IsAlwaysShared && (Writes || Place.Spec.Kind != Effect::CopyAsync);
      if (!Pointer || (IsAtomic && !Writes) ||
          !(IsSurelyShared || Code.Pointers.mayBeShared(Pointer)))
        continue;
      SymbolicAccess Access{.Place = &Place,
                            .Kind = IsAtomic ? AccessKind::Atomic
                                    : Writes ? AccessKind::Write
                                             : AccessKind::Read,
                            .Runs = Always,
                            .Address = Thread.asSigned(*Pointer, Block),
                            .IsAligned = Always};
      addShape(Thread, Access);
      for (Term *Part : {&Access.Runs, &Access.Address, &Access.Size, &Access.IsAligned})
        *Part = Thread.Paths.inSomeRound(*Part, Block);
      Access.Runs = Access.Runs && Thread.Paths.runs(Block);
      if (!IsSurelyShared &&
          (Code.Pointers.mayBeGlobal(Pointer) || Code.Pointers.mayBeLocal(Pointer)))
        Access.Runs = Access.Runs && Thread.isShared(Access.Address);
      if (!Access.Runs.isFalse())
        All.push_back(Access);
    }
  }
  return All;
}

} // namespace smem
