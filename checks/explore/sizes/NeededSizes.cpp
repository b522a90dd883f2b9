#include "checks/explore/sizes/NeededSizes.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace smem {

/// A bound that is further above what the witness touched has missed a guard.
static constexpr int64_t MaxWaste = 2;

static const Footprint::Extent *findExtent(const Footprint &Touched, StringRef Name,
                                           const Location &Where) {
  const auto Found = find_if(Touched.Extents, [&](const Footprint::Extent &Extent) {
    return Extent.Through.Name == Name && Extent.Through.Where == Where;
  });
  return Found == Touched.Extents.end() ? nullptr : &*Found;
}

/// Null if the instruction does not give it as a number.
static const Value *sizeOf(const Instruction &Access) {
  if (const auto *Block = dyn_cast<MemIntrinsic>(&Access))
    return Block->getLength();
  if (is_contained({Effect::CopyAsync, Effect::BulkCopy}, effectKindOf(Access)))
    return Access.getOperand(3);
  if (isa<CallInst>(Access))
    return nullptr;
  Type *Accessed = isa<LoadInst>(Access)    ? Access.getType()
                   : isa<StoreInst>(Access) ? Access.getOperand(0)->getType()
                                            : Access.getOperand(1)->getType();
  return ConstantInt::get(Type::getInt64Ty(Access.getContext()),
                          Access.getDataLayout().getTypeStoreSize(Accessed));
}

NeededSizes::NeededSizes(const Evidence &Witness, const std::shared_ptr<const KernelCode> &Code)
    : Witness(Witness), Code(*Code), Touched(measureFootprint(Code, Witness.Values)),
      Known(Witness), Bounds(*Code, Known) {}

std::optional<NeededSizes::Address> NeededSizes::trace(const Value &Pointer) {
  const Kernel &Subject = *Code.Subject;
  for (const SharedVariable &Variable : Subject.Variables)
    if (Variable.Global == &Pointer)
      return Address{findExtent(*Touched, Variable.Name, Variable.Where)};
  const auto *Step = dyn_cast<Operator>(&Pointer);
  const auto *Inst = dyn_cast<Instruction>(&Pointer);
  const EffectSpec Spec = Inst ? effectOf(*Inst).value_or(EffectSpec()) : EffectSpec();
  const bool IsCarving = Spec.Kind == Effect::Carve;
  if (!Step || (!IsCarving && !isa<GEPOperator>(Step) && !Instruction::isCast(Step->getOpcode())))
    return std::nullopt;
  std::optional<Address> Found = trace(*Step->getOperand(IsCarving ? 1 : 0));
  if (!Found)
    return std::nullopt;
  if (const CarvingLocal *Local = IsCarving ? &Subject.Carvings[Spec.Immediate] : nullptr)
    if (const Footprint::Extent *Own = findExtent(*Touched, Local->Name, Local->Where))
      return Address{Own, Starts[Own] = Found->Offset, Found->Offset};
  if (const auto *Element = dyn_cast<GEPOperator>(Step)) {
    const std::optional<Polynomial> Own = Bounds.offsetOf(*Element, Subject.Body->getDataLayout());
    if (!Own)
      return std::nullopt;
    Found->Offset = Found->Offset + *Own;
  }
  return Found;
}

std::optional<Polynomial> NeededSizes::furthestEnd(unsigned Variable, Filter Counts,
                                                   bool FromStart) {
  const PointsTo::Object Storage =
      Code.Pointers.of(Code.Subject->Variables[Variable].Global).front();
  std::vector<Polynomial> Ends;
  for (const Site &Place : Code.Sites) {
    if (Place.Spec.Kind == Effect::Unmodelled ||
        (Place.Spec.Kind == Effect::Call && Place.MayBeShared))
      return std::nullopt;
    for (const Value *Pointer : Code.sharedPointersOf(memoryUseOf(*Place.Inst))) {
      const PointsTo::Objects Targets = Code.Pointers.of(Pointer);
      if (!Place.isSharedAccess() || (!Targets.empty() && !is_contained(Targets, Storage)))
        continue;
      const std::optional<Address> At = trace(*Pointer);
      if (At && !Counts(*At))
        continue;
      const Value *Size = sizeOf(*Place.Inst);
      const auto End = At && Size ? Bounds.upperBound(At->Offset - (FromStart ? At->Start : 0) +
                                                          Bounds.polynomialOf(*Size),
                                                      *Place.Inst->getParent())
                                  : std::nullopt;
      if (!End)
        return std::nullopt;
      Ends.push_back(*End);
    }
  }
  // Two that cannot be compared may both be below a third, so the largest goes first.
  std::ranges::sort(Ends, std::greater(),
                    [&](const Polynomial &End) { return Known.atWitness(End); });
  std::optional<Polynomial> Furthest = Ends.empty() ? std::nullopt : std::optional(Ends.front());
  for (const Polynomial &End : Ends)
    Furthest = Furthest ? Known.larger(*Furthest, End) : std::nullopt;
  return Furthest;
}

