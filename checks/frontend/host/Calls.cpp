// Entering functions: the entry point, calls, constructors and lambdas.
#include "checks/frontend/dialect/Placeholders.h"
#include "checks/frontend/host/Interpreter.h"
#include "clang/AST/ASTLambda.h"
#include "clang/Basic/SourceManager.h"
#include <functional>

namespace smem::host {

using namespace clang;

/// Dispatch macros nest a lambda or two for each choice, a dozen deep in all.
static constexpr size_t MaxCallDepth = 40;
/// Lets a short recursion, such as that of a greatest common divisor, run a few levels.
static constexpr int MaxRecursion = 4;
/// In AST nodes. What computes or checks a size is smaller; the rest is not worth reading.
static constexpr unsigned MaxHelperSize = 3000;
static constexpr unsigned MaxLibraryHelperSize = 150;
/// What one call that leads to no launch may spend, so that it cannot starve those that do.
static constexpr int64_t StepsPerHelper = 20'000;

Trace Interpreter::run(const FunctionDecl &Entry, Start How) {
  Result.Entry = &Entry;
  StartsAtMain = Entry.isMain();
  if (How == Start::FromUnfollowedCall)
    doubt(Doubt::Anything);
  Call Made{.Callee = &Entry, .Receiver = Heap.fresh()};
  if (StartsAtMain) {
    const HostExpr One = HostExpr::constant(1);
    const HostExpr Count = How == Start::MainWithoutArguments
                               ? One
                               : Result.Unknowns.describe(Heap.fresh(), {"argc", 2, 64});
    Heap.Now.Taken.assume(HostExpr::binary(HostOp::Less, One, Count));
    Made.Arguments.emplace_back(Count);
  }
  while (Made.Arguments.size() < Entry.getNumParams())
    Made.Arguments.push_back(Heap.fresh());
  Result.Returned = follow(Made);
  if (Heap.Now.Missed == Doubt::Anything || !Heap.Now.Reachable)
    Result.Returned = Heap.fresh();
  nameEntryPorts(Made);
  return std::move(Result);
}

Call Interpreter::evaluateArguments(const Expr &Site, ArrayRef<const Expr *> Written) {
  Call Made{.Site = &Site, .Written = Written};
  for (const Expr *Argument : Written) {
    Made.Arguments.push_back(evaluate(Argument));
    // An unknown is better named in the caller's words than by a helper's parameter.
    if (Argument->isGLValue() && isInteger(Argument->getType()) &&
        Argument->getType().isConstQualified())
      integerOf(read(Made.Arguments.back(), *Argument), *Argument);
  }
  return Made;
}

Value Interpreter::valueOf(const Call &Made, size_t Index) {
  if (Index >= Made.Written.size())
    return Heap.fresh();
  const Expr &Written = *Made.Written[Index];
  const bool IsObject = Written.isGLValue() && !Written.getType()->isFunctionType();
  const Value Held = IsObject ? read(Made.Arguments[Index], Written) : Made.Arguments[Index];
  return isInteger(Written.getType()) ? integerOf(Held, Written) : Held;
}

/// The method that a virtual call reaches, or null if that depends on the object.
static const FunctionDecl *resolveVirtual(const CXXMethodDecl &Method, const Expr *Object,
                                          const CallGraph &Graph) {
  if (const CXXMethodDecl *Final = Method.getDevirtualizedMethod(Object, false))
    return Final->getParent() == Method.getParent() ? &Method : nullptr;
  return Graph.isOverridden(definitionOf(&Method)) ? nullptr : &Method;
}

Value Interpreter::evaluateCall(const CallExpr &Code) {
  if (const auto *Chevrons = dyn_cast<CUDAKernelCallExpr>(&Code)) {
    launchWithChevrons(*Chevrons);
    return {};
  }
  const FunctionDecl *Callee = Code.getDirectCallee();
  if (Callee && Callee->isConstexpr() && Code.isPRValue())
    if (const std::optional<Value> Known = foldConstant(Code))
      return *Known;

  ArrayRef<const Expr *> Written(Code.getArgs(), Code.getNumArgs());
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  const Expr *Object = nullptr;
  if (const auto *MemberCall = dyn_cast<CXXMemberCallExpr>(&Code))
    Object = MemberCall->getImplicitObjectArgument();
  else if (Method && isa<CXXOperatorCallExpr>(Code) && !Method->isExplicitObjectMemberFunction())
    Object = Written.consume_front();
  const Value Target = Object ? evaluate(Object) : Callee ? Value() : evaluate(Code.getCallee());
  Call Made = evaluateArguments(Code, Written);
  if (Object)
    Made.Receiver = Target;

  if (Method && Method->isVirtual() && Object) {
    const auto *Named = dyn_cast<MemberExpr>(Code.getCallee()->IgnoreParens());
    if (!Named || !Named->hasQualifier())
      Callee = resolveVirtual(*Method, Object, Graph);
    if (!Callee && Graph.reachesLaunch(definitionOf(Method)))
      Result.Mentioned.insert(definitionOf(Method));
  }
  if (Callee || Object) {
    Made.Callee = Callee ? definitionOf(Callee) : nullptr;
    return dispatch(Made);
  }
  return forEachCase(Target, [&](const Value &Case) {
    Made.Callee = Case.as<Callable>() ? Case.as<Callable>()->Function : nullptr;
    return dispatch(Made);
  });
}

void Interpreter::construct(const Value &Target, const CXXConstructExpr &Code) {
  if (Code.requiresZeroInitialization())
    Heap.store(Target, size(Code.getType()), {});
  if (Code.getType()->isArrayType()) {
    if (!Code.getConstructor()->isTrivial())
      Heap.store(Target, size(Code.getType()), Heap.fresh());
    return;
  }
  Call Made = evaluateArguments(Code, {Code.getArgs(), Code.getNumArgs()});
  Made.Callee = definitionOf(Code.getConstructor());
  Made.Receiver = Target;
  dispatch(Made);
}

static bool copiesOrMoves(const CXXMethodDecl &Method) {
  const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Method);
  return Constructor ? Constructor->isCopyOrMoveConstructor()
                     : Method.isCopyAssignmentOperator() || Method.isMoveAssignmentOperator();
}

