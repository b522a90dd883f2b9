#include "checks/fixes/source/Syntax.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace smem::fixes {

bool anyNode(const Stmt *Root, llvm::function_ref<bool(const Stmt &)> Test) {
  if (!Root)
    return false;
  return Test(*Root) ||
         llvm::any_of(Root->children(), [&](const Stmt *Child) { return anyNode(Child, Test); });
}

std::vector<const VarDecl *> variablesIn(const Stmt *Root) {
  std::vector<const VarDecl *> Variables;
  for (const DeclStmt *Group : nodesIn<DeclStmt>(Root))
    for (const Decl *Declared : Group->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(Declared))
        Variables.push_back(Variable);
  return Variables;
}

std::vector<const DeclRefExpr *> usesOf(const Decl &Target, const Stmt *Root) {
  std::vector<const DeclRefExpr *> Uses = nodesIn<DeclRefExpr>(Root);
  std::erase_if(Uses, [&](const DeclRefExpr *Use) {
    return Use->getDecl()->getCanonicalDecl() != Target.getCanonicalDecl();
  });
  return Uses;
}

std::vector<const FunctionDecl *> reachedFrom(const FunctionDecl &Function) {
  const SourceManager &Sources = Function.getASTContext().getSourceManager();
  std::vector<const FunctionDecl *> Reached{&Function};
  for (size_t Index = 0; Index < Reached.size(); ++Index) {
    for (const CallExpr *Call : nodesIn<CallExpr>(Reached[Index]->getBody())) {
      const FunctionDecl *Callee = Call->getDirectCallee();
      if (Callee && Callee->hasBody(Callee) && !Sources.isInSystemHeader(Callee->getLocation()) &&
          !llvm::is_contained(Reached, Callee))
        Reached.push_back(Callee);
    }
  }
  return Reached;
}

const VarDecl *namedVariable(const Expr *Value) {
  const auto *Name =
      Value ? dyn_cast<DeclRefExpr>(Value->IgnoreUnlessSpelledInSource()->IgnoreParenCasts())
            : nullptr;
  return Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
}

const VarDecl *baseVariable(const Expr *Place) {
  Place = Place->IgnoreParenCasts();
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Place))
    return baseVariable(Element->getBase());
  if (const auto *Member = dyn_cast<MemberExpr>(Place))
    return baseVariable(Member->getBase());
  if (const auto *Unary = dyn_cast<UnaryOperator>(Place))
    return baseVariable(Unary->getSubExpr());
  if (const auto *Sum = dyn_cast<BinaryOperator>(Place); Sum && Sum->isAdditiveOp())
    return baseVariable(Sum->getRHS()->getType()->isPointerType() ? Sum->getRHS() : Sum->getLHS());
  return namedVariable(Place);
}

const Expr *modifiedBy(const Stmt &Node) {
  if (const auto *Binary = dyn_cast<BinaryOperator>(&Node); Binary && Binary->isAssignmentOp())
    return Binary->getLHS();
  if (const auto *Unary = dyn_cast<UnaryOperator>(&Node); Unary && Unary->isIncrementDecrementOp())
    return Unary->getSubExpr();
  if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(&Node); Call && Call->isAssignmentOp())
    return Call->getArg(0);
  return nullptr;
}

std::optional<BinaryOperation> asBinary(const Stmt &Node) {
  if (const auto *Binary = dyn_cast<BinaryOperator>(&Node))
    return BinaryOperation{Binary->getOpcode(), Binary->getLHS(), Binary->getRHS()};
  const auto *Call = dyn_cast<CXXOperatorCallExpr>(&Node);
  if (!Call || !Call->isTypeDependent() || !Call->isInfixBinaryOp() ||
      llvm::is_contained({OO_PlusPlus, OO_MinusMinus}, Call->getOperator()))
    return std::nullopt;
  return BinaryOperation{BinaryOperator::getOverloadedOpcode(Call->getOperator()), Call->getArg(0),
                         Call->getArg(1)};
}

