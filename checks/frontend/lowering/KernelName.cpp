#include "checks/frontend/lowering/KernelName.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/Stmt.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace smem {

/// Enough to declare the shared memory, cast it, and make and call the operator.
static constexpr unsigned MaxEntryStatements = 8;

static const CXXRecordDecl *classOf(const TemplateArgument &Argument) {
  const CXXRecordDecl *Class = Argument.getKind() == TemplateArgument::Type
                                   ? Argument.getAsType()->getAsCXXRecordDecl()
                                   : nullptr;
  return Class && Class->getIdentifier() ? Class->getDefinition() : nullptr;
}

/// A class that derives from its own argument only wraps that.
static const CXXRecordDecl *unwrapped(const CXXRecordDecl *Class) {
  const auto *Generic = dyn_cast<ClassTemplateSpecializationDecl>(Class);
  const CXXRecordDecl *Inner = Generic ? classOf(Generic->getTemplateArgs()[0]) : nullptr;
  return Inner && Class->isDerivedFrom(Inner) ? unwrapped(Inner) : Class;
}

static const CXXRecordDecl *operatorOf(const FunctionDecl &Instance) {
  const ASTContext &AST = Instance.getASTContext();
  const TemplateArgumentList *Arguments = Instance.getTemplateSpecializationArgs();
  const auto *Body = dyn_cast_or_null<CompoundStmt>(Instance.getBody());
  const CXXRecordDecl *Given =
      Arguments && Arguments->size() == 1 ? classOf(Arguments->get(0)) : nullptr;
  if (!Given || !Body || Body->size() > MaxEntryStatements ||
      llvm::any_of(Body->body(), llvm::IsaPred<ForStmt, WhileStmt, DoStmt, AttributedStmt>))
    return nullptr;
  const CXXRecordDecl &Class = *unwrapped(Given);
  const SourceManager &Sources = AST.getSourceManager();
  const bool IsCallable = !Class.lookup(AST.DeclarationNames.getCXXOperatorName(OO_Call)).empty();
  return IsCallable && !Sources.isWrittenInSameFile(Sources.getExpansionLoc(Class.getLocation()),
                                                    Sources.getExpansionLoc(Body->getBeginLoc()))
             ? &Class
             : nullptr;
}

std::string kernelName(const FunctionDecl &Instance) {
  const CXXRecordDecl *Operator = operatorOf(Instance);
  return Instance.getNameAsString() + (Operator ? "<" + Operator->getNameAsString() + ">" : "");
}

} // namespace smem
