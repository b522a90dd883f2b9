#include "checks/frontend/lowering/SharedVariables.h"
#include "checks/frontend/dialect/SourcePlaces.h"
#include "checks/model/Markers.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Decl.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

using namespace clang;

namespace smem {

/// What nvcc gives the dynamic segment when no declaration asks for more.
static constexpr uint64_t DynamicAlignment = 16;

static bool isUsedIn(const llvm::Value &Used, const llvm::Function &Body) {
  return llvm::any_of(Used.users(), [&](const llvm::User *User) {
    if (const auto *Inst = dyn_cast<llvm::Instruction>(User))
      return Inst->getFunction() == &Body;
    return isa<llvm::ConstantExpr>(User) && isUsedIn(*User, Body);
  });
}

static SharedVariable describe(const llvm::GlobalVariable &Global, const VarDecl &Declaration) {
  const ASTContext &AST = Declaration.getASTContext();
  SharedVariable Variable{&Global, Declaration.getNameAsString()};
  QualType Element = Declaration.getType();
  Variable.Type = Element.getAsString(AST.getPrintingPolicy());
  Variable.IsDynamic = Element->isIncompleteArrayType();
  while (const ArrayType *Array = AST.getAsArrayType(Element)) {
    const auto *Sized = dyn_cast<ConstantArrayType>(Array);
    Variable.Extents.push_back(Sized ? Sized->getZExtSize() : 0);
    Element = Array->getElementType();
  }
  Variable.ElementType = Element.getUnqualifiedType().getAsString(AST.getPrintingPolicy());
  Variable.ElementSize = std::max<uint64_t>(AST.getTypeSizeInChars(Element).getQuantity(), 1);
  Variable.IsPointer = Element->isPointerType();
  Variable.Where = locationOf(AST.getSourceManager(), Declaration.getLocation());
  Variable.Alignment = AST.getDeclAlign(&Declaration).getQuantity();
  if (!Variable.IsDynamic)
    Variable.Size = AST.getTypeSizeInChars(Declaration.getType()).getQuantity();
  return Variable;
}

void layOutSharedVariables(CodeGenerator &Generator, Kernel &Lowered) {
  std::vector<std::pair<const VarDecl *, const llvm::GlobalVariable *>> InUse;
  for (const llvm::GlobalVariable &Global : Lowered.Body->getParent()->globals())
    if (Global.getAddressSpace() == SharedAddressSpace && isUsedIn(Global, *Lowered.Body))
      if (const auto *Declaration =
              dyn_cast_or_null<VarDecl>(Generator.GetDeclForMangledName(Global.getName())))
        InUse.emplace_back(Declaration, &Global);
  llvm::sort(InUse, [](const auto &Left, const auto &Right) {
    return Left.first->getASTContext().getSourceManager().isBeforeInTranslationUnit(
        Left.first->getLocation(), Right.first->getLocation());
  });

  uint64_t SegmentAlignment = DynamicAlignment;
  for (const auto [Declaration, Global] : InUse) {
    SharedVariable &Variable = Lowered.Variables.emplace_back(describe(*Global, *Declaration));
    if (Variable.IsDynamic) {
      SegmentAlignment = std::max(SegmentAlignment, Variable.Alignment);
      continue;
    }
    Variable.Offset = llvm::alignTo(Lowered.StaticBytes, Variable.Alignment);
    Lowered.StaticBytes = Variable.Offset + Variable.Size;
  }
  Lowered.DynamicOffset = llvm::alignTo(Lowered.StaticBytes, SegmentAlignment);
  for (SharedVariable &Variable : Lowered.Variables)
    if (Variable.IsDynamic)
      Variable.Offset = Lowered.DynamicOffset;
}

} // namespace smem
