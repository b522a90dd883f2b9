// What is assumed of code that is not read: calls that are not followed, and broken code.
#include "checks/frontend/dialect/Placeholders.h"
#include "checks/frontend/dialect/Spelling.h"
#include "checks/frontend/host/Interpreter.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"

namespace smem::host {

using namespace clang;

/// Runs a function that unseen code was given, as that code might.
void Interpreter::callBack(const FunctionDecl *Function, std::optional<Value> Closure,
                           const Expr *Site) {
  const Call Made{.Site = Site, .Callee = Function, .Receiver = std::move(Closure)};
  if (!Graph.reachesLaunch(Function) || !shouldFollow(Made))
    return;
  const Value Runs = Heap.fresh();
  branch(
      Result.Unknowns.describe(Runs, {"whether the callback runs", 0, 1}).isNonzero(),
      [&] { return follow(Made); }, [] { return Value(); });
}

/// Lets unseen code have an operand. Returns whether that code can change anything through it.
bool Interpreter::handOver(const Value &Given, QualType Type, const Call &Made) {
  const bool IsIndirect = Type->isPointerOrReferenceType();
  const QualType Object = IsIndirect ? Type->getPointeeType() : Type;
  const Value Held = IsIndirect && !Object->isFunctionType() && !Given.as<Callable>()
                         ? Heap.load(Given, size(Object))
                         : Given;
  if (const CXXRecordDecl *Class = Object->getAsCXXRecordDecl(); Class && Class->isLambda()) {
    const Address Closure = Heap.allocate(size(Object));
    Heap.write(Closure.Extent, Held);
    for (const FunctionDecl *Operator : callOperatorsOf(*Class))
      callBack(Operator, Closure, Made.Site);
    Heap.escape(Held);
    return true;
  }
  Held.forEachScalar([&](const Value &Scalar) {
    if (const auto *Number = Scalar.as<HostExpr>())
      Result.Unknowns.noteTested(*Number);
    const auto *Target = Scalar.as<Callable>();
    if (!Target)
      return;
    if (!Target->Function->hasAttr<CUDAGlobalAttr>())
      callBack(Target->Function, Target->Closure, Made.Site);
    else if (!Made.Callee || !isInLibrary(*Made.Callee))
      recordOptIn(Scalar, std::nullopt, *Made.Site);
    Heap.escape(Scalar);
  });
  if (IsIndirect ? Object.isConstQualified() : !Object->isRecordType())
    return false;
  Heap.escape(Given);
  return IsIndirect;
}

/// The C library's functions that give something new each time, from the same arguments.
static bool variesByItself(const FunctionDecl &Function) {
  return llvm::is_contained({"rand", "random", "lrand48", "drand48", "clock", "time", "getchar"},
                            nameOf(&Function));
}

/// The type through which the callee sees an argument.
static QualType passedType(const ASTContext &AST, const Call &Made, size_t Index) {
  if (Made.Callee && Index < Made.Callee->getNumParams())
    return Made.Callee->getParamDecl(Index)->getType();
  const Expr &Written = *Made.Written[Index];
  return Written.isGLValue() ? AST.getLValueReferenceType(Written.getType()) : Written.getType();
}

/// `Open` stands for the result, unless the callee's own file has been asked for it.
Value Interpreter::resultOf(const Call &Made, Value Open) {
  const FunctionDecl *Callee = Made.Callee;
  if (!Callee || Callee->isDefined() || Made.Receiver || !isInteger(Callee->getReturnType()) ||
      isInLibrary(*Callee))
    return Open;
  const auto Known = Fixed.find(Callee);
  if (Known == Fixed.end() || !Made.Site) {
    Result.OutsideResults.emplace_back(Open, Callee);
    return Open;
  }
  Unknown Named = Known->second;
  Named.Name = spell(AST, Made.Site);
  return Result.Unknowns.describe(Open, Named);
}

Value Interpreter::skipCall(const Call &Made) {
  const FunctionDecl *Callee = Made.Callee;
  if (Callee && isPlaceholder(*Callee)) {
    doubt(Doubt::Guards);
    for (const auto [Index, Given] : llvm::enumerate(Made.Arguments))
      handOver(Given, passedType(AST, Made, Index), {.Site = Made.Site});
    return Heap.fresh();
  }
  const bool IsUsers = !Callee || !isInLibrary(*Callee);
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  const bool IsOutside = Callee && Graph.isWantedOutside(*Callee);
  if (IsOutside && Made.Site)
    recordOutsideCall(Made);
  bool Writes = !Callee || variesByItself(*Callee);
  uint64_t Identity = llvm::hash_value(Callee);
  const auto Pass = [&](const Value &Given, QualType Type) {
    // The same object with other contents, or a copy with the same, is told by its contents.
    const int64_t Size = Type->isPointerOrReferenceType() ? size(Type->getPointeeType()) : 0;
    const bool ByContents = Size > 1 && !Given.as<Callable>();
    Identity = llvm::hash_combine(Identity, (ByContents ? Heap.load(Given, Size) : Given).hash());
    Writes |= handOver(Given, Type, Made);
  };
  if (Made.Receiver && Method && Method->isImplicitObjectMemberFunction())
    Pass(*Made.Receiver, Method->getThisType());
  else if (Made.Receiver && !Callee)
    Heap.escape(*Made.Receiver);
  for (const auto [Index, Given] : llvm::enumerate(Made.Arguments)) {
    Pass(Given, passedType(AST, Made, Index));
    // A function of the project's that is given the result of a test may well be a check.
    const auto *Test = Given.as<HostExpr>();
    if (IsUsers && Test && Test->isCondition() && !Test->asConstant() &&
        (!Callee || Callee->getReturnType()->isVoidType()))
      doubt(Doubt::Guards);
  }

  const bool IsQuery = Method && Method->isConst();
  if (Callee && !IsOutside && Graph.reachesLaunch(Callee)) {
    Result.Mentioned.insert(Callee);
    doubt(Doubt::Anything);
  } else if (IsUsers && Callee && Callee->hasBody() && !IsQuery &&
             Callee->getReturnType()->isVoidType()) {
    doubt(Doubt::Guards);
  }
  if (IsUsers && !IsQuery)
    forgetGlobals(!Callee || Callee->hasBody());
  if (Writes && (IsUsers || Method))
    Heap.forgetEscapedConstants();
  if (Callee && isCudaStatus(Callee->getReturnType()))
    return {};
  if (Writes)
    return resultOf(Made, Heap.fresh());
  if (IsQuery && Made.Receiver)
    noteQuery(Made, Heap.load(*Made.Receiver, size(Method->getFunctionObjectParameterType())),
              Opaque{Identity});
  return resultOf(Made, Opaque{Identity});
}

Value Interpreter::evaluateBroken(const Expr &Code) {
  doubt(Doubt::Guards);
  for (const Stmt *Child : Code.children()) {
    const auto *Operand = dyn_cast_or_null<Expr>(Child);
    if (!Operand || Operand->getType().isNull())
      continue;
    if (const auto *Overloads = dyn_cast<OverloadExpr>(Operand->IgnoreParenCasts())) {
      if (llvm::any_of(Overloads->decls(), [](const NamedDecl *Candidate) {
            const FunctionDecl *Function = Candidate->getAsFunction();
            return Function && Function->hasAttr<CUDAGlobalAttr>();
          }))
        doubt(Doubt::Anything);
      continue;
    }
    const Value Given = evaluate(Operand);
    const QualType Type = Operand->getType();
    // What is passed is seldom written, so only a constant, which could mislead, is forgotten.
    const bool MayBeWritten =
        Operand->isGLValue() && (!isInteger(Type) || Heap.load(Given, size(Type)).asConstant());
    if (Operand->isPRValue() || MayBeWritten)
      handOver(Given, MayBeWritten ? AST.getLValueReferenceType(Type) : Type, {.Site = &Code});
  }
  return Heap.fresh();
}

/// Clang leaves no trace of some statements that it cannot parse, but for an error in the gap.
void Interpreter::doubtDroppedCode(SourceLocation After, SourceLocation Before) {
  if (Errors.empty() || After.isInvalid() || Before.isInvalid())
    return;
  const SourceManager &Sources = AST.getSourceManager();
  // The locations within one file are in the order of its text.
  const SourceLocation Begin = Sources.getFileLoc(After);
  const SourceLocation End = Sources.getFileLoc(Before);
  const auto Next = Errors.upper_bound(Begin);
  if (Next != Errors.end() && *Next < End && Sources.isWrittenInSameFile(Begin, End))
    doubt(Doubt::Anything);
}

} // namespace smem::host
