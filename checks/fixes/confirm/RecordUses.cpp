#include "checks/fixes/confirm/RecordUses.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/Expr.h"
#include <set>

using namespace clang;

namespace smem::fixes {
namespace {

class RecordUses : public DynamicRecursiveASTVisitor {
public:
  explicit RecordUses(std::set<SourceLocation> Edited) : Edited(std::move(Edited)) {
    ShouldVisitTemplateInstantiations = true;
  }

  bool VisitVarDecl(VarDecl *Variable) override {
    const auto *Owner = dyn_cast_if_present<FunctionDecl>(Variable->getParentFunctionOrMethod());
    const bool IsOnDevice =
        Owner && (Owner->hasAttr<CUDAGlobalAttr>()
                      ? !isa<ParmVarDecl>(Variable)
                      : Owner->hasAttr<CUDADeviceAttr>() || Owner->isImplicit());
    return Variable->hasAttr<CUDASharedAttr>() || IsOnDevice || !holdsEdited(Variable->getType());
  }

  bool VisitExplicitCastExpr(ExplicitCastExpr *Cast) override {
    return !holdsEdited(Cast->getType()) || holdsEdited(Cast->getSubExpr()->getType());
  }

private:
  /// Through pointers, arrays, members and bases.
  bool holdsEdited(QualType Type) {
    while (!Type->getPointeeType().isNull() || Type->isArrayType())
      Type = Type->isArrayType() ? Type->getAsArrayTypeUnsafe()->getElementType()
                                 : Type->getPointeeType();
    const CXXRecordDecl *Record = Type->getAsCXXRecordDecl();
    Record = Record ? Record->getDefinition() : nullptr;
    if (!Record)
      return false;
    const auto [Entry, IsNew] = Holds.emplace(Record, false);
    if (IsNew)
      Entry->second = llvm::any_of(Record->fields(),
                                   [&](const FieldDecl *Member) {
                                     return isEdited(*Member) || holdsEdited(Member->getType());
                                   }) ||
                      llvm::any_of(Record->bases(), [&](const CXXBaseSpecifier &Base) {
                        return holdsEdited(Base.getType());
                      });
    return Entry->second;
  }

  bool isEdited(const FieldDecl &Member) const {
    const SourceManager &Sources = Member.getASTContext().getSourceManager();
    return llvm::any_of(Edited, [&](SourceLocation Place) {
      return covers(Sources, Member.getSourceRange(), Place) ||
             llvm::any_of(Member.attrs(),
                          [&](const Attr *Own) { return covers(Sources, Own->getRange(), Place); });
    });
  }

  std::set<SourceLocation> Edited;
  std::map<const CXXRecordDecl *, bool> Holds;
};

} // namespace

bool areEditedRecordsPrivate(const Places &Edited) {
  std::set<SourceLocation> Starts;
  for (const Edit &Change : Edited.applied())
    if (Change.Text.starts_with("__align__") || llvm::all_of(Change.Text, llvm::isDigit))
      Starts.insert(Edited.startOf(Change));
  return Starts.empty() || RecordUses(std::move(Starts)).TraverseAST(Edited.ast());
}

} // namespace smem::fixes