Value Interpreter::dispatch(const Call &Made) {
  if (!Heap.Now.Reachable)
    return {};
  if (!Made.Callee)
    return skipCall(Made);
  if (const std::optional<Value> Modelled = modelCudaCall(Made))
    return *Modelled;
  assumeTensorType(Made);
  if (const std::optional<Value> Modelled = modelLibraryCall(Made))
    return *Modelled;
  if (Made.Callee->isNoReturn() && !(Thrown && shouldFollow(Made))) {
    Heap.leave();
    return {};
  }
  const auto *Method = dyn_cast<CXXMethodDecl>(Made.Callee);
  if (isa_and_nonnull<CXXConversionDecl>(Method) && Method->getParent()->isLambda()) {
    const SmallVector<const FunctionDecl *> Operators = callOperatorsOf(*Method->getParent());
    return Operators.size() == 1 ? Callable{Operators.front(), std::nullopt} : Heap.fresh();
  }
  if (!Made.Callee->isTrivial() && shouldFollow(Made))
    return follow(Made);
  if (Method && Made.Receiver && copiesOrMoves(*Method) && !Made.Arguments.empty()) {
    const int64_t Size = size(Method->getFunctionObjectParameterType());
    Heap.store(*Made.Receiver, Size, Heap.load(Made.Arguments.front(), Size));
    return *Made.Receiver;
  }
  return Made.Callee->isTrivial() ? Value() : skipCall(Made);
}

/// Such a class owns something, as a string, a stream or a tensor does.
static bool managesResources(QualType Type) {
  const CXXRecordDecl *Class = Type.getNonReferenceType()->getAsCXXRecordDecl();
  return Class && Class->hasDefinition() && !Class->hasTrivialDestructor();
}

bool Interpreter::shouldFollow(const Call &Made) {
  const FunctionDecl &Callee = *Made.Callee;
  if (!Callee.getBody() || Callee.isDependentContext() || isPlaceholder(Callee) || isOutOfSteps() ||
      Frames.size() >= MaxCallDepth ||
      llvm::count(llvm::map_range(Frames, std::mem_fn(&Activation::Function)), &Callee) >=
          (Graph.reachesLaunch(&Callee) ? 2 : MaxRecursion))
    return false;
  if (Graph.reachesLaunch(&Callee))
    return true;
  const CodeSummary &Summary = Graph.summaryOf(Callee.getBody());
  const auto *Method = dyn_cast<CXXMethodDecl>(&Callee);
  const bool OwnsResources = Method && Made.Receiver && !Method->isStatic() &&
                             !Method->getParent()->isLambda() &&
                             managesResources(Method->getFunctionObjectParameterType());
  if (isInLibrary(Callee))
    return Summary.Size <= MaxLibraryHelperSize &&
           (!Callee.getDeclContext()->getEnclosingNamespaceContext()->isStdNamespace() ||
            (!OwnsResources && !managesResources(Callee.getReturnType()) &&
             llvm::none_of(Callee.parameters(), [](const ParmVarDecl *Parameter) {
               return managesResources(Parameter->getType());
             })));
  // `x.size(1)` of an unknown `x` says more, as one unknown, than the code behind it.
  if (OwnsResources && Method->isConst() && !Summary.Mentions.empty() &&
      !AST.getSourceManager().isInMainFile(Callee.getLocation()) &&
      Heap.load(*Made.Receiver, size(Method->getFunctionObjectParameterType())).as<Opaque>())
    return false;
  return Summary.Size <= MaxHelperSize;
}

