// Where variables live, and how objects get their first value.
#include "checks/frontend/host/Interpreter.h"
#include "clang/AST/Attr.h"

namespace smem::host {

using namespace clang;

/// A longer list of initializers is data.
static constexpr size_t MaxListedElements = 64;

Address Interpreter::storageFor(const void *Owner, QualType Type) {
  const auto [Entry, IsNew] = frame().Storage.try_emplace(Owner);
  if (IsNew)
    Entry->second = Heap.allocate(size(Type));
  return Entry->second;
}

void Interpreter::declare(const VarDecl &Variable) {
  if (Variable.isStaticLocal()) {
    declareStatic(Variable);
    return;
  }
  if (!Variable.hasLocalStorage())
    return;
  const Expr *Initializer = Variable.getInit();
  if (Variable.isInvalidDecl())
    doubt(Doubt::Guards);
  if (Variable.getType()->isReferenceType() && Initializer) {
    Value Bound = evaluate(Initializer);
    frame().Bindings[&Variable] = std::move(Bound);
  } else {
    const Address Place = storageFor(&Variable, Variable.getType());
    frame().Bindings[&Variable] = Place;
    Heap.write(Place.Extent, Heap.fresh());
    initialize(Place, Variable.getType(), Initializer);
  }
  if (const auto *Parts = dyn_cast<DecompositionDecl>(&Variable))
    for (const BindingDecl *Part : Parts->flat_bindings())
      if (const VarDecl *Holder = Part->getHoldingVar())
        declare(*Holder);
}

/// Its initializer runs on the paths that have not run it yet.
void Interpreter::declareStatic(const VarDecl &Variable) {
  if (!StaticIsSet.contains(&Variable)) {
    StaticIsSet[&Variable] = Heap.allocateLasting(1, {});
    Globals[Variable.getCanonicalDecl()] = Heap.allocateLasting(size(Variable.getType()), {});
  }
  const Region Flag = StaticIsSet[&Variable].Extent;
  const HostExpr IsSet = Result.Unknowns.integerOf(Heap.read(Flag), AST.BoolTy, [&] {
    return "whether " + Variable.getNameAsString() + " is set";
  });
  branch(
      IsSet.isNonzero(), [] { return Value(); },
      [&] {
        // No later turn of a loop runs this again, so it is not among the loop's writes.
        std::vector<Region> *const Log = std::exchange(Heap.WriteLog, nullptr);
        Heap.write(Flag, HostExpr::constant(1));
        initialize(Globals.lookup(Variable.getCanonicalDecl()), Variable.getType(),
                   Variable.getInit());
        Heap.WriteLog = Log;
        return Value();
      });
}

Value Interpreter::addressOf(const ValueDecl &Named) {
  if (const auto Bound = frame().Bindings.find(&Named); Bound != frame().Bindings.end())
    return Bound->second;
  if (const auto *Part = dyn_cast<BindingDecl>(&Named); Part && Part->getBinding())
    return evaluate(Part->getBinding());
  const auto *Variable = dyn_cast<VarDecl>(&Named);
  if (!Variable)
    return Value::derivedFrom(&Named);
  const Value Place = addressOfGlobal(*Variable);
  return Variable->getType()->isReferenceType() ? Heap.load(Place, PointerSize) : Place;
}

static bool isConstant(const VarDecl &Variable) {
  return Variable.getType().isConstant(Variable.getASTContext()) ||
         Variable.getType()->isReferenceType();
}

/// Also serves for a constant of an enclosing function, which a lambda need not capture.
Value Interpreter::addressOfGlobal(const VarDecl &Variable) {
  const VarDecl *First = Variable.getCanonicalDecl();
  if (const auto *Known = Globals.find(First); Known != Globals.end())
    return Known->second;
  const VarDecl *Defined = First;
  const Expr *Initializer = First->getAnyInitializer(Defined);
  const QualType Type = (Initializer ? Defined : &Variable)->getType();
  const Address Place = Heap.allocateLasting(size(Type), Heap.fresh());
  Globals[First] = Place;

  const bool IsOnDevice = Variable.hasAttr<CUDADeviceAttr>() || Variable.hasAttr<CUDASharedAttr>();
  const bool IsUntouched = !First->isExternallyVisible() && !Graph.isModified(First);
  const bool StillHasFirstValue =
      isConstant(Variable) ||
      (Variable.isFileVarDecl() && !IsOnDevice && (StartsAtMain || IsUntouched));
  if (!StillHasFirstValue || isa<ParmVarDecl>(Variable) || !First->hasDefinition())
    return Place;
  Frames.emplace_back(*frame().Function, nullptr, Heap.fresh());
  Heap.initializeLasting([&] {
    if (Variable.hasGlobalStorage())
      Heap.write(Place.Extent, {});
    initialize(Place, Type, Initializer);
  });
  Frames.pop_back();
  return Place;
}

void Interpreter::forgetGlobals(bool IncludingInternal) {
  for (const VarDecl *Global : Graph.mutableGlobals())
    if (Global->isExternallyVisible() || (IncludingInternal && Graph.isModified(Global)))
      Heap.store(addressOfGlobal(*Global), size(Global->getType()), Heap.fresh());
}

Value Interpreter::fieldOf(const Value &Object, const FieldDecl &Field) {
  const std::optional<int64_t> Offset = offsetOf(Field);
  return Offset ? Heap.member(Object, *Offset, size(Field.getType())) : Heap.fresh();
}

Value Interpreter::baseOf(const Value &Object, const CXXRecordDecl *Class,
                          const CXXBaseSpecifier &Base) {
  const std::optional<int64_t> Offset = Class ? offsetOf(*Class, Base) : std::nullopt;
  return Offset ? Heap.advance(Object, HostExpr::constant(*Offset)) : Heap.fresh();
}

/// Looks through what only wraps a prvalue, so that it can be built in place.
static const Expr *withoutWrappers(const Expr *Code) {
  while (true) {
    Code = Code->IgnoreParens();
    const auto *Cast = dyn_cast<CastExpr>(Code);
    if (const auto *Full = dyn_cast<ExprWithCleanups>(Code))
      Code = Full->getSubExpr();
    else if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(Code))
      Code = Default->getExpr();
    else if (Cast && Cast->isPRValue() &&
             llvm::is_contained({CK_NoOp, CK_ConstructorConversion}, Cast->getCastKind()))
      Code = Cast->getSubExpr();
    else
      return Code;
  }
}

