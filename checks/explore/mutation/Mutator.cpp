#include "checks/explore/mutation/Mutator.h"
#include "checks/explore/values/Scenario.h"
#include "checks/kernel/KernelCode.h"
#include "checks/simulator/ScalarFunctions.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace smem {

static constexpr int64_t Integers[] = {-1, 0,  0,  1,   1,   2,   3,    4,    7,    8,    16,
                                       32, 33, 64, 100, 128, 256, 1000, 1024, 2048, 4096, 16384};
static constexpr double Reals[] = {0, 1, 1, -1, 0.5, -0.5, 0.01, 1e-6, 2, 10, 100, -100, 1e4};
static constexpr Fill Fills[] = {Fill::Small, Fill::Ascending, Fill::Medium,         Fill::Large,
                                 Fill::Zeros, Fill::Offsets,   Fill::OffsetsReversed};
/// Larger sizes make runs that do not end.
static constexpr int64_t LargestInteger = 1 << 20;
/// Some tests turn only if several things change together.
static constexpr size_t MaxChanges = 3;
/// One change in so many is of the whole fill, and as many of several real numbers.
static constexpr size_t FillOdds = 10;
static constexpr size_t MaxDoublings = 6;
static constexpr size_t MaxConstants = 12;
static constexpr uint64_t MaxElements = 16;
static constexpr uint64_t StepsPerSlicedInstruction = 20;

Mutator::Mutator(const KernelCode &Code, const BlockExpectations &Expected, const Launch &Source,
                 unsigned Seed)
    : Code(Code), Expected(Expected), Source(Source), Admitted(Source, NoSolver), Random(Seed) {}

std::vector<Mutator::Knob> Mutator::knobsAt(const Instruction &Inst) const {
  std::vector<Knob> Found;
  const auto AddUnknowns = [&](const HostValue &Given) {
    for (const unsigned Index : Given.Value.unknowns())
      Found.push_back({Knob::Unknown, Index});
  };
  for (const llvm::Value *Operand : Inst.operand_values()) {
    // A pointer that is only followed does the same whatever it is.
    if (Operand->getType()->isPointerTy() && !isa<ICmpInst, SelectInst, PHINode>(Inst))
      continue;
    const auto *Load = dyn_cast<LoadInst>(Operand);
    const std::optional<size_t> Field = anyFieldOf(Operand, *Code.Subject);
    if (!Field || (Load && Code.siteOf(*Load) != NoSite))
      continue;
    if (const smem::Argument *Passed = Source.argumentFor(Code.Subject->Fields[*Field]))
      AddUnknowns(Passed->Given);
    else
      Found.push_back({Knob::Setting, *Field});
  }
  if (const SiteId Place = Code.siteOf(Inst); Place != NoSite && !Inst.getType()->isPointerTy())
    if (const llvm::Value *From = memoryUseOf(Inst).Reads; From && Code.Pointers.mayBeGlobal(From))
      Found.push_back({Knob::Read, Place});
  if (const std::optional<EffectSpec> Spec = effectOf(Inst);
      Spec && Spec->Kind == Effect::Special) {
    if (Spec->Variant == Mode::BlockIndex)
      Found.push_back({Knob::BlockAxis, Spec->Immediate});
    if (Spec->Variant == Mode::BlockIndex || Spec->Variant == Mode::GridShape)
      AddUnknowns(Source.Grid[Spec->Immediate]);
    if (Spec->Variant == Mode::ThreadIndex || Spec->Variant == Mode::BlockShape)
      AddUnknowns(Source.Block[Spec->Immediate]);
  }
  return Found;
}

const Mutator::Sources &Mutator::sourcesOf(const Instruction *Test) {
  const auto [Entry, IsNew] = SourcesByTest.try_emplace(Test);
  if (!IsNew)
    return Entry->second;
  SetVector<Knob, std::vector<Knob>, std::set<Knob>> Knobs;
  SetVector<int64_t, std::vector<int64_t>> Constants;
  for (size_t Index = 0; !Test && Index < Source.Unknowns.size(); ++Index)
    Knobs.insert({Knob::Unknown, Index});
  for (const Instruction *Inst :
       Test ? instructionsBehind(Code, *Test) : std::vector<const Instruction *>()) {
    Knobs.insert_range(knobsAt(*Inst));
    for (const llvm::Value *Operand : Inst->operand_values())
      if (const auto *Number = dyn_cast<ConstantInt>(Operand);
          Number && isa<ICmpInst, SwitchInst>(Inst) && Constants.size() < MaxConstants &&
          Number->getValue().abs().ult(LargestInteger))
        Constants.insert(Number->getSExtValue());
  }
  SlicingSteps += Code.Subject->Body->getInstructionCount() * StepsPerSlicedInstruction;
  return Entry->second = {Knobs.takeVector(), Constants.takeVector()};
}

int64_t Mutator::integerLike(int64_t Old, const Candidate &Child, const Sources &Near) {
  const size_t Kind = below(6);
  if (Kind <= 1 && Old > 1 && Old < LargestInteger) {
    const size_t Doublings = 1 + below(MaxDoublings);
    return below(3) == 0 ? std::max<int64_t>(Old >> Doublings, 1)
                         : std::min(Old << Doublings, LargestInteger);
  }
  int64_t Model = LargestInteger;
  if (Kind <= 3 && !Near.Constants.empty())
    Model = earlyOneOf(Near.Constants);
  else if (Kind == 4 && !Child.Given.Numbers.empty())
    Model = oneOf(Child.Given.Numbers);
  return Model < LargestInteger && Model > -LargestInteger ? Model + oneOf(std::array{-1, 0, 0, 1})
                                                           : oneOf(Integers);
}

