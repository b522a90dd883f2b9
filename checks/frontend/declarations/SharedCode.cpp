#include "checks/frontend/declarations/SharedCode.h"
#include "checks/frontend/dialect/ParsedFile.h"
#include "checks/frontend/dialect/SharedAttribute.h"
#include "checks/frontend/dialect/SourcePlaces.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "llvm/Support/SaveAndRestore.h"

namespace smem {

using namespace clang;

namespace {

enum class Side : uint8_t { Unknown, Host, Device };

/// Clang makes lambdas and constexpr functions `__host__ __device__` unasked.
Side sideOf(const FunctionDecl &Function, Side Enclosing) {
  const auto *Device = Function.getAttr<CUDADeviceAttr>();
  if (Function.hasAttr<CUDAGlobalAttr>() || (Device != nullptr && !Device->isImplicit()))
    return Side::Device;
  if (isLambdaCallOperator(&Function))
    return Enclosing;
  // A broken declaration may have lost its qualifier.
  return Device != nullptr || Function.isInvalidDecl() ? Side::Unknown : Side::Host;
}

class Gatherer : public DynamicRecursiveASTVisitor {
public:
  Gatherer() { ShouldVisitTemplateInstantiations = true; }

  bool TraverseDecl(Decl *Declaration) override {
    const auto *Entered = dyn_cast_or_null<FunctionDecl>(Declaration);
    const llvm::SaveAndRestore InFunction(Function, Entered != nullptr ? Entered : Function);
    const llvm::SaveAndRestore OnSide(Runs, Entered != nullptr ? sideOf(*Entered, Runs) : Runs);
    return DynamicRecursiveASTVisitor::TraverseDecl(Declaration);
  }
  bool TraverseLambdaExpr(LambdaExpr *Lambda) override {
    const llvm::SaveAndRestore OnSide(Runs, sideOf(*Lambda->getCallOperator(), Runs));
    return DynamicRecursiveASTVisitor::TraverseLambdaExpr(Lambda);
  }

  bool VisitDeclStmt(DeclStmt *Declarations) override {
    for (const Decl *Declaration : Declarations->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(Declaration))
        add(*Variable, Declarations);
    return true;
  }
  bool VisitVarDecl(VarDecl *Variable) override {
    if (Function == nullptr)
      add(*Variable, nullptr);
    return true;
  }

  bool VisitImplicitCastExpr(ImplicitCastExpr *Cast) override {
    if (Cast->getCastKind() == CK_LValueToRValue)
      Loaded = Cast->getSubExpr()->IgnoreParens();
    return true;
  }
  bool VisitDeclRefExpr(DeclRefExpr *Reference) override {
    const auto *Variable = dyn_cast<VarDecl>(Reference->getDecl());
    if (Variable != nullptr && isShared(*Variable) && Function != nullptr &&
        Reference->isNonOdrUse() != NOUR_Unevaluated)
      Code.Uses.push_back({Variable, Reference, Function, Runs == Side::Host, Reference == Loaded});
    return true;
  }

  SharedCode Code;

private:
  void add(const VarDecl &Variable, const DeclStmt *Statement) {
    const SharedCode::Declaration Found{&Variable, Function, Statement, Runs == Side::Host};
    if (isShared(Variable))
      Code.Shared.push_back(Found);
    else if (Runs == Side::Device && Variable.getType()->isArrayType() &&
             Variable.getType()->isVariablyModifiedType())
      Code.RunTimeArrays.push_back(Found);
  }

  const FunctionDecl *Function = nullptr;
  Side Runs = Side::Unknown;
  const Expr *Loaded = nullptr;
};

} // namespace

SharedCode gatherSharedCode(ParsedFile &Parsed) {
  Gatherer Visitor;
  Visitor.TraverseAST(Parsed.ast());
  return std::move(Visitor.Code);
}

SourceFinding findingOn(const SharedCode::Declaration &Declared, Check Id, std::string Message) {
  const VarDecl &Variable = *Declared.Variable;
  const Location Where =
      locationOf(Variable.getASTContext().getSourceManager(), Variable.getLocation());
  const bool InKernel =
      Declared.Function != nullptr && Declared.Function->hasAttr<CUDAGlobalAttr>();
  return {{Id, Where, std::move(Message), InKernel ? Declared.Function->getNameAsString() : "",
           Variable.getNameAsString()},
          {Where}};
}

} // namespace smem
