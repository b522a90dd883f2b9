#include "checks/model/HostArithmetic.h"
#include "llvm/Support/MathExtras.h"
#include <bit>
#include <cmath>

namespace smem {

static int64_t wrap(NumberType Type, uint64_t Bits) {
  return Type.Kind == NumberType::Signed ? llvm::SignExtend64(Bits, Type.Bits)
                                         : static_cast<int64_t>(Bits & llvm::maxUIntN(Type.Bits));
}

static std::optional<int64_t> realResult(NumberType Type, double Number) {
  const double Rounded = Type.Bits <= 32 ? static_cast<float>(Number) : Number;
  if (!std::isfinite(Rounded))
    return std::nullopt;
  return std::bit_cast<int64_t>(Rounded);
}

template <typename Number> static bool compare(HostOp Op, Number Left, Number Right) {
  switch (Op) {
  case HostOp::Equal:
    return Left == Right;
  case HostOp::NotEqual:
    return Left != Right;
  case HostOp::Less:
    return Left < Right;
  default:
    return Left <= Right;
  }
}

static std::optional<int64_t> applyReal(HostOp Op, NumberType Type, double Left, double Right) {
  switch (Op) {
  case HostOp::Add:
    return realResult(Type, Left + Right);
  case HostOp::Subtract:
    return realResult(Type, Left - Right);
  case HostOp::Multiply:
    return realResult(Type, Left * Right);
  case HostOp::Divide:
    return Right == 0 ? std::nullopt : realResult(Type, Left / Right);
  case HostOp::Power:
    return realResult(Type, std::pow(Left, Right));
  default:
    return isComparison(Op) ? std::optional<int64_t>(compare(Op, Left, Right)) : std::nullopt;
  }
}

static std::optional<uint64_t> applyUnsigned(HostOp Op, unsigned Bits, uint64_t Left,
                                             uint64_t Right) {
  switch (Op) {
  case HostOp::Add:
    return Left + Right;
  case HostOp::Subtract:
    return Left - Right;
  case HostOp::Multiply:
    return Left * Right;
  case HostOp::Divide:
    return Right == 0 ? std::nullopt : std::optional(Left / Right);
  case HostOp::Remainder:
    return Right == 0 ? std::nullopt : std::optional(Left % Right);
  case HostOp::ShiftLeft:
    return Right >= Bits ? std::nullopt : std::optional(Left << Right);
  case HostOp::ShiftRight:
    return Right >= Bits ? std::nullopt : std::optional(Left >> Right);
  case HostOp::BitAnd:
    return Left & Right;
  case HostOp::BitOr:
    return Left | Right;
  case HostOp::BitXor:
    return Left ^ Right;
  default:
    return isComparison(Op) ? std::optional<uint64_t>(compare(Op, Left, Right)) : std::nullopt;
  }
}

static std::optional<int64_t> applyOnBits(HostOp Op, NumberType Type, int64_t Left, int64_t Right) {
  const std::optional<uint64_t> Bits = applyUnsigned(Op, Type.Bits, Left, Right);
  return Bits ? std::optional(wrap(Type, *Bits)) : std::nullopt;
}

static std::optional<int64_t> applySigned(HostOp Op, NumberType Type, int64_t Left, int64_t Right) {
  int64_t Exact = 0;
  bool Undefined = false;
  switch (Op) {
  case HostOp::Add:
    Undefined = llvm::AddOverflow(Left, Right, Exact) != 0;
    break;
  case HostOp::Subtract:
    Undefined = llvm::SubOverflow(Left, Right, Exact) != 0;
    break;
  case HostOp::Multiply:
    Undefined = llvm::MulOverflow(Left, Right, Exact) != 0;
    break;
  case HostOp::Divide:
  case HostOp::Remainder:
    if (Right == 0 || (Left == INT64_MIN && Right == -1))
      return std::nullopt;
    Exact = Op == HostOp::Divide ? Left / Right : Left % Right;
    break;
  case HostOp::ShiftRight:
    if (Right < 0 || Right >= Type.Bits)
      return std::nullopt;
    return Left >> Right;
  default:
    return isComparison(Op) ? compare(Op, Left, Right) : applyOnBits(Op, Type, Left, Right);
  }
  return Undefined || !llvm::isIntN(Type.Bits, Exact) ? std::nullopt : std::optional(Exact);
}

std::optional<int64_t> applyBinary(HostOp Op, NumberType Type, int64_t Left, int64_t Right) {
  if (Type.Kind == NumberType::Real)
    return applyReal(Op, Type, std::bit_cast<double>(Left), std::bit_cast<double>(Right));
  return Type.Kind == NumberType::Signed ? applySigned(Op, Type, Left, Right)
                                         : applyOnBits(Op, Type, Left, Right);
}

std::optional<int64_t> applyUnary(HostOp Op, NumberType Type, int64_t Operand) {
  const auto Real = std::bit_cast<double>(Operand);
  switch (Op) {
  case HostOp::Convert:
    return Type.Kind == NumberType::Real ? realResult(Type, Real) : wrap(Type, Operand);
  case HostOp::ToReal:
    return realResult(Type, static_cast<double>(Operand));
  case HostOp::ToInteger:
    if (std::abs(Real) < 0x1p63) {
      const auto Whole = static_cast<int64_t>(Real);
      if (wrap(Type, Whole) == Whole)
        return Whole;
    }
    return std::nullopt;
  case HostOp::BitWidth:
    return std::bit_width(static_cast<uint64_t>(Operand));
  case HostOp::FillBelow:
    return Operand == 0 ? 0
                        : static_cast<int64_t>(UINT64_MAX >>
                                               std::countl_zero(static_cast<uint64_t>(Operand)));
  case HostOp::PopCount:
    return std::popcount(static_cast<uint64_t>(Operand));
  case HostOp::Ceil:
    return realResult(Type, std::ceil(Real));
  case HostOp::Floor:
    return realResult(Type, std::floor(Real));
  case HostOp::Round:
    return realResult(Type, std::round(Real));
  case HostOp::Log:
    return realResult(Type, std::log(Real));
  case HostOp::Log2:
    return realResult(Type, std::log2(Real));
  case HostOp::Sqrt:
    return realResult(Type, std::sqrt(Real));
  default:
    return Operand;
  }
}

} // namespace smem
