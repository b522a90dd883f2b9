#include "checks/frontend/lowering/CastAlignment.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace smem {

static void collectCasts(Stmt *Body, llvm::SetVector<CastExpr *> &Casts) {
  llvm::SmallVector<Stmt *> Pending{Body};
  while (!Pending.empty()) {
    Stmt *Node = Pending.pop_back_val();
    if (!Node)
      continue;
    if (auto *Cast = dyn_cast<ExplicitCastExpr>(Node))
      if (Cast->getCastKind() == CK_LValueBitCast ||
          (Cast->getCastKind() == CK_BitCast && Cast->getType()->isObjectPointerType()))
        Casts.insert(Cast);
    llvm::append_range(Pending, Node->children());
  }
}

static Expr *unary(ASTContext &AST, UnaryOperatorKind Kind, Expr *Operand, QualType Type) {
  return UnaryOperator::Create(AST, Operand, Kind, Type, Kind == UO_Deref ? VK_LValue : VK_PRValue,
                               OK_Ordinary, Operand->getExprLoc(), false, {});
}

/// `+(Target)Pointer`; code generation does not look behind a unary plus.
static Expr *hideSource(ASTContext &AST, Expr *Pointer, QualType Target) {
  return unary(AST, UO_Plus,
               ImplicitCastExpr::Create(AST, Target, CK_BitCast, Pointer, nullptr, VK_PRValue, {}),
               Target);
}

TrustedCasts::TrustedCasts(llvm::ArrayRef<Decl *> Definitions, ASTContext &AST) {
  llvm::SetVector<CastExpr *> Casts;
  for (const Decl *Definition : Definitions)
    if (!AST.getSourceManager().isInSystemHeader(Definition->getLocation()))
      collectCasts(Definition->getBody(), Casts);

  for (CastExpr *Cast : Casts) {
    Expr *Source = Cast->getSubExpr();
    const QualType Target = Cast->getType();
    if (Source->isInstantiationDependent() || Source->getObjectKind() != OK_Ordinary)
      continue;
    Originals.emplace_back(Cast, Source);
    if (Cast->getCastKind() == CK_BitCast) {
      Cast->setSubExpr(hideSource(AST, Source, Target));
      continue;
    }
    Expr *Address = unary(AST, UO_AddrOf, Source, AST.getPointerType(Source->getType()));
    Cast->setSubExpr(
        unary(AST, UO_Deref, hideSource(AST, Address, AST.getPointerType(Target)), Target));
  }
}

TrustedCasts::~TrustedCasts() {
  for (auto [Cast, Source] : Originals)
    Cast->setSubExpr(Source);
}

} // namespace smem
