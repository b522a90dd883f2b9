#include "checks/explore/sizes/Atoms.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace smem {

Polynomial Atoms::atomFor(const Atom &Wanted) {
  const size_t Index = llvm::find(All, Wanted) - All.begin();
  if (Index == All.size())
    All.push_back(Wanted);
  return Polynomial::atom(Index);
}

Polynomial Atoms::quotient(const Polynomial &Dividend, int64_t Divisor) {
  // One form for `(n - 1) / 32 + 1` and `(n + 31) / 32`.
  const int64_t Whole = llvm::divideFloorSigned(Dividend.constantTerm(), Divisor);
  const Polynomial Varying = Dividend - Dividend.constantTerm();
  if (Varying.isMultipleOf(Divisor))
    return Varying.dividedBy(Divisor) + Whole;
  return atomFor({.Dividend = Dividend - Whole * Divisor, .Divisor = Divisor}) + Whole;
}

std::pair<const llvm::Value *, unsigned> Atoms::lastVariableIn(const Polynomial &Sum) const {
  std::pair<const llvm::Value *, unsigned> Last;
  for (const Polynomial::Monomial &Factors : llvm::make_first_range(Sum.Terms))
    for (const unsigned Index : Factors)
      if (All[Index].Variable && Index >= Last.second)
        Last = {All[Index].Variable, Index};
  return Last;
}

const HostValue *Atoms::hostValue(size_t Slot) const {
  if (!Witness.Source || Witness.Source->Site.empty())
    return nullptr;
  if (Slot < BlockSlots)
    return &Witness.Source->Block[Slot];
  const Argument *Passed = Witness.Source->argumentFor(Witness.Subject->Fields[Slot - BlockSlots]);
  return Passed ? &Passed->Given : nullptr;
}

Polynomial Atoms::underLaunch(const Polynomial &Sum) {
  return Sum.substitute([&](unsigned Index) -> Polynomial {
    const Atom Own = All[Index];
    if (Own.Divisor != 0)
      return quotient(underLaunch(Own.Dividend), Own.Divisor);
    const HostValue *Given = Own.Variable ? nullptr : hostValue(Own.Slot);
    if (const auto Fixed = Given ? Given->Value.asConstant() : std::nullopt)
      return *Fixed;
    for (size_t Slot = 0; Given && Slot < Own.Slot; ++Slot)
      if (hostValue(Slot) && hostValue(Slot)->Value == Given->Value)
        return input(Slot);
    return Polynomial::atom(Index);
  });
}

int64_t Atoms::evaluate(const Polynomial &Sum, llvm::function_ref<int64_t(size_t)> ValueOf) const {
  const Polynomial Number = Sum.substitute([&](unsigned Index) {
    const Atom &Own = All[Index];
    return Own.Divisor == 0 ? ValueOf(Own.Slot)
                            : llvm::divideFloorSigned(evaluate(Own.Dividend, ValueOf), Own.Divisor);
  });
  return Number.asConstant().value_or(INT64_MAX);
}

int64_t Atoms::atWitness(const Polynomial &Sum) const {
  return evaluate(Sum, [&](size_t Slot) {
    return Slot < BlockSlots ? Witness.Values.Block[Slot]
                             : Witness.Values.Fields[Slot - BlockSlots].Bits;
  });
}

/// Each atom is counted from its least value, where all terms then have to grow with it.
bool Atoms::hasNoNegativeTerm(const Polynomial &Sum) const {
  bool HasLeast = !lastVariableIn(Sum).first;
  const Polynomial Shifted = Sum.substitute([&](unsigned Index) {
    HasLeast &= All[Index].Divisor == 0 || hasNoNegativeTerm(All[Index].Dividend);
    const Polynomial Own = Polynomial::atom(Index);
    return Own + evaluate(Own, [](size_t) { return 1; });
  });
  return HasLeast && !Shifted.IsLost &&
         llvm::all_of(Shifted.Terms, [](const auto &Term) { return Term.second > 0; });
}

