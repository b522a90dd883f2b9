// Expressions other than operators and calls.
#include "checks/frontend/dialect/Spelling.h"
#include "checks/frontend/host/Interpreter.h"
#include <bit>

namespace smem::host {

using namespace clang;

/// Keeps nested calls and long chains of operators within the stack.
static constexpr unsigned MaxNesting = 400;

Value Interpreter::evaluate(const Expr *Code) {
  if (!Code || !Heap.Now.Reachable)
    return {};
  if (Nesting >= MaxNesting) {
    doubt(Doubt::Anything);
    return Heap.fresh();
  }
  ++Steps;
  ++Nesting;
  Value Held = evaluateNode(*Code);
  --Nesting;
  // The first expression to give an opaque integer is the one that names it.
  if (!Held.as<HostExpr>() && Code->isPRValue() && isInteger(Code->getType()))
    return integerOf(Held, *Code);
  return Held;
}

HostExpr Interpreter::integerOf(const Value &Held, const Expr &Origin) {
  return Result.Unknowns.integerOf(Held, Origin.getType(), [&] {
    // A library's own names mean nothing to the user, who wrote the call into it.
    const Expr *Named = &Origin;
    for (const Activation &Inner : llvm::reverse(Frames)) {
      if (!isInLibrary(*Inner.Function) || !Inner.Site)
        break;
      Named = Inner.Site;
    }
    return spell(AST, Named);
  });
}

HostExpr Interpreter::truthOf(const Expr *Code) {
  return integerOf(evaluate(Code), *Code).isNonzero();
}

std::optional<Value> Interpreter::foldConstant(const Expr &Code) const {
  Expr::EvalResult Folded;
  if (Code.isValueDependent() || Code.containsErrors() ||
      (!isInteger(Code.getType()) && !isReal(Code.getType())) ||
      !Code.EvaluateAsRValue(Folded, AST) || Folded.HasSideEffects)
    return std::nullopt;
  if (Folded.Val.isInt())
    return HostExpr::constant(Folded.Val.getInt().extOrTrunc(64).getSExtValue());
  if (!Folded.Val.isFloat())
    return std::nullopt;
  llvm::APFloat Number = Folded.Val.getFloat();
  bool IsInexact = false;
  Number.convert(llvm::APFloat::IEEEdouble(), llvm::APFloat::rmNearestTiesToEven, &IsInexact);
  return Real{HostExpr::constant(std::bit_cast<int64_t>(Number.convertToDouble()))};
}

/// The expression whose value `Code` merely hands on, if there is one.
static const Expr *wrappedBy(const Expr &Code) {
  if (const Expr *Inner = Code.IgnoreParens(); Inner != &Code)
    return Inner;
  if (const auto *Full = dyn_cast<FullExpr>(&Code))
    return Full->getSubExpr();
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(&Code))
    return Default->getExpr();
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(&Code))
    return Default->getExpr();
  if (const auto *Parameter = dyn_cast<SubstNonTypeTemplateParmExpr>(&Code))
    return Parameter->getReplacement();
  if (const auto *Rewritten = dyn_cast<CXXRewrittenBinaryOperator>(&Code))
    return Rewritten->getSemanticForm();
  const auto *List = dyn_cast<InitListExpr>(&Code);
  return List && List->isGLValue() && List->getNumInits() == 1 ? List->getInit(0) : nullptr;
}

Value Interpreter::evaluateNode(const Expr &Code) {
  if (isa<RecoveryExpr>(Code) || Code.getType().isNull() || Code.isTypeDependent())
    return evaluateBroken(Code);
  if (const auto *Cast = dyn_cast<CastExpr>(&Code))
    return evaluateCast(*Cast);
  if (const auto *Name = dyn_cast<DeclRefExpr>(&Code))
    return evaluateName(*Name);
  if (const auto *Member = dyn_cast<MemberExpr>(&Code))
    return evaluateMember(*Member);
  if (const auto *Binary = dyn_cast<BinaryOperator>(&Code))
    return evaluateBinary(*Binary);
  if (isa<ConstantExpr>(Code) && Code.isPRValue())
    if (const std::optional<Value> Known = foldConstant(Code))
      return *Known;
  if (const Expr *Inner = wrappedBy(Code))
    return evaluate(Inner);
  if (const auto *Unary = dyn_cast<UnaryOperator>(&Code))
    return evaluateUnary(*Unary);
  if (const auto *Made = dyn_cast<CallExpr>(&Code))
    return evaluateCall(*Made);
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(&Code)) {
    const Value Base = evaluate(Element->getBase());
    const HostExpr Index = integerOf(evaluate(Element->getIdx()), *Element->getIdx());
    return Heap.advance(Base, HostExpr::binary(HostOp::Multiply, Heap.Now.Taken.simplify(Index),
                                               HostExpr::constant(size(Code.getType()))));
  }
  if (const auto *Either = dyn_cast<AbstractConditionalOperator>(&Code)) {
    if (const auto *Short = dyn_cast<BinaryConditionalOperator>(Either)) {
      Value Common = evaluate(Short->getCommon());
      frame().Bindings[Short->getOpaqueValue()] = std::move(Common);
    }
    return branch(
        truthOf(Either->getCond()), [&] { return evaluate(Either->getTrueExpr()); },
        [&] { return evaluate(Either->getFalseExpr()); });
  }
  return evaluateAggregate(Code);
}

