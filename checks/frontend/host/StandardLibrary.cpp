// The library functions whose meaning is known without their code.
#include "checks/frontend/host/Interpreter.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/StringSwitch.h"

namespace smem::host {

using namespace clang;

/// A vector is held as a pointer to its elements and then their number.
static constexpr int64_t VectorCountOffset = PointerSize;

std::optional<Value> Interpreter::modelBuiltin(const Call &Made, StringRef Name) {
  if (llvm::is_contained({"__assert_fail", "__assertfail", "__trap", "trap", "unreachable"},
                         Name)) {
    Heap.leave();
    return Value();
  }
  if (llvm::is_contained({"malloc", "calloc", "aligned_alloc"}, Name))
    return Heap.allocate(Unbounded);
  if (Made.Arguments.empty())
    return std::nullopt;
  const Value &First = Made.Arguments.front();
  if (Name == "assume") {
    assume(integerOf(First, *Made.Written.front()).isNonzero());
    return Value();
  }
  if (Name == "expect" ||
      (Made.Arguments.size() == 1 &&
       llvm::is_contained({"move", "forward", "addressof", "__addressof", "as_const"}, Name)))
    return First;
  if (Name == "swap" && Made.Arguments.size() == 2 && Made.Written.front()->isGLValue()) {
    const int64_t Size = size(Made.Written.front()->getType());
    const Value Held = Heap.load(First, Size);
    Heap.store(First, Size, Heap.load(Made.Arguments[1], Size));
    Heap.store(Made.Arguments[1], Size, Held);
    return Value();
  }
  if ((Name != "memset" && Name != "memcpy") || Made.Arguments.size() != 3)
    return std::nullopt;
  const int64_t Size = Made.Arguments[2].asConstant().value_or(0);
  if (Size <= 0 || Size > Unbounded || (Name == "memset" && Made.Arguments[1].asConstant() != 0))
    return std::nullopt;
  Heap.store(First, Size, Name == "memset" ? Value() : Heap.load(Made.Arguments[1], Size));
  return First;
}

static std::optional<HostOp> realOperation(StringRef Name) {
  Name.consume_back("f");
  return llvm::StringSwitch<std::optional<HostOp>>(Name)
      .Case("ceil", HostOp::Ceil)
      .Case("floor", HostOp::Floor)
      .Case("round", HostOp::Round)
      .Case("log", HostOp::Log)
      .Case("log2", HostOp::Log2)
      .Case("sqrt", HostOp::Sqrt)
      .Case("pow", HostOp::Power)
      .Default(std::nullopt);
}

std::optional<Value> Interpreter::modelArithmetic(const Call &Made, StringRef Name) {
  const QualType Type = Made.Callee->getReturnType();
  if ((!isInteger(Type) && !isReal(Type)) || Made.Arguments.empty() || Made.Arguments.size() > 2)
    return std::nullopt;
  const NumberType Number = numberTypeOf(AST, Type);
  SmallVector<HostExpr, 2> Operands;
  for (const auto [Index, Written] : llvm::enumerate(Made.Written)) {
    if (!isInteger(Written->getType()) && !isReal(Written->getType()))
      return std::nullopt;
    const bool CountsBits = Name.starts_with("clz") || Name.starts_with("popcount");
    const Value Held =
        convert(valueOf(Made, Index), Written->getType(), CountsBits ? Written->getType() : Type);
    if (!Held.as<HostExpr>() && !Held.as<Real>())
      return std::nullopt;
    Operands.push_back(Held.as<Real>() ? Held.as<Real>()->Bits : *Held.as<HostExpr>());
  }

  std::optional<HostExpr> Known;
  const bool IsBinary = Operands.size() == 2;
  if (IsBinary && llvm::is_contained({"min", "umin", "fmin", "fminf"}, Name))
    Known = HostExpr::min(Operands[0], Operands[1], Number);
  else if (IsBinary && llvm::is_contained({"max", "umax", "fmax", "fmaxf"}, Name))
    Known = HostExpr::max(Operands[0], Operands[1], Number);
  else if (llvm::is_contained({"popcount", "popcountl", "popcountll"}, Name))
    Known = HostExpr::unary(HostOp::PopCount, Operands[0]);
  else if (llvm::is_contained({"clz", "clzl", "clzll"}, Name))
    Known =
        HostExpr::binary(HostOp::Subtract, HostExpr::constant(8 * size(Made.Written[0]->getType())),
                         HostExpr::unary(HostOp::BitWidth, Operands[0]));
  else if (const std::optional<HostOp> Op = realOperation(Name);
           Op && isReal(Type) && IsBinary == (Op == HostOp::Power))
    Known = IsBinary ? HostExpr::binary(*Op, Operands[0], Operands[1], Number)
                     : HostExpr::unary(*Op, Operands[0], Number);
  if (!Known)
    return std::nullopt;
  return isReal(Type) ? Value(Real{*Known}) : Value(*Known);
}

/// A `std::function` is held as the callable that it was made from.
std::optional<Value> Interpreter::modelFunctionObject(const Call &Made) {
  const auto &Method = cast<CXXMethodDecl>(*Made.Callee);
  const int64_t Size = size(Method.getFunctionObjectParameterType());
  if (Method.getOverloadedOperator() == OO_Call)
    return forEachCase(Heap.load(*Made.Receiver, Size), [&](const Value &Case) {
      const auto *Target = Case.as<Callable>();
      Call Inner = Made;
      Inner.Callee = Target ? Target->Function : nullptr;
      Inner.Receiver = Target ? Target->Closure : std::nullopt;
      // Arguments are passed on as they are, which is right only where no conversion is needed.
      const auto IsSame = [](const ParmVarDecl *Left, const ParmVarDecl *Right) {
        return ASTContext::hasSameUnqualifiedType(Left->getType(), Right->getType());
      };
      if (Target && !llvm::equal(Method.parameters(), Target->Function->parameters(), IsSame))
        Inner.Callee = nullptr;
      return dispatch(Inner);
    });
  if (Made.Written.size() != 1 ||
      (!isa<CXXConstructorDecl>(Method) && Method.getOverloadedOperator() != OO_Equal))
    return std::nullopt;
  Value Held = valueOf(Made, 0);
  const QualType Type = Made.Written.front()->getType();
  if (const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
      Class && Class != Method.getParent()) {
    if (!Class->isLambda() || callOperatorsOf(*Class).size() != 1)
      return std::nullopt;
    const Address Closure = Heap.allocate(size(Type));
    Heap.write(Closure.Extent, Held);
    Held = Callable{callOperatorsOf(*Class).front(), Closure};
  }
  Heap.store(*Made.Receiver, Size, Held);
  return Made.Receiver;
}

void Interpreter::constructVector(const Call &Made, QualType Element) {
  Value Count;
  Value Source;
  const QualType First = Made.Written.empty() ? QualType() : Made.Written.front()->getType();
  const StringRef Class = First.isNull() ? "" : nameOf(First->getAsCXXRecordDecl());
  if (isInteger(First)) {
    Count = valueOf(Made, 0);
  } else if (Class == "initializer_list" || Class.ends_with("vector")) {
    const Value Other = valueOf(Made, 0);
    Source = Other.slice(size(First), 0, PointerSize);
    Count = Other.slice(size(First), VectorCountOffset, PointerSize);
  } else if (!First.isNull()) {
    Count = Heap.fresh();
  }
  const Address Elements = Heap.allocate(Unbounded);
  if (const int64_t Known = Count.asConstant().value_or(0);
      Source.as<Address>() && Known > 0 && Known < INT32_MAX && size(Element) < INT16_MAX)
    Heap.store(Elements, Known * size(Element), Heap.load(Source, Known * size(Element)));
  Heap.store(*Made.Receiver, 2 * PointerSize,
             Value::record({{0, PointerSize, Elements}, {VectorCountOffset, PointerSize, Count}}));
}

std::optional<Value> Interpreter::modelVector(const Call &Made, QualType Element) {
  if (isa<CXXConstructorDecl>(Made.Callee) || Made.Callee->getOverloadedOperator() == OO_Equal) {
    constructVector(Made, Element);
    return Made.Receiver;
  }
  const StringRef Name = nameOf(Made.Callee);
  const Value CountPlace = Heap.member(*Made.Receiver, VectorCountOffset, PointerSize);
  Value Held = Heap.load(CountPlace, PointerSize);
  if (Name == "size")
    return Held;
  Value Elements = Heap.load(*Made.Receiver, PointerSize);
  const auto Count = [&] {
    return Result.Unknowns.integerOf(Held, AST.getSizeType(), [] { return "a vector's size"; });
  };
  const auto At = [&](const HostExpr &Index) {
    return Heap.advance(
        Elements, HostExpr::binary(HostOp::Multiply, Index, HostExpr::constant(size(Element))));
  };
  if (Name == "empty")
    return Count().isZero();
  if (Name == "reserve")
    return Value();
  if (Name == "resize" || Name == "clear") {
    Heap.escape(Elements);
    Heap.store(CountPlace, PointerSize, Name == "clear" ? Value() : valueOf(Made, 0));
    return Value();
  }
  if (Name == "push_back") {
    Heap.store(At(Count()), size(Element), valueOf(Made, 0));
    Heap.store(CountPlace, PointerSize,
               HostExpr::binary(HostOp::Add, Count(), HostExpr::constant(1)));
    return Value();
  }
  // A reference, a pointer and an iterator are all one address, in Thrust too.
  if (Name == "data" || Name == "begin" || Name == "cbegin" || Name == "front")
    return Elements;
  if (Name == "end" || Name == "cend")
    return At(Count());
  if (Name == "back")
    return At(HostExpr::binary(HostOp::Subtract, Count(), HostExpr::constant(1)));
  if (Name == "at" || Made.Callee->getOverloadedOperator() == OO_Subscript)
    return At(integerOf(valueOf(Made, 0), *Made.Written.front()));
  return std::nullopt;
}

/// The element type, if `Class` is a vector of the standard library's or of Thrust's.
static QualType vectorElementOf(const CXXRecordDecl &Class) {
  const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(&Class);
  if (!Instance || Instance->getTemplateArgs()[0].getKind() != TemplateArgument::Type ||
      !llvm::is_contained({"vector", "vector_base", "host_vector", "device_vector"},
                          nameOf(&Class)))
    return {};
  const QualType Element = Instance->getTemplateArgs()[0].getAsType();
  return Element->isBooleanType() ? QualType() : Element;
}

std::optional<Value> Interpreter::modelLibraryCall(const Call &Made) {
  if (!isInLibrary(*Made.Callee) || Made.Written.size() != Made.Arguments.size())
    return std::nullopt;
  const auto *Method = dyn_cast<CXXMethodDecl>(Made.Callee);
  if (!Method) {
    StringRef Name = nameOf(Made.Callee);
    Name.consume_front("__builtin_");
    const std::optional<Value> Builtin = modelBuiltin(Made, Name);
    return Builtin ? Builtin : modelArithmetic(Made, Name);
  }
  if (!Made.Receiver)
    return std::nullopt;
  if (nameOf(Method->getParent()) == "function" && Method->getParent()->isInStdNamespace())
    return modelFunctionObject(Made);
  if (const QualType Element = vectorElementOf(*Method->getParent()); !Element.isNull())
    return modelVector(Made, Element);
  return std::nullopt;
}

} // namespace smem::host