void Interpreter::initialize(const Value &Target, QualType Type, const Expr *Initializer) {
  if (!Initializer)
    return;
  const Expr *Code = withoutWrappers(Initializer);
  const auto *List = dyn_cast<InitListExpr>(Code);
  if (const auto *Made = dyn_cast<CXXConstructExpr>(Code)) {
    construct(Target, *Made);
  } else if (List && List->isSemanticForm() && !List->containsErrors() && List->isTransparent()) {
    initialize(Target, Type, List->getInit(0));
  } else if (List && !List->containsErrors()) {
    Heap.store(Target, size(Type), {});
    if (const FieldDecl *Active = List->getInitializedFieldInUnion(); Active && List->getNumInits())
      initialize(Target, Active->getType(), List->getInit(0));
    else
      initializeAggregate(Target, Type, List->inits(), List->getArrayFiller());
  } else if (const auto *Parenthesized = dyn_cast<CXXParenListInitExpr>(Code)) {
    initializeAggregate(Target, Type, Parenthesized->getInitExprs(), nullptr);
  } else {
    Heap.store(Target, size(Type), evaluate(Initializer));
  }
}

void Interpreter::initializeAggregate(const Value &Target, QualType Type, ArrayRef<Expr *> Parts,
                                      const Expr *Filler) {
  if (const ArrayType *Array = AST.getAsArrayType(Type)) {
    const QualType Element = Array->getElementType();
    const int64_t Stride = size(Element);
    const bool FillsWithZeros = !Filler || isa<ImplicitValueInitExpr>(Filler);
    const size_t Count = FillsWithZeros || Stride == 0 ? Parts.size() : size(Type) / Stride;
    if (Count > MaxListedElements || (!Parts.empty() && Parts[0] && Parts[0]->getType() == Type)) {
      Heap.store(Target, size(Type), Heap.fresh());
      return;
    }
    for (size_t Index = 0; Index < Count; ++Index)
      initialize(Heap.advance(Target, HostExpr::constant(static_cast<int64_t>(Index) * Stride)),
                 Element, Index < Parts.size() ? Parts[Index] : Filler);
    return;
  }
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition()) {
    if (!Parts.empty())
      Heap.store(Target, size(Type), Parts.size() == 1 ? evaluate(Parts[0]) : Heap.fresh());
    return;
  }
  for (const CXXBaseSpecifier &Base : Class->bases())
    if (!Parts.empty())
      initialize(baseOf(Target, Class, Base), Base.getType(), Parts.consume_front());
  for (const FieldDecl *Field : Class->fields()) {
    if (Parts.empty() || Field->isUnnamedBitField())
      continue;
    const Expr *Part = Parts.consume_front();
    // In a default member initializer, `this` is the object being built.
    const Value Outer = frame().This;
    if (isa_and_nonnull<CXXDefaultInitExpr>(Part))
      frame().This = Target;
    initialize(fieldOf(Target, *Field), Field->getType(), Part);
    frame().This = Outer;
  }
}

} // namespace smem::host
