// Decides conditions under a set of facts, within a limit on counted work.
#pragma once

#include "checks/solver/SmtLib.h"

namespace smem {

/// In steps of the simulator, which take about as long.
struct SolverBudget {
  uint64_t Limit = 0;
  uint64_t Spent = 0;

  bool isSpent() const { return Spent >= Limit; }
};

struct PreferredValue {
  Term Variable;
  int64_t Value = 0;
};

/// Values for a report are worth more queries than those that are only tried.
enum class Nearness : uint8_t { Rough, Close };

class Solver {
public:
  /// Once `Budget` is spent, whatever takes Z3 is unknown.
  explicit Solver(SolverBudget &Budget) : Budget(Budget) {}

  /// The facts must be satisfiable together. Only those that bear on a condition are sent with it.
  void assume(Term Fact);
  Solution solve(Term Condition);
  bool isImpossible(Term Condition);
  /// Each variable in turn is brought as near to its preferred value as those before it allow.
  Solution solveNear(Term Condition, llvm::ArrayRef<PreferredValue> Preferred,
                     Nearness Wanted = Nearness::Close);

  SolverBudget &Budget;
  /// Gives values to variables, under which a hard question is easy if its answer is yes.
  Term Typical;

private:
  struct KnownFact {
    Term Condition;
    std::vector<unsigned> Symbols; ///< The variables and functions in it.
    bool IsIntricate = false;
  };

  Term withFacts(Term Condition, bool OnlySimple = false) const;
  Solution solveAlone(Term Condition);
  Solution decide(const SmtQuery &Query);
  Solution ask(const SmtQuery &Query, const std::string &Script);

  std::vector<KnownFact> Facts;
  llvm::DenseMap<const TermNode *, Solution> Known;
};

} // namespace smem
