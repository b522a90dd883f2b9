#include "checks/simulator/machine/InputData.h"
#include "checks/simulator/ScalarFunctions.h"
#include "llvm/Support/MathExtras.h"

namespace smem {

/// Pointers that are themselves input lead to buffers from this one on, clear of the arguments'.
static constexpr uint64_t FirstIndirectBuffer = uint64_t{1} << 16;

/// More than twice the largest block, which a loop between two offsets mostly strides by.
static constexpr uint64_t OffsetStride = 2100;
/// Keeps every offset within an `int`.
static constexpr uint64_t OffsetIndices = uint64_t{1} << 19;
static constexpr uint64_t OffsetBuffers = 64;

/// `Place` is the buffer's number above the element's index.
static int64_t integerAt(uint64_t Place, uint64_t Hash, Fill Pattern) {
  const uint64_t Index = Place & llvm::maskTrailingOnes<uint64_t>(address::BufferShift);
  const uint64_t Buffer = (Place >> address::BufferShift) % OffsetBuffers;
  switch (Pattern) {
  case Fill::Small:
  case Fill::NotANumber:
    return static_cast<int64_t>(Hash % 8);
  case Fill::Ascending:
    return static_cast<int64_t>(Index + 1);
  case Fill::Medium:
    return static_cast<int64_t>(1 + Hash % 600);
  case Fill::Large:
    return Hash % 8 == 0 ? -1 : static_cast<int64_t>(Hash >> 33);
  case Fill::Offsets:
    return static_cast<int64_t>((Index % OffsetIndices + Buffer) * OffsetStride);
  case Fill::OffsetsReversed:
    return static_cast<int64_t>((Index % OffsetIndices + OffsetBuffers - Buffer) * OffsetStride);
  case Fill::Zeros:
    break;
  }
  return 0;
}

static double floatAt(uint64_t Place, uint64_t Hash, Fill Pattern) {
  const auto Number = static_cast<double>(integerAt(Place, Hash, Pattern));
  if (Pattern == Fill::NotANumber)
    return std::numeric_limits<double>::quiet_NaN();
  if (Pattern == Fill::Medium)
    return Number / 600;
  return Pattern == Fill::Large ? static_cast<double>(Hash % 4001) / 2 - 1000 : Number;
}

Value inputAt(uint64_t Address, unsigned Size, ScalarKind Kind, Fill Pattern) {
  const uint64_t Hash = mix(static_cast<uint64_t>(Pattern) + 1, Address);
  if (Kind == ScalarKind::Pointer)
    return {address::ofBuffer(FirstIndirectBuffer + mix(0, Address) % FirstIndirectBuffer),
            basis::Data};
  const uint64_t Offset = Address & llvm::maskTrailingOnes<uint64_t>(address::BufferShift);
  const uint64_t Place = Address - Offset + Offset / Size;
  const uint64_t Bits = Kind == ScalarKind::Floating
                            ? encodeFloat(floatAt(Place, Hash, Pattern), 8 * Size)
                            : integerAt(Place, Hash, Pattern);
  return {Bits & llvm::maskTrailingOnes<uint64_t>(8 * Size), basis::Data};
}

Value inputAt(uint64_t Address, unsigned Size, ScalarKind Kind, InputChoice Chosen) {
  if (const auto *Whole = std::get_if<int64_t>(&Chosen))
    return {static_cast<uint64_t>(*Whole), basis::Data};
  if (const auto *Real = std::get_if<double>(&Chosen))
    return {encodeFloat(*Real, 8 * std::max(Size, 2U)), basis::Data};
  return inputAt(Address, Size, Kind, std::get<Fill>(Chosen));
}

uint64_t standInBits(uint64_t Hash) { return 0x4000'4000 | (Hash & 0x03FF'03FF); }

} // namespace smem