void Interpreter::bindParameters(const Call &Made) {
  for (const auto [Index, Parameter] : llvm::enumerate(Made.Callee->parameters())) {
    Value Given = Index < Made.Arguments.size() ? Made.Arguments[Index] : Heap.fresh();
    const QualType Type = Parameter->getType();
    if (Type->isReferenceType()) {
      frame().Bindings[Parameter] = Given;
      continue;
    }
    if (isInteger(Type))
      Given = Result.Unknowns.integerOf(Given, Type, [&] { return Parameter->getNameAsString(); });
    const Address Place = storageFor(Parameter, Type);
    Heap.write(Place.Extent, Given);
    frame().Bindings[Parameter] = Place;
  }
}

void Interpreter::bindCaptures(const CXXRecordDecl &Closure) {
  const Value Object = frame().This;
  for (const auto [Capture, Field] : llvm::zip(Closure.captures(), Closure.fields())) {
    Value Place = fieldOf(Object, *Field);
    if (Capture.getCaptureKind() == LCK_ByRef || Capture.getCaptureKind() == LCK_This)
      Place = Heap.load(Place, PointerSize);
    if (Capture.capturesThis())
      frame().This = Place;
    else if (Capture.capturesVariable())
      frame().Bindings[Capture.getCapturedVar()] = Place;
  }
}

void Interpreter::runInitializers(const CXXConstructorDecl &Constructor) {
  const CXXRecordDecl *Class = Constructor.getParent();
  for (const CXXCtorInitializer *Initializer : Constructor.inits()) {
    Value Place = frame().This;
    QualType Type = Initializer->getInit()->getType();
    if (const IndirectFieldDecl *Nested = Initializer->getIndirectMember())
      for (const NamedDecl *Outer : Nested->chain().drop_back())
        if (const auto *Field = dyn_cast<FieldDecl>(Outer))
          Place = fieldOf(Place, *Field);
    if (const FieldDecl *Field = Initializer->getAnyMember()) {
      Place = fieldOf(Place, *Field);
      Type = Field->getType();
    } else if (Initializer->isBaseInitializer()) {
      const auto *Base = llvm::find_if(Class->bases(), [&](const CXXBaseSpecifier &Direct) {
        return ASTContext::hasSameUnqualifiedType(Direct.getType(), Type);
      });
      Place = Base == Class->bases_end() ? Heap.fresh() : baseOf(Place, Class, *Base);
    }
    initialize(Place, Type, Initializer->getInit());
  }
}

Value Interpreter::follow(const Call &Made) {
  const FunctionDecl &Callee = *Made.Callee;
  const int64_t OuterLimit = StepLimit;
  if (Graph.reachesLaunch(&Callee))
    Result.Entered.insert(&Callee);
  else
    StepLimit = std::min(StepLimit, Steps + StepsPerHelper);
  Frames.emplace_back(Callee, Made.Site, Made.Receiver.value_or(Heap.fresh()));
  bindParameters(Made);
  if (isLambdaCallOperator(&Callee))
    bindCaptures(*cast<CXXMethodDecl>(Callee).getParent());
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Callee))
    runInitializers(*Constructor);
  execute(Callee.getBody());
  Heap.joinAll(std::move(frame().Returned));

  const Value Returned = Heap.read(storageFor(&Callee, Callee.getReturnType()).Extent);
  // A local that is built in the caller's place lives on, and may hold pointers into itself.
  const auto LivesOn = [&](const void *Owner) {
    return Callee.getReturnType()->isRecordType() &&
           llvm::any_of(Callee.decls(), [&](const Decl *Local) {
             return Local == Owner && isa<VarDecl>(Local) && cast<VarDecl>(Local)->isNRVOVariable();
           });
  };
  for (const auto &[Owner, Place] : frame().Storage)
    if (!LivesOn(Owner))
      Heap.Now.Objects.erase(Place.Extent.Object);
  Frames.pop_back();
  StepLimit = OuterLimit;
  return Returned;
}

} // namespace smem::host
