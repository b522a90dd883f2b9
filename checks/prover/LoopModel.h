// Says what a loop's values are in any round, and how many rounds it has.
#pragma once

#include "checks/solver/Term.h"
#include <functional>

namespace smem {

/// A loop's body is translated once, with a variable for each value that a round hands to the
/// next. Such a term is *open*, and closing it leaves only the number of the round.
class LoopModel {
public:
  struct Recurrence {
    Term First;
    Term Next;             ///< Open.
    unsigned WrapBits = 0; ///< If not zero, `Next` wraps round as a signed number of that width.
  };

  /// `Repeats` gives the open condition for another round, and `Entered` that for the first.
  LoopModel(TermTable &Table, std::function<Term()> Repeats, std::function<Term()> Entered);

  /// The variable for a carried value. `Define` is called only if that is ever closed.
  Term carry(const Interval &Range, std::function<Recurrence()> Define);

  /// As it is when the loop is left.
  Term atExit(Term Open);
  /// As it is in the round that `counter` names.
  Term inSomeRound(Term Open);
  Term counter();
  /// What follows from the thread's being in that round.
  Term roundIsReached();

  TermTable &Table;
  const Term Round; ///< From zero.
  /// Whether the thread runs this round. Facts say nothing of others, where they could contradict.
  const Term IsRunning;

private:
  struct Carried {
    Term Variable;
    std::function<Recurrence()> Define;
    std::optional<Recurrence> Rule;
    Term Function; ///< For when nothing better is known.
    Term Closed;
    bool IsBeingClosed = false;
  };

  const Recurrence &ruleOf(Carried &Value);
  Term repeats();
  llvm::SmallVector<Term> localsIn(Term Open) const;
  llvm::SmallVector<Term> invariantsBehind(llvm::ArrayRef<Term> Open);
  Term close(Term Open);
  Term closedForm(Carried &Value);
  Term asCounter(const Carried &Value);
  Term asLastAssigned(const Carried &Value);
  Term asSequence(Carried &Value);
  Term asOpaque(Carried &Value, bool WithBounds);
  Term lastRoundWhere(Term Closed);
  Term at(Term Closed, Term Which, Term Runs) const;
  Term wasRepeatedBefore(Term Which, Term Runs);
  void countRounds();

  std::function<Term()> DefineRepeats;
  std::function<Term()> DefineEntered;
  Term Repeats;
  std::deque<Carried> Values;
  llvm::DenseMap<const TermNode *, Term> LastRounds;
  Term Counter;
  Term Last; ///< The round in which the loop is left.
  Substitution ToExit;
  Substitution ToCounter;
};

} // namespace smem
