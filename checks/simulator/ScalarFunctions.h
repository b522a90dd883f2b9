// The operations that are too rare on the way to an address to have an opcode each.
#pragma once

#include <cstdint>
#include <optional>

namespace llvm {
class Type;
} // namespace llvm

namespace smem {

enum class ScalarFunction : uint8_t {
  SMin,
  SMax,
  UMin,
  UMax,
  Abs,
  PopCount,
  LeadingZeros,
  TrailingZeros,
  Reverse,
  FunnelLeft,
  FunnelRight,
  FAdd,
  FSub,
  FMul,
  FDiv,
  FRem,
  FNeg,
  FAbs,
  FMin,
  FMax,
  Fma,
  Floor,
  Ceil,
  Trunc,
  Round,
  Rint,
  Sqrt,
  Log,
  Log2,
  Exp,
  Exp2,
  Pow,
  FCompare, ///< C is an `FCmpInst` predicate.
  SignedToFloat,
  UnsignedToFloat,
  FloatToInteger,
  FloatToFloat, ///< B is the source's width.
};

/// A scalar's width in bits; bfloat16 is told from half by being one less.
unsigned widthOf(const llvm::Type &Scalar);

double decodeFloat(uint64_t Bits, unsigned Width);
uint64_t encodeFloat(double Number, unsigned Width);

/// `Width` is that of the result, or of the operands of a comparison.
uint64_t compute(ScalarFunction Function, uint64_t A, uint64_t B, uint64_t C, unsigned Width);

} // namespace smem
