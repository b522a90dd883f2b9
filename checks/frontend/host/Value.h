// What a piece of host memory, or a host expression, holds.
#pragma once

#include "checks/model/HostExpr.h"
#include "llvm/ADT/Hashing.h"
#include <variant>
#include <vector>

namespace clang {
class FunctionDecl;
} // namespace clang

namespace smem::host {

using ObjectId = unsigned;

constexpr int64_t PointerSize = 8;
/// The size of an object whose end is not known.
constexpr int64_t Unbounded = int64_t{1} << 40;

struct Region {
  ObjectId Object = 0;
  int64_t Begin = 0;
  int64_t End = 0;

  int64_t size() const { return End - Begin; }
  auto operator<=>(const Region &) const = default;
};

struct Address {
  Region Extent;   ///< The variable, member or array that can be reached from here.
  HostExpr Offset; ///< From the start of the object.
};

struct Real {
  HostExpr Bits;
};

/// Bytes that we know nothing about, but for this: the same place in one origin is the same value.
struct Opaque {
  uint64_t Origin = 0;
  int64_t Offset = 0;
};

struct Callable {
  const clang::FunctionDecl *Function = nullptr;
  std::optional<Address> Closure; ///< Of a lambda that a `std::function` holds.
};

struct Piece;
struct Record;
struct Choice;

/// Immutable. An integer is a `HostExpr`. The default, zero, is also a null pointer and any number
/// of zeroed bytes. A value does not know its size: whoever holds it does.
class Value {
public:
  Value() = default;
  Value(const HostExpr &Integer);
  Value(const Real &Number);
  Value(Address Pointer) : Content(std::move(Pointer)) {}
  Value(Opaque Bytes) : Content(Bytes) {}
  Value(Callable Function) : Content(std::move(Function)) {}
  /// `Pieces` are in order and leave no gap.
  static Value record(std::vector<Piece> Pieces);
  static Value choose(const HostExpr &Condition, const Value &Then, const Value &Else);

  /// A value that nothing is known about, and that equal `Causes` give again.
  template <typename... Types> static Value derivedFrom(const Types &...Causes) {
    return Opaque{llvm::hash_combine(Causes...)};
  }

  template <typename Kind> const Kind *as() const { return std::get_if<Kind>(&Content); }
  const Record *asRecord() const;
  const Choice *asChoice() const;
  std::optional<int64_t> asConstant() const;

  /// Part of this value, which is `Total` bytes long.
  Value slice(int64_t Total, int64_t Offset, int64_t Size) const;
  Value overlay(int64_t Total, const Piece &Written) const;
  /// Visits the scalars within records and choices.
  void forEachScalar(llvm::function_ref<void(const Value &)> Visit) const;

  uint64_t hash() const;
  bool operator==(const Value &Other) const { return hash() == Other.hash(); }

private:
  unsigned weight() const;

  std::variant<HostExpr, Real, Address, Opaque, Callable, std::shared_ptr<const Record>,
               std::shared_ptr<const Choice>>
      Content;
};

struct Piece {
  int64_t Offset = 0;
  int64_t Size = 0;
  Value Content;

  int64_t end() const { return Offset + Size; }
};

struct Record {
  std::vector<Piece> Pieces;
  uint64_t Hash = 0;
};

/// Of anything but two integers or two reals, which make a select.
struct Choice {
  HostExpr Condition;
  Value Then;
  Value Else;
  uint64_t Hash = 0;
  unsigned Weight = 0;
};

} // namespace smem::host
