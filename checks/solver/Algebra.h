// Builds terms, and folds what their intervals and linear forms decide.
#pragma once

#include "checks/solver/Term.h"

namespace smem {

Term operator+(Term Left, Term Right);
Term operator*(Term Left, Term Right);
Term operator*(Term Left, const Number &Right);
inline Term operator+(Term Left, const Number &Right) {
  return Left + Left->Table->constant(Right);
}
inline Term operator+(Term Left, int64_t Right) { return Left + Number(Right); }
inline Term operator*(Term Left, int64_t Right) { return Left * Number(Right); }
inline Term operator-(Term Value) { return Value * -1; }
inline Term operator-(Term Left, Term Right) { return Left + -Right; }
inline Term operator-(Term Left, int64_t Right) { return Left + -Number(Right); }

/// Euclidean. A divisor is taken not to be zero.
Term quotient(Term Dividend, Term Divisor);
Term remainder(Term Dividend, Term Divisor);
inline Term quotient(Term Dividend, const Number &Divisor) {
  return quotient(Dividend, Dividend->Table->constant(Divisor));
}
inline Term remainder(Term Dividend, const Number &Divisor) {
  return remainder(Dividend, Dividend->Table->constant(Divisor));
}
/// `Kind` is `BitAnd`, `BitOr` or `BitXor`, on two's complement of any length.
Term bitwise(TermKind Kind, Term Left, Term Right);

Term select(Term Condition, Term Then, Term Else);
Term isNonNegative(Term Value);
Term isZero(Term Value);
Term allOf(TermTable &Table, llvm::ArrayRef<Term> Conditions);
Term operator!(Term Condition);
inline Term operator&&(Term Left, Term Right) { return allOf(*Left->Table, {Left, Right}); }
inline Term operator||(Term Left, Term Right) { return !(!Left && !Right); }
inline Term implies(Term Left, Term Right) { return !Left || Right; }
inline Term equal(Term Left, Term Right) { return isZero(Left - Right); }
inline Term equal(Term Left, int64_t Right) { return isZero(Left - Right); }
inline Term operator<=(Term Left, Term Right) { return isNonNegative(Right - Left); }
inline Term operator<(Term Left, Term Right) { return isNonNegative(Right - Left - 1); }
inline Term operator<=(Term Left, int64_t Right) { return isNonNegative(-Left + Right); }
inline Term operator<(Term Left, int64_t Right) { return !isNonNegative(Left - Right); }
inline Term operator>=(Term Left, int64_t Right) { return isNonNegative(Left - Right); }
inline Term isWithin(Term Value, const Interval &Range) {
  if (Range.Min == Range.Max)
    return isZero(Value + -Range.Min);
  return isNonNegative(Value + -Range.Min) && isNonNegative(-Value + Range.Max);
}

/// `Function` is a variable that gives the range, and that `Fact` may mention.
Term application(Term Function, llvm::ArrayRef<Term> Arguments, Term Fact = {});
/// The same operation as `Like` on other operands.
Term rebuilt(Term Like, llvm::ArrayRef<Term> Operands);

} // namespace smem
