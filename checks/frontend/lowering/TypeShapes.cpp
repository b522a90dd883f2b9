#include "checks/frontend/lowering/TypeShapes.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/RecordLayout.h"

using namespace clang;

namespace smem {

/// A record of up to this size, such as `float4` or a barrier, is one element to its users.
static constexpr uint64_t MaxVectorBytes = 16;

TypeShapePointer TypeShapes::of(QualType Type, const ASTContext &AST) {
  const clang::Type *Key = Type.getCanonicalType().getTypePtr();
  if (TypeShapePointer Found = Known.lookup(Key))
    return Found;
  const auto Shape = std::make_shared<TypeShape>();
  const CXXRecordDecl *Record = Type->getAsCXXRecordDecl();
  if (Type->isReferenceType() || !Type->isObjectType() || Type->isIncompleteType() ||
      (Record && Record->isInvalidDecl()))
    return Shape;
  Shape->Size = std::max<uint64_t>(AST.getTypeSizeInChars(Type).getQuantity(), 1);
  if (const ConstantArrayType *Array = AST.getAsConstantArrayType(Type)) {
    Shape->Element = of(Array->getElementType(), AST);
  } else if (Record && Shape->Size > MaxVectorBytes) {
    const ASTRecordLayout &Layout = AST.getASTRecordLayout(Record);
    for (const CXXBaseSpecifier &Base : Record->bases())
      if (const CXXRecordDecl *Class = Base.getType()->getAsCXXRecordDecl();
          !Base.isVirtual() && !Class->isEmpty())
        Shape->Members.emplace_back("", Layout.getBaseClassOffset(Class).getQuantity(),
                                    of(Base.getType(), AST));
    for (const FieldDecl *Field : Record->fields())
      if (const CXXRecordDecl *Class = Field->getType()->getAsCXXRecordDecl();
          !Class || !Class->isEmpty())
        Shape->Members.emplace_back(Field->getName().str(),
                                    Layout.getFieldOffset(Field->getFieldIndex()) / 8,
                                    of(Field->getType(), AST));
    // A class that only wraps an array is subscripted like one.
    if (Shape->Members.size() == 1 && isa<ClassTemplateSpecializationDecl>(Record))
      Shape->Members.front().Name.clear();
  }
  return Known[Key] = Shape;
}

} // namespace smem
