#include "checks/explore/sizes/Rows.h"
#include "checks/explore/sizes/IndexBounds.h"
#include "checks/kernel/MemoryUse.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace smem {

/// The counter and the bound of a loop that goes on `while (counter < bound)`; else null.
static std::pair<const Value *, const Value *> testOf(const Loop &Around) {
  const auto *Branch = dyn_cast<BranchInst>(Around.getHeader()->getTerminator());
  const auto *Test =
      Branch && Branch->isConditional() ? dyn_cast<ICmpInst>(Branch->getCondition()) : nullptr;
  if (!Test || !ICmpInst::isLT(Test->getPredicate()) || !Around.contains(Branch->getSuccessor(0)) ||
      Around.contains(Branch->getSuccessor(1)) || !Around.isLoopInvariant(Test->getOperand(1)))
    return {};
  return {Test->getOperand(0), Test->getOperand(1)};
}

/// From the start of its buffer.
static Polynomial offsetOf(const Value &Pointer, IndexBounds &Indices, const DataLayout &Layout) {
  const Value *Bare = Pointer.stripPointerCasts();
  if (const auto *Inst = dyn_cast<Instruction>(Bare); Inst && effectKindOf(*Inst) == Effect::Carve)
    return offsetOf(*Inst->getOperand(1), Indices, Layout);
  const auto *Element = dyn_cast<GEPOperator>(Bare);
  return Element ? offsetOf(*Element->getPointerOperand(), Indices, Layout) +
                       Indices.offsetOf(*Element, Layout).value_or(0)
                 : 0;
}

static std::optional<unsigned> asAtom(const Polynomial &Sum) {
  if (Sum.Terms.size() != 1 || Sum.Terms.begin()->first.size() != 1 ||
      Sum.Terms.begin()->second != 1)
    return std::nullopt;
  return Sum.Terms.begin()->first.front();
}

/// Whether `Offset` is `stride * (row * capacity + counter)` and what is less than a stride.
static bool walksRow(const Polynomial &Offset, unsigned Counter, unsigned Capacity) {
  const Polynomial Stride = Offset.coefficientOf(Counter);
  if (Offset.IsLost || Stride.Terms.size() != 1 || Stride.Terms.begin()->second <= 0 ||
      is_contained(Stride.Terms.begin()->first, Capacity))
    return false;
  const auto &[StrideAtoms, StrideFactor] = *Stride.Terms.begin();
  bool HasRows = false;
  for (const auto &[Atoms, Factor] : Offset.Terms) {
    if (Atoms.empty() || is_contained(Atoms, Counter))
      continue;
    const bool IsInStrides =
        std::ranges::includes(Atoms, StrideAtoms) && Factor % StrideFactor == 0;
    // Anything else that moves along the row leaves the counter less than all of it.
    if (IsInStrides != is_contained(Atoms, Capacity))
      return false;
    HasRows |= IsInStrides;
  }
  return HasRows;
}

std::vector<RowWalk> findRowWalks(const KernelCode &Code, const Evidence &Under) {
  Atoms Known(Under);
  IndexBounds Indices(Code, Known);
  std::vector<RowWalk> Walks;
  for (const Loop *Around : Code.Loops.getLoopsInPreorder()) {
    const auto Inside = make_filter_range(
        Code.Sites, [&](const Site &Place) { return Around->contains(Place.Inst); });
    const auto [Counter, Length] = testOf(*Around);
    if (!Counter || none_of(Inside, std::mem_fn(&Site::isSharedAccess)))
      continue;
    const std::optional<unsigned> Along = asAtom(Indices.polynomialOf(*Counter));
    for (const Site &Place : Inside) {
      const MemoryUse Use = memoryUseOf(*Place.Inst);
      for (const Value *Pointer : {Use.Reads, Use.Writes}) {
        if (!Along || !Pointer || !Pointer->getType()->isPointerTy() ||
            Code.Pointers.mayBeShared(Pointer) || !Code.Pointers.mayBeGlobal(Pointer))
          continue;
        const Polynomial Offset = offsetOf(*Pointer, Indices, Place.Inst->getDataLayout());
        for (size_t Field = 0; Field < Code.Subject->Fields.size(); ++Field)
          if (walksRow(Offset, *Along, asAtom(Known.field(Field)).value_or(*Along)))
            Walks.push_back({Around, Length, Field, Place.Inst});
      }
    }
  }
  return Walks;
}

} // namespace smem
