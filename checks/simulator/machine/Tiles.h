// The tiles that tensor copies and matrix products touch. A pipeline goes over the same few again
// and again, so each is taken apart only when that can show something new.
#pragma once

#include "checks/simulator/machine/Memory.h"
#include <map>

namespace smem {

/// A matrix in shared memory, as an instruction reads it.
struct MatrixOperand {
  Value Descriptor;
  unsigned Rows = 0;      ///< Of M or N.
  unsigned RowBytes = 32; ///< Along K.
  /// Of an element if the matrix is transposed, so that rows lie side by side; else zero.
  unsigned TransposedBytes = 0;
  unsigned NeededRows = 1; ///< No kernel would read so many if it had fewer.
};

class Tiles {
public:
  Tiles(Context &Run, Memory &Storage) : Run(Run), Storage(Storage) {}

  /// Reads or writes `Shape.Size` bytes in a row. Returns the access to the first of them.
  Access moveBox(Thread &Issuer, Value Address, Access Shape);
  /// Reads it in the shared memory of the block of that rank.
  void readMatrix(Thread &Issuer, const EffectInfo &Call, unsigned Rank,
                  const MatrixOperand &Matrix, TransferId Transfer);

private:
  struct KnownTile : Tile {
    uint64_t Begin = UINT64_MAX;
    uint64_t End = 0;
    Access First;
    uint32_t Epoch = 0; ///< When it was last touched.
  };
  using Key = std::tuple<SiteId, uint64_t, uint64_t>;

  /// `TouchPieces` makes the single accesses, and hands each to `notePiece`.
  Access touch(Thread &Issuer, Key Which, Access Shape, Taints OfAddress,
               llvm::function_ref<void(KnownTile &, const Access &)> TouchPieces);
  static void notePiece(KnownTile &Whole, const Place &Piece);

  Context &Run;
  Memory &Storage;
  std::map<Key, KnownTile> Known;
};

} // namespace smem
