#include "checks/frontend/lowering/DefinitionGraph.h"
#include "checks/frontend/dialect/ParsedFile.h"
#include "checks/frontend/dialect/Placeholders.h"
#include "checks/frontend/dialect/SharedAttribute.h"
#include "checks/frontend/dialect/SourcePlaces.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SetVector.h"

namespace smem {

using namespace clang;

struct DefinitionGraph::Node {
  llvm::SmallSetVector<Decl *, 8> Uses;
  llvm::SmallSetVector<VarDecl *, 2> SharedVariables;
  std::optional<Breakage> Broken;
  SourceLocation IndirectCall;
  SourceLocation Recovered; ///< Where Clang patched over an error that may lie elsewhere.
};

namespace {

bool runsOnDevice(const FunctionDecl &Function) {
  return Function.hasAttr<CUDADeviceAttr>() || Function.hasAttr<CUDAGlobalAttr>() ||
         Function.isImplicit() || Function.isDefaulted();
}

/// Lists what one declaration refers to. Types, enumerations and members are listed too, since
/// an error in one of them changes a size or a constant with no sign where it is used.
class UseCollector : public DynamicRecursiveASTVisitor {
public:
  explicit UseCollector(DefinitionGraph::Node &Found) : Found(Found) {
    ShouldVisitImplicitCode = true;
  }

  void collect(Decl &Root) {
    if (auto *Record = dyn_cast<CXXRecordDecl>(&Root))
      collectLayout(*Record);
    else
      TraverseDecl(&Root);
  }

  // A local class's or a lambda's functions are nodes of their own, reached where they are called.
  bool TraverseCXXRecordDecl(CXXRecordDecl * /*Record*/) override { return true; }
  bool TraverseLambdaExpr(LambdaExpr *Lambda) override {
    for (Expr *Capture : Lambda->capture_inits())
      TraverseStmt(Capture);
    if (!Lambda->isGenericLambda() && Lambda->getCallOperator()->isInvalidDecl())
      use(Lambda->getCallOperator());
    return true;
  }

  bool VisitExpr(Expr *Value) override {
    if (Value->containsErrors() && Found.Recovered.isInvalid())
      Found.Recovered = Value->getExprLoc();
    return true;
  }
  bool VisitCallExpr(CallExpr *Call) override {
    const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Call->getDirectCallee());
    const bool IsIndirect =
        Method != nullptr ? Method->isVirtual()
                          : Call->getDirectCallee() == nullptr &&
                                !isa<CXXPseudoDestructorExpr>(Call->getCallee()->IgnoreParens());
    if (IsIndirect && !Call->isInstantiationDependent() && !isa<CUDAKernelCallExpr>(Call) &&
        Found.IndirectCall.isInvalid())
      Found.IndirectCall = Call->getExprLoc();
    return true;
  }

  bool VisitUnaryExprOrTypeTraitExpr(UnaryExprOrTypeTraitExpr *Size) override {
    return needSizeOf(Size->getTypeOfArgument(), Size->getExprLoc());
  }
  bool VisitExplicitCastExpr(ExplicitCastExpr *Cast) override {
    return needSizeOf(Cast->getTypeAsWritten()->getPointeeType(), Cast->getExprLoc());
  }

  bool VisitDeclRefExpr(DeclRefExpr *Name) override { return use(Name->getDecl()); }
  bool VisitMemberExpr(MemberExpr *Member) override { return use(Member->getMemberDecl()); }
  bool VisitCXXConstructExpr(CXXConstructExpr *Call) override {
    useDestructor(Call->getType());
    return use(Call->getConstructor());
  }
  bool VisitCXXInheritedCtorInitExpr(CXXInheritedCtorInitExpr *Call) override {
    return use(Call->getConstructor());
  }
  bool VisitCXXBindTemporaryExpr(CXXBindTemporaryExpr *Temporary) override {
    return useDestructor(Temporary->getType());
  }
  bool VisitCXXNewExpr(CXXNewExpr *New) override { return use(New->getOperatorNew()); }
  bool VisitCXXDeleteExpr(CXXDeleteExpr *Delete) override {
    useDestructor(Delete->getDestroyedType());
    return use(Delete->getOperatorDelete());
  }
  bool VisitInitListExpr(InitListExpr *List) override {
    return TraverseStmt(List->getArrayFiller());
  }
  bool VisitTagType(TagType *Tag) override { return use(Tag->getDecl()->getDefinition()); }
  bool VisitTypedefType(TypedefType *Alias) override { return use(Alias->getDecl()); }