static bool leavesNothingOpen(const Evidence &Witness, const Footprint &Touched) {
  const Launch &Source = *Witness.Source;
  const auto IsFixed = [](const HostValue &Given) { return Given.Value.asConstant().has_value(); };
  return !Touched.RestsOnOpenValues && !Source.Site.empty() && all_of(Source.Block, IsFixed) &&
         all_of(zip(Witness.Subject->Fields, Witness.Values.Fields), [&](const auto &Pair) {
           const Argument *Passed = Source.argumentFor(std::get<0>(Pair));
           return std::get<1>(Pair).Guessed || !Passed || IsFixed(Passed->Given);
         });
}

std::optional<SizeFormula> NeededSizes::formulaFor(std::optional<Polynomial> Bytes,
                                                   const Partition &Unit, int64_t Measured) {
  if (Bytes &&
      (Known.atWitness(*Bytes) < Measured || Known.atWitness(*Bytes) > MaxWaste * Measured))
    Bytes.reset();
  if (!Bytes && leavesNothingOpen(Witness, *Touched))
    Bytes = Measured;
  if (!Bytes)
    return std::nullopt;
  const auto Size = static_cast<int64_t>(Unit.ElementSize);
  Polynomial Count = Known.quotient(*Bytes + (Size - 1), Size);
  // `tile[y * 16 + x]` ends at `16 * y + x - 16`, which nobody would write for a fixed block.
  const bool IsContrived = any_of(Count.Terms, [](const auto &Term) { return Term.second < -1; }) ||
                           2 * Count.constantTerm() > Known.atWitness(Count);
  if (IsContrived || !Known.spell(Count))
    Count = Known.underLaunch(Count);
  const auto Terms = Known.spell(Count);
  if (!Terms)
    return std::nullopt;
  return SizeFormula{*Terms, Size == 1 ? "" : Unit.ElementType};
}

std::optional<SizeFormula> NeededSizes::elementsOf(const Partition &Through) {
  const Footprint::Extent *Own =
      Touched ? findExtent(*Touched, Through.Name, Through.Where) : nullptr;
  if (!Own)
    return std::nullopt;
  const auto IsOwn = [&](const Address &At) { return At.Within == Own; };
  return formulaFor(furthestEnd(Through.Variable, IsOwn, /*FromStart=*/true), Through,
                    Own->End - Own->Through.Start);
}

/// Each partition is charged with the bytes up to the next one's start.
std::vector<SizeFormula> NeededSizes::byPartition(const Polynomial &Total) {
  std::map<int64_t, const Footprint::Extent *> ByStart;
  for (const Footprint::Extent &Extent : Touched->Extents)
    if (Witness.Subject->Variables[Extent.Through.Variable].IsDynamic)
      if (const Footprint::Extent *&Longest = ByStart[Extent.Through.Start];
          !Longest || Longest->End < Extent.End)
        Longest = &Extent;
  std::vector<SizeFormula> Parts;
  Polynomial Done;
  for (auto It = ByStart.begin(); It != ByStart.end(); ++It) {
    const Polynomial End = std::next(It) == ByStart.end() ? Total : Starts[std::next(It)->second];
    const Polynomial Bytes = End - std::exchange(Done, End);
    const auto Part = Known.lastVariableIn(Bytes).first || Known.atWitness(Bytes) <= 0
                          ? std::nullopt
                          : formulaFor(Bytes, It->second->Through, Known.atWitness(Bytes));
    if (!Part)
      return {};
    Parts.push_back(*Part);
  }
  return Parts;
}

std::vector<SizeFormula> NeededSizes::dynamicBytes() {
  if (!Touched || Touched->DynamicBytes == 0)
    return {};
  const Partition &First = find_if(Touched->Extents, [&](const Footprint::Extent &Extent) {
                             return Witness.Subject->Variables[Extent.Through.Variable].IsDynamic;
                           })->Through;
  const auto Measured = static_cast<int64_t>(Touched->DynamicBytes);
  const std::optional<Polynomial> Total =
      furthestEnd(First.Variable, [](const Address &) { return true; }, /*FromStart=*/false);
  if (Total && Known.atWitness(*Total) <= MaxWaste * Measured)
    if (std::vector<SizeFormula> Parts = byPartition(*Total); !Parts.empty())
      return Parts;
  const std::optional<SizeFormula> Whole = formulaFor(Total, First, Measured);
  return Whole ? std::vector{*Whole} : std::vector<SizeFormula>();
}

} // namespace smem
