#include "checks/frontend/lowering/Marking.h"
#include "checks/frontend/dialect/SourcePlaces.h"
#include "checks/model/Markers.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Decl.h"
#include "clang/AST/Expr.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace smem {

static constexpr StringLiteral WideNote = "smem.wide.copy";
/// No instruction moves more at once.
static constexpr uint64_t WidestAccess = 16;

static bool pointsIntoLocal(const Value *Pointer) {
  return isa<AllocaInst>(getUnderlyingObject(Pointer));
}

static StoreInst *onlyStoreTo(AllocaInst &Local) {
  StoreInst *Only = nullptr;
  for (User *Use : Local.users()) {
    auto *Store = dyn_cast<StoreInst>(Use);
    if (!Store || Store->getPointerOperand() != &Local)
      continue;
    if (Only)
      return nullptr;
    Only = Store;
  }
  return Only;
}

/// IR numbers a name that is declared twice, so the nearest declaration above the store is meant.
static const clang::VarDecl *declarationOf(const AllocaInst &Local, const StoreInst &Store,
                                           const clang::FunctionDecl &Source) {
  const clang::SourceManager &Sources = Source.getASTContext().getSourceManager();
  const clang::VarDecl *Nearest = nullptr;
  for (const clang::Decl *Member : Source.decls()) {
    const auto *Variable = dyn_cast<clang::VarDecl>(Member);
    if (!Variable || isa<clang::ParmVarDecl>(Variable) || !Variable->getIdentifier() ||
        !Variable->hasLocalStorage() ||
        !(Variable->getType()->isObjectPointerType() ||
          Variable->getType()->isLValueReferenceType()))
      continue;
    StringRef Suffix = Local.getName();
    if (Suffix.consume_front(Variable->getName()) && Suffix.ltrim("0123456789").empty() &&
        Sources.getPresumedLineNumber(Variable->getLocation()) <= Store.getDebugLoc().getLine() &&
        (!Nearest || Variable->getName().size() >= Nearest->getName().size()))
      Nearest = Variable;
  }
  return Nearest;
}

static CarvingLocal describe(const clang::VarDecl &Variable, TypeShapes &Shapes) {
  const clang::ASTContext &AST = Variable.getASTContext();
  const clang::QualType Element = Variable.getType()->getPointeeType().getUnqualifiedType();
  if (Variable.getType()->isReferenceType())
    return {.Name = Variable.getName().str(),
            .Where = locationOf(AST.getSourceManager(), Variable.getLocation()),
            .ElementShape = Shapes.of(Element, AST),
            .IsReference = true};
  const auto Size = AST.getTypeSizeInCharsIfKnown(Element);
  const clang::Expr *Value = Variable.getInit();
  return {Variable.getName().str(),
          Element.getAsString(AST.getPrintingPolicy()),
          Size ? std::max<uint64_t>(Size->getQuantity(), 1) : 1,
          locationOf(AST.getSourceManager(), Variable.getLocation()),
          Value && isa<clang::CallExpr>(Value->IgnoreParenCasts()),
          Shapes.of(Element, AST)};
}

void markCarvings(Function &Body, const clang::FunctionDecl &Source, TypeShapes &Shapes,
                  std::vector<CarvingLocal> &Carvings) {
  for (Instruction &Inst : Body.getEntryBlock()) {
    auto *Local = dyn_cast<AllocaInst>(&Inst);
    StoreInst *Store =
        Local && Local->getAllocatedType()->isPointerTy() ? onlyStoreTo(*Local) : nullptr;
    if (!Store || !Store->getDebugLoc() || pointsIntoLocal(Store->getValueOperand()))
      continue;
    const clang::VarDecl *Variable = declarationOf(*Local, *Store, Source);
    IRBuilder<> Builder(Store);
    if (!Variable || Store->getValueOperand()->getType() != Builder.getPtrTy())
      continue;
    CarvingLocal Described = describe(*Variable, Shapes);
    if (Described.IsReference && Described.ElementShape->isScalar())
      continue;
    const FunctionCallee Marker = Body.getParent()->getOrInsertFunction(
        CarveMarker, Builder.getPtrTy(), Builder.getPtrTy(), Builder.getInt32Ty());
    Store->setOperand(0, Builder.CreateCall(Marker, {Store->getValueOperand(),
                                                     Builder.getInt32(Carvings.size())}));
    Carvings.push_back(std::move(Described));
  }
}

bool dropLocalCarvings(Function &Body) {
  const Function *Marker = Body.getParent()->getFunction(CarveMarker);
  if (!Marker)
    return false;
  bool Changed = false;
  for (Instruction &Inst : make_early_inc_range(instructions(Body))) {
    auto *Call = dyn_cast<CallInst>(&Inst);
    if (!Call || Call->getCalledFunction() != Marker || !pointsIntoLocal(Call->getArgOperand(0)))
      continue;
    Call->replaceAllUsesWith(Call->getArgOperand(0));
    Call->eraseFromParent();
    Changed = true;
  }
  return Changed;
}

static void noteCopy(MemCpyInst &Copy, Value *Pointer, MaybeAlign Stated, bool IsWrite) {
  const auto *Length = dyn_cast<ConstantInt>(Copy.getLength());
  if (!Length || Stated.valueOrOne() == 1 || pointsIntoLocal(Pointer))
    return;
  const uint64_t Size = Length->getZExtValue();
  IRBuilder<> Builder(&Copy);
  const uint64_t Alignment = MinAlign(MinAlign(Stated->value(), Size), WidestAccess);
  CallInst *Note = Builder.CreateAlignmentAssumption(Copy.getDataLayout(), Pointer, Alignment);
  const auto Number = [&](uint64_t Value) {
    return ConstantAsMetadata::get(Builder.getInt64(Value));
  };
  Note->setMetadata(
      WideNote, MDNode::get(Copy.getContext(), {Number(Size), Number(Alignment), Number(IsWrite)}));
}

void markWideCopies(Function &Body) {
  for (Instruction &Inst : instructions(Body))
    if (auto *Copy = dyn_cast<MemCpyInst>(&Inst)) {
      noteCopy(*Copy, Copy->getRawSource(), Copy->getSourceAlign(), false);
      noteCopy(*Copy, Copy->getRawDest(), Copy->getDestAlign(), true);
    }
}

void finishWideMarkers(Function &Body) {
  for (Instruction &Inst : make_early_inc_range(instructions(Body))) {
    auto *Note = dyn_cast<AssumeInst>(&Inst);
    const MDNode *Facts = Note ? Note->getMetadata(WideNote) : nullptr;
    if (!Facts)
      continue;
    Value *Pointer = Note->getOperandBundleAt(0).Inputs[0];
    if (!isa<UndefValue>(Pointer) && !pointsIntoLocal(Pointer)) {
      IRBuilder<> Builder(Note);
      const auto Fact = [&](unsigned Index) {
        return mdconst::extract<ConstantInt>(Facts->getOperand(Index));
      };
      const FunctionCallee Marker = Body.getParent()->getOrInsertFunction(
          WideMarker, Builder.getVoidTy(), Builder.getPtrTy(), Builder.getInt64Ty(),
          Builder.getInt64Ty(), Builder.getInt1Ty());
      Builder.CreateCall(Marker, {Builder.CreateAddrSpaceCast(Pointer, Builder.getPtrTy()), Fact(0),
                                  Fact(1), Builder.getInt1(Fact(2)->isOne())});
    }
    Note->eraseFromParent();
  }
}

} // namespace smem