  bool VisitVarDecl(VarDecl *Variable) override {
    if (isShared(*Variable)) {
      Found.SharedVariables.insert(Variable);
      needSizeOf(Variable->getType(), Variable->getLocation());
    } else {
      useDestructor(Variable->getType());
    }
    // Clang's error for a run-time bound is put off, and lost once there is any other.
    if ((Variable->isInvalidDecl() || Variable->getType()->isVariableArrayType()) &&
        Found.Recovered.isInvalid())
      Found.Recovered = Variable->getLocation();
    return use(Variable->getType()->getBaseElementTypeUnsafe()->getAsCXXRecordDecl());
  }

  bool VisitCXXConstructorDecl(CXXConstructorDecl *Constructor) override {
    if (Constructor->getParent()->isDynamicClass())
      for (CXXMethodDecl *Method : Constructor->getParent()->methods())
        if (Method->isVirtual())
          use(Method);
    return true;
  }
  bool VisitCXXDestructorDecl(CXXDestructorDecl *Destructor) override {
    for (const FieldDecl *Field : Destructor->getParent()->fields())
      useDestructor(Field->getType());
    for (const CXXBaseSpecifier &Base : Destructor->getParent()->bases())
      useDestructor(Base.getType());
    return true;
  }
  bool VisitCXXMethodDecl(CXXMethodDecl *Method) override {
    // Its body is made by code generation, and calls the lambda.
    if (Method->isLambdaStaticInvoker() && !Method->getParent()->isGenericLambda())
      use(Method->getParent()->getLambdaCallOperator());
    return true;
  }

private:
  bool needSizeOf(QualType Type, SourceLocation Where) {
    if (Found.Recovered.isInvalid() && holdsPlaceholder(Type))
      Found.Recovered = Where;
    return true;
  }

  void collectLayout(const CXXRecordDecl &Record) {
    for (FieldDecl *Field : Record.fields()) {
      use(Field);
      use(Field->getType()->getBaseElementTypeUnsafe()->getAsCXXRecordDecl());
    }
    if (Record.hasDefinition())
      for (const CXXBaseSpecifier &Base : Record.bases())
        use(Base.getType()->getAsCXXRecordDecl());
  }

  bool useDestructor(QualType Type) {
    const CXXRecordDecl *Record =
        Type.isNull() ? nullptr : Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
    if (Record != nullptr && Record->hasDefinition() && !Record->hasTrivialDestructor())
      use(Record->getDestructor());
    return true;
  }

  bool use(Decl *Used) {
    if (!Seen.insert(Used).second)
      return true;
    if (auto *Function = dyn_cast_or_null<FunctionDecl>(Used)) {
      Used = Function->getDefinition() != nullptr ? Function->getDefinition() : Function;
      // A child kernel is analysed by itself, and a host function never runs here.
      if (Function->hasAttr<CUDAGlobalAttr>() || !runsOnDevice(*cast<FunctionDecl>(Used)))
        return true;
    } else if (auto *Variable = dyn_cast_or_null<VarDecl>(Used)) {
      if (Variable->hasLocalStorage() && !Variable->isConstexpr())
        return true;
      Used = Variable->getDefinition() != nullptr ? Variable->getDefinition() : Variable;
    } else if (auto *Enumerator = dyn_cast_or_null<EnumConstantDecl>(Used)) {
      Used = cast<EnumDecl>(Enumerator->getDeclContext());
    }
    if (isa_and_nonnull<FunctionDecl, VarDecl, TagDecl, TypedefNameDecl, FieldDecl>(Used))
      Found.Uses.insert(Used);
    return true;
  }

  DefinitionGraph::Node &Found;
  llvm::SmallPtrSet<const Decl *, 32> Seen; ///< Finding a definition is slow.
};

bool needsLowering(const Decl &Definition) {
  if (const auto *Variable = dyn_cast<VarDecl>(&Definition))
    return !Variable->isLocalVarDecl();
  const auto *Function = dyn_cast<FunctionDecl>(&Definition);
  return Function != nullptr && Function->doesThisDeclarationHaveABody();
}

/// One that is declared pure cannot wait or write, and a reserved name is the compiler's.
bool isDefinedElsewhere(const FunctionDecl &Function, const SourceManager &Sources) {
  const FunctionDecl *Pattern = Function.getTemplateInstantiationPattern();
  return !Function.isDefined() && !(Pattern != nullptr && Pattern->isDefined()) &&
         !Function.isImplicit() && !Function.isPureVirtual() && Function.isUsed() &&
         !Function.hasAttr<ConstAttr>() && !Function.hasAttr<PureAttr>() &&
         !Function.getNameAsString().starts_with("__") &&
         isUserCode(Sources, Function.getFirstDecl()->getLocation());
}

/// The text that `Definition` was made from, which for an instantiation is its pattern's.
SourceRange writtenRange(const Decl &Definition) {
  if (const auto *Function = dyn_cast<FunctionDecl>(&Definition))
    if (const FunctionDecl *Pattern = Function->getTemplateInstantiationPattern())
      return Pattern->getSourceRange();
  // An error in one of a class's functions says nothing of its layout.
  return isa<RecordDecl>(Definition) ? SourceRange() : Definition.getSourceRange();
}

} // namespace

