#include "checks/frontend/lowering/SharedVariables.h"
#include "checks/frontend/dialect/SourcePlaces.h"
#include "checks/frontend/lowering/TypeShapes.h"
#include "checks/model/Markers.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Decl.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include <map>

using namespace clang;

namespace smem {

/// What nvcc gives the dynamic segment when no declaration asks for more.
static constexpr uint64_t DefaultDynamicAlignment = 16;

static bool isUsedIn(const llvm::Value &Used, const llvm::Function &Body) {
  return llvm::any_of(Used.users(), [&](const llvm::User *User) {
    if (const auto *Inst = dyn_cast<llvm::Instruction>(User))
      return Inst->getFunction() == &Body;
    return isa<llvm::ConstantExpr, llvm::ConstantAggregate>(User) && isUsedIn(*User, Body);
  });
}

static uint64_t sizeOf(const VarDecl &Variable) {
  return Variable.getASTContext().getTypeSizeInChars(Variable.getType()).getQuantity();
}

static uint64_t alignmentOf(const VarDecl &Variable) {
  return Variable.getASTContext().getDeclAlign(&Variable).getQuantity();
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
  Variable.ElementShape = TypeShapes().of(Element, AST);
  Variable.IsPointer = Element->isPointerType();
  Variable.Where = locationOf(AST.getSourceManager(), Declaration.getLocation());
  Variable.Alignment = alignmentOf(Declaration);
  if (!Variable.IsDynamic)
    Variable.Size = sizeOf(Declaration);
  return Variable;
}

/// Whether nothing in the kernel can read it, so that the optimiser removes it.
static bool isOnlyWritten(const llvm::GlobalVariable &Global, const llvm::Function &Body) {
  llvm::SmallSetVector<const llvm::Value *, 16> Pointers;
  Pointers.insert(&Global);
  for (size_t Next = 0; Next != Pointers.size(); ++Next)
    for (const llvm::Use &Named : Pointers[Next]->uses()) {
      const llvm::User *User = Named.getUser();
      const auto *Inst = dyn_cast<llvm::Instruction>(User);
      const auto *Call = dyn_cast<llvm::CallInst>(User);
      const StringRef Callee = Call ? Call->getCalledOperand()->getName() : "";
      const bool Writes = (isa<llvm::StoreInst>(User) && Named.getOperandNo() == 1) ||
                          (isa<llvm::MemIntrinsic>(User) && Named.getOperandNo() == 0);
      if (isa<llvm::GEPOperator, llvm::AddrSpaceCastOperator>(User) || Callee == CarveMarker)
        Pointers.insert(User);
      else if (Inst ? Inst->getFunction() == &Body && Callee != WideMarker &&
                          (!Writes || Inst->isVolatile() || Inst->isAtomic())
                    : isUsedIn(*User, Body))
        return false;
    }
  return true;
}

/// Under `-G` and `-rdc=true`, a variable that several kernels use has one offset in all of them.
/// Largest first, each joins the first slot that none of its kernels uses yet.
static llvm::DenseMap<const VarDecl *, uint64_t> commonOffsets(const SharedUse &InFile) {
  struct Slot {
    std::vector<const VarDecl *> Variables;
    SharedUse::Users Kernels;
    uint64_t Alignment = 1;
  };
  std::multimap<uint64_t, const VarDecl *, std::greater<>> LargestFirst;
  for (const auto &[Variable, Kernels] : InFile.Kernels)
    if (Kernels.size() > 1 && !Variable->getType()->isIncompleteArrayType())
      LargestFirst.emplace(sizeOf(*Variable), Variable);
  std::vector<Slot> Slots;
  for (const VarDecl *Variable : llvm::make_second_range(LargestFirst)) {
    const SharedUse::Users &Kernels = InFile.Kernels.find(Variable)->second;
    const auto Free = llvm::find_if(
        Slots, [&](const Slot &Taken) { return !llvm::set_intersects(Taken.Kernels, Kernels); });
    Slot &Own = Free == Slots.end() ? Slots.emplace_back() : *Free;
    Own.Variables.push_back(Variable);
    Own.Kernels.insert_range(Kernels);
    Own.Alignment = std::max(Own.Alignment, alignmentOf(*Variable));
  }
  llvm::DenseMap<const VarDecl *, uint64_t> Offsets;
  uint64_t End = 0;
  for (const Slot &Next : Slots) {
    End = llvm::alignTo(End, Next.Alignment);
    for (const VarDecl *Variable : Next.Variables)
      Offsets[Variable] = End;
    End += sizeOf(*Next.Variables.front());
  }
  return Offsets;
}

namespace {
/// A static variable, with what decides its place.
struct Placement {
  SharedVariable *Variable;
  const VarDecl *Declaration;
  bool IsCommon; ///< Other kernels use it too.
  bool IsRemoved;
};
} // namespace

/// `Statics` come in the order of their declarations.
static void sortAsNvcc(std::vector<Placement> &Statics, bool IsSeparate) {
  const auto KeyOf = [&](const Placement &Each) -> std::array<int64_t, 4> {
    const SharedVariable &Variable = *Each.Variable;
    if (IsSeparate)
      return {Each.IsRemoved, Each.IsCommon ? 0 : 1, -static_cast<int64_t>(Variable.Alignment),
              static_cast<int64_t>(Variable.Size)};
    // Templates are instantiated last, in the order of their first uses.
    const auto *Owner = dyn_cast<FunctionDecl>(Each.Declaration->getDeclContext());
    const bool IsOfTemplate = Owner != nullptr && Owner->isTemplateInstantiation();
    return {Each.IsRemoved, Each.IsCommon, IsOfTemplate,
            IsOfTemplate ? Each.Declaration->getID() : 0};
  };
  std::ranges::sort(Statics, {},
                    [&](const Placement &Each) { return std::pair(KeyOf(Each), Each.Variable); });
}

void noteSharedVariables(CodeGenerator &Generator, SharedDeclarations &Shared) {
  const size_t Earlier = Shared.size();
  for (llvm::GlobalVariable &Global : Generator.GetModule()->globals()) {
    const auto *Declaration =
        Global.getAddressSpace() == SharedAddressSpace
            ? dyn_cast_or_null<VarDecl>(Generator.GetDeclForMangledName(Global.getName()))
            : nullptr;
    if (Declaration == nullptr)
      continue;
    auto Namesake =
        std::ranges::find(Shared, Global.getName(), &SharedDeclarations::value_type::second);
    if (Namesake != Shared.end() && Global.hasLocalLinkage())
      Global.setName(Global.getName() + "." + Twine(Earlier));
    else if (Namesake != Shared.end())
      continue;
    Shared.emplace_back(Declaration, Global.getName());
  }
  // The instances of one template follow the order of their first uses, and so of their creation.
  llvm::sort(llvm::drop_begin(Shared, Earlier), [](const auto &Left, const auto &Right) {
    const SourceLocation First = Left.first->getLocation();
    const SourceLocation Second = Right.first->getLocation();
    if (First == Second)
      return Left.first->getID() < Right.first->getID();
    return Left.first->getASTContext().getSourceManager().isBeforeInTranslationUnit(First, Second);
  });
}

void layOutSharedVariables(const SharedDeclarations &Shared, const SharedUse &InFile,
                           BuildMode Mode, Kernel &Lowered) {
  std::vector<std::pair<const VarDecl *, const llvm::GlobalVariable *>> InUse;
  for (const auto &[Declaration, Name] : Shared)
    if (const llvm::GlobalVariable *Global = Lowered.Body->getParent()->getNamedGlobal(Name);
        Global != nullptr && isUsedIn(*Global, *Lowered.Body))
      InUse.emplace_back(Declaration, Global);

  Lowered.DynamicAlignment = DefaultDynamicAlignment;
  for (const VarDecl *Used : llvm::make_first_range(InFile.Kernels))
    if (Used->getType()->isIncompleteArrayType())
      Lowered.DynamicAlignment = std::max(Lowered.DynamicAlignment, alignmentOf(*Used));
  std::vector<Placement> Statics;
  Lowered.Variables.reserve(InUse.size());
  for (const auto [Declaration, Global] : InUse) {
    SharedVariable &Variable = Lowered.Variables.emplace_back(describe(*Global, *Declaration));
    if (Variable.IsDynamic) {
      Lowered.DynamicAlignment = std::max(Lowered.DynamicAlignment, Variable.Alignment);
      continue;
    }
    const auto Users = InFile.Kernels.find(Declaration->getCanonicalDecl());
    const bool IsCommon = Users != InFile.Kernels.end() && Users->second.size() > 1;
    // What other kernels or other files can name stays, since they may read it.
    const bool IsPrivate = !IsCommon && (!Mode.IsRelocatable || Global->hasLocalLinkage());
    Statics.push_back({&Variable, Declaration->getCanonicalDecl(), IsCommon,
                       !Mode.IsDebug && IsPrivate && isOnlyWritten(*Global, *Lowered.Body)});
  }

  const bool IsSeparate = Mode.IsDebug || Mode.IsRelocatable;
  sortAsNvcc(Statics, IsSeparate);
  const auto Common = commonOffsets(IsSeparate ? InFile : SharedUse());
  uint64_t End = 0;
  for (const Placement &Each : Statics) {
    SharedVariable &Variable = *Each.Variable;
    // A variable that is removed still needs a place in the simulator, where it is well aligned.
    const uint64_t Alignment =
        std::max(Variable.Alignment, Each.IsRemoved ? DefaultDynamicAlignment : 1);
    Variable.Offset = Common.lookup_or(Each.Declaration, llvm::alignTo(End, Alignment));
    End = std::max(End, Variable.Offset + Variable.Size);
    Lowered.StaticBytes = Each.IsRemoved ? Lowered.StaticBytes : End;
  }
  Lowered.DynamicOffset = llvm::alignTo(End, Lowered.DynamicAlignment);
  for (SharedVariable &Variable : Lowered.Variables)
    if (Variable.IsDynamic)
      Variable.Offset = Lowered.DynamicOffset;
}

} // namespace smem
