// Sums of products of numbered atoms, with integer coefficients.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

namespace smem {

struct Polynomial {
  using Monomial = std::vector<unsigned>; ///< Sorted; empty for the constant.

  Polynomial(int64_t Constant = 0); // NOLINT(google-explicit-constructor): numbers are operands.
  static Polynomial atom(unsigned Index);

  Polynomial operator+(const Polynomial &Other) const;
  Polynomial operator*(const Polynomial &Other) const;
  Polynomial operator-(const Polynomial &Other) const { return *this + Other * -1; }
  bool operator==(const Polynomial &) const = default;

  int64_t constantTerm() const { return Terms.contains({}) ? Terms.at({}) : 0; }
  std::optional<int64_t> asConstant() const;
  bool isMultipleOf(int64_t Divisor) const;
  Polynomial dividedBy(int64_t Divisor) const;
  /// With what `Change` gives in place of each atom.
  Polynomial substitute(llvm::function_ref<Polynomial(unsigned)> Change) const;
  /// The sum of the terms that have `Atom` as a factor, divided by it.
  Polynomial coefficientOf(unsigned Atom) const;

  std::map<Monomial, int64_t> Terms; ///< No coefficient is zero.
  /// A coefficient overflowed or the terms grew too many, so it says nothing.
  bool IsLost = false;
};

} // namespace smem
