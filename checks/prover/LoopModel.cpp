#include "checks/prover/LoopModel.h"
#include "checks/solver/FixedWidth.h"
#include "llvm/ADT/STLExtras.h"

namespace smem {

static constexpr int64_t MostRounds = int64_t{1} << 62;
/// Halving or doubling a number of 32 bits comes to an end within these.
static constexpr int64_t LongestSequence = 34;
/// New terms for one step of a sequence. One that takes more is not worth spelling out.
static constexpr size_t MaxTermsPerStep = 24;
static constexpr int64_t LargestCountedLoop = 1 << 20;

LoopModel::LoopModel(TermTable &Table, std::function<Term()> Repeats, std::function<Term()> Entered)
    : Table(Table), Round(Table.variable(Interval::of(0, MostRounds))),
      IsRunning(Table.variable(Interval::of(0, 1))), DefineRepeats(std::move(Repeats)),
      DefineEntered(std::move(Entered)) {}

Term LoopModel::carry(const Interval &Range, std::function<Recurrence()> Define) {
  return Values.emplace_back(Table.variable(Range), std::move(Define)).Variable;
}

const LoopModel::Recurrence &LoopModel::ruleOf(Carried &Value) {
  if (!Value.Rule)
    Value.Rule = Value.Define();
  return *Value.Rule;
}

Term LoopModel::repeats() { return Repeats.isNull() ? Repeats = DefineRepeats() : Repeats; }

static Term nextOf(const LoopModel::Recurrence &Rule) {
  return Rule.WrapBits != 0 ? wrapSigned(Rule.Next, Rule.WrapBits) : Rule.Next;
}

static bool mentions(Term Whole, Term Variable) {
  return std::ranges::binary_search(Whole->Mentions, Variable->Id);
}

llvm::SmallVector<Term> LoopModel::localsIn(Term Open) const {
  llvm::SmallVector<Term> Locals{Round};
  for (const Carried &Value : Values)
    Locals.push_back(Value.Variable);
  llvm::erase_if(Locals, [&](Term Variable) { return !Open.dependsOn(Variable); });
  return Locals;
}

/// All that the terms are a function of, besides the round.
llvm::SmallVector<Term> LoopModel::invariantsBehind(llvm::ArrayRef<Term> Open) {
  llvm::SmallVector<Term> Wholes(Open);
  llvm::SmallVector<Term> Locals{Round};
  for (size_t Next = 0; Next != Wholes.size(); ++Next)
    for (size_t Index = 0; Index != Values.size(); ++Index) // Defining one may add others.
      if (Carried &Value = Values[Index];
          Wholes[Next].dependsOn(Value.Variable) && !llvm::is_contained(Locals, Value.Variable)) {
        Locals.push_back(Value.Variable);
        Wholes.append({ruleOf(Value).First, ruleOf(Value).Next});
      }
  return partsWithout(Locals, Wholes);
}

Term LoopModel::close(Term Open) {
  Substitution Closing;
  for (size_t Index = 0; Index != Values.size(); ++Index)
    if (mentions(Open, Values[Index].Variable))
      Closing.set(Values[Index].Variable, closedForm(Values[Index]));
  return Closing(Open);
}

Term LoopModel::at(Term Closed, Term Which, Term Runs) const {
  Substitution Moved(Round, Which);
  Moved.set(IsRunning, Runs);
  return Moved(Closed);
}

/// A value that moves by the same amount each round.
Term LoopModel::asCounter(const Carried &Value) {
  const auto &[First, Next, WrapBits] = *Value.Rule;
  const Term Step = Next - Value.Variable;
  if (!localsIn(Step).empty())
    return {};
  const Term Exact = First + Round * close(Step);
  if (WrapBits == 0)
    return Exact;
  // It wraps only if some value passes the loop's test and then leaves its type.
  const Term Test = repeats();
  Term Wraps = !isWithin(Next, Value.Variable->Range);
  for (const Term Part : conjunctsOf(Test))
    if (localsIn(Part) == llvm::ArrayRef(Value.Variable) && !mentions(Part, IsRunning))
      Wraps = Wraps && Part;
  const Term Before = application(Table.variable(Value.Variable->Range), invariantsBehind(Wraps));
  return select(close(Substitution(Value.Variable, Before)(Wraps)), wrapSigned(Exact, WrapBits),
                Exact);
}

/// The condition under which `Next` is the old value; null if it is ever computed from that.
static Term keeps(Term Next, Term Old, llvm::DenseMap<const TermNode *, Term> &Known) {
  if (Next == Old || !Next.dependsOn(Old))
    return Next->Table->constant(Next == Old);
  if (Next->Kind != TermKind::Select || Next->Operands[0].dependsOn(Old))
    return {};
  if (!Known.contains(Next.node())) {
    const Term Then = keeps(Next->Operands[1], Old, Known);
    const Term Else = keeps(Next->Operands[2], Old, Known);
    Known[Next.node()] =
        Then.isNull() || Else.isNull() ? Term() : select(Next->Operands[0], Then, Else);
  }
  return Known[Next.node()];
}

/// The last round before this one in which the condition held; minus one if there is none.
Term LoopModel::lastRoundWhere(Term Closed) {
  if (!Closed.dependsOn(Round))
    return select(Closed, Round - 1, Table.constant(-1));
  if (const Term Known = LastRounds.lookup(Closed.node()); !Known.isNull())
    return Known;
  const Term Self = Table.variable(Interval::of(-1, MostRounds));
  const Term IsLater = IsRunning && Round >= 1;
  const Term Fact = Self < Round && implies(Self >= 0, at(Closed, Self, IsRunning && Self >= 0)) &&
                    implies(IsLater && at(Closed, Round - 1, IsLater), equal(Self, Round - 1)) &&
                    implies(IsLater && at(Closed, Round * 0, IsLater), Self >= 0);
  llvm::SmallVector<Term> Arguments = partsWithout(Round, Closed);
  Arguments.push_back(Round);
  return LastRounds[Closed.node()] = application(Self, Arguments, implies(IsRunning, Fact));
}

/// A value that some rounds replace, whatever it was.
Term LoopModel::asLastAssigned(const Carried &Value) {
  llvm::DenseMap<const TermNode *, Term> Known;
  Recurrence Rule = *Value.Rule;
  const Term Kept = keeps(Rule.Next, Value.Variable, Known);
  if (Kept.isNull())
    return {};
  const Term When = lastRoundWhere(close(!Kept));
  if (Rule.Next.dependsOn(Value.Variable))
    Rule.Next = Substitution(Value.Variable, Rule.First)(Rule.Next);
  return select(When >= 0, at(close(nextOf(Rule)), When, IsRunning && When >= 0), Rule.First);
}

/// A value that is computed from itself alone, as by halving, or as the index of a stage.
Term LoopModel::asSequence(Carried &Value) {
  const Term Next = nextOf(*Value.Rule);
  if (localsIn(Next).size() != 1 || mentions(Next, IsRunning))
    return {};
  llvm::SmallVector<Term> Steps{Value.Rule->First};
  Term Position = Round;
  for (;;) {
    const size_t Before = Table.size();
    const Term Following = Substitution(Value.Variable, Steps.back())(Next);
    if (!Following.isConstant() && Table.size() - Before > MaxTermsPerStep)
      return {};
    if (const int64_t Start = llvm::find(Steps, Following) - Steps.begin();
        Start < std::ssize(Steps)) {
      Position = select(Round < Start, Round,
                        remainder(Round - Start, Number(std::ssize(Steps) - Start)) + Start);
      break;
    }
    if (Steps.size() == LongestSequence) {
      Steps.push_back(asOpaque(Value, /*WithBounds=*/true));
      break;
    }
    Steps.push_back(Following);
  }
  Term Result = Steps.pop_back_val();
  for (int64_t Index = std::ssize(Steps); Index-- > 0;)
    Result = select(equal(Position, Index), Steps[Index], Result);
  return Result;
}

/// What one round may add to `Old`.
static Interval growthOf(Term Next, Term Old, unsigned Depth = 8) {
  if (Next->Kind == TermKind::Select && Depth != 0)
    return growthOf(Next->Operands[1], Old, Depth - 1)
        .hull(growthOf(Next->Operands[2], Old, Depth - 1));
  return (Next - Old)->Range;
}

Term LoopModel::asOpaque(Carried &Value, bool WithBounds) {
  llvm::SmallVector<Term> Arguments = invariantsBehind(Value.Variable);
  Arguments.push_back(Round);
  const Term First = Value.Rule->First;
  const Term Next = nextOf(*Value.Rule);
  if (Value.Function.isNull()) {
    // An interval that holds the first value, and that no round leaves.
    const Interval Any = First->Range.hull(Next->Range);
    const Interval Upwards{First->Range.Min, Any.Max};
    const Term Following = Substitution(Value.Variable, Table.variable(Upwards))(Next);
    Value.Function = Table.variable(Following->Range.Min >= Upwards.Min ? Upwards : Any);
  }
  const Term Self = Value.Function;
  const Interval Growth = growthOf(Next, Value.Variable);
  Term Bounds = implies(equal(Round, 0), equal(Self, First));
  if (Growth.Min > -LargestCountedLoop)
    Bounds = Bounds && First + Round * Growth.Min <= Self;
  if (Growth.Max < LargestCountedLoop)
    Bounds = Bounds && Self <= First + Round * Growth.Max;
  return application(Self, Arguments, WithBounds ? implies(IsRunning, Bounds) : Term());
}

Term LoopModel::closedForm(Carried &Value) {
  if (!Value.Closed.isNull())
    return Value.Closed;
  ruleOf(Value);
  if (std::exchange(Value.IsBeingClosed, true))
    return asOpaque(Value, /*WithBounds=*/false);
  Term Result = asCounter(Value);
  if (Result.isNull())
    Result = asLastAssigned(Value);
  if (Result.isNull())
    Result = asSequence(Value);
  return Value.Closed = Result.isNull() ? asOpaque(Value, /*WithBounds=*/true) : Result;
}

Term LoopModel::wasRepeatedBefore(Term Which, Term Runs) {
  const Term Test = close(repeats());
  const Term IsLater = Which >= 1;
  return implies(IsLater, at(Test, Which - 1, Runs && IsLater) && at(Test, Which * 0, Runs));
}

void LoopModel::countRounds() {
  if (!Last.isNull())
    return;
  const Term Test = close(repeats());
  const Term Never = Table.constant(0);
  const auto Ends = [&](int64_t Which) { return at(Test, Table.constant(Which), Never).isFalse(); };
  int64_t Least = 0;
  int64_t Most = 0;
  while (Most <= LargestCountedLoop && !Ends(Most)) {
    Least = Most + 1;
    Most = Most < LongestSequence ? Most + 1 : 2 * Most;
  }
  if (Most > LargestCountedLoop)
    Least = Most = MostRounds;
  while (Least < Most) {
    const int64_t Middle = (Least + Most) / 2;
    Ends(Middle) ? Most = Middle : Least = Middle + 1;
  }
  const auto AlwaysRepeats = [&](int64_t Which) {
    return at(Test, Table.constant(Which), Never).isTrue();
  };
  const bool IsExact =
      Most <= LongestSequence
          ? llvm::all_of(llvm::seq(Most), AlwaysRepeats)
          : Most != MostRounds &&
                at(Test, Table.variable(Interval::of(0, Most - 1)), Never).isTrue();
  const Term Entered = DefineEntered();
  const Term Self = Table.variable(Interval::of(0, Most));
  Last = IsExact ? Table.constant(Most)
                 : application(Self, partsWithout(Round, Test),
                               implies(Entered, !at(Test, Self, Entered) &&
                                                    wasRepeatedBefore(Self, Entered)));
  Counter = Table.variable(Interval::of(0, Most));
  ToExit.set(Round, Last);
  ToExit.set(IsRunning, Entered);
  ToCounter.set(Round, Counter);
  ToCounter.set(IsRunning, Table.constant(1));
}

Term LoopModel::atExit(Term Open) {
  const Term Closed = close(Open);
  if (!mentions(Closed, Round) && !mentions(Closed, IsRunning))
    return Closed;
  countRounds();
  return ToExit(Closed);
}

Term LoopModel::inSomeRound(Term Open) {
  countRounds();
  return ToCounter(close(Open));
}

Term LoopModel::counter() {
  countRounds();
  return Counter;
}

Term LoopModel::roundIsReached() {
  countRounds();
  return Last.isConstant() ? Table.constant(1) : wasRepeatedBefore(Counter, Table.constant(1));
}

} // namespace smem