DefinitionGraph::DefinitionGraph(ParsedFile &Parsed) : Parsed(Parsed) {}
DefinitionGraph::~DefinitionGraph() = default;

void DefinitionGraph::indexNewErrors() {
  const SourceManager &Sources = Parsed.sources();
  for (; IndexedErrors < Parsed.errors().size(); ++IndexedErrors) {
    const ParseError &Error = Parsed.errors()[IndexedErrors];
    for (const Decl *Instance : Error.Instantiating)
      ErrorsByInstance.try_emplace(Instance->getCanonicalDecl(), IndexedErrors);
    if (!Error.Instantiating.empty() || Error.FromGuess)
      continue;
    for (SourceLocation Place = Sources.getExpansionLoc(Error.Where); Place.isValid();
         Place = Sources.getIncludeLoc(Sources.getFileID(Place)))
      ErrorsByPlace.emplace(Place, IndexedErrors);
  }
}

std::optional<Breakage> DefinitionGraph::errorIn(const Decl &Definition) {
  indexNewErrors();
  if (const SourceRange Range = writtenRange(Definition);
      Range.isValid() && !ErrorsByPlace.empty()) {
    const CharSourceRange Used = Parsed.sources().getExpansionRange(Range);
    if (const auto First = ErrorsByPlace.lower_bound(Used.getBegin());
        First != ErrorsByPlace.end() && First->first <= Used.getEnd()) {
      const ParseError &Error = Parsed.errors()[First->second];
      return Breakage{Error.Where, Error.Message, /*WhateverTheArguments=*/true, Error.lacksName()};
    }
  }
  const auto Own = ErrorsByInstance.find(Definition.getCanonicalDecl());
  if (Own == ErrorsByInstance.end())
    return std::nullopt;
  const ParseError &Error = Parsed.errors()[Own->second];
  return Breakage{Error.Where, Error.Message,
                  Error.Id == diag::err_undeclared_var_use &&
                      !Parsed.facts().MissingIncludes.empty()};
}

const DefinitionGraph::Node &DefinitionGraph::nodeOf(Decl &Definition) {
  std::unique_ptr<Node> &Slot = Nodes[&Definition];
  if (Slot)
    return *Slot;
  Slot = std::make_unique<Node>();
  UseCollector(*Slot).collect(Definition);
  for (VarDecl *Variable : Slot->SharedVariables) {
    settleSharedVariable(Parsed.sema(), *Variable);
    if (Variable->isInvalidDecl())
      Slot->Recovered = Variable->getLocation();
  }
  Slot->Broken = errorIn(Definition);
  const auto *Function = dyn_cast<FunctionDecl>(&Definition);
  if (Definition.isInvalidDecl() || (Function != nullptr && Function->hasSkippedBody()))
    Slot->Recovered = Definition.getLocation();
  return *Slot;
}

Reach DefinitionGraph::reachOf(const FunctionDecl &Kernel) {
  Reach Result;
  SourceLocation Recovered;
  llvm::SetVector<const VarDecl *> Shared;
  llvm::SetVector<Decl *> Met;
  Met.insert(const_cast<FunctionDecl *>(&Kernel));
  for (size_t Next = 0; Next < Met.size(); ++Next) {
    Decl *Definition = Met[Next];
    const Node &Found = nodeOf(*Definition);
    if (needsLowering(*Definition))
      Result.Definitions.push_back(Definition);
    if (const auto *Function = dyn_cast<FunctionDecl>(Definition);
        Function != nullptr && isDefinedElsewhere(*Function, Parsed.sources()))
      Result.Undefined.push_back(Function);
    Result.HasUnknownEffect |= isUnknownEffect(*Definition);
    if (Result.IndirectCall.isInvalid())
      Result.IndirectCall = Found.IndirectCall;
    Met.insert_range(Found.Uses);
    Shared.insert_range(Found.SharedVariables);
    if (!Result.Broken || (Found.Broken && Found.Broken->LacksName && !Result.Broken->LacksName))
      Result.Broken = Found.Broken;
    if (Recovered.isInvalid())
      Recovered = Found.Recovered;
  }
  if (!Result.Broken && Recovered.isValid())
    Result.Broken = Breakage{Recovered, "it uses a declaration that does not compile"};
  Result.SharedVariables.assign(Shared.begin(), Shared.end());
  return Result;
}

} // namespace smem
