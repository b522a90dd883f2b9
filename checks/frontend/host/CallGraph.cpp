#include "checks/frontend/host/CallGraph.h"
#include "checks/frontend/host/CudaCalls.h"
#include "checks/frontend/host/Types.h"
#include "checks/frontend/lowering/Symbols.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

namespace smem::host {

using namespace clang;

namespace {

/// Lists the user's functions and global variables, without entering their code.
class DeclarationLister : public DynamicRecursiveASTVisitor {
public:
  explicit DeclarationLister(llvm::SetVector<const NamedDecl *> &Found) : Found(Found) {
    ShouldVisitTemplateInstantiations = true;
  }

  bool TraverseStmt(Stmt * /*Code*/) override { return true; }
  bool TraverseTypeLoc(TypeLoc /*Type*/, bool /*Qualifier*/) override { return true; }

  bool TraverseDecl(Decl *Declaration) override {
    return !Declaration || (!isa<TranslationUnitDecl>(Declaration) && isInLibrary(*Declaration)) ||
           DynamicRecursiveASTVisitor::TraverseDecl(Declaration);
  }

  bool VisitFunctionDecl(FunctionDecl *Function) override {
    if (Function->doesThisDeclarationHaveABody() && !Function->isTemplated())
      Found.insert(Function);
    return true;
  }

  bool VisitVarDecl(VarDecl *Variable) override {
    if (Variable->isFileVarDecl() && Variable->hasInit() && !Variable->isTemplated())
      Found.insert(Variable->getCanonicalDecl());
    return true;
  }

private:
  llvm::SetVector<const NamedDecl *> &Found;
};

} // namespace

const FunctionDecl *definitionOf(const FunctionDecl *Function) {
  const FunctionDecl *Definition = Function->getDefinition();
  return Definition ? Definition : Function->getCanonicalDecl();
}

bool isDeviceOnly(const FunctionDecl &Function) {
  return Function.hasAttr<CUDAGlobalAttr>() ||
         (Function.hasAttr<CUDADeviceAttr>() && !Function.hasAttr<CUDAHostAttr>());
}

SmallVector<const FunctionDecl *> callOperatorsOf(const CXXRecordDecl &Closure) {
  SmallVector<const FunctionDecl *> Operators;
  if (const FunctionTemplateDecl *Generic = Closure.getDependentLambdaCallOperator())
    llvm::append_range(Operators, Generic->specializations());
  else if (const CXXMethodDecl *Operator = Closure.getLambdaCallOperator())
    Operators.push_back(Operator);
  return Operators;
}

/// A library function can launch one of the user's kernels only if it is given it.
static bool isWorthReading(const FunctionDecl &Function) {
  if (!isInLibrary(Function))
    return true;
  return cudaRoleOf(Function) == CudaRole::None && !Function.isInStdNamespace() &&
         llvm::any_of(Function.parameters(), [](const ParmVarDecl *Parameter) {
           const QualType Type = Parameter->getType().getNonReferenceType();
           return Type->isFunctionPointerType() || Type->isFunctionType();
         });
}

CallGraph::CallGraph(ASTContext &AST, ArrayRef<const FunctionDecl *> Wanted,
                     ArrayRef<const FunctionDecl *> Plain)
    : Kernels(llvm::from_range, Wanted), PlainKernels(llvm::from_range, Plain) {
  build(AST);
}

CallGraph::CallGraph(ASTContext &AST) : WantsOutside(true) { build(AST); }

bool CallGraph::isWanted(const FunctionDecl *Kernel, bool WithBytes) const {
  return Kernels.contains(Kernel) || (WithBytes && PlainKernels.contains(Kernel)) ||
         isWantedOutside(*Kernel);
}

bool CallGraph::isWantedOutside(const FunctionDecl &Function) const {
  return WantsOutside && !Function.isDefined() && !Function.isImplicit() &&
         !Function.isInvalidDecl() && !Function.isTemplated() && !Function.isPureVirtual() &&
         !Function.isNoReturn() && !Function.isOverloadedOperator() && !isInLibrary(Function);
}

void CallGraph::build(ASTContext &AST) {
  DeclarationLister(Declarations).TraverseAST(AST);
  // Both lists grow as they are walked.
  for (size_t Next = 0; Next != Declarations.size(); ++Next)
    add(Declarations[Next]);
  for (size_t Next = 0; Next != Launching.size(); ++Next)
    Launching.insert_range(Callers.lookup(Launching[Next]));
}

void CallGraph::add(const NamedDecl *Declaration) {
  CodeSummary Summary;
  if (const auto *Variable = dyn_cast<VarDecl>(Declaration)) {
    scan(Variable->getAnyInitializer(), false, Summary);
  } else if (const auto *Function = cast<FunctionDecl>(Declaration); isWorthReading(*Function)) {
    scan(Function->getBody(), false, Summary);
    Summary.Launches |= isWantedOutside(*Function) && !isDeviceOnly(*Function);
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Function))
      for (const CXXCtorInitializer *Initializer : Constructor->inits())
        scan(Initializer->getInit(), false, Summary);
    if (const auto *Method = dyn_cast<CXXMethodDecl>(Function))
      for (const CXXMethodDecl *Base : Method->overridden_methods())
        Overridden.insert(definitionOf(Base));
  }
  if (Summary.Launches || Summary.OptsIn)
    Launching.insert(Declaration);
  for (const NamedDecl *Mentioned : Summary.Mentions) {
    Declarations.insert(Mentioned);
    // Launching a kernel does not run its code on the host.
    if (Mentioned != Declaration && !Mentioned->hasAttr<CUDAGlobalAttr>()) {
      Callers[Mentioned].push_back(Declaration);
      Callees[Declaration].push_back(Mentioned);
    }
  }
}

