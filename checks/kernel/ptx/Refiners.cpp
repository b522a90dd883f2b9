#include "checks/kernel/ptx/Refiners.h"
#include "checks/model/Kernel.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include <bit>

using llvm::IRBuilderBase;
using llvm::StringRef;

namespace smem {

static constexpr unsigned TmemLanes = 128;
static constexpr unsigned ColumnBits = 32;

/// M, N and K of a word such as `m16n8k16`.
static std::array<unsigned, 3> matrixShape(const Operation &Op) {
  for (StringRef Word : Op.Words) {
    std::array<unsigned, 3> Shape{};
    if (Word.consume_front("m") && !Word.consumeInteger(10, Shape[0]) && Word.consume_front("n") &&
        !Word.consumeInteger(10, Shape[1]) &&
        (!Word.consume_front("k") || !Word.consumeInteger(10, Shape[2])))
      return Shape;
  }
  return {};
}

bool refineBarrier(IRBuilderBase &B, const Operation &Op, EffectSpec &Spec, Registers &Operands) {
  if (Op.Words.front() == "bar")
    Spec.Flags |= flag::Aligned;
  if (Op.IsIntrinsic && Op.has("aligned") && Op.has("all"))
    Spec.Flags |= flag::SameCall;
  if (Op.has("arrive"))
    Spec.Flags |= flag::ArriveOnly;
  if (Op.has("red") && Op.Inputs.size() == 2)
    Operands = {Operands[0], B.getInt64(0), Operands[1]};
  return true;
}

bool refineFence(IRBuilderBase &, const Operation &Op, EffectSpec &Spec, Registers &) {
  Spec.Immediate =
      llvm::to_underlying(Op.has("cta") && !Op.has("restrict") ? Scope::Block : Scope::Cluster);
  return true;
}

bool refineArrive(IRBuilderBase &B, const Operation &Op, EffectSpec &, Registers &Operands) {
  Operands[1] = Op.input(B, 1, 1);
  return true;
}

bool refineWait(IRBuilderBase &, const Operation &Op, EffectSpec &Spec, Registers &) {
  if (Op.IsRetried)
    Spec.Flags |= flag::Blocking;
  return true;
}

bool refineCopy(IRBuilderBase &B, const Operation &Op, EffectSpec &, Registers &Operands) {
  if (Op.IsIntrinsic)
    Operands[2] = B.getInt64(Op.numberAfter(""));
  // One more operand says how many bytes come from the source; the rest are zeros.
  const unsigned Plain = Op.IsIntrinsic ? 2 : 3;
  const bool HasSourceSize = Op.Inputs.size() > Plain + (Op.has("hint") ? 1 : 0);
  llvm::Value *FromSource = HasSourceSize ? Op.input(B, Plain) : Operands[2];
  if (HasSourceSize && Op.LastIsPredicate)
    FromSource = B.CreateSelect(B.CreateIsNull(FromSource), Operands[2], B.getInt64(0));
  Operands.push_back(FromSource);
  return !Op.has("bulk");
}

bool refineBulk(IRBuilderBase &B, const Operation &Op, EffectSpec &Spec, Registers &Operands) {
  const auto Spaces = llvm::filter_to_vector(
      Op.Words, [](StringRef Word) { return Word == "shared" || Word == "global"; });
  if (Op.IsIntrinsic || Spaces.size() != 2)
    return false;
  Spec.Flags |=
      (Spaces[0] == "shared" ? flag::ToShared : 0) | (Spaces[1] == "shared" ? flag::FromShared : 0);
  if (!Op.has("tensor"))
    return true;
  const bool IsLoad = Spec.has(flag::ToShared);
  Spec.Kind = IsLoad ? Effect::TensorLoad : Effect::TensorStore;
  Operands = IsLoad ? Registers{Operands[0], Operands[1], Operands[2],
                                Op.input(B, Op.has("im2col") ? 4 : 3)}
                    : Registers{Operands[1], Operands[0]};
  return true;
}

bool refineStoreAsync(IRBuilderBase &, const Operation &Op, EffectSpec &Spec, Registers &Operands) {
  const auto Types = typesOf(Op);
  if (Types.empty() || Op.Inputs.size() != 3)
    return false;
  Spec.Immediate = Types.back().Bits / 8;
  Spec.Flags |= Op.has("red") ? flag::Reduces : 0;
  llvm::append_range(Operands, Op.Inputs[1]);
  return Spec.Immediate <= sizeof(uint64_t);
}

static void appendStoredValues(const Operation &Op, unsigned First, unsigned End, EffectSpec &Spec,
                               Registers &Operands) {
  Spec.Flags |= flag::Writes;
  for (unsigned Index = First; Index < End && Index < Op.Inputs.size(); ++Index)
    llvm::append_range(Operands, Op.Inputs[Index]);
}

bool refineRows(IRBuilderBase &, const Operation &Op, EffectSpec &Spec, Registers &Operands) {
  Spec.Immediate = Op.numberAfter("x") * (Op.has("m16n16") ? 16 : 8);
  if (Op.Words.front() == "stmatrix")
    appendStoredValues(Op, 1, Op.Inputs.size(), Spec, Operands);
  return Spec.Immediate != 0 && Spec.Immediate <= WarpSize;
}

bool refineTile(IRBuilderBase &B, const Operation &Op, EffectSpec &Spec, Registers &Operands) {
  const auto [M, N, K] = matrixShape(Op);
  const auto Types = typesOf(Op);
  if (M == 0 || Types.empty())
    return false;
  unsigned Lines = Op.has("b") ? K : M;
  unsigned Length = Op.has("a") ? K : N;
  if (Op.has("col"))
    std::swap(Lines, Length);
  Spec.Immediate = std::bit_cast<uint32_t>(TileShape{static_cast<uint8_t>(Lines),
                                                     static_cast<uint8_t>(Types.back().Bits),
                                                     static_cast<uint16_t>(Length)});
  const bool Stores = Op.has("store");
  const bool HasStride = Op.IsIntrinsic ? Op.has("stride") : Op.Inputs.size() > (Stores ? 2 : 1);
  Operands.push_back(HasStride ? Op.input(B, Op.Inputs.size() - 1) : B.getInt64(Length));
  if (Stores)
    appendStoredValues(Op, 1, Op.Inputs.size() - HasStride, Spec, Operands);
  return true;
}

bool refineGroupMma(IRBuilderBase &B, const Operation &Op, EffectSpec &Spec, Registers &Operands) {
  if (Op.Inputs.size() < 2)
    return false;
  const bool IsSparse = Op.has("sp");
  Spec.Immediate = std::bit_cast<uint32_t>(
      ProductShape{static_cast<uint8_t>(matrixShape(Op)[1] / 8), 2, IsSparse, false});
  // A is in registers or behind a descriptor. Only 16-bit types have the operands that transpose.
  const bool DescribesA = Op.Inputs[0].size() == 1;
  if (DescribesA)
    Spec.Flags |= flag::FromShared;
  const unsigned Transposes = IsSparse ? 7 : 5;
  Operands = {DescribesA ? Operands[0] : B.getInt64(0), Operands[1],
              DescribesA ? Op.input(B, Transposes) : B.getInt64(0),
              Op.input(B, Transposes + DescribesA)};
  return true;
}

/// The lanes and the bits of a word such as `16x64b`.
static std::pair<unsigned, unsigned> movementShape(const Operation &Op) {
  for (StringRef Word : Op.Words)
    if (unsigned Lanes = 0, Bits = 0; !Word.consumeInteger(10, Lanes) && Word.consume_front("x") &&
                                      !Word.consumeInteger(10, Bits))
      return {Lanes, Bits};
  return {};
}

static uint32_t tmemShape(unsigned Lanes, unsigned Columns, unsigned Rows = 0) {
  return std::bit_cast<uint32_t>(TmemShape{static_cast<uint8_t>(Lanes), static_cast<uint8_t>(Rows),
                                           static_cast<uint16_t>(Columns)});
}

bool refineTmemMove(IRBuilderBase &B, const Operation &Op, EffectSpec &Spec, Registers &Operands) {
  const auto [Lanes, Bits] = movementShape(Op);
  const unsigned Address = std::countr_zero(Op.Addresses);
  const unsigned Spread = Op.has("pack") || Op.has("unpack") ? 2 : 1;
  Spec.Immediate = tmemShape(Lanes, Bits / ColumnBits * Op.numberAfter("x") * Spread);
  Spec.Flags |= Op.has("st") ? flag::Writes : 0;
  Operands = {Op.input(B, Address), Op.has("16x32bx2") ? Op.input(B, Address + 1) : B.getInt64(0)};
  return Lanes != 0 && Op.hasAddress();
}

bool refineTmemWait(IRBuilderBase &, const Operation &Op, EffectSpec &Spec, Registers &) {
  Spec.Flags |= Op.has("st") ? flag::Writes : 0;
  return true;
}

bool refineTmemShift(IRBuilderBase &, const Operation &, EffectSpec &Spec, Registers &) {
  Spec.Immediate = tmemShape(TmemLanes, 256 / ColumnBits);
  return true;
}

/// Fewer rows than there are lanes are spread over all the warps' lanes.
bool refineTmemCopy(IRBuilderBase &, const Operation &Op, EffectSpec &Spec, Registers &) {
  const auto [Rows, Bits] = movementShape(Op);
  Spec.Immediate = tmemShape(TmemLanes, Bits / ColumnBits, Rows);
  return Rows != 0;
}

bool refineTmemMma(IRBuilderBase &B, const Operation &Op, EffectSpec &Spec, Registers &Operands) {
  const bool IsSparse = Op.has("sp");
  const uint8_t ElementBytes = Op.has("tf32") ? 4 : Op.has("f16") ? 2 : 1;
  Spec.Immediate = std::bit_cast<uint32_t>(ProductShape{0, ElementBytes, IsSparse, Op.has("ws")});
  Spec.Flags |= Op.isAddress(1) ? 0 : flag::FromShared;
  Operands = {Op.input(B, 2), Op.input(B, 1), Op.input(B, IsSparse ? 4 : 3), Op.input(B, 0)};
  for (unsigned Index = 3; Index < Op.Inputs.size(); ++Index)
    if (Op.isAddress(Index))
      Operands.push_back(Op.input(B, Index));
  return Op.Inputs.size() > 3;
}

} // namespace smem
