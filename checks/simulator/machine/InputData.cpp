#include "checks/simulator/machine/InputData.h"
#include "checks/simulator/ScalarFunctions.h"
#include "llvm/Support/MathExtras.h"

namespace smem {

/// Pointers that are themselves input lead to buffers from this one on, clear of the arguments'.
static constexpr uint64_t FirstIndirectBuffer = uint64_t{1} << 16;

static int64_t integerAt(uint64_t Index, uint64_t Hash, Fill Pattern) {
  switch (Pattern) {
  case Fill::Small:
    return static_cast<int64_t>(Hash % 8);
  case Fill::Ascending:
    return static_cast<int64_t>(Index + 1);
  case Fill::Medium:
    return static_cast<int64_t>(1 + Hash % 600);
  case Fill::Large:
    return Hash % 8 == 0 ? -1 : static_cast<int64_t>(Hash >> 33);
  case Fill::Zeros:
    break;
  }
  return 0;
}

static double floatAt(uint64_t Index, uint64_t Hash, Fill Pattern) {
  const auto Number = static_cast<double>(integerAt(Index, Hash, Pattern));
  if (Pattern == Fill::Medium)
    return Number / 600;
  return Pattern == Fill::Large ? static_cast<double>(Hash % 4001) / 2 - 1000 : Number;
}

Value inputAt(uint64_t Address, unsigned Size, ScalarKind Kind, Fill Pattern) {
  const uint64_t Hash = mix(static_cast<uint64_t>(Pattern) + 1, Address);
  if (Kind == ScalarKind::Pointer)
    return {address::ofBuffer(FirstIndirectBuffer + mix(0, Address) % FirstIndirectBuffer),
            taint::Data};
  const uint64_t Index = (Address & llvm::maskTrailingOnes<uint64_t>(address::BufferShift)) / Size;
  const uint64_t Bits = Kind == ScalarKind::Floating
                            ? encodeFloat(floatAt(Index, Hash, Pattern), 8 * Size)
                            : integerAt(Index, Hash, Pattern);
  return {Bits & llvm::maskTrailingOnes<uint64_t>(8 * Size), taint::Data};
}

uint64_t standInBits(uint64_t Hash) { return 0x4000'4000 | (Hash & 0x03FF'03FF); }

} // namespace smem
