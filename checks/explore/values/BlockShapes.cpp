#include "checks/explore/values/BlockShapes.h"
#include "checks/kernel/KernelCode.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace smem {

/// Enough to take in the usual shapes after those that the kernel suggests.
static constexpr size_t MaxShapes = 12;
static constexpr size_t MaxNumbers = 16;

static bool comesFromThreadIndex(const llvm::Value *Operand, unsigned Depth = 0) {
  const auto *Inst = dyn_cast<Instruction>(Operand);
  if (!Inst || Depth > 6 || isa<PHINode, LoadInst>(Inst))
    return false;
  if (const auto Spec = effectOf(*Inst))
    return Spec->Variant == Mode::ThreadIndex;
  return any_of(Inst->operand_values(),
                [&](const llvm::Value *Part) { return comesFromThreadIndex(Part, Depth + 1); });
}

static bool findsWarpIndex(const Instruction &Inst) {
  using namespace PatternMatch;
  return (match(&Inst, m_IDiv(m_Value(), m_SpecificInt(WarpSize))) ||
          match(&Inst, m_Shr(m_Value(), m_SpecificInt(5)))) &&
         comesFromThreadIndex(Inst.getOperand(0));
}

static bool isThreadIndex(const llvm::Value *Operand, unsigned Axis) {
  const auto *Inst = dyn_cast<Instruction>(Operand);
  if (isa_and_nonnull<CastInst>(Inst))
    return isThreadIndex(Inst->getOperand(0), Axis);
  const EffectSpec Spec = Inst ? effectOf(*Inst).value_or(EffectSpec()) : EffectSpec();
  return Spec.Variant == Mode::ThreadIndex && Spec.Immediate == Axis;
}

/// Zero unless it is `threadIdx.y * N + threadIdx.x`.
static uint32_t rowLengthIn(const Instruction &Inst) {
  using namespace PatternMatch;
  const llvm::Value *Row = nullptr;
  const llvm::Value *Column = nullptr;
  uint64_t Length = 0;
  return match(&Inst, m_c_Add(m_c_Mul(m_Value(Row), m_ConstantInt(Length)), m_Value(Column))) &&
                 isThreadIndex(Row, 1) && isThreadIndex(Column, 0) && Length <= MaxBlockThreads
             ? Length
             : 0;
}

std::optional<size_t> anyFieldOf(const llvm::Value *Operand, const Kernel &Subject) {
  int64_t Offset = 0;
  if (const auto *Load = dyn_cast<LoadInst>(Operand))
    Operand =
        GetPointerBaseWithConstantOffset(Load->getPointerOperand(), Offset, Load->getDataLayout());
  const auto *Parameter = dyn_cast<llvm::Argument>(Operand);
  for (const auto [Index, Field] : enumerate(Subject.Fields))
    if (Parameter && Field.Parameter == Parameter->getArgNo() &&
        std::cmp_equal(Field.Offset, Offset))
      return Index;
  return std::nullopt;
}

std::optional<size_t> fieldOf(const llvm::Value *Operand, const Kernel &Subject) {
  const std::optional<size_t> Index = anyFieldOf(Operand, Subject);
  return Index && Subject.Fields[*Index].Kind == ScalarKind::Integer ? Index : std::nullopt;
}

static std::set<size_t> halvedFields(const Kernel &Subject) {
  using namespace PatternMatch;
  std::set<size_t> Halved;
  std::set<size_t> TestedForOdd;
  for (const Instruction &Inst : instructions(*Subject.Body)) {
    const bool Halves = match(&Inst, m_IDiv(m_Value(), m_SpecificInt(2))) ||
                        match(&Inst, m_Shr(m_Value(), m_One()));
    if (Halves || match(&Inst, m_IRem(m_Value(), m_SpecificInt(2))) ||
        match(&Inst, m_And(m_Value(), m_One())))
      if (const std::optional<size_t> Field = fieldOf(Inst.getOperand(0), Subject))
        (Halves ? Halved : TestedForOdd).insert(*Field);
  }
  return set_difference(Halved, TestedForOdd);
}

BlockExpectations expectationsOf(const KernelCode &Code) {
  const Kernel &Subject = *Code.Subject;
  BlockExpectations Expected;
  SmallSetVector<int64_t, MaxNumbers> Numbers(Subject.TemplateIntegers.begin(),
                                              Subject.TemplateIntegers.end());
  for (const SharedVariable &Variable : Subject.Variables)
    Numbers.insert_range(Variable.Extents);
  for (const Instruction &Inst : instructions(*Subject.Body)) {
    const EffectSpec Spec = effectOf(Inst).value_or(EffectSpec());
    if (Spec.Kind == Effect::Special && Spec.Variant == Mode::ThreadIndex)
      Expected.UsesAxis[Spec.Immediate] = true;
    if (Spec.Kind == Effect::Special && (Spec.Variant == Mode::Lane || Spec.Variant == Mode::Warp))
      Expected.UsesAxis[0] = true;
    if (Expected.RowLength == 0)
      Expected.RowLength = rowLengthIn(Inst);
    Expected.ManyWarps |= Spec.Kind == Effect::Barrier || findsWarpIndex(Inst);
    if (isa<ICmpInst>(Inst) || Inst.isIntDivRem())
      if (const auto *Number = dyn_cast<ConstantInt>(Inst.getOperand(1));
          Number && Number->getValue().ult(1U << 16))
        Numbers.insert(Number->getSExtValue());
  }
  Expected.HalvedFields = halvedFields(Subject);
  Numbers.remove_if([](int64_t Number) { return Number < 2; });
  append_range(Expected.Numbers, Numbers.getArrayRef().take_front(MaxNumbers));
  return Expected;
}

