// The operations of host expressions, and what C makes of them on numbers.
#pragma once

#include <cstdint>
#include <optional>

namespace smem {

enum class HostOp : uint8_t {
  Constant,
  Unknown,
  Select,
  And,
  Or,

  Equal,
  NotEqual,
  Less,
  LessEqual,

  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  ShiftLeft,
  ShiftRight,
  BitAnd,
  BitOr,
  BitXor,
  Power,

  Guess,     ///< Its operand, as a value that the source does not establish.
  Convert,   ///< To another integer type, or to another real type.
  ToReal,    ///< From an integer.
  ToInteger, ///< From a real.
  BitWidth,
  PopCount,
  FillBelow, ///< Sets every bit below the highest that is set.
  Ceil,
  Floor,
  Round,
  Log,
  Log2,
  Sqrt,
};

/// An integer is held extended to 64 bits, and a real as the bit pattern of a `double`.
struct NumberType {
  enum Category : uint8_t { Signed, Unsigned, Real };

  uint8_t Bits = 64;
  Category Kind = Signed;

  bool operator==(const NumberType &) const = default;
};

inline bool isComparison(HostOp Op) { return Op >= HostOp::Equal && Op <= HostOp::LessEqual; }

/// Each is empty where the result is undefined or not finite. A conversion gives `Type`.
std::optional<int64_t> applyUnary(HostOp Op, NumberType Type, int64_t Operand);
std::optional<int64_t> applyBinary(HostOp Op, NumberType Type, int64_t Left, int64_t Right);

} // namespace smem
