#include "checks/simulator/ScalarFunctions.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/IR/Type.h"
#include "llvm/Support/MathExtras.h"
#include <bit>
#include <cmath>

using llvm::APFloat;

namespace smem {

static constexpr unsigned BFloatWidth = 15;

unsigned widthOf(const llvm::Type &Scalar) {
  if (Scalar.isBFloatTy())
    return BFloatWidth;
  const uint64_t Bits = Scalar.getPrimitiveSizeInBits();
  return Bits == 0 || Bits > 64 ? 64 : Bits;
}

static const llvm::fltSemantics &narrowFormat(unsigned Width) {
  return Width == BFloatWidth ? APFloat::BFloat() : APFloat::IEEEhalf();
}

double decodeFloat(uint64_t Bits, unsigned Width) {
  if (Width == 64)
    return std::bit_cast<double>(Bits);
  if (Width == 32)
    return std::bit_cast<float>(static_cast<uint32_t>(Bits));
  return APFloat(narrowFormat(Width), llvm::APInt(16, Bits & 0xFFFF)).convertToDouble();
}

uint64_t encodeFloat(double Number, unsigned Width) {
  if (Width == 64)
    return std::bit_cast<uint64_t>(Number);
  if (Width == 32)
    return std::bit_cast<uint32_t>(static_cast<float>(Number));
  APFloat Narrow(Number);
  bool Inexact = false;
  Narrow.convert(narrowFormat(Width), APFloat::rmNearestTiesToEven, &Inexact);
  return Narrow.bitcastToAPInt().getZExtValue();
}

static uint64_t computeInteger(ScalarFunction Function, uint64_t A, uint64_t B, uint64_t C,
                               unsigned Width) {
  using enum ScalarFunction;
  const int64_t SignedA = llvm::SignExtend64(A, Width);
  const int64_t SignedB = llvm::SignExtend64(B, Width);
  const unsigned Shift = C % Width;
  switch (Function) {
  case SMin:
    return std::min(SignedA, SignedB);
  case SMax:
    return std::max(SignedA, SignedB);
  case UMin:
    return std::min(A, B);
  case UMax:
    return std::max(A, B);
  case Abs:
    return SignedA < 0 ? -A : A;
  case PopCount:
    return std::popcount(A);
  case LeadingZeros:
    return std::countl_zero(A) - (64 - Width);
  case TrailingZeros:
    return std::min<unsigned>(std::countr_zero(A), Width);
  case Reverse:
    return llvm::reverseBits(A) >> (64 - Width);
  case FunnelLeft:
    return Shift == 0 ? A : A << Shift | B >> (Width - Shift);
  default:
    return Shift == 0 ? B : A << (Width - Shift) | B >> Shift;
  }
}

static double computeFloat(ScalarFunction Function, double A, double B, double C) {
  using enum ScalarFunction;
  switch (Function) {
  case FAdd:
    return A + B;
  case FSub:
    return A - B;
  case FMul:
    return A * B;
  case FDiv:
    return A / B;
  case FRem:
    return std::fmod(A, B);
  case FNeg:
    return -A;
  case FAbs:
    return std::fabs(A);
  case FMin:
    return std::fmin(A, B);
  case FMax:
    return std::fmax(A, B);
  case Fma:
    return A * B + C;
  case Floor:
    return std::floor(A);
  case Ceil:
    return std::ceil(A);
  case Trunc:
    return std::trunc(A);
  case Round:
    return std::round(A);
  case Rint:
    return std::rint(A);
  case Sqrt:
    return std::sqrt(A);
  case Log:
    return std::log(A);
  case Log2:
    return std::log2(A);
  case Exp:
    return std::exp(A);
  case Exp2:
    return std::exp2(A);
  default:
    return std::pow(A, B);
  }
}

/// A predicate has one bit for each of equal, greater, less and unordered.
static bool compareFloats(double A, double B, uint64_t Predicate) {
  const unsigned Outcome =
      (A == B ? 1 : 0) | (A > B ? 2 : 0) | (A < B ? 4 : 0) | (std::isunordered(A, B) ? 8 : 0);
  return (Outcome & Predicate) != 0;
}

uint64_t compute(ScalarFunction Function, uint64_t A, uint64_t B, uint64_t C, unsigned Width) {
  using enum ScalarFunction;
  const auto Mask = llvm::maskTrailingOnes<uint64_t>(Width);
  switch (Function) {
  case FCompare:
    return compareFloats(decodeFloat(A, Width), decodeFloat(B, Width), C);
  case SignedToFloat:
    return encodeFloat(static_cast<double>(llvm::SignExtend64(A, B)), Width);
  case UnsignedToFloat:
    return encodeFloat(static_cast<double>(A), Width);
  case FloatToFloat:
    return encodeFloat(decodeFloat(A, B), Width);
  case FloatToInteger: {
    const double Number = decodeFloat(A, B);
    return std::fabs(Number) < 0x1p63 ? static_cast<uint64_t>(static_cast<int64_t>(Number)) & Mask
                                      : 0;
  }
  default:
    if (Function < FAdd)
      return computeInteger(Function, A, B, C, Width) & Mask;
    const double Result =
        computeFloat(Function, decodeFloat(A, Width), decodeFloat(B, Width), decodeFloat(C, Width));
    // A GPU has one NaN, where the host would hand on whichever operand came first.
    return std::isnan(Result) ? Mask >> 1 : encodeFloat(Result, Width);
  }
}

} // namespace smem