static bool mayGiveBytes(const CUDAKernelCallExpr &Launch) {
  const CallExpr *Sizes = Launch.getConfig();
  if (!Sizes || Sizes->getNumArgs() < 4)
    return false;
  const Expr *Bytes = Sizes->getArg(Sizes->getNumArgs() - 2);
  const auto *Literal = dyn_cast<IntegerLiteral>(Bytes->IgnoreParenImpCasts());
  return !Bytes->isDefaultArgument() && !(Literal && Literal->getValue().isZero());
}

void CallGraph::noteCall(const CallExpr &Call, CodeSummary &Summary) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  const CudaRole Role = Callee ? cudaRoleOf(*Callee) : CudaRole::None;
  const auto *Chevrons = dyn_cast<CUDAKernelCallExpr>(&Call);
  Summary.OptsIn |= isOptIn(Role);
  Summary.Launches |=
      isLaunch(Role) ||
      (Chevrons && (!Callee || isWanted(definitionOf(Callee), mayGiveBytes(*Chevrons))));
}

/// Whether `Code` hands on to its operand the fact that it is only read.
static bool passesOnRead(const Stmt *Code) {
  const auto *Cast = dyn_cast<ImplicitCastExpr>(Code);
  return isa<ParenExpr, MemberExpr, ArraySubscriptExpr, ConditionalOperator>(Code) ||
         (Cast && Cast->getCastKind() == CK_ArrayToPointerDecay);
}

static bool readsOperand(const Stmt *Code) {
  const auto *Cast = dyn_cast<ImplicitCastExpr>(Code);
  return Cast && (Cast->getCastKind() == CK_LValueToRValue ||
                  (Cast->getCastKind() == CK_NoOp && Cast->getType().isConstQualified()));
}

void CallGraph::scan(const Stmt *Code, bool IsRead, CodeSummary &Summary) {
  if (!Code)
    return;
  ++Summary.Size;
  const ValueDecl *Named = nullptr;
  if (const auto *Name = dyn_cast<DeclRefExpr>(Code)) {
    Named = Name->getDecl();
  } else if (const auto *Member = dyn_cast<MemberExpr>(Code)) {
    Named = Member->getMemberDecl();
  } else if (const auto *Made = dyn_cast<CXXConstructExpr>(Code)) {
    Named = Made->getConstructor();
  } else if (const auto *Call = dyn_cast<CallExpr>(Code)) {
    noteCall(*Call, Summary);
  } else if (const auto *Lambda = dyn_cast<LambdaExpr>(Code)) {
    Summary.Mentions.insert_range(callOperatorsOf(*Lambda->getLambdaClass()));
    for (const Expr *Capture : Lambda->capture_inits())
      scan(Capture, false, Summary);
    return;
  } else if (isa<ForStmt, WhileStmt, CXXForRangeStmt>(Code)) {
    ++Summary.Loops;
  }
  if (const auto *Function = dyn_cast_or_null<FunctionDecl>(Named)) {
    Summary.Mentions.insert(definitionOf(Function));
  } else if (const auto *Global = dyn_cast_or_null<VarDecl>(Named);
             Global && Global->isFileVarDecl() && !isInLibrary(*Global)) {
    Summary.Mentions.insert(Global->getCanonicalDecl());
    if (!Global->getType().isConstant(Global->getASTContext()) &&
        !Global->getType()->isReferenceType())
      Mutable.insert(Global->getCanonicalDecl());
    if (!IsRead)
      Modified.insert(Global->getCanonicalDecl());
  }
  const bool ChildrenAreRead = readsOperand(Code) || (IsRead && passesOnRead(Code));
  for (const Stmt *Child : Code->children())
    scan(Child, ChildrenAreRead, Summary);
}

const CodeSummary &CallGraph::summaryOf(const Stmt *Code) {
  const auto [Entry, IsNew] = Summaries.try_emplace(Code);
  if (IsNew)
    scan(Code, false, Entry->second);
  return Entry->second;
}

bool CallGraph::reachesLaunch(const FunctionDecl *Function) const {
  return Launching.contains(Function);
}

bool CallGraph::reachesLaunch(const Stmt *Code) {
  const CodeSummary &Summary = summaryOf(Code);
  return Summary.Launches || Summary.OptsIn ||
         llvm::any_of(Summary.Mentions,
                      [&](const NamedDecl *Mentioned) { return Launching.contains(Mentioned); });
}

llvm::DenseSet<const NamedDecl *> CallGraph::reachedFrom(const NamedDecl *Start) const {
  llvm::SetVector<const NamedDecl *> Reached;
  Reached.insert(Start);
  for (size_t Next = 0; Next != Reached.size(); ++Next)
    Reached.insert_range(Callees.lookup(Reached[Next]));
  return {Reached.begin(), Reached.end()};
}

std::vector<const FunctionDecl *> CallGraph::entries() const {
  std::vector<const FunctionDecl *> Launchers;
  llvm::DenseSet<const NamedDecl *> CalledByMain;
  for (const NamedDecl *Declaration : Declarations) {
    const auto *Function = dyn_cast<FunctionDecl>(Declaration);
    if (!Function || !reachesLaunch(Function) || isInLibrary(*Function) ||
        isWantedOutside(*Function))
      continue;
    Launchers.push_back(Function);
    if (Function->isMain())
      CalledByMain = reachedFrom(Function);
  }
  llvm::erase_if(Launchers, [&](const FunctionDecl *Function) {
    const bool HasCaller = llvm::any_of(Callers.lookup(Function), llvm::IsaPred<FunctionDecl>);
    if (Function->isMain() || !HasCaller)
      return false;
    return CalledByMain.contains(Function) || !isOfferedToOtherFiles(*Function);
  });
  return Launchers;
}

} // namespace smem::host
