#include "checks/frontend/dialect/SharedAttribute.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/ParsedAttrInfo.h"
#include "clang/Sema/ParsedAttr.h"
#include "clang/Sema/Sema.h"

namespace smem {
namespace {

class SharedAttribute : public clang::ParsedAttrInfo {
public:
  SharedAttribute() {
    static constexpr std::array<Spelling, 1> Names = {
        {{clang::ParsedAttr::AS_GNU, "smem_tidy_shared"}}};
    Spellings = Names;
  }

  AttrHandling handleDeclAttribute(clang::Sema &Sema, clang::Decl *Subject,
                                   const clang::ParsedAttr &Written) const override {
    auto *Variable = llvm::dyn_cast<clang::VarDecl>(Subject);
    // nvcc ignores it on a member, a parameter or an anonymous union.
    if (Variable == nullptr || llvm::isa<clang::ParmVarDecl>(Variable) || !Variable->getDeclName())
      return AttributeApplied;
    Variable->addAttr(clang::CUDASharedAttr::Create(Sema.Context, Written.getRange()));
    const clang::QualType Element = Sema.Context.getBaseElementType(Variable->getType());
    if (Variable->hasExternalStorage() || !(Element->isDependentType() || Element->isRecordType()))
      return AttributeApplied;
    if (!Element->isDependentType())
      (void)Sema.isCompleteType(Variable->getLocation(), Element);
    // An alias is the one kind of definition that Sema does not default-initialize, and the
    // attribute carries over to instantiations.
    Variable->addAttr(clang::AliasAttr::CreateImplicit(Sema.Context, ""));
    return AttributeApplied;
  }
};

} // namespace

void registerSharedAttribute() {
  static const clang::ParsedAttrInfoRegistry::Add<SharedAttribute> Entry("smem_tidy_shared", "");
}

void settleSharedVariable(clang::Sema &Sema, clang::VarDecl &Variable) {
  if (!Variable.hasAttr<clang::AliasAttr>() || Variable.isTemplated())
    return;
  Variable.dropAttr<clang::AliasAttr>();
  if (!Sema.isCompleteType(Variable.getLocation(), Variable.getType()))
    Variable.setInvalidDecl();
}

bool isShared(const clang::VarDecl &Variable) { return Variable.hasAttr<clang::CUDASharedAttr>(); }

} // namespace smem
