#include "checks/frontend/host/Value.h"
#include "llvm/ADT/STLExtras.h"

namespace smem::host {

/// Walks over an expression are not memoised. A next power of two takes about a thousand nodes.
static constexpr unsigned MaxExpressionSize = 4000;
/// Enough for a table of kernels that nested switches choose from.
static constexpr unsigned MaxChoiceWeight = 512;

Value::Value(const HostExpr &Integer) : Content(Integer) {
  if (Integer.size() > MaxExpressionSize)
    Content = Opaque{Integer.hash()};
}

Value::Value(const Real &Number) : Content(Number) {
  if (Number.Bits.size() > MaxExpressionSize)
    Content = Opaque{Number.Bits.hash()};
}

Value Value::record(std::vector<Piece> Pieces) {
  if (Pieces.size() == 1)
    return Pieces.front().Content;
  uint64_t Hash = 0;
  for (const Piece &Part : Pieces)
    Hash = llvm::hash_combine(Hash, Part.Offset, Part.Content.hash());
  Value Result;
  if (!Pieces.empty())
    Result.Content = std::make_shared<const Record>(Record{std::move(Pieces), Hash});
  return Result;
}

static Value choosePieces(const HostExpr &Condition, const Value &Then, const Value &Else) {
  std::vector<int64_t> Ends;
  for (const Record *Side : {Then.asRecord(), Else.asRecord()})
    if (Side)
      for (const Piece &Part : Side->Pieces)
        Ends.push_back(Part.end());
  llvm::sort(Ends);
  Ends.erase(llvm::unique(Ends), Ends.end());
  std::vector<Piece> Pieces;
  int64_t Begin = 0;
  for (const int64_t End : Ends) {
    Pieces.push_back({Begin, End - Begin,
                      Value::choose(Condition, Then.slice(Ends.back(), Begin, End - Begin),
                                    Else.slice(Ends.back(), Begin, End - Begin))});
    Begin = End;
  }
  return Value::record(std::move(Pieces));
}

Value Value::choose(const HostExpr &Condition, const Value &Then, const Value &Else) {
  if (const std::optional<int64_t> Known = Condition.asConstant())
    return *Known != 0 ? Then : Else;
  if (Then == Else)
    return Then;
  if (Then.as<HostExpr>() && Else.as<HostExpr>())
    return HostExpr::select(Condition, *Then.as<HostExpr>(), *Else.as<HostExpr>());
  if (Then.as<Real>() && Else.as<Real>())
    return Real{HostExpr::select(Condition, Then.as<Real>()->Bits, Else.as<Real>()->Bits)};
  if (Then.asRecord() || Else.asRecord())
    return choosePieces(Condition, Then, Else);
  const uint64_t Hash = llvm::hash_combine(Condition.hash(), Then.hash(), Else.hash());
  const unsigned Weight = Then.weight() + Else.weight();
  if (Weight > MaxChoiceWeight || Condition.size() > MaxExpressionSize)
    return Opaque{Hash};
  Value Result;
  Result.Content = std::make_shared<const Choice>(Choice{Condition, Then, Else, Hash, Weight});
  return Result;
}

const Record *Value::asRecord() const {
  const auto *Held = as<std::shared_ptr<const Record>>();
  return Held ? Held->get() : nullptr;
}

const Choice *Value::asChoice() const {
  const auto *Held = as<std::shared_ptr<const Choice>>();
  return Held ? Held->get() : nullptr;
}

std::optional<int64_t> Value::asConstant() const {
  return as<HostExpr>() ? as<HostExpr>()->asConstant() : std::nullopt;
}

unsigned Value::weight() const { return asChoice() ? asChoice()->Weight : 1; }

/// Appends the bytes from `Begin` to `End` of `Whole`, moved by `Shift`.
static void appendPieces(std::vector<Piece> &Pieces, const Piece &Whole, int64_t Begin, int64_t End,
                         int64_t Shift) {
  Begin = std::max(Begin, Whole.Offset);
  End = std::min(End, Whole.end());
  if (Begin >= End)
    return;
  if (const Record *Parts = Whole.Content.asRecord()) {
    for (const Piece &Part : Parts->Pieces)
      appendPieces(Pieces, Part, Begin - Whole.Offset, End - Whole.Offset, Shift + Whole.Offset);
    return;
  }
  Pieces.push_back({Begin + Shift, End - Begin,
                    Whole.Content.slice(Whole.Size, Begin - Whole.Offset, End - Begin)});
}

Value Value::slice(int64_t Total, int64_t Offset, int64_t Size) const {
  if ((Offset == 0 && Size == Total) || asConstant() == 0)
    return *this;
  if (const auto *Bytes = as<Opaque>())
    return Opaque{Bytes->Origin, Bytes->Offset + Offset};
  if (const Choice *Either = asChoice())
    return choose(Either->Condition, Either->Then.slice(Total, Offset, Size),
                  Either->Else.slice(Total, Offset, Size));
  if (!asRecord())
    return Opaque{hash(), Offset};
  std::vector<Piece> Pieces;
  appendPieces(Pieces, {0, Total, *this}, Offset, Offset + Size, -Offset);
  return record(std::move(Pieces));
}

Value Value::overlay(int64_t Total, const Piece &Written) const {
  if (Written.Offset == 0 && Written.Size == Total)
    return Written.Content;
  const Piece Whole{0, Total, *this};
  std::vector<Piece> Pieces;
  appendPieces(Pieces, Whole, 0, Written.Offset, 0);
  appendPieces(Pieces, Written, 0, Total, 0);
  appendPieces(Pieces, Whole, Written.end(), Total, 0);
  return record(std::move(Pieces));
}

void Value::forEachScalar(llvm::function_ref<void(const Value &)> Visit) const {
  if (const Record *Parts = asRecord()) {
    for (const Piece &Part : Parts->Pieces)
      Part.Content.forEachScalar(Visit);
  } else if (const Choice *Either = asChoice()) {
    Either->Then.forEachScalar(Visit);
    Either->Else.forEachScalar(Visit);
  } else {
    Visit(*this);
  }
}

uint64_t Value::hash() const {
  if (const auto *Integer = as<HostExpr>())
    return Integer->hash();
  if (const auto *Number = as<Real>())
    return ~Number->Bits.hash();
  if (const auto *Pointer = as<Address>())
    return llvm::hash_combine(Pointer->Extent.Object, Pointer->Extent.End, Pointer->Offset.hash());
  if (const auto *Bytes = as<Opaque>())
    return llvm::hash_combine(Bytes->Origin, Bytes->Offset);
  if (const auto *Target = as<Callable>())
    return llvm::hash_combine(Target->Function,
                              Target->Closure ? Value(*Target->Closure).hash() : 0);
  return asRecord() ? asRecord()->Hash : asChoice()->Hash;
}

} // namespace smem::host
