#include "checks/frontend/host/Types.h"
#include "checks/frontend/host/Value.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/RecordLayout.h"
#include "clang/Basic/SourceManager.h"

namespace smem::host {

using namespace clang;

/// Shapes and strides are short arrays; a longer one in a parameter is data.
static constexpr uint64_t MaxArrayElements = 16;
static constexpr size_t MaxScalarFields = 256;

static bool hasLayout(const RecordDecl &Class) {
  return !Class.isInvalidDecl() && Class.isCompleteDefinition() && !Class.isDependentType();
}

int64_t sizeOf(const ASTContext &AST, QualType Type) {
  if (Type.isNull() || Type->isDependentType() || Type->containsErrors() ||
      Type->isUndeducedType() || Type->isPlaceholderType() || Type->isFunctionType())
    return 0;
  if (Type->isReferenceType())
    return PointerSize;
  if (Type->isIncompleteArrayType() || Type->isVariableArrayType())
    return Unbounded;
  if (Type->isIncompleteType() || !Type->isConstantSizeType())
    return 0;
  if (const CXXRecordDecl *Class = Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl())
    if (!hasLayout(*Class) || Class->isEmpty())
      return 0;
  return std::min(AST.getTypeSizeInChars(Type).getQuantity(), Unbounded);
}

std::optional<int64_t> offsetOf(const FieldDecl &Field) {
  if (Field.isBitField() || Field.isInvalidDecl() || !hasLayout(*Field.getParent()))
    return std::nullopt;
  const ASTContext &AST = Field.getASTContext();
  return AST.toCharUnitsFromBits(static_cast<int64_t>(AST.getFieldOffset(&Field))).getQuantity();
}

std::optional<int64_t> offsetOf(const CXXRecordDecl &Derived, const CXXBaseSpecifier &Base) {
  const CXXRecordDecl *Class = Base.getType()->getAsCXXRecordDecl();
  if (!Class || Base.isVirtual() || !hasLayout(Derived) || !hasLayout(*Class))
    return std::nullopt;
  return Derived.getASTContext()
      .getASTRecordLayout(&Derived)
      .getBaseClassOffset(Class)
      .getQuantity();
}

const FieldDecl *fieldNamed(QualType Type, StringRef Name) {
  if (const RecordDecl *Class = Type.isNull() ? nullptr : Type->getAsRecordDecl())
    for (const FieldDecl *Field : Class->fields())
      if (nameOf(Field) == Name)
        return Field;
  return nullptr;
}

bool isInteger(QualType Type) {
  return !Type.isNull() && !Type->isDependentType() && Type->isIntegralOrEnumerationType();
}

bool isReal(QualType Type) { return !Type.isNull() && Type->isRealFloatingType(); }

NumberType numberTypeOf(const ASTContext &AST, QualType Type) {
  const auto Bits = static_cast<uint8_t>(std::clamp<int64_t>(sizeOf(AST, Type), 1, 8) * 8);
  if (isReal(Type))
    return {Bits, NumberType::Real};
  return {Bits,
          Type->isSignedIntegerOrEnumerationType() ? NumberType::Signed : NumberType::Unsigned};
}

StringRef nameOf(const NamedDecl *Declaration) {
  return Declaration && Declaration->getIdentifier() ? Declaration->getName() : StringRef();
}

bool isInLibrary(const Decl &Declaration) {
  const SourceManager &Sources = Declaration.getASTContext().getSourceManager();
  const auto *Function = dyn_cast<FunctionDecl>(&Declaration);
  return Declaration.getLocation().isInvalid() || (Function && Function->getBuiltinID() != 0) ||
         Sources.isInSystemHeader(Declaration.getLocation());
}

bool isTensorMap(QualType Type) { return nameOf(Type->getAsRecordDecl()) == "CUtensorMap_st"; }

static void addScalars(const ASTContext &AST, const ScalarField &Whole,
                       std::vector<ScalarField> &Found) {
  if (Found.size() >= MaxScalarFields || sizeOf(AST, Whole.Type) == 0)
    return;
  if (const ConstantArrayType *Array = AST.getAsConstantArrayType(Whole.Type)) {
    const QualType Element = Array->getElementType();
    if (Array->getZExtSize() <= MaxArrayElements)
      for (int64_t Index = 0; Index < Array->getSExtSize(); ++Index)
        addScalars(AST,
                   {Whole.Offset + Index * sizeOf(AST, Element), Element,
                    Whole.Path + "[" + std::to_string(Index) + "]"},
                   Found);
    return;
  }
  const CXXRecordDecl *Class = Whole.Type->getAsCXXRecordDecl();
  if (!Class || isTensorMap(Whole.Type)) {
    Found.push_back(Whole);
    return;
  }
  for (const CXXBaseSpecifier &Base : Class->bases())
    if (const std::optional<int64_t> Offset = offsetOf(*Class, Base))
      addScalars(AST, {Whole.Offset + *Offset, Base.getType(), Whole.Path}, Found);
  for (const FieldDecl *Field : Class->fields()) {
    const std::string Member = nameOf(Field).empty() ? "" : "." + nameOf(Field).str();
    if (const std::optional<int64_t> Offset = offsetOf(*Field))
      addScalars(AST, {Whole.Offset + *Offset, Field->getType(), Whole.Path + Member}, Found);
    if (Class->isUnion())
      return;
  }
}

std::vector<ScalarField> scalarFieldsOf(const ASTContext &AST, QualType Type) {
  std::vector<ScalarField> Found;
  addScalars(AST, {0, Type, ""}, Found);
  return Found;
}

} // namespace smem::host
