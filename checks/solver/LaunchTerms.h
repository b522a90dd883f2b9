// A launch as terms, with what is known of them.
#pragma once

#include "checks/model/Launch.h"
#include "checks/solver/Solver.h"

namespace smem {

/// Whether an unknown of a signed type may be negative.
enum class Signs : uint8_t { AsSizes, AsDeclared };

class LaunchTerms {
public:
  LaunchTerms(TermTable &Table, const Launch &Source, Signs Taken);

  /// Signed overflow and division by zero are taken not to happen. What is computed with reals is
  /// mostly left open, so a solution has to be checked against the expression itself.
  Term of(const HostExpr &Value);
  /// The same for a size, whose sums and products are taken not to wrap round either.
  Term ofSize(const HostExpr &Value);

  /// That the unknowns have these values.
  Term are(Assignment Values) const;
  /// A preferred value for each unknown.
  std::vector<PreferredValue> near(Assignment Wanted) const;
  /// The unknowns that the solution leaves out take their values from `Rest`.
  std::vector<int64_t> numbersOf(const Solution &Found, Assignment Rest) const;

  TermTable &Table;
  std::vector<Term> Unknowns;
  std::vector<Term> Facts; ///< That the properties of the device are those of one GPU.

private:
  struct Hasher {
    size_t operator()(const HostExpr &Value) const { return Value.hash(); }
  };

  Term translate(const HostExpr &Value);
  Term arithmetic(const HostExpr &Value, Term Left, Term Right);
  Term fromReal(const HostExpr &Value);
  std::optional<std::pair<Term, Term>> asFraction(const HostExpr &Real, Term &IsExact);
  Term opaque(const HostExpr &Value);

  std::unordered_map<HostExpr, Term, Hasher> Known;
};

} // namespace smem