void Mutator::changeUnknown(Candidate &Child, size_t Index, const Sources &Near) {
  std::vector<int64_t> Numbers = Child.Given.Numbers;
  const Unknown &Range = Source.Unknowns[Index];
  const bool IsNarrow = Range.Min >= 0 && Range.Max - Range.Min < WarpSize;
  Numbers[Index] = IsNarrow ? Range.Min + static_cast<int64_t>(below(Range.Max - Range.Min + 1))
                            : integerLike(Numbers[Index], Child, Near);
  // The unknowns that a guard ties to this one go along with it.
  Numbers = Admitted.where(equalTo(HostExpr::unknown(Index), Numbers[Index])).rounded(Numbers);
  if (Admitted.allows(Numbers))
    Child.Given = withNumbers(Code, Expected, Source, Child.Given, Numbers);
}

void Mutator::changeSetting(Candidate &Child, size_t Index) {
  const ParameterField &Field = Code.Subject->Fields[Index];
  int64_t &Bits = Child.Given.Values.Fields[Index].Bits;
  if (Field.Kind == ScalarKind::Floating)
    Bits = static_cast<int64_t>(encodeFloat(oneOf(Reals), 8 * std::max(Field.Size, 2U)));
  else
    Bits = Field.Enumerators.empty() ? Bits == 0 : oneOf(Field.Enumerators);
}

/// How many numbers it reads at once. A copy moves words.
static uint64_t elementsOf(const Instruction &Read) {
  if (const auto *Vector = dyn_cast<FixedVectorType>(Read.getType()))
    return Vector->getNumElements();
  const auto *Copy = dyn_cast<MemTransferInst>(&Read);
  const auto *Bytes = Copy ? dyn_cast<ConstantInt>(Copy->getLength()) : nullptr;
  return Bytes ? Bytes->getZExtValue() / 4 : 1;
}

/// Input is settled by the first site that reads it, so all that read the same place must agree.
void Mutator::setRead(Candidate &Child, SiteId Place, const InputChoices &Words) const {
  const auto PlaceRead = [](const Site &Reader) {
    int64_t Offset = 0;
    const llvm::Value *Pointer = memoryUseOf(*Reader.Inst).Reads;
    if (Pointer)
      Pointer = GetPointerBaseWithConstantOffset(Pointer, Offset, Reader.Inst->getDataLayout());
    return std::tuple(Pointer, Offset, Reader.Inst->getType());
  };
  const auto Own = PlaceRead(Code.Sites[Place]);
  for (const auto [Index, Other] : enumerate(Code.Sites))
    if (Other.MayBeShared == Code.Sites[Place].MayBeShared && PlaceRead(Other) == Own)
      Child.Given.Values.InputWords[Index] = Words;
}

void Mutator::changeRead(Candidate &Child, SiteId Place, const Sources &Near) {
  const Instruction &Read = *Code.Sites[Place].Inst;
  InputChoices Words = Child.Given.Values.InputWords[Place];
  Words.resize(std::clamp<uint64_t>(elementsOf(Read), 1, MaxElements),
               Words.empty() ? InputChoice(Child.Input) : InputChoice(Words.front()));
  InputChoice &Word = Words[below(Words.size())];
  const auto *Old = std::get_if<int64_t>(&Word);
  if (below(4) == 0)
    Word = oneOf(Fills);
  else if (Read.getType()->isFPOrFPVectorTy())
    Word = oneOf(Reals);
  else
    Word = integerLike(Old ? *Old : 0, Child, Near);
  setRead(Child, Place, below(3) == 0 ? InputChoices{Word} : Words);
}

/// The parts of a vector or a matrix are read apart, and have to be plausible together.
void Mutator::changeReals(Candidate &Child, const Sources &Near) {
  const InputChoice Word = below(2) == 0   ? InputChoice(Fill::Medium)
                           : below(2) == 0 ? InputChoice(oneOf(Fills))
                                           : InputChoice(oneOf(Reals));
  for (const auto [Kind, Index] : ArrayRef(Near.Knobs).take_front(1 + below(2 * Near.Knobs.size())))
    if (Kind == Knob::Read && Code.Sites[Index].Inst->getType()->isFPOrFPVectorTy())
      Child.Given.Values.InputWords[Index] = {Word};
}

Candidate Mutator::mutate(Candidate Parent, const Instruction *Test) {
  const Sources &Near = sourcesOf(Test);
  const auto IsRead = [](const Knob &Each) { return Each.Kind == Knob::Read; };
  const bool ReadsInput = any_of(Near.Knobs, IsRead);
  for (size_t Changes = 1 + below(MaxChanges); Changes != 0; --Changes) {
    const size_t Draw = below(FillOdds);
    if (Near.Knobs.empty() || (ReadsInput && Draw == 0)) {
      Parent.Input = oneOf(Fills);
      continue;
    }
    if (Draw == 1)
      changeReals(Parent, Near);
    const auto [Kind, Index] = earlyOneOf(Near.Knobs);
    if (Kind == Knob::Unknown)
      changeUnknown(Parent, Index, Near);
    else if (Kind == Knob::Setting)
      changeSetting(Parent, Index);
    else if (Kind == Knob::Read)
      changeRead(Parent, Index, Near);
    else
      Parent.BlockIndex[Index] =
          oneOf(std::array<size_t, 4>{0, 1, below(Parent.Given.Values.Grid[Index]), UINT32_MAX});
  }
  return Parent;
}

} // namespace smem
