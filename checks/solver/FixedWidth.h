// What C and the GPU make of integers of a fixed width.
#pragma once

#include "checks/solver/Algebra.h"

namespace smem {

/// The number of that width which is congruent to `Value`. It wraps only if the interval says so.
inline Term wrapUnsigned(Term Value, unsigned Bits) { return remainder(Value, powerOfTwo(Bits)); }
inline Term wrapSigned(Term Value, unsigned Bits) {
  return wrapUnsigned(Value + powerOfTwo(Bits - 1), Bits) + -powerOfTwo(Bits - 1);
}

/// Rounded towards zero.
inline Term truncatedQuotient(Term Dividend, Term Divisor) {
  return select(Dividend >= 0, quotient(Dividend, Divisor), -quotient(-Dividend, Divisor));
}
inline Term truncatedRemainder(Term Dividend, Term Divisor) {
  return select(Dividend >= 0, remainder(Dividend, Divisor), -remainder(-Dividend, Divisor));
}

inline Term minimum(Term Left, Term Right) { return select(Left <= Right, Left, Right); }
inline Term maximum(Term Left, Term Right) { return select(Left <= Right, Right, Left); }

/// A case for each amount, which keeps it linear. One beyond the width gives `Otherwise`.
Term shifted(Term Value, Term Amount, unsigned Bits, bool Leftwards, Term Otherwise);
/// Of a value that is not negative, as `std::bit_width`.
Term bitWidth(Term Value);
Term populationCount(Term Value);

} // namespace smem