/// Expressions that make an object.
Value Interpreter::evaluateAggregate(const Expr &Code) {
  const QualType Type = Code.getType();
  if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(&Code)) {
    const Address Place = storageFor(&Code, Type);
    initialize(Place, Type, Temporary->getSubExpr());
    return Place;
  }
  if (isa<CXXConstructExpr, InitListExpr, CXXParenListInitExpr>(Code)) {
    if (isa<InitListExpr>(Code) && Code.containsErrors())
      return evaluateBroken(Code);
    const Address Place = storageFor(&Code, Type);
    Heap.write(Place.Extent, Heap.fresh());
    initialize(Place, Type, &Code);
    return Heap.read(Place.Extent);
  }
  if (const auto *Bound = dyn_cast<CXXBindTemporaryExpr>(&Code)) {
    const Value Held = evaluate(Bound->getSubExpr());
    // The fatal message of a check macro ends the program in its destructor.
    if (const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
        Class && Class->isAnyDestructorNoReturn())
      Heap.leave();
    return Held;
  }
  if (const auto *List = dyn_cast<CXXStdInitializerListExpr>(&Code)) {
    const ConstantArrayType *Array = AST.getAsConstantArrayType(List->getSubExpr()->getType());
    return Value::record({{0, PointerSize, evaluate(List->getSubExpr())},
                          {PointerSize, PointerSize, HostExpr::constant(Array->getSExtSize())}});
  }
  if (const auto *New = dyn_cast<CXXNewExpr>(&Code); New && New->getNumPlacementArgs() == 0) {
    const Address Place = Heap.allocate(New->isArray() ? Unbounded : size(New->getAllocatedType()));
    if (!New->isArray())
      initialize(Place, New->getAllocatedType(), New->getInitializer());
    return Place;
  }
  if (const auto *Lambda = dyn_cast<LambdaExpr>(&Code))
    return evaluateLambda(*Lambda);
  return evaluateOther(Code);
}

Value Interpreter::evaluateOther(const Expr &Code) {
  if (isa<CXXThisExpr>(Code))
    return frame().This;
  if (isa<ImplicitValueInitExpr, CXXScalarValueInitExpr, CXXNullPtrLiteralExpr, GNUNullExpr>(Code))
    return {};
  if (const auto *Text = dyn_cast<StringLiteral>(&Code))
    return Heap.through(Value::derivedFrom(Text->getBytes()),
                        [](const Address &Place) { return Place; });
  if (const auto Bound = frame().Bindings.find(&Code); Bound != frame().Bindings.end())
    return Bound->second;
  if (isa<CXXThrowExpr>(Code)) {
    State Throwing = Heap.leave();
    if (Thrown)
      Thrown->push_back(std::move(Throwing));
    return {};
  }
  if (const auto *Block = dyn_cast<StmtExpr>(&Code); Block && !Block->getSubStmt()->body_empty()) {
    for (const Stmt *Part : llvm::drop_end(Block->getSubStmt()->body()))
      execute(Part);
    if (const auto *Last = dyn_cast<Expr>(Block->getSubStmt()->body_back()))
      return evaluate(Last);
    execute(Block->getSubStmt()->body_back());
    return {};
  }
  if (Code.isPRValue())
    if (const std::optional<Value> Known = foldConstant(Code))
      return *Known;
  // The operands of what is not modelled may be written through.
  if (!isa<UnaryExprOrTypeTraitExpr, PseudoObjectExpr, CXXTypeidExpr, CXXDeleteExpr>(Code))
    for (const Stmt *Child : Code.children())
      if (const auto *Operand = dyn_cast_or_null<Expr>(Child))
        Heap.escape(evaluate(Operand));
  return Heap.fresh();
}

Value Interpreter::evaluateName(const DeclRefExpr &Code) {
  if (const auto *Function = dyn_cast<FunctionDecl>(Code.getDecl())) {
    if (Graph.reachesLaunch(definitionOf(Function)))
      Result.Mentioned.insert(definitionOf(Function));
    return Callable{definitionOf(Function), std::nullopt};
  }
  if (Code.isPRValue())
    return foldConstant(Code).value_or(Heap.fresh());
  return addressOf(*Code.getDecl());
}

