#include "checks/simulator/machine/MatrixOps.h"
#include "checks/kernel/MemoryUse.h"
#include "checks/simulator/machine/InputData.h"

namespace smem {

static constexpr unsigned GroupRows = 64;

static Value storedValue(const Thread &Lane, const EffectInfo &Call, unsigned First) {
  Value Stored{0, basis::Data | basis::MadeUp};
  for (unsigned Index = First; Index < Call.Operands.size(); ++Index) {
    Stored.Bits = mix(Stored.Bits, Lane.operand(Call, Index).Bits);
    Stored.Taint |= Lane.operand(Call, Index).Taint & (basis::Sliced | taintOf(label::Watched));
  }
  Stored.Bits = standInBits(Stored.Bits);
  return Stored;
}

void moveMatrix(Memory &Storage, Thread &Lane, const EffectInfo &Call) {
  const bool Writes = Call.Spec.has(flag::Writes);
  Access Shape{.Site = Call.Site,
               .Kind = Writes ? AccessKind::Write : AccessKind::Read,
               .Size = RowBytes,
               .Alignment = RowBytes,
               .ByWholeWarp = true};
  Value Address = Lane.operand(Call, 0);
  bool TakesPart = Lane.Lane < Call.Spec.Immediate;
  const bool IsTile = Call.Spec.Kind == Effect::MatrixTile;
  if (IsTile) {
    // Which lane moves which element is not specified, so each takes one line.
    const auto Tile = std::bit_cast<TileShape>(Call.Spec.Immediate);
    const Value Stride = Lane.operand(Call, 1);
    Address.Bits += Lane.Lane * Stride.Bits * Tile.ElementBits / 8;
    Address.Taint |= Stride.Taint;
    Shape.Size = Tile.LineElements * Tile.ElementBits / 8;
    // PTX asks only for a fragment's size, and fragments of bytes are small.
    Shape.Alignment =
        Lane.Lane == 0 && Tile.ElementBits > 8 ? TileAlignment : std::min(RowBytes, Shape.Size);
    TakesPart = Lane.Lane < Tile.Lines;
  }
  const uint64_t Hash = TakesPart ? Storage.touch(Lane, Address, Shape, !IsTile,
                                                  storedValue(Lane, Call, IsTile ? 2 : 1))
                                  : 0;
  Context::setMadeUpResults(Lane, Call, Hash,
                            Storage.isWatched(Lane.Id, Call.Site) ? taintOf(label::Watched) : 0);
}

namespace {

struct MatrixDescriptor {
  explicit MatrixDescriptor(uint64_t Bits)
      : Start(field(Bits, 0)), Leading(field(Bits, 16)), Stride(field(Bits, 32)),
        Span(Bits >> 62 == 0 ? RowBytes : 256U >> (Bits >> 62)) {}

  static uint64_t field(uint64_t Bits, unsigned Shift) {
    return (Bits >> Shift & 0x3FFF) * RowBytes;
  }
  bool swizzles() const { return Span > RowBytes; }

  /// The 16 bytes that hold `Half` of K for one row of M or N.
  uint64_t alongK(unsigned Row, unsigned Half) const {
    return swizzled(Row / 8 * Stride + Row % 8 * Span + Half * (swizzles() ? RowBytes : Leading));
  }

  /// The 16 bytes that hold eight rows of M or N, from `8 * Chunk`, at one K.
  uint64_t acrossK(unsigned Chunk, unsigned K) const {
    if (!swizzles())
      return Start + Chunk * Stride + K % 8 * Span + K / 8 * Leading;
    const uint64_t PerSpan = Span / RowBytes;
    return swizzled(Chunk / PerSpan * Leading + Chunk % PerSpan * RowBytes + K % 8 * Span +
                    K / 8 * Stride);
  }

  uint64_t swizzled(uint64_t Offset) const {
    const uint64_t Address = Start + Offset;
    return Address ^ (Address >> 7 & (Span / RowBytes - 1)) * RowBytes;
  }

  uint64_t Start;
  uint64_t Leading;
  uint64_t Stride;
  uint64_t Span; ///< The width of the swizzle pattern, in bytes.
};

} // namespace

void readGroupOperands(Memory &Storage, Thread &Issuer, const EffectInfo &Call, TransferId Transfer,
                       bool EndsOnly) {
  const Access Shape{.Site = Call.Site,
                     .Size = RowBytes,
                     .Alignment = RowBytes,
                     .Transfer = Transfer,
                     .ByAsyncProxy = true};
  for (unsigned Operand = Call.Spec.has(flag::FromShared) ? 0 : 1; Operand < 2; ++Operand) {
    const Value Bits = Issuer.operand(Call, Operand);
    const MatrixDescriptor Matrix(Bits.Bits);
    const bool Transposed = Issuer.operand(Call, 2 + Operand).Bits != 0;
    const unsigned Rows = Operand == 0 ? GroupRows : Call.Spec.Immediate;
    for (unsigned Piece = 0; Piece < 2 * Rows; Piece += EndsOnly ? 2 * Rows - 1 : 1) {
      const uint64_t Offset =
          Transposed ? Matrix.acrossK(Piece / 16, Piece % 16) : Matrix.alongK(Piece / 2, Piece % 2);
      const Value Address{address::ofShared(Issuer.Rank, Offset), Bits.Taint};
      // The values are not needed, but the first row tells whether the operand has arrived at all.
      if (Piece < 2) {
        Storage.touch(Issuer, Address, Shape, true);
        continue;
      }
      Place Opened = Storage.open(Issuer, Address, Shape, true);
      Storage.close(Issuer, Opened);
    }
  }
}

} // namespace smem
