#include "checks/frontend/lowering/UnseenCalls.h"
#include "checks/frontend/dialect/ParsedFile.h"
#include "checks/frontend/dialect/SourcePlaces.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/FormatVariadic.h"

namespace smem {

using namespace clang;

namespace {
/// The user's device functions that a pointer or a virtual call can lead to.
class IndirectTargets : public DynamicRecursiveASTVisitor {
public:
  IndirectTargets() { ShouldVisitTemplateInstantiations = true; }

  bool VisitCallExpr(CallExpr *Call) override {
    Callees.insert(Call->getCallee()->IgnoreParenImpCasts());
    return true;
  }
  bool VisitDeclRefExpr(DeclRefExpr *Name) override {
    if (!Callees.contains(Name))
      add(dyn_cast<FunctionDecl>(Name->getDecl()));
    return true;
  }
  bool VisitCXXMethodDecl(CXXMethodDecl *Method) override {
    if (Method->isVirtual() && !Method->isPureVirtual())
      add(Method);
    return true;
  }
  bool VisitLambdaExpr(LambdaExpr *Lambda) override {
    add(Lambda->getCallOperator());
    return true;
  }

  llvm::SetVector<const FunctionDecl *> Found;

private:
  void add(const FunctionDecl *Function) {
    if (Function != nullptr && Function->hasAttr<CUDADeviceAttr>() && !Function->isTemplated())
      Found.insert(Function->getDefinition() != nullptr ? Function->getDefinition() : Function);
  }

  llvm::DenseSet<const Expr *> Callees;
};
} // namespace

/// With no target in sight, the pointer comes from another file.
bool UnseenCalls::pointerMayLeadToShared() {
  if (!PointerMayLeadToShared) {
    IndirectTargets Targets;
    Targets.TraverseAST(Parsed.ast());
    PointerMayLeadToShared =
        Targets.Found.empty() || llvm::any_of(Targets.Found, [&](const FunctionDecl *Target) {
          const Reach Behind = Graph.reachOf(*Target);
          return !Behind.SharedVariables.empty() || !Behind.Undefined.empty();
        });
  }
  return *PointerMayLeadToShared;
}

std::vector<Gap> UnseenCalls::of(const Reach &Kernel) {
  std::vector<Gap> Gaps;
  for (const FunctionDecl *Helper : Kernel.Undefined)
    Gaps.push_back({GapKind::UnseenHelper,
                    locationOf(Helper->getASTContext().getSourceManager(), Helper->getLocation()),
                    llvm::formatv("it calls '{0}', which is defined in no file that was read and "
                                  "may use shared memory",
                                  Helper->getNameAsString())});
  if (Kernel.IndirectCall.isValid() && pointerMayLeadToShared()) {
    const Location Where = locationOf(Parsed.sources(), Kernel.IndirectCall);
    Gaps.push_back({GapKind::UnseenHelper, Where,
                    "the indirect call at " + shortPlace(Where) +
                        " is not followed, and may use shared memory"});
  }
  return Gaps;
}

} // namespace smem
