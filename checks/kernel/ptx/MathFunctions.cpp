#include "checks/kernel/ptx/MathFunctions.h"
#include "llvm/IR/IRBuilder.h"
#include <cmath>
#include <numbers>

namespace smem {

namespace {
struct MathFunction {
  llvm::StringLiteral Name;
  unsigned Operands;
  double (*Compute)(double, double);
};
} // namespace

static constexpr MathFunction Table[] = {
    {"acos", 1, [](double X, double) { return std::acos(X); }},
    {"acosh", 1, [](double X, double) { return std::acosh(X); }},
    {"asin", 1, [](double X, double) { return std::asin(X); }},
    {"asinh", 1, [](double X, double) { return std::asinh(X); }},
    {"atan", 1, [](double X, double) { return std::atan(X); }},
    {"atanh", 1, [](double X, double) { return std::atanh(X); }},
    {"cbrt", 1, [](double X, double) { return std::cbrt(X); }},
    {"cos", 1, [](double X, double) { return std::cos(X); }},
    {"cosh", 1, [](double X, double) { return std::cosh(X); }},
    {"erf", 1, [](double X, double) { return std::erf(X); }},
    {"erfc", 1, [](double X, double) { return std::erfc(X); }},
    {"exp2", 1, [](double X, double) { return std::exp2(X); }},
    {"expm1", 1, [](double X, double) { return std::expm1(X); }},
    {"lgamma", 1, [](double X, double) { return std::lgamma(X); }},
    {"log10", 1, [](double X, double) { return std::log10(X); }},
    {"log1p", 1, [](double X, double) { return std::log1p(X); }},
    {"log2", 1, [](double X, double) { return std::log2(X); }},
    {"logb", 1, [](double X, double) { return std::logb(X); }},
    {"sin", 1, [](double X, double) { return std::sin(X); }},
    {"sinh", 1, [](double X, double) { return std::sinh(X); }},
    {"sqrt", 1, [](double X, double) { return std::sqrt(X); }},
    {"tan", 1, [](double X, double) { return std::tan(X); }},
    {"tanh", 1, [](double X, double) { return std::tanh(X); }},
    {"tgamma", 1, [](double X, double) { return std::tgamma(X); }},
    {"cospi", 1, [](double X, double) { return std::cos(std::numbers::pi * X); }},
    {"sinpi", 1, [](double X, double) { return std::sin(std::numbers::pi * X); }},
    {"exp10", 1, [](double X, double) { return std::pow(10.0, X); }},
    {"normcdf", 1, [](double X, double) { return std::erfc(-X / std::numbers::sqrt2) / 2; }},
    {"rcbrt", 1, [](double X, double) { return 1 / std::cbrt(X); }},
    {"rcp", 1, [](double X, double) { return 1 / X; }},
    {"rsqrt", 1, [](double X, double) { return 1 / std::sqrt(X); }},
    {"saturate", 1, [](double X, double) { return std::fmin(std::fmax(X, 0.0), 1.0); }},
    {"atan2", 2, [](double X, double Y) { return std::atan2(X, Y); }},
    {"copysign", 2, [](double X, double Y) { return std::copysign(X, Y); }},
    {"fdim", 2, [](double X, double Y) { return std::fdim(X, Y); }},
    {"fmod", 2, [](double X, double Y) { return std::fmod(X, Y); }},
    {"hypot", 2, [](double X, double Y) { return std::hypot(X, Y); }},
    {"remainder", 2, [](double X, double Y) { return std::remainder(X, Y); }},
};

llvm::Value *emitMathFunction(llvm::IRBuilderBase &Builder, llvm::StringRef Name,
                              llvm::ArrayRef<llvm::Value *> Operands) {
  const auto *Row = std::ranges::find(Table, Name, &MathFunction::Name);
  if (Row == std::end(Table) || Row->Operands != Operands.size() ||
      !Operands.front()->getType()->isFPOrFPVectorTy())
    return nullptr;
  return emitEffect(Builder, {Effect::Math, Mode::None, 0, static_cast<uint32_t>(Row - Table)},
                    Operands, Operands.front()->getType());
}

double computeMathFunction(uint32_t Index, double First, double Second) {
  return Table[Index].Compute(First, Second);
}

} // namespace smem
