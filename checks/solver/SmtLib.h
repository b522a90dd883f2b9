// Writes a condition in SMT-LIB, and reads the reply.
#pragma once

#include "checks/solver/Term.h"
#include <string>

namespace smem {

enum class Satisfiability : uint8_t { Unsatisfiable, Satisfiable, Unknown };

struct Solution {
  Satisfiability Result = Satisfiability::Unknown;
  /// Of the variables and applications that bear on the condition.
  std::vector<std::pair<Term, int64_t>> Values;

  bool exists() const { return Result == Satisfiability::Satisfiable; }
  bool isImpossible() const { return Result == Satisfiability::Unsatisfiable; }
  std::optional<int64_t> valueOf(Term Unknown) const;
};

/// An application counts as a variable, so the condition has to hold all that is known of it.
class SmtQuery {
public:
  explicit SmtQuery(Term Condition);

  /// `Limit` is in Z3's own unit of work.
  std::string overIntegers(uint64_t Limit) const { return script(0, Limit); }
  std::string overBitVectors(uint64_t Limit) const { return script(Width, Limit); }
  /// Adds Z3's work to `Work`.
  Solution read(llvm::StringRef Reply, uint64_t &Work) const;

  bool IsNonlinear = false;
  bool HasBitwise = false;
  /// Over the integers, a bitwise operation on many bits is only bounded.
  bool IsExactOverIntegers = true;
  unsigned Width = 2; ///< Enough bits for every term.

private:
  void add(Term Part);
  std::string script(unsigned Bits, uint64_t Limit) const;

  std::vector<Term> Parts; ///< Operands first.
  llvm::DenseMap<const TermNode *, unsigned> Names;
  std::vector<Term> Unknowns;
};

} // namespace smem
