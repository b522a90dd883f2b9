#include "checks/frontend/dialect/DeclarationMends.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/DeclGroup.h"
#include "clang/AST/ExprCXX.h"

namespace smem {

using namespace clang;

namespace {

/// nvcc ignores `__host__` and `__device__` on a function that is defaulted where it is declared.
void allowOnBothSides(CXXMethodDecl &Method) {
  ASTContext &AST = Method.getASTContext();
  if (Method.hasAttr<CUDADeviceAttr>() && !Method.hasAttr<CUDAHostAttr>())
    Method.addAttr(CUDAHostAttr::CreateImplicit(AST));
  else if (Method.hasAttr<CUDAHostAttr>() && !Method.hasAttr<CUDADeviceAttr>())
    Method.addAttr(CUDADeviceAttr::CreateImplicit(AST));
}

/// For `auto t = threadIdx`. The class is empty, and a copy reads the same registers.
void allowCopy(CXXConstructorDecl &Copy) {
  Copy.setDeletedAsWritten(false);
  Copy.setAccess(AS_public);
  Copy.setDefaulted();
  Copy.setExplicitlyDefaulted();
  Copy.setTrivial(true);
}

/// For `pair = {}`, Clang cannot choose between the toolkit's assignments from a `__half2` and from
/// its raw form. Of two that tie, one with `enable_if` wins.
void preferMoveOfHalfPair(CXXMethodDecl &Method) {
  if (!Method.isMoveAssignmentOperator() ||
      !llvm::is_contained({"__half2", "__nv_bfloat162"}, Method.getParent()->getName()))
    return;
  ASTContext &AST = Method.getASTContext();
  for (FunctionDecl *Each : Method.redecls())
    Each->addAttr(EnableIfAttr::CreateImplicit(
        AST, CXXBoolLiteralExpr::Create(AST, true, AST.BoolTy, Each->getLocation()), ""));
}

/// Clang's header does not say that a failed assertion ends the kernel.
void markFailedAssertion(Decl *Declaration) {
  auto *Function = dyn_cast<FunctionDecl>(Declaration);
  if (Function != nullptr && Function->getIdentifier() != nullptr &&
      llvm::is_contained({"__assertfail", "__assert_fail"}, Function->getName()))
    Function->addAttr(NoReturnAttr::CreateImplicit(Function->getASTContext()));
}

} // namespace

void mendClass(TagDecl &Defined) {
  const auto *Class = dyn_cast<CXXRecordDecl>(&Defined);
  if (Class == nullptr)
    return;
  const bool IsBuiltinVariable = Class->getName().starts_with("__cuda_builtin_");
  for (CXXMethodDecl *Method : Class->methods()) {
    auto *Constructor = dyn_cast<CXXConstructorDecl>(Method);
    if (IsBuiltinVariable && Constructor != nullptr && Constructor->isCopyConstructor())
      allowCopy(*Constructor);
    else if (Method->isExplicitlyDefaulted())
      allowOnBothSides(*Method);
  }
}

void mendFunctions(DeclGroupRef Declared) {
  for (Decl *Declaration : Declared) {
    if (auto *Method = dyn_cast<CXXMethodDecl>(Declaration))
      preferMoveOfHalfPair(*Method);
    else if (const auto *Block = dyn_cast<LinkageSpecDecl>(Declaration))
      llvm::for_each(Block->noload_decls(), markFailedAssertion);
  }
}

} // namespace smem
