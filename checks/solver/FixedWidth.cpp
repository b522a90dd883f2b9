#include "checks/solver/FixedWidth.h"

namespace smem {

Term shifted(Term Value, Term Amount, unsigned Bits, bool Leftwards, Term Otherwise) {
  if (Amount->Kind == TermKind::Select && Amount->Operands[2].isConstant())
    return select(Amount->Operands[0],
                  shifted(Value, Amount->Operands[1], Bits, Leftwards, Otherwise),
                  shifted(Value, Amount->Operands[2], Bits, Leftwards, Otherwise));
  Term Result = Interval::of(0, Bits - 1).contains(Amount->Range) ? Term() : Otherwise;
  for (unsigned By = Bits; By-- > 0;) {
    const Term Applies = equal(Amount, By);
    if (Applies.isFalse())
      continue;
    const Term Moved = Leftwards ? Value * powerOfTwo(By) : quotient(Value, powerOfTwo(By));
    Result = Result.isNull() ? Moved : select(Applies, Moved, Result);
  }
  return Result.isNull() ? Otherwise : Result;
}

Term bitWidth(Term Value) {
  const unsigned Most = Value->Range.magnitudeBits();
  Term Result = Value->Table->constant(Most);
  for (unsigned Width = Most; Width-- > 0;)
    Result =
        select(isNonNegative(Value + -powerOfTwo(Width)), Result, Value->Table->constant(Width));
  return Result;
}

Term populationCount(Term Value) {
  Term Count = Value * 0;
  for (unsigned Bit = 0; Bit < Value->Range.magnitudeBits(); ++Bit)
    Count = Count + remainder(quotient(Value, powerOfTwo(Bit)), Number(2));
  return Count;
}

} // namespace smem