bool mayChange(const Stmt *Root, const VarDecl &Variable) {
  return anyNode(Root, [&](const Stmt &Node) {
    const auto *Address = dyn_cast<UnaryOperator>(&Node);
    const Expr *Place =
        Address && Address->getOpcode() == UO_AddrOf ? Address->getSubExpr() : modifiedBy(Node);
    if (!Place)
      return false;
    return (Variable.getType()->isPointerType() ? namedVariable(Place) : baseVariable(Place)) ==
           &Variable;
  });
}

const CallExpr *asCall(const Stmt *Node) {
  const auto *Value = dyn_cast_if_present<Expr>(Node);
  return Value ? dyn_cast<CallExpr>(Value->IgnoreImplicit()->IgnoreParenCasts()) : nullptr;
}

llvm::StringRef calleeName(const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  const IdentifierInfo *Name = Callee ? Callee->getIdentifier() : nullptr;
  if (const auto *Unresolved = dyn_cast<OverloadExpr>(Call.getCallee()))
    Name = Unresolved->getName().getAsIdentifierInfo();
  return Name ? Name->getName() : "";
}

llvm::StringRef className(QualType Type) {
  const RecordDecl *Class = Type.getNonReferenceType()->getAsRecordDecl();
  return Class ? Class->getName() : "";
}

std::pair<llvm::StringRef, llvm::StringRef> builtinMember(const Stmt &Node) {
  const auto *Pseudo = dyn_cast<PseudoObjectExpr>(&Node);
  const auto *Property = Pseudo ? dyn_cast<MSPropertyRefExpr>(Pseudo->getSyntacticForm()) : nullptr;
  const auto *Base = Property ? dyn_cast<OpaqueValueExpr>(Property->getBaseExpr()) : nullptr;
  const VarDecl *Variable = Base ? namedVariable(Base->getSourceExpr()) : nullptr;
  if (!Variable)
    return {};
  return {Variable->getName(), Property->getPropertyDecl()->getName()};
}

bool isInert(const Stmt &Node) {
  if (!builtinMember(Node).first.empty())
    return true;
  if (isa<ArraySubscriptExpr, CallExpr, AsmStmt, LambdaExpr>(Node))
    return false;
  if (const auto *Unary = dyn_cast<UnaryOperator>(&Node); Unary && Unary->getOpcode() == UO_Deref)
    return false;
  if (const auto *Member = dyn_cast<MemberExpr>(&Node); Member && Member->isArrow())
    return false;
  if (const auto *Name = dyn_cast<DeclRefExpr>(&Node))
    return !Name->getDecl()->hasAttr<CUDASharedAttr>() &&
           !Name->getDecl()->getType()->isReferenceType();
  return llvm::all_of(Node.children(), [](const Stmt *Child) { return !Child || isInert(*Child); });
}

bool isLoop(const Stmt &Node) { return isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(Node); }

const Expr *conditionOf(const Stmt &Node) {
  if (const auto *If = dyn_cast<IfStmt>(&Node))
    return If->getCond();
  if (const auto *For = dyn_cast<ForStmt>(&Node))
    return For->getCond();
  if (const auto *While = dyn_cast<WhileStmt>(&Node))
    return While->getCond();
  if (const auto *Do = dyn_cast<DoStmt>(&Node))
    return Do->getCond();
  if (const auto *Switch = dyn_cast<SwitchStmt>(&Node))
    return Switch->getCond();
  if (const auto *Choice = dyn_cast<ConditionalOperator>(&Node))
    return Choice->getCond();
  const auto *Logical = dyn_cast<BinaryOperator>(&Node);
  return Logical && Logical->isLogicalOp() ? Logical->getLHS() : nullptr;
}

std::optional<int64_t> constantValue(const Expr &Value, const ASTContext &AST) {
  Expr::EvalResult Result;
  if (Value.isValueDependent() || Value.containsErrors() || !Value.EvaluateAsInt(Result, AST))
    return std::nullopt;
  return Result.Val.getInt().tryExtValue();
}

} // namespace smem::fixes
