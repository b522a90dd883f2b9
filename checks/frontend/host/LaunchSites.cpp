// Each way of launching a kernel, read into one form.
#include "checks/frontend/dialect/SourcePlaces.h"
#include "checks/frontend/dialect/Spelling.h"
#include "checks/frontend/host/Interpreter.h"
#include <bit>

namespace smem::host {

using namespace clang;

/// `cudaLaunchAttributeClusterDimension` and its twin in the driver API.
static constexpr int64_t ClusterAttribute = 4;
/// There are fewer kinds of launch attribute than this.
static constexpr int64_t MaxAttributes = 24;
static constexpr int64_t SideSize = 4;

CallStack Interpreter::stackAt(const Expr &Site) const {
  const SourceManager &Sources = AST.getSourceManager();
  CallStack Stack;
  const Expr *Place = &Site;
  for (const Activation &Caller : llvm::reverse(Frames)) {
    if (Place)
      Stack.push_back({locationOf(Sources, Place->getBeginLoc()),
                       Caller.Function->getNameAsString(), isInLibrary(*Caller.Function)});
    Place = Caller.Site;
  }
  return Stack;
}

std::optional<TypedObject> Interpreter::memberOf(const TypedObject &Object, StringRef Path) {
  const auto [Name, Rest] = Path.split('.');
  const FieldDecl *Field = fieldNamed(Object.Type, Name);
  if (!Field)
    return std::nullopt;
  const TypedObject Member{fieldOf(Object.Pointer, *Field), Field->getType(),
                           spellMember(Object.Spelling, "." + Name.str())};
  return Rest.empty() ? Member : memberOf(Member, Rest);
}

HostValue Interpreter::hostValueOf(const TypedObject &Object) {
  return {Result.Unknowns.integerOf(Heap.load(Object.Pointer, size(Object.Type)), Object.Type,
                                    [&] { return Object.Spelling; }),
          Object.Spelling};
}

std::array<HostValue, 3> Interpreter::shapeOf(const Value &Shape, const Expr &Written) {
  std::array<HostValue, 3> Sides;
  for (auto [Index, Side] : llvm::enumerate(Sides)) {
    Side.Spelling = spellSide(AST, &Written, Index);
    Side.Value = Result.Unknowns.integerOf(
        Shape.slice(3 * SideSize, static_cast<int64_t>(Index) * SideSize, SideSize),
        AST.UnsignedIntTy, [&] { return Side.Spelling; });
  }
  return Sides;
}

void Interpreter::setBytes(Launch &Shape, const Call &Made, size_t Index) {
  if (Index >= Made.Written.size() || Made.Written[Index]->isDefaultArgument())
    return;
  const Expr &Written = *Made.Written[Index];
  Shape.DynamicBytes = {integerOf(valueOf(Made, Index), Written), spell(AST, &Written)};
  Shape.DynamicBytesWhere = locationOf(AST.getSourceManager(), Written.getBeginLoc());
}

void Interpreter::addArgument(Launch &Shape, unsigned Parameter, const TypedObject &Passed) {
  for (const ScalarField &Field : scalarFieldsOf(AST, Passed.Type)) {
    const TypedObject Scalar{Heap.member(Passed.Pointer, Field.Offset, size(Field.Type)),
                             Field.Type, spellMember(Passed.Spelling, Field.Path)};
    if (isTensorMap(Field.Type)) {
      if (const std::optional<HostExpr> Bytes = boxBytesOf(Scalar.Pointer))
        Shape.Arguments.push_back(
            {Parameter, static_cast<uint64_t>(Field.Offset), {*Bytes, ""}, /*IsTensorMap=*/true});
      continue;
    }
    const Value Held = Heap.load(Scalar.Pointer, size(Field.Type));
    std::optional<HostValue> Given;
    if (isInteger(Field.Type)) {
      Given = hostValueOf(Scalar);
    } else if (Field.Type->isPointerType()) {
      if (!Held.as<Opaque>() || Result.Unknowns.isKnown(Held))
        Given = {Result.Unknowns.presenceOf(Held), Scalar.Spelling};
    } else if (isReal(Field.Type)) {
      std::optional<int64_t> Bits =
          Held.as<Real>() ? Held.as<Real>()->Bits.asConstant() : Held.asConstant();
      if (Bits && size(Field.Type) == sizeof(float))
        Bits = std::bit_cast<uint32_t>(static_cast<float>(std::bit_cast<double>(*Bits)));
      if (Bits)
        Given = {HostExpr::constant(*Bits), Scalar.Spelling};
    }
    if (Given)
      Shape.Arguments.push_back({Parameter, static_cast<uint64_t>(Field.Offset), *Given});
  }
}

void Interpreter::record(const Value &Kernel, const Launch &Shape, const Expr &Site,
                         ArgumentSource Source) {
  forEachCase(Kernel, [&](const Value &Case) {
    const auto *Target = Case.as<Callable>();
    if (!Heap.Now.Reachable || !Target ||
        !Graph.isWanted(Target->Function, Shape.DynamicBytes.Value.asConstant() != 0))
      return Value();
    Launch Written = Shape;
    Written.Site = stackAt(Site);
    Written.IsFromDevice = isDeviceOnly(*Result.Entry);
    Written.Guards = Heap.Now.Taken.conditions();
    if (const auto Required = RequiredClusters.find(Target->Function);
        !Written.Cluster && Required != RequiredClusters.end() &&
        Required->second.When.sharedLength(Heap.Now.Taken) ==
            Required->second.When.conditions().size())
      Written.Cluster = Required->second.Shape;
    for (const auto [Index, Parameter] : llvm::enumerate(Target->Function->parameters()))
      if (const std::optional<TypedObject> Passed = Source(Index, Parameter->getType()))
        addArgument(Written, Index, *Passed);
    // Each launch is simplified later, at a cost in step with its parts.
    Steps += static_cast<int64_t>(Written.Guards.size() + Written.Arguments.size());
    Result.Launches.push_back(
        {Target->Function, std::move(Written), Heap.Now.OptInsMade, Heap.Now.Missed});
    return Value();
  });
}

/// The arguments of `Made` from `First` on are the kernel's.
void Interpreter::recordWithArguments(const Value &Kernel, const Launch &Shape, const Call &Made,
                                      size_t First) {
  record(Kernel, Shape, *Made.Site, [&](unsigned Index, QualType Type) {
    std::optional<TypedObject> Passed;
    if (First + Index >= Made.Written.size())
      return Passed;
    const Expr &Written = *Made.Written[First + Index];
    Value Held = valueOf(Made, First + Index);
    if (Type->isArithmeticType() || isInteger(Type))
      Held = convert(Held, Written.getType(), Type);
    else if (size(Written.getType()) != size(Type))
      return Passed;
    const Address Copy = storageFor(Type.getCanonicalType().getTypePtr(), Type);
    Heap.store(Copy, size(Type), Held);
    Passed = {Copy, Type, spell(AST, &Written)};
    return Passed;
  });
}

/// `Array` holds a pointer to each of the kernel's arguments.
void Interpreter::recordWithArray(const Value &Kernel, const Launch &Shape, const Value &Array,
                                  const Expr &Site) {
  record(Kernel, Shape, Site, [&](unsigned Index, QualType Type) {
    const Value Pointer =
        Heap.load(Heap.advance(Array, HostExpr::constant(Index * PointerSize)), PointerSize);
    const auto [Taken, Function] = Takings.lookup(Pointer.hash());
    return TypedObject{Pointer, Type, Function == frame().Function ? spell(AST, Taken) : ""};
  });
}

void Interpreter::launchWithChevrons(const CUDAKernelCallExpr &Code) {
  const Value Kernel = evaluate(Code.getCallee());
  const CallExpr *Configuration = Code.getConfig();
  if (!Configuration || Configuration->getNumArgs() < 4) {
    evaluateBroken(Code);
    return;
  }
  // In device code, Clang puts two more before the grid, block, bytes and stream.
  const Call Sizes = evaluateArguments(
      *Configuration,
      ArrayRef<const Expr *>(Configuration->getArgs(), Configuration->getNumArgs()).take_back(4));
  const Call Made = evaluateArguments(Code, {Code.getArgs(), Code.getNumArgs()});
  Launch Shape{.KernelSpelling = spell(AST, Code.getCallee()), .Form = LaunchForm::Chevrons};
  Shape.Grid = shapeOf(valueOf(Sizes, 0), *Sizes.Written[0]);
  Shape.Block = shapeOf(valueOf(Sizes, 1), *Sizes.Written[1]);
  setBytes(Shape, Sizes, 2);
  recordWithArguments(Kernel, Shape, Made, 0);
  // A kernel can write managed and mapped memory.
  for (const auto [Given, Written] : llvm::zip_equal(Made.Arguments, Made.Written))
    if (Written->getType()->isPointerType() &&
        !Written->getType()->getPointeeType().isConstQualified())
      Heap.escape(Given);
}

void Interpreter::launchByCall(const Call &Made, CudaRole Role) {
  const bool IsDriver = Role == CudaRole::DriverLaunch;
  const size_t Array = IsDriver ? 9 : 3;
  if (Made.Written.size() <= Array)
    return;
  Launch Shape{.KernelSpelling = spell(AST, Made.Written[0]->IgnoreParenCasts()),
               .Form = LaunchForm::Call};
  if (IsDriver) {
    for (auto [Index, Side] : llvm::enumerate(llvm::concat<HostValue>(Shape.Grid, Shape.Block))) {
      const Expr *Written = Made.Written[Index + 1];
      Side = {integerOf(valueOf(Made, Index + 1), *Written), spell(AST, Written)};
    }
  } else {
    Shape.Grid = shapeOf(valueOf(Made, 1), *Made.Written[1]);
    Shape.Block = shapeOf(valueOf(Made, 2), *Made.Written[2]);
  }
  setBytes(Shape, Made, IsDriver ? 7 : 4);
  recordWithArray(valueOf(Made, 0), Shape, valueOf(Made, Array), *Made.Site);
}

void Interpreter::readCluster(const TypedObject &Configuration, Launch &Shape) {
  const std::optional<TypedObject> List = memberOf(Configuration, "attrs");
  const std::optional<TypedObject> Count = memberOf(Configuration, "numAttrs");
  if (!List || !Count || !List->Type->isPointerType())
    return;
  const QualType Type = List->Type->getPointeeType();
  const HostExpr Listed = hostValueOf(*Count).Value;
  for (int64_t Index = 0; Index < std::min(Listed.asConstant().value_or(4), MaxAttributes);
       ++Index) {
    const TypedObject Attribute{
        Heap.advance(Heap.load(List->Pointer, PointerSize), HostExpr::constant(Index * size(Type))),
        Type, ""};
    const std::optional<TypedObject> Id = memberOf(Attribute, "id");
    if (!Id || Heap.load(Id->Pointer, size(Id->Type)).asConstant() != ClusterAttribute)
      continue;
    const HostExpr IsListed = HostExpr::binary(HostOp::Less, HostExpr::constant(Index), Listed);
    for (auto [Side, Name] : llvm::zip_equal(Shape.Cluster.emplace(), StringRef("xyz")))
      for (const std::string Union : {"val", "value"})
        if (std::optional<TypedObject> Given = memberOf(Attribute, Union + ".clusterDim." + Name))
          Side.Value = HostExpr::select(IsListed, hostValueOf(*Given).Value, HostExpr::constant(1));
  }
}

/// Reads any of the structures that hold a grid, a block and a byte count.
Launch Interpreter::readConfiguration(const TypedObject &Configuration) {
  Launch Shape{.Form = LaunchForm::Configuration};
  const auto ReadShape = [&](std::array<HostValue, 3> &Sides, const std::string &Name) {
    for (auto [Side, Lower, Upper] : llvm::zip_equal(Sides, StringRef("xyz"), StringRef("XYZ")))
      for (const std::string &Path : {Name + '.' + Lower, Name + Upper})
        if (const std::optional<TypedObject> Given = memberOf(Configuration, Path))
          Side = hostValueOf(*Given);
  };
  ReadShape(Shape.Grid, "gridDim");
  ReadShape(Shape.Block, "blockDim");
  for (const StringRef Name : {"dynamicSmemBytes", "sharedMemBytes"}) {
    const std::optional<TypedObject> Bytes = memberOf(Configuration, Name);
    if (!Bytes)
      continue;
    Shape.DynamicBytes = hostValueOf(*Bytes);
    if (const Expr *Stored = Assignments.lookup(Bytes->Pointer.hash()))
      Shape.DynamicBytesWhere = locationOf(AST.getSourceManager(), Stored->getBeginLoc());
  }
  readCluster(Configuration, Shape);
  return Shape;
}

void Interpreter::launchConfigured(const Call &Made, CudaRole Role) {
  Launch Shape = readConfiguration({Made.Arguments[0], Made.Written[0]->getType()->getPointeeType(),
                                    spellPointee(AST, Made.Written[0])});
  Shape.KernelSpelling = spell(AST, Made.Written[1]->IgnoreParenCasts());
  if (Role == CudaRole::LaunchConfigured)
    recordWithArguments(valueOf(Made, 1), Shape, Made, 2);
  else
    recordWithArray(valueOf(Made, 1), Shape, valueOf(Made, 2), *Made.Site);
}

void Interpreter::launchGraphNode(const Call &Made) {
  const Expr *Written = Made.Written.back();
  TypedObject Node{Made.Arguments.back(), Written->getType()->getPointeeType(),
                   spellPointee(AST, Written)};
  // In a node of any kind, the kernel's parameters are a member of an unnamed union.
  if (const RecordDecl *Class = Node.Type.isNull() ? nullptr : Node.Type->getAsRecordDecl())
    for (const FieldDecl *Field : Class->fields())
      if (Field->isAnonymousStructOrUnion())
        Node = memberOf({fieldOf(Node.Pointer, *Field), Field->getType(), Node.Spelling}, "kernel")
                   .value_or(Node);
  const std::optional<TypedObject> Kernel = memberOf(Node, "func");
  const std::optional<TypedObject> Array = memberOf(Node, "kernelParams");
  if (!Kernel || !Array)
    return;
  Launch Shape = readConfiguration(Node);
  const Expr *Stored = Assignments.lookup(Kernel->Pointer.hash());
  Shape.KernelSpelling = Stored ? spell(AST, Stored->IgnoreParenCasts()) : Kernel->Spelling;
  recordWithArray(Heap.load(Kernel->Pointer, PointerSize), Shape,
                  Heap.load(Array->Pointer, PointerSize), *Made.Site);
}

} // namespace smem::host
