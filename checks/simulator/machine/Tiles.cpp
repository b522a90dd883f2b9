#include "checks/simulator/machine/Tiles.h"
#include "checks/kernel/MemoryUse.h"
#include "checks/simulator/machine/InputData.h"

namespace smem {

/// What a tile costs if no thread has touched it since the last time, in steps of the interpreter.
static constexpr uint64_t StepsPerTile = 100;

namespace {

struct MatrixDescriptor {
  explicit MatrixDescriptor(uint64_t Bits)
      : Start(field(Bits, 0)), Leading(field(Bits, 16)), Stride(field(Bits, 32)),
        Span(Bits >> 62 == 0 ? RowBytes : 256U >> (Bits >> 62)) {}

  static uint64_t field(uint64_t Bits, unsigned Shift) {
    return (Bits >> Shift & 0x3FFF) * RowBytes;
  }
  bool swizzles() const { return Span > RowBytes; }

  /// The 16 bytes that hold one `Part` of K for one row of M or N.
  uint64_t alongK(unsigned Row, unsigned Part) const {
    return swizzled(Row / 8 * Stride + Row % 8 * Span + Part * (swizzles() ? RowBytes : Leading));
  }

  /// The 16 bytes that hold one `Chunk` of the rows of M or N, at one K.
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

void Tiles::notePiece(KnownTile &Whole, const Place &Piece) {
  if (Piece.In != Place::Space::Shared || !Piece.Event.InStorage)
    return;
  if (Whole.Spans.empty())
    Whole.First = Piece.Event;
  Whole.Spans.push_back({static_cast<uint32_t>(Piece.Offset), Piece.Event.Size});
  Whole.Begin = std::min(Whole.Begin, Piece.Offset);
  Whole.End = std::max(Whole.End, Piece.Offset + Piece.Event.Size);
}

Access Tiles::touch(Thread &Issuer, Key Which, Access Shape, Taints OfAddress,
                    llvm::function_ref<void(KnownTile &, const Access &)> TouchPieces) {
  const auto [Entry, IsNew] = Known.try_emplace(Which);
  KnownTile &Whole = Entry->second;
  if (IsNew)
    Whole.Id = Known.size() - 1;
  Shape.Occurrence = Run.tally(Issuer, Shape.Site);
  Shape.IsPartOfTile = Shape.ByAsyncProxy = true;
  const auto WasTouched = [&](bool ByWrite) {
    return Storage.lastPlainAccess(Whole.First.Owner, Whole.Begin, Whole.End, ByWrite) >=
           Whole.Epoch;
  };
  Whole.First.GarbageLabel = 0;
  if (Whole.Spans.empty() || WasTouched(/*ByWrite=*/true) ||
      (Shape.writes() && WasTouched(/*ByWrite=*/false))) {
    Whole.Spans.clear();
    TouchPieces(Whole, Shape);
  } else {
    Run.State.Steps +=
        WasTouched(/*ByWrite=*/false) ? Whole.Spans.size() * Whole.First.Size : StepsPerTile;
  }
  Whole.Epoch = Storage.beginEpoch();
  Run.State.Consulted |= OfAddress;

  Access Event = Whole.First;
  Event.Thread = Issuer.Id;
  Event.Occurrence = Shape.Occurrence;
  Event.Transfer = Shape.Transfer;
  Event.AddressBasis = basisOf(OfAddress);
  Event.ControlBasis = basisOf(Issuer.Control);
  Event.Bytes = nullptr;
  if (!Whole.Spans.empty())
    for (Observer *Listener : Run.Observers)
      Listener->onTile(Event, Whole);
  return Event;
}

Access Tiles::moveBox(Thread &Issuer, Value Address, Access Shape) {
  return touch(Issuer, {Shape.Site, Address.Bits, Shape.Size}, Shape, Address.Taint,
               [&](KnownTile &Whole, const Access &Piece) {
                 notePiece(Whole,
                           Storage.touch(Issuer, Address, Piece, true,
                                         {standInBits(mix(0, Piece.Transfer)), basis::Data}));
               });
}

void Tiles::readMatrix(Thread &Issuer, const EffectInfo &Call, unsigned Rank,
                       const MatrixOperand &Matrix, TransferId Transfer) {
  const MatrixDescriptor Layout(Matrix.Descriptor.Bits);
  const auto TouchPieces = [&](KnownTile &Whole, Access Shape) {
    const bool IsTransposed = Matrix.TransposedBytes != 0;
    const unsigned RowsOfPiece = IsTransposed ? RowBytes / Matrix.TransposedBytes : 1;
    const unsigned Depth = Matrix.RowBytes / (IsTransposed ? Matrix.TransposedBytes : RowBytes);
    for (unsigned Row = 0; Row < Matrix.Rows; Row += RowsOfPiece)
      for (unsigned K = 0; K < Depth; ++K) {
        const uint64_t Offset =
            IsTransposed ? Layout.acrossK(Row / RowsOfPiece, K) : Layout.alongK(Row, K);
        const Value Address{address::ofShared(Rank, Offset), Matrix.Descriptor.Taint};
        Shape.MayBePadding = Row >= Matrix.NeededRows;
        // The values are not needed, but the first row tells whether the operand has arrived at
        // all.
        if (Row == 0) {
          notePiece(Whole, Storage.touch(Issuer, Address, Shape, true));
          continue;
        }
        Place Opened = Storage.open(Issuer, Address, Shape, true);
        Storage.close(Issuer, Opened);
        notePiece(Whole, Opened);
      }
  };
  const uint64_t Form =
      Matrix.Rows | Matrix.RowBytes << 16 | Matrix.TransposedBytes << 24 | uint64_t{Rank} << 32;
  touch(Issuer, {Call.Site, Matrix.Descriptor.Bits, Form},
        {.Site = Call.Site, .Size = RowBytes, .Alignment = RowBytes, .Transfer = Transfer},
        Matrix.Descriptor.Taint, TouchPieces);
}

} // namespace smem
