// A loop is run turn by turn if it is short. Otherwise what it writes is forgotten, and one turn
// stands for all.
#include "checks/launches/Interpreter.h"
#include "llvm/Support/MathExtras.h"

namespace smem::host {

using namespace clang;

/// Covers a sweep over block sizes, or over the stages of a reduction or a sort.
static constexpr unsigned MaxLaunchingTurns = 24;
/// Covers a walk over the bits of a 64-bit integer.
static constexpr unsigned MaxComputingTurns = 65;
/// Doubling an `int` more often than this overflows it.
static constexpr unsigned MaxOpenTurns = 30;
/// A loop that can double more often than this has no bound of its own, so its result is as much a
/// guess as its input.
static constexpr unsigned MaxChosenTurns = 11;
/// In AST nodes. A larger loop works on data and does not compute a size.
static constexpr unsigned MaxComputingLoopSize = 150;
/// Each pass finds the writes that depend on those of the pass before.
static constexpr unsigned MaxSummaryPasses = 5;

bool Interpreter::executeLoop(const Stmt &Code) {
  Loop Parts{&Code};
  if (const auto *For = dyn_cast<ForStmt>(&Code)) {
    execute(For->getInit());
    Parts = {
        For,          For->getConditionVariableDeclStmt(), For->getCond(), nullptr, For->getBody(),
        For->getInc()};
  } else if (const auto *While = dyn_cast<WhileStmt>(&Code)) {
    Parts = {While, While->getConditionVariableDeclStmt(), While->getCond(), nullptr,
             While->getBody()};
  } else if (const auto *Do = dyn_cast<DoStmt>(&Code)) {
    Parts = {Do, nullptr, Do->getCond(), nullptr, Do->getBody()};
  } else if (const auto *Range = dyn_cast<CXXForRangeStmt>(&Code)) {
    execute(Range->getInit());
    execute(Range->getRangeStmt());
    execute(Range->getBeginStmt());
    execute(Range->getEndStmt());
    Parts = {Range,          nullptr, Range->getCond(), Range->getLoopVarStmt(), Range->getBody(),
             Range->getInc()};
  } else {
    return false;
  }
  const Stmt *const OuterBreak = std::exchange(frame().BreakTarget, &Code);
  const Stmt *const OuterContinue = std::exchange(frame().ContinueTarget, Parts.Body);
  runLoop(Parts);
  frame().BreakTarget = OuterBreak;
  frame().ContinueTarget = OuterContinue;
  resume(&Code);
  return true;
}

void Interpreter::runLoop(const Loop &Parts) {
  if (isa<DoStmt>(Parts.Whole))
    runLoopBody(Parts);
  if (!Heap.Now.Reachable)
    return;
  if (!(Graph.reachesLaunch(Parts.Whole) ? unrollLaunching(Parts) : unrollComputing(Parts)))
    summarize(Parts);
}

HostExpr Interpreter::testLoop(const Loop &Parts) {
  execute(Parts.ConditionVariable);
  return Parts.Condition ? Heap.Now.Taken.simplify(truthOf(Parts.Condition))
                         : HostExpr::constant(1);
}

void Interpreter::runLoopBody(const Loop &Parts) {
  execute(Parts.Element);
  execute(Parts.Body);
  resume(Parts.Body);
}

Interpreter::Checkpoint Interpreter::checkpoint() {
  Steps += Heap.Now.Objects.size() / 16;
  return {Heap.Now, frame().Waiting, frame().Returned.size(), Thrown ? Thrown->size() : 0,
          Result.Launches.size()};
}

void Interpreter::rollBack(Checkpoint To) {
  Heap.Now = std::move(To.Before);
  frame().Waiting = std::move(To.Waiting);
  frame().Returned.resize(To.Returned);
  if (Thrown)
    Thrown->resize(To.Thrown);
  Result.Launches.resize(To.Launches);
}

/// Returns whether the loop is done. If not, the state is that at the start of some turn.
bool Interpreter::unrollLaunching(const Loop &Parts) {
  std::set<uint64_t> Seen;
  for (unsigned Turn = 0; Turn < MaxLaunchingTurns && !isOutOfSteps(); ++Turn) {
    Checkpoint Start = checkpoint();
    const HostExpr Continues = testLoop(Parts);
    if (!Heap.Now.Reachable || Continues.asConstant() == 0)
      return true;
    assume(Continues);
    runLoopBody(Parts);
    if (!Continues.asConstant()) {
      // The launches of this turn have the program's own values, and are kept.
      Start.Launches = Result.Launches.size();
      rollBack(std::move(Start));
      return false;
    }
    execute(Parts.Increment);
    bool Repeats = Result.Launches.size() > Start.Launches;
    for (TracedLaunch &Met : llvm::drop_begin(Result.Launches, Start.Launches))
      Repeats &= !Seen.insert(llvm::hash_combine(Met.Kernel, hashOfValues(Met.Written))).second;
    if (Repeats)
      break;
  }
  return !Heap.Now.Reachable;
}

static bool anyPart(const Stmt *Code, llvm::function_ref<bool(const Stmt &)> Matches) {
  return Code && (Matches(*Code) || llvm::any_of(Code->children(), [&](const Stmt *Child) {
                    return anyPart(Child, Matches);
                  }));
}

static const ValueDecl *namedBy(const Stmt *Code) {
  const auto *Expression = dyn_cast<Expr>(Code);
  const auto *Name =
      Expression ? dyn_cast<DeclRefExpr>(Expression->IgnoreParenImpCasts()) : nullptr;
  return Name ? Name->getDecl() : nullptr;
}

/// Whether the loop tests something that it doubles or halves, and so ends within a word's bits.
static bool isGeometric(const Loop &Parts) {
  const auto IsTested = [&](const ValueDecl *Variable) {
    return Variable &&
           anyPart(Parts.Condition, [&](const Stmt &Part) { return namedBy(&Part) == Variable; });
  };
  const auto Scales = [&](const Stmt &Part) {
    const auto *Assigned = dyn_cast<BinaryOperator>(&Part);
    if (!Assigned || !Assigned->isAssignmentOp() || !IsTested(namedBy(Assigned->getLHS())))
      return false;
    const auto *Computed = dyn_cast<BinaryOperator>(Assigned->getRHS()->IgnoreParenImpCasts());
    if (Assigned->getOpcode() == BO_Assign)
      return Computed && (Computed->isMultiplicativeOp() || Computed->isShiftOp());
    return llvm::is_contained({BO_MulAssign, BO_DivAssign, BO_ShlAssign, BO_ShrAssign},
                              Assigned->getOpcode());
  };
  const auto ShiftsByCounter = [](const Stmt &Part) {
    const auto *Shift = dyn_cast<BinaryOperator>(&Part);
    const ValueDecl *Count = Shift && Shift->isShiftOp() ? namedBy(Shift->getRHS()) : nullptr;
    return Count && isa<VarDecl>(Count) && !Count->getType().isConstQualified();
  };
  return anyPart(Parts.Whole, Scales) ||
         (!isa<ForStmt>(Parts.Whole) && anyPart(Parts.Condition, ShiftsByCounter));
}

/// Returns whether the loop is done. If not, nothing has changed.
bool Interpreter::unrollComputing(const Loop &Parts) {
  const CodeSummary &Summary = Graph.summaryOf(Parts.Whole);
  const bool IsSmall = Summary.Size <= MaxComputingLoopSize && Summary.Loops <= 1;
  if (Parts.Condition && isa<DoStmt>(Parts.Whole))
    if (const std::optional<Value> Known = foldConstant(*Parts.Condition))
      return Known->asConstant() == 0;
  Checkpoint Start = checkpoint();
  std::vector<Region> Written;
  std::vector<Region> *const OuterLog = std::exchange(Heap.WriteLog, &Written);
  unsigned OpenTurns = 0;
  bool Done = false;
  for (unsigned Turn = 0; !Done && Turn < MaxComputingTurns; ++Turn) {
    const HostExpr Continues = testLoop(Parts);
    const bool IsOpen = !Continues.asConstant();
    Done = !Heap.Now.Reachable || Continues.asConstant() == 0 ||
           (IsOpen && ++OpenTurns > MaxOpenTurns);
    if (Done || !IsSmall || isOutOfSteps() || (IsOpen && !isGeometric(Parts)))
      break;
    frame().Waiting[Parts.Whole].push_back(splitOff(Continues.isZero()));
    runLoopBody(Parts);
    execute(Parts.Increment);
  }
  Heap.WriteLog = OuterLog;
  if (!Done) {
    rollBack(std::move(Start));
    return false;
  }
  resume(Parts.Whole);
  for (const Region &Bytes : std::set(Written.begin(), Written.end())) {
    const Value Held = Heap.read(Bytes);
    const bool IsGuess = OpenTurns > MaxChosenTurns && Held.as<HostExpr>();
    Heap.write(Bytes, IsGuess ? HostExpr::unary(HostOp::Guess, *Held.as<HostExpr>()) : Held);
  }
  return true;
}

/// Moves a counter such as that of `i += 32` or `s <<= 1` on by an unknown number of turns.
/// Returns where it lies, or nothing if the loop has no such counter.
std::optional<Region> Interpreter::advanceCounter(const Loop &Parts) {
  const Expr *Counter = nullptr;
  HostOp Op = HostOp::Add;
  int64_t Step = 1;
  if (const auto *Unary = dyn_cast_or_null<UnaryOperator>(Parts.Increment);
      Unary && Unary->isIncrementDecrementOp()) {
    Counter = Unary->getSubExpr();
    Op = Unary->isIncrementOp() ? HostOp::Add : HostOp::Subtract;
  } else if (const auto *Update = dyn_cast_or_null<CompoundAssignOperator>(Parts.Increment)) {
    Counter = Update->getLHS();
    Step = foldConstant(*Update->getRHS()).value_or(Value()).asConstant().value_or(0);
    const BinaryOperatorKind Kind = Update->getOpcode();
    if (Kind == BO_MulAssign || Kind == BO_DivAssign)
      Step = Step > 0 && llvm::isPowerOf2_64(Step) ? llvm::Log2_64(Step) : 0;
    if (Kind == BO_MulAssign || Kind == BO_ShlAssign)
      Op = HostOp::ShiftLeft;
    else if (Kind == BO_DivAssign || Kind == BO_ShrAssign)
      Op = HostOp::ShiftRight;
    else if (Kind == BO_SubAssign)
      Op = HostOp::Subtract;
    else if (Kind != BO_AddAssign)
      return std::nullopt;
  }
  if (!Counter || !namedBy(Counter) || !isInteger(Counter->getType()) || Step <= 0)
    return std::nullopt;
  const Value Pointer = evaluate(Counter);
  const auto *Place = Pointer.as<Address>();
  if (!Place || Place->Extent.size() != size(Counter->getType()))
    return std::nullopt;

  NamedUnknown Turns{{"turns of the loop over " + nameOf(namedBy(Counter)).str()}};
  if (Op == HostOp::ShiftLeft || Op == HostOp::ShiftRight)
    Turns.Max = MaxOpenTurns / Step;
  const HostExpr Distance = HostExpr::binary(
      HostOp::Multiply, Result.Unknowns.describe(Heap.fresh(), Turns), HostExpr::constant(Step));
  Heap.write(Place->Extent, HostExpr::binary(Op, integerOf(Heap.read(Place->Extent), *Counter),
                                             Distance, numberTypeOf(AST, Counter->getType())));
  return Place->Extent;
}

void Interpreter::summarize(const Loop &Parts) {
  const size_t OlderObjects = Heap.objectCount();
  const uint64_t Instance = Heap.fresh().hash();
  const bool HasCounter = advanceCounter(Parts).has_value();
  std::set<Region> Forgotten = frame().LoopWrites.lookup(Parts.Whole);
  const auto Forget = [&] {
    for (const Region &Bytes : Forgotten)
      Heap.write(Bytes, Value::derivedFrom(Instance, Bytes.Object, Bytes.Begin));
  };

  for (unsigned Pass = 1;; ++Pass) {
    Checkpoint Start = checkpoint();
    Forget();
    std::vector<Region> Written;
    std::vector<Region> *const OuterLog = std::exchange(Heap.WriteLog, &Written);
    const HostExpr Continues = testLoop(Parts);
    // That a counter has run out says nothing about any other value.
    State Exit = HasCounter && isa<ForStmt>(Parts.Whole) ? Heap.Now : splitOff(Continues.isZero());
    assume(Continues);
    runLoopBody(Parts);
    if (!HasCounter)
      execute(Parts.Increment);
    Heap.WriteLog = OuterLog;

    const size_t Known = Forgotten.size();
    for (const Region &Bytes : Written)
      if (Heap.predates(Bytes.Object, OlderObjects))
        Forgotten.insert(Bytes);
    const bool IsSettled = Forgotten.size() == Known;
    if (!IsSettled && Pass < MaxSummaryPasses && !isOutOfSteps()) {
      rollBack(std::move(Start));
      continue;
    }
    // A loop that opts in, as over the devices, is taken to run.
    const State End = std::exchange(Heap.Now, std::move(Exit));
    if (End.Reachable)
      Heap.Now.OptInsMade = End.OptInsMade;
    doubt(End.Missed);
    resume(Parts.Whole);
    if (!IsSettled) {
      Forget();
      for (TracedLaunch &Met : llvm::drop_begin(Result.Launches, Start.Launches))
        Met.Missed = Doubt::Anything;
    }
    frame().LoopWrites[Parts.Whole] = Forgotten;
    return;
  }
}

} // namespace smem::host