Value Interpreter::evaluateMember(const MemberExpr &Code) {
  const Value Object = evaluate(Code.getBase());
  const auto *Field = dyn_cast<FieldDecl>(Code.getMemberDecl());
  if (!Field)
    return Code.isPRValue() ? foldConstant(Code).value_or(Heap.fresh())
                            : addressOf(*Code.getMemberDecl());
  Result.Unknowns.noteDereference(Object);
  const Value Place = fieldOf(Object, *Field);
  return Field->getType()->isReferenceType() ? Heap.load(Place, PointerSize) : Place;
}

Value Interpreter::evaluateLambda(const LambdaExpr &Code) {
  for (const FunctionDecl *Operator : callOperatorsOf(*Code.getLambdaClass()))
    if (Graph.reachesLaunch(Operator))
      Result.Mentioned.insert(Operator);
  const Address Closure = storageFor(&Code, Code.getType());
  for (const auto [Field, Capture] :
       llvm::zip(Code.getLambdaClass()->fields(), Code.capture_inits()))
    initialize(fieldOf(Closure, *Field), Field->getType(), Capture);
  return Heap.read(Closure.Extent);
}

/// The member of `cudaDeviceProp` that `Place` is or is an element of.
static const FieldDecl *devicePropertyAt(const Expr &Place) {
  const Expr *Inner = Place.IgnoreParenImpCasts();
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Inner))
    Inner = Element->getBase()->IgnoreParenImpCasts();
  const auto *Member = dyn_cast<MemberExpr>(Inner);
  const auto *Field = Member ? dyn_cast<FieldDecl>(Member->getMemberDecl()) : nullptr;
  return Field && nameOf(Field->getParent()) == "cudaDeviceProp" ? Field : nullptr;
}

Value Interpreter::read(const Value &Pointer, const Expr &Place) {
  Value Held = Heap.load(Pointer, size(Place.getType()));
  if (const FieldDecl *Property = Held.as<Opaque>() ? devicePropertyAt(Place) : nullptr)
    return deviceProperty(Held, nameOf(Property), spell(AST, &Place));
  return Held;
}

Value Interpreter::evaluateCast(const CastExpr &Code) {
  const Expr &Operand = *Code.getSubExpr();
  if (Code.getCastKind() == CK_LValueToRValue)
    if (const auto *Name = dyn_cast<DeclRefExpr>(&Operand); Name && Name->isNonOdrUse())
      if (const std::optional<Value> Known = foldConstant(Code))
        return *Known;
  Value Held = evaluate(&Operand);
  switch (Code.getCastKind()) {
  case CK_LValueToRValue:
    return read(Held, Operand);
  case CK_IntegralToBoolean:
  case CK_PointerToBoolean:
    return integerOf(Held, Operand).isNonzero();
  case CK_IntegralCast:
  case CK_IntegralToFloating:
  case CK_FloatingToIntegral:
  case CK_FloatingToBoolean:
  case CK_FloatingCast:
    return convert(Held, Operand.getType(), Code.getType());
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase: {
    const QualType From = Operand.getType();
    const CXXRecordDecl *Class =
        From->isPointerType() ? From->getPointeeCXXRecordDecl() : From->getAsCXXRecordDecl();
    for (const CXXBaseSpecifier *Base : Code.path()) {
      Held = baseOf(Held, Class, *Base);
      Class = Base->getType()->getAsCXXRecordDecl();
    }
    return Held;
  }
  case CK_BaseToDerived: {
    // Only a first base shares its address with the whole object.
    const QualType To = Code.getType();
    const CXXRecordDecl *Class =
        To->isPointerType() ? To->getPointeeCXXRecordDecl() : To->getAsCXXRecordDecl();
    if (Class && Code.path_size() == 1 && offsetOf(*Class, **Code.path_begin()) == 0)
      return Held;
    Heap.escape(Held);
    return Heap.fresh();
  }
  case CK_NoOp:
  case CK_BitCast:
  case CK_LValueBitCast:
  case CK_ArrayToPointerDecay:
  case CK_FunctionToPointerDecay:
  case CK_BuiltinFnToFnPtr:
  case CK_NullToPointer:
  case CK_AddressSpaceConversion:
  case CK_ConstructorConversion:
  case CK_UserDefinedConversion:
  case CK_ToVoid:
    return Held;
  default:
    return Value::derivedFrom(Held.hash(), Code.getCastKind());
  }
}

} // namespace smem::host
