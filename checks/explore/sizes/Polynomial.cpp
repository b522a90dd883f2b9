#include "checks/explore/sizes/Polynomial.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace smem {

/// Far more than anyone would write out, and it keeps repeated squaring cheap.
static constexpr size_t MaxTerms = 64;
static constexpr size_t MaxDegree = 8;

static void addTerm(Polynomial &Sum, const Polynomial::Monomial &Atoms, int64_t Coefficient) {
  Sum.IsLost |= llvm::AddOverflow(Sum.Terms[Atoms], Coefficient, Sum.Terms[Atoms]) != 0 ||
                Sum.Terms.size() > MaxTerms || Atoms.size() > MaxDegree;
  if (Sum.IsLost || Sum.Terms[Atoms] == 0)
    Sum.Terms.erase(Atoms);
}

Polynomial::Polynomial(int64_t Constant) { addTerm(*this, {}, Constant); }

Polynomial Polynomial::atom(unsigned Index) {
  Polynomial Result;
  addTerm(Result, {Index}, 1);
  return Result;
}

Polynomial Polynomial::operator+(const Polynomial &Other) const {
  Polynomial Sum = *this;
  Sum.IsLost |= Other.IsLost;
  for (const auto &[Atoms, Coefficient] : Other.Terms)
    addTerm(Sum, Atoms, Coefficient);
  return Sum;
}

Polynomial Polynomial::operator*(const Polynomial &Other) const {
  Polynomial Product;
  Product.IsLost = IsLost || Other.IsLost;
  for (const auto &[Left, LeftCoefficient] : Terms)
    for (const auto &[Right, RightCoefficient] : Other.Terms) {
      Monomial Atoms;
      std::ranges::merge(Left, Right, std::back_inserter(Atoms));
      int64_t Coefficient = 0;
      Product.IsLost |= llvm::MulOverflow(LeftCoefficient, RightCoefficient, Coefficient) != 0;
      addTerm(Product, Atoms, Coefficient);
    }
  return Product;
}

std::optional<int64_t> Polynomial::asConstant() const {
  return *this == constantTerm() ? std::optional(constantTerm()) : std::nullopt;
}

bool Polynomial::isMultipleOf(int64_t Divisor) const {
  return llvm::all_of(Terms, [&](const auto &Term) { return Term.second % Divisor == 0; });
}

Polynomial Polynomial::dividedBy(int64_t Divisor) const {
  Polynomial Quotient = *this;
  for (int64_t &Coefficient : llvm::make_second_range(Quotient.Terms))
    Coefficient /= Divisor;
  return Quotient;
}

Polynomial Polynomial::substitute(llvm::function_ref<Polynomial(unsigned)> Change) const {
  Polynomial Sum;
  Sum.IsLost = IsLost;
  for (const auto &[Atoms, Coefficient] : Terms) {
    Polynomial Product = Coefficient;
    for (const unsigned Atom : Atoms)
      Product = Product * Change(Atom);
    Sum = Sum + Product;
  }
  return Sum;
}

Polynomial Polynomial::coefficientOf(unsigned Atom) const {
  Polynomial Result;
  Result.IsLost = IsLost;
  for (const auto &[Atoms, Coefficient] : Terms) {
    Monomial Rest = Atoms;
    if (const auto Own = llvm::find(Rest, Atom); Own != Rest.end()) {
      Rest.erase(Own);
      addTerm(Result, Rest, Coefficient);
    }
  }
  return Result;
}

} // namespace smem
