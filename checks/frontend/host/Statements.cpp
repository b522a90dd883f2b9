// Control flow other than loops.
#include "checks/frontend/host/Interpreter.h"
#include "clang/Basic/SourceManager.h"

namespace smem::host {

using namespace clang;

void Interpreter::assume(const HostExpr &Condition) {
  const HostExpr Simpler = Heap.Now.Taken.simplify(Condition);
  if (Simpler.asConstant() == 0)
    Heap.leave();
  else
    Heap.Now.Taken.assume(Simpler);
}

State Interpreter::splitOff(const HostExpr &Condition) {
  const HostExpr Simpler = Heap.Now.Taken.simplify(Condition);
  if (!Heap.Now.Reachable || Simpler.asConstant() == 0)
    return {.Reachable = false};
  if (Simpler.asConstant())
    return Heap.leave();
  // Copying and joining take time in step with the number of objects.
  Steps += Heap.Now.Objects.size() / 16;
  State Taken = Heap.Now;
  Taken.Taken.assume(Simpler);
  Heap.Now.Taken.assume(Simpler.isZero());
  return Taken;
}

Value Interpreter::branch(const HostExpr &Condition, Action Then, Action Else) {
  if (const std::optional<int64_t> Known = Condition.asConstant())
    return *Known != 0 ? Then() : Else();
  State Other = splitOff(Condition.isZero());
  const Value First = Heap.Now.Reachable ? Then() : Value();
  std::swap(Heap.Now, Other);
  const Value Second = Heap.Now.Reachable ? Else() : Value();
  std::swap(Heap.Now, Other);
  return Value::choose(Heap.join(std::move(Other)), First, Second);
}

Value Interpreter::forEachCase(const Value &Chosen, llvm::function_ref<Value(const Value &)> Run) {
  const Choice *Either = Chosen.asChoice();
  if (!Either)
    return Run(Chosen);
  return branch(
      Either->Condition, [&] { return forEachCase(Either->Then, Run); },
      [&] { return forEachCase(Either->Else, Run); });
}

void Interpreter::resume(const Stmt *Target) {
  if (auto Paths = frame().Waiting.extract(Target))
    Heap.joinAll(std::move(Paths.mapped()));
}

void Interpreter::execute(const Stmt *Code) {
  if (!Code)
    return;
  ++Steps;
  if (const auto *Block = dyn_cast<CompoundStmt>(Code)) {
    executeBlock(*Block);
  } else if (isa<SwitchCase, LabelStmt>(Code)) {
    resume(Code);
    execute(isa<LabelStmt>(Code) ? cast<LabelStmt>(Code)->getSubStmt()
                                 : cast<SwitchCase>(Code)->getSubStmt());
  } else if (!Heap.Now.Reachable) {
    return;
  } else if (const auto *Expression = dyn_cast<Expr>(Code)) {
    evaluate(Expression);
  } else if (const auto *Declarations = dyn_cast<DeclStmt>(Code)) {
    for (const Decl *Declared : Declarations->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(Declared))
        declare(*Variable);
  } else if (const auto *If = dyn_cast<IfStmt>(Code)) {
    executeIf(*If);
  } else if (const auto *Switch = dyn_cast<SwitchStmt>(Code)) {
    executeSwitch(*Switch);
  } else if (const auto *Try = dyn_cast<CXXTryStmt>(Code)) {
    executeTry(*Try);
  } else if (isa<ReturnStmt, BreakStmt, ContinueStmt, GotoStmt>(Code)) {
    executeJump(*Code);
  } else if (const auto *Assembly = dyn_cast<AsmStmt>(Code)) {
    for (const Expr *Output : Assembly->outputs())
      Heap.escape(evaluate(Output));
  } else if (!executeLoop(*Code)) {
    for (const Stmt *Child : Code->children())
      execute(Child);
  }
}

void Interpreter::executeJump(const Stmt &Code) {
  if (const auto *Return = dyn_cast<ReturnStmt>(&Code)) {
    const QualType Type = frame().Function->getReturnType();
    if (Return->getRetValue())
      initialize(storageFor(frame().Function, Type), Type, Return->getRetValue());
    frame().Returned.push_back(Heap.leave());
    return;
  }
  const Stmt *Target = isa<BreakStmt>(Code) ? frame().BreakTarget : frame().ContinueTarget;
  if (const auto *Goto = dyn_cast<GotoStmt>(&Code)) {
    Target = Goto->getLabel()->getStmt();
    // A jump back makes a loop that is not followed, so what comes after may be stale.
    if (!Target || AST.getSourceManager().isBeforeInTranslationUnit(Target->getBeginLoc(),
                                                                    Goto->getGotoLoc())) {
      doubt(Doubt::Anything);
      return;
    }
  }
  frame().Waiting[Target].push_back(Heap.leave());
}

void Interpreter::executeBlock(const CompoundStmt &Block) {
  SourceLocation Previous = Block.getLBracLoc();
  for (const Stmt *Next : Block.body()) {
    if (!Heap.Now.Reachable && frame().Waiting.empty())
      return;
    doubtDroppedCode(Previous, Next->getBeginLoc());
    execute(Next);
    Previous = Next->getEndLoc();
  }
  doubtDroppedCode(Previous, Block.getRBracLoc());
}

/// Whether `Code` ends as `fatal("too large")` does, in a function of the project's that is
/// defined elsewhere. Few of those are declared not to return.
static bool endsByReportingError(const Stmt *Code) {
  if (const auto *Block = dyn_cast<CompoundStmt>(Code))
    return !Block->body_empty() && endsByReportingError(Block->body_back());
  if (const auto *Once = dyn_cast<DoStmt>(Code))
    return endsByReportingError(Once->getBody());
  const auto *Last = dyn_cast<Expr>(Code);
  const auto *Made = Last ? dyn_cast<CallExpr>(Last->IgnoreImplicit()) : nullptr;
  const FunctionDecl *Callee = Made ? Made->getDirectCallee() : nullptr;
  return Callee && !Callee->isDefined() && !isInLibrary(*Callee) &&
         Callee->getReturnType()->isVoidType() &&
         llvm::any_of(Made->arguments(), [](const Expr *Argument) {
           return isa<StringLiteral>(Argument->IgnoreUnlessSpelledInSource());
         });
}

/// A finding that an opt-in is missing should show the one that the program passed by.
void Interpreter::noteSkippedOptIns(const Stmt *Code) {
  const CodeSummary &Summary = Graph.summaryOf(Code);
  if (!Summary.OptsIn || Summary.Launches || !Heap.Now.Reachable)
    return;
  const size_t Known = Result.OptIns.size();
  Checkpoint Start = checkpoint();
  execute(Code);
  rollBack(std::move(Start));
  for (TracedOptIn &Skipped : llvm::drop_begin(Result.OptIns, Known))
    Skipped.IsSkipped = true;
  Heap.Now.OptInsMade.resize(Result.OptIns.size());
}

void Interpreter::executeIf(const IfStmt &Code) {
  if (Code.isConsteval()) {
    execute(Code.isNegatedConsteval() ? Code.getThen() : Code.getElse());
    return;
  }
  execute(Code.getInit());
  execute(Code.getConditionVariableDeclStmt());
  const HostExpr Condition = truthOf(Code.getCond());
  if (Condition.asConstant() == 0 && !Code.isConstexpr())
    noteSkippedOptIns(Code.getThen());
  branch(
      Condition,
      [&] {
        execute(Code.getThen());
        if (!Condition.asConstant() && !Code.getElse() && endsByReportingError(Code.getThen()))
          Heap.leave();
        return Value();
      },
      [&] {
        execute(Code.getElse());
        return Value();
      });
}

void Interpreter::executeSwitch(const SwitchStmt &Code) {
  execute(Code.getInit());
  execute(Code.getConditionVariableDeclStmt());
  const HostExpr Subject = integerOf(evaluate(Code.getCond()), *Code.getCond());
  const Stmt *Otherwise = &Code;
  SmallVector<const CaseStmt *> Cases;
  for (const SwitchCase *Label = Code.getSwitchCaseList(); Label;
       Label = Label->getNextSwitchCase()) {
    if (const auto *Case = dyn_cast<CaseStmt>(Label))
      Cases.push_back(Case);
    else
      Otherwise = Label;
  }
  for (const CaseStmt *Case : llvm::reverse(Cases)) {
    const HostExpr Low = integerOf(evaluate(Case->getLHS()), *Case->getLHS());
    HostExpr Matches = HostExpr::binary(HostOp::Equal, Subject, Low);
    if (const Expr *High = Case->getRHS())
      Matches = HostExpr::both(
          HostExpr::binary(HostOp::LessEqual, Low, Subject),
          HostExpr::binary(HostOp::LessEqual, Subject, integerOf(evaluate(High), *High)));
    frame().Waiting[Case].push_back(splitOff(Matches));
  }
  frame().Waiting[Otherwise].push_back(Heap.leave());
  // The paths that match no case parted last, so they are joined last.
  auto Unmatched = frame().Waiting.extract(&Code);
  const Stmt *const Outer = std::exchange(frame().BreakTarget, &Code);
  execute(Code.getBody());
  frame().BreakTarget = Outer;
  if (Unmatched) {
    frame().Waiting[&Code].push_back(Heap.leave());
    Heap.Now = std::move(Unmatched.mapped().front());
  }
  resume(&Code);
}

void Interpreter::executeTry(const CXXTryStmt &Code) {
  std::vector<State> Caught;
  std::vector<State> *const Outer = std::exchange(Thrown, &Caught);
  execute(Code.getTryBlock());
  Thrown = Outer;
  std::vector<State> Finished{Heap.leave()};
  Heap.joinAll(std::move(Caught));
  // Which handler matches is not tracked, and the first is the likeliest.
  execute(Code.getHandler(0)->getHandlerBlock());
  Heap.joinAll(std::move(Finished));
}

} // namespace smem::host