/// A positive multiple of `Sum`, less what rounding may take from its quotients.
Polynomial Atoms::withoutQuotients(const Polynomial &Sum) const {
  Polynomial Result = Sum;
  for (size_t Index = All.size(); Index-- > 0;) {
    const Atom &Own = All[Index];
    const int64_t Times = Result.coefficientOf(Index).asConstant().value_or(0);
    if (Own.Divisor != 0 && Times != 0)
      Result = (Result - Polynomial::atom(Index) * Times) * Own.Divisor +
               (Own.Dividend - (Times > 0 ? Own.Divisor - 1 : 0)) * Times;
  }
  return Result;
}

bool Atoms::isNonNegative(const Polynomial &Sum) {
  const auto Holds = [&](const Polynomial &Form) {
    return hasNoNegativeTerm(Form) || hasNoNegativeTerm(withoutQuotients(Form));
  };
  return Holds(Sum) || Holds(underLaunch(Sum));
}

std::optional<Polynomial> Atoms::larger(const Polynomial &Left, const Polynomial &Right) {
  const bool LeftSuffices = isNonNegative(Left - Right);
  const bool RightSuffices = isNonNegative(Right - Left);
  // Of two that the launch makes equal, the shorter reads better. A kernel that needs a parameter
  // to equal a side of its block means the parameter, whose atom comes later.
  const auto Merit = [](const Polynomial &Sum) {
    return std::tuple(!Sum.asConstant(), -std::ssize(Sum.Terms), Sum.Terms);
  };
  if (LeftSuffices && RightSuffices)
    return Merit(Left) < Merit(Right) ? Right : Left;
  if (LeftSuffices || RightSuffices)
    return LeftSuffices ? Left : Right;
  return std::nullopt;
}

SizeInput Atoms::nameOf(size_t Slot) const {
  const HostValue *Given = hostValue(Slot);
  SizeInput Name{.OnHost = Given ? Given->Spelling : ""};
  for (size_t Side = 0; Side < BlockSlots && Name.AsBlock.empty(); ++Side)
    if (Side == Slot || (Given && !Given->Spelling.empty() && Slot >= BlockSlots &&
                         hostValue(Side)->Spelling == Given->Spelling))
      Name.AsBlock = std::string("blockDim.") + "xyz"[Side];
  Name.InKernel =
      Slot < BlockSlots ? Name.AsBlock : Witness.Subject->Fields[Slot - BlockSlots].Name;
  return Name;
}

std::optional<std::vector<SizeTerm>> Atoms::spell(const Polynomial &Sum) const {
  std::vector<SizeTerm> Terms;
  for (const auto &[Written, Coefficient] : Sum.Terms) {
    // Leaving out what is subtracted errs on the safe side, and cannot wrap round.
    if (Coefficient < 0)
      continue;
    SizeTerm Term{Coefficient};
    Polynomial::Monomial Factors = Written;
    if (Factors.size() == 1 && All[Factors.front()].Divisor != 0) {
      const Atom &Own = All[Factors.front()];
      const auto &[Inner, Times] = *Own.Dividend.Terms.rbegin();
      if ((Own.Dividend - Own.Dividend.constantTerm()).Terms.size() != 1 || Times != 1)
        return std::nullopt;
      Term.Divisor = Own.Divisor;
      Factors = Inner;
    }
    for (const unsigned Index : Factors) {
      if (All[Index].Divisor != 0 || All[Index].Variable)
        return std::nullopt;
      Term.Inputs.push_back(nameOf(All[Index].Slot));
    }
    Terms.push_back(Term);
  }
  if (Terms.empty() || Sum.IsLost)
    return std::nullopt;
  if (Terms.front().Inputs.empty())
    std::ranges::rotate(Terms, Terms.begin() + 1);
  return Terms;
}

} // namespace smem
