// A loop is run turn by turn if it is short. Otherwise what it writes is forgotten, and one turn
// stands for all.
#include "checks/frontend/host/Interpreter.h"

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
  const std::optional<Loop> Parts = loopOf(Code);
  if (!Parts)
    return false;
  for (const Stmt *Statement : Parts->Setup)
    execute(Statement);
  const Stmt *const OuterBreak = std::exchange(frame().BreakTarget, &Code);
  const Stmt *const OuterContinue = std::exchange(frame().ContinueTarget, Parts->Body);
  runLoop(*Parts);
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
  for (unsigned Turn = 0; Turn < MaxLaunchingTurns; ++Turn) {
    // Nested sweeps multiply, and must leave steps for the code after them.
    if (Turn > 0 && Steps > StepLimit / 4)
      break;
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
      Repeats &= !Seen.insert(llvm::hash_combine(Met.Target, hashOfValues(Met.Written))).second;
    if (Repeats)
      break;
  }
  return !Heap.Now.Reachable;
}

/// Returns whether the loop is done. If not, nothing has changed.
bool Interpreter::unrollComputing(const Loop &Parts) {
  const CodeSummary &Summary = Graph.summaryOf(Parts.Whole);

  if (Parts.Condition && isa<DoStmt>(Parts.Whole))
    if (const std::optional<Value> Known = foldConstant(*Parts.Condition))
      return Known->asConstant() == 0;
  const bool IsSmall = Summary.Size <= MaxComputingLoopSize && Summary.Loops <= 1 && !isLong(Parts);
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

bool Interpreter::advanceCounter(const Loop &Parts, std::optional<int64_t> Turns) {
  const std::optional<Counter> Found = counterOf(Parts.Increment, AST);
  if (!Found)
    return false;
  const Value Pointer = evaluate(Found->Variable);
  const QualType Type = Found->Variable->getType();
  Unknown Open{"turns of the loop over " + nameOf(Found->Variable->getDecl()).str()};
  if (Found->Op == HostOp::ShiftLeft || Found->Op == HostOp::ShiftRight)
    Open.Max = MaxOpenTurns / Found->Stride;
  const HostExpr Distance = HostExpr::binary(HostOp::Multiply,
                                             Turns ? HostExpr::constant(*Turns)
                                                   : Result.Unknowns.describe(Heap.fresh(), Open),
                                             HostExpr::constant(Found->Stride));
  const HostExpr First = integerOf(Heap.load(Pointer, size(Type)), *Found->Variable);
  Heap.store(Pointer, size(Type),
             HostExpr::binary(Found->Op, First, Distance, numberTypeOf(AST, Type)));
  return true;
}

/// Whether the loop's counter alone keeps it going for longer than it would be unrolled.
bool Interpreter::isLong(const Loop &Parts) {
  Checkpoint Start = checkpoint();
  const bool GoesOn = Parts.Condition && advanceCounter(Parts, MaxComputingTurns) &&
                      testLoop(Parts).asConstant() == 1;
  rollBack(std::move(Start));
  return GoesOn;
}

void Interpreter::summarize(const Loop &Parts) {
  const size_t OlderObjects = Heap.objectCount();
  const uint64_t Instance = Heap.fresh().hash();
  const bool HasCounter = advanceCounter(Parts, std::nullopt);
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