/// Rows are often padded by one, and tiles often have a halo.
static uint32_t withoutPadding(uint64_t Extent) { return Extent > 8 ? Extent / 8 * 8 : Extent; }

static void addLinearShapes(const Kernel &Subject, std::vector<Dim3> &Shapes) {
  const auto Add = [&](uint64_t Threads) {
    if (Threads > WarpSize && Threads % WarpSize == 0 && Threads <= MaxBlockThreads)
      Shapes.push_back({static_cast<uint32_t>(Threads), 1, 1});
  };
  Add(Subject.MaxThreads.value_or(0));
  for (const SharedVariable &Variable : Subject.Variables)
    Add(Variable.Size / Variable.ElementSize);
  for (const int64_t Number : Subject.TemplateIntegers)
    Add(Number);
  for (const uint32_t Threads : {256, 128, 64})
    Add(Threads);
  for (const SharedVariable &Variable : Subject.Variables)
    for (const uint64_t Extent : Variable.Extents) {
      Add(Extent);
      Add(Extent * WarpSize);
    }
  Add(MaxBlockThreads);
}

static void addTiledShapes(const Kernel &Subject, const BlockExpectations &Expected,
                           std::vector<Dim3> &Shapes) {
  for (const SharedVariable &Variable : Subject.Variables)
    if (const size_t Rank = Variable.Extents.size(); Rank >= 2) {
      const uint32_t Rows = withoutPadding(Variable.Extents[Rank - 2]);
      const uint32_t Columns = withoutPadding(Variable.Extents[Rank - 1]);
      Shapes.insert(Shapes.end(), {{Columns, Rows, 1}, {Rows, Columns, 1}});
    }
  if (Subject.MaxThreads)
    Shapes.push_back({WarpSize, *Subject.MaxThreads / WarpSize, 1});
  Shapes.insert(Shapes.end(),
                {{16, 16, 1}, {32, 8, 1}, {32, 4, 1}, {8, 8, 1}, {32, 2, 1}, {32, 32, 1}});
  if (Expected.UsesAxis[2])
    Shapes.insert(Shapes.end(), {{8, 8, 4}, {4, 4, 4}});
}

/// The blocks that the kernel's own template arguments and arrays describe.
static void addStatedShapes(const Kernel &Subject, const BlockExpectations &Expected,
                            std::vector<Dim3> &Shapes) {
  if (is_contained(Subject.TemplateIntegers, Expected.RowLength))
    for (const int64_t Rows : Subject.TemplateIntegers)
      if (Rows > 0 && Rows <= MaxBlockThreads &&
          (Rows != Expected.RowLength || count(Subject.TemplateIntegers, Rows) > 1))
        Shapes.push_back({Expected.RowLength, static_cast<uint32_t>(Rows), 1});
  for (const SharedVariable &Variable : Subject.Variables) {
    const ArrayRef<uint64_t> Sides = ArrayRef(Variable.Extents).take_back(3);
    if (!Expected.UsesAxis[2] || Sides.size() < 3 ||
        !all_of(Sides, [](uint64_t Side) { return Side > 2 && Side <= MaxBlockThreads; }))
      continue;
    // With a halo of one, and with none.
    for (const uint32_t Halo : {2, 0})
      Shapes.push_back({static_cast<uint32_t>(Sides[2]) - Halo,
                        static_cast<uint32_t>(Sides[1]) - Halo,
                        static_cast<uint32_t>(Sides[0]) - Halo});
  }
}

std::vector<Dim3> guessBlockShapes(const Kernel &Subject, const BlockExpectations &Expected) {
  if (Subject.CubBlock)
    return {*Subject.CubBlock};
  const auto [UsesX, UsesY, UsesZ] = Expected.UsesAxis;
  if (!UsesX && !UsesY && !UsesZ)
    return {{1, 1, 1}};
  std::vector<Dim3> Shapes;
  addStatedShapes(Subject, Expected, Shapes);
  // Code that uses all three axes mostly does so to number its threads, whatever the shape.
  if (UsesZ || !UsesY)
    addLinearShapes(Subject, Shapes);
  if (UsesZ)
    Shapes.resize(std::min(Shapes.size(), MaxShapes / 2));
  if (UsesY || UsesZ)
    addTiledShapes(Subject, Expected, Shapes);

  std::vector<Dim3> Distinct;
  const auto Keep = [&](const Dim3 &Shape) {
    if (volume(Shape) != 0 && volume(Shape) <= Subject.MaxThreads.value_or(MaxBlockThreads) &&
        !is_contained(Distinct, Shape))
      Distinct.push_back(Shape);
  };
  for (const Dim3 &Shape : Shapes)
    if (Distinct.size() < MaxShapes)
      Keep(Shape);
  // The smallest come last: they clear a kernel whose arrays are too small for all the others.
  for (const Dim3 &Shape : {Dim3{WarpSize, 1, 1}, Dim3{4, UsesY ? 4U : 1U, 1}, Dim3{1, 1, 1}})
    Keep(Shape);
  return Distinct;
}

} // namespace smem
