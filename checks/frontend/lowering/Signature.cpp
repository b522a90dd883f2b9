#include "checks/frontend/lowering/Signature.h"
#include "checks/frontend/dialect/SourcePlaces.h"
#include "checks/frontend/lowering/KernelName.h"
#include "checks/frontend/lowering/Symbols.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/RecordLayout.h"

using namespace clang;

namespace smem {

/// Longer arrays in a parameter are tables, and are filled like any other input.
static constexpr uint64_t MaxArrayFields = 8;

static std::optional<ScalarKind> scalarKindOf(QualType Type) {
  if (Type->isBooleanType())
    return ScalarKind::Boolean;
  if (Type->isEnumeralType())
    return ScalarKind::Enumeration;
  if (Type->isIntegerType())
    return ScalarKind::Integer;
  if (Type->isRealFloatingType())
    return ScalarKind::Floating;
  if (Type->hasPointerRepresentation())
    return ScalarKind::Pointer;
  return std::nullopt;
}

/// `Place` names a parameter or a part of one, of type `Type`.
static void addFields(const ASTContext &AST, QualType Type, ParameterField Place,
                      std::vector<ParameterField> &Fields) {
  const auto Part = [&](QualType PartType, const std::string &Suffix, uint64_t Offset) {
    addFields(AST, PartType, {Place.Name + Suffix, Place.Parameter, Place.Offset + Offset}, Fields);
  };
  if (const auto Kind = scalarKindOf(Type)) {
    Place.Kind = *Kind;
    Place.Size = Type->isReferenceType() ? 8 : AST.getTypeSizeInChars(Type).getQuantity();
    if (const EnumDecl *Enumeration = Type->getAsEnumDecl())
      for (const EnumConstantDecl *Enumerator : Enumeration->enumerators())
        Place.Enumerators.push_back(Enumerator->getInitVal().trySExtValue().value_or(0));
    if (Place.Size <= 8)
      Fields.push_back(std::move(Place));
  } else if (const ConstantArrayType *Array = AST.getAsConstantArrayType(Type)) {
    const uint64_t Stride = AST.getTypeSizeInChars(Array->getElementType()).getQuantity();
    if (Array->getZExtSize() <= MaxArrayFields)
      for (uint64_t Index = 0; Index < Array->getZExtSize(); ++Index)
        Part(Array->getElementType(), "[" + std::to_string(Index) + "]", Index * Stride);
  } else if (const CXXRecordDecl *Record = Type->getAsCXXRecordDecl();
             Record && Record->hasDefinition() && !Record->isUnion()) {
    const ASTRecordLayout &Layout = AST.getASTRecordLayout(Record);
    for (const CXXBaseSpecifier &Base : Record->bases())
      if (!Base.isVirtual())
        Part(Base.getType(), "",
             Layout.getBaseClassOffset(Base.getType()->getAsCXXRecordDecl()).getQuantity());
    for (const FieldDecl *Field : Record->fields())
      if (!Field->isBitField())
        Part(Field->getType(), Field->getName().empty() ? "" : "." + Field->getName().str(),
             Layout.getFieldOffset(Field->getFieldIndex()) / 8);
  }
}

static void addIntegers(llvm::ArrayRef<TemplateArgument> Arguments,
                        std::vector<int64_t> &Integers) {
  for (const TemplateArgument &Argument : Arguments) {
    if (Argument.getKind() == TemplateArgument::Pack)
      addIntegers(Argument.pack_elements(), Integers);
    else if (Argument.getKind() == TemplateArgument::Integral &&
             scalarKindOf(Argument.getIntegralType()) == ScalarKind::Integer)
      Integers.push_back(Argument.getAsIntegral().trySExtValue().value_or(0));
    else if (Argument.getKind() == TemplateArgument::Type)
      if (const auto *Traits = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
              Argument.getAsType()->getAsCXXRecordDecl()))
        addIntegers(Traits->getTemplateArgs().asArray(), Integers);
  }
}

static uint32_t valueOr(const Expr *Value, const ASTContext &AST, uint32_t Default) {
  if (!Value || Value->isValueDependent())
    return Default;
  const auto Folded = Value->getIntegerConstantExpr(AST);
  return Folded && Folded->isStrictlyPositive() ? Folded->getLimitedValue(UINT32_MAX) : Default;
}

void describeSignature(const FunctionDecl &Definition, Kernel &Lowered) {
  const ASTContext &AST = Definition.getASTContext();
  const FunctionDecl *Pattern = Definition.getTemplateInstantiationPattern();
  Lowered.Entry = Definition.getNameAsString();
  Lowered.Name = Lowered.GuessedTemplateArguments ? Lowered.Entry : kernelName(Definition);
  llvm::raw_string_ostream Instance(Lowered.Instance);
  Definition.getNameForDiagnostic(Instance, AST.getPrintingPolicy(), /*Qualified=*/false);
  Lowered.Symbol = kernelSymbol(Definition);
  Lowered.Where =
      locationOf(AST.getSourceManager(), (Pattern ? Pattern : &Definition)->getLocation());

  for (const auto [Index, Parameter] : llvm::enumerate(Definition.parameters()))
    addFields(AST, Parameter->getType(),
              {Parameter->getNameAsString(), static_cast<unsigned>(Index)}, Lowered.Fields);
  if (const TemplateArgumentList *Arguments = Definition.getTemplateSpecializationArgs())
    addIntegers(Arguments->asArray(), Lowered.TemplateIntegers);
  if (const auto *Bounds = Definition.getAttr<CUDALaunchBoundsAttr>())
    if (const uint32_t Threads = valueOr(Bounds->getMaxThreads(), AST, 0))
      Lowered.MaxThreads = Threads;
  for (const auto *Note : Definition.specific_attrs<AnnotateAttr>()) {
    if (Note->getAnnotation() != "block_size" || Note->args_size() != 6)
      continue;
    const auto Side = [&](size_t Index) { return valueOr(Note->args_begin()[Index], AST, 0); };
    Lowered.BlockSize = {Side(0), Side(1), Side(2)};
    if (Side(3) != 0)
      Lowered.ClusterShape = {Side(3), Side(4), Side(5)};
  }
  if (const auto *Cluster = Definition.getAttr<CUDAClusterDimsAttr>())
    Lowered.ClusterShape = {valueOr(Cluster->getX(), AST, 1), valueOr(Cluster->getY(), AST, 1),
                            valueOr(Cluster->getZ(), AST, 1)};
}

} // namespace smem
