#include "checks/simulator/machine/MatrixOps.h"
#include "checks/kernel/MemoryUse.h"
#include "checks/simulator/machine/InputData.h"

namespace smem {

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
  const uint64_t Hash =
      TakesPart
          ? Storage.touch(Lane, Address, Shape, !IsTile, storedValue(Lane, Call, IsTile ? 2 : 1))
                .Hash
          : 0;
  Context::setMadeUpResults(Lane, Call, Hash,
                            Storage.isWatched(Lane.Id, Call.Site) ? taintOf(label::Watched) : 0);
}

} // namespace smem
