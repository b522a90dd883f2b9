#include "checks/kernel/Normalize.h"
#include "checks/kernel/ptx/InlinePtx.h"
#include "checks/kernel/ptx/InstructionTable.h"
#include "checks/kernel/ptx/IntegerArithmetic.h"
#include "checks/kernel/ptx/Libdevice.h"
#include "checks/kernel/ptx/MemoryInstructions.h"
#include "checks/kernel/ptx/SpecialRegisters.h"
#include "checks/model/DebugPlaces.h"
#include "checks/model/Markers.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace smem {

static constexpr StringLiteral DoneAttribute = "smem-normalized";

/// The device runtime's own functions neither wait nor touch shared memory.
static bool isRuntimeFunction(const Function &Callee) {
  const StringRef Name = Callee.getName();
  return is_contained({"vprintf", "printf", "malloc", "free", "__assertfail", "__assert_fail"},
                      Name) ||
         Name.starts_with("cuda") || Name.starts_with("__cuda") || Name.starts_with("_Zn") ||
         Name.starts_with("_Zd");
}

static bool namesSharedMemory(const Value *Operand) {
  if (const auto *Global = dyn_cast<GlobalVariable>(Operand))
    return Global->getAddressSpace() == SharedAddressSpace;
  const auto *Expression = dyn_cast<ConstantExpr>(Operand);
  return Expression && any_of(Expression->operand_values(), namesSharedMemory);
}

static bool mentionsWaiting(StringRef Instruction) {
  return Instruction.contains("bar") || Instruction.contains("shared") ||
         Instruction.contains("sync") || Instruction.contains("fence");
}

/// Whether a call that stays a call can only reach shared memory through its arguments.
static bool isInert(const CallBase &Call, SmallPtrSetImpl<const Function *> &Seen) {
  if (const auto *Text = dyn_cast<InlineAsm>(Call.getCalledOperand()))
    return !mentionsWaiting(Text->getAsmString());
  const auto FunctionIsInert = [&](const Function &Callee) {
    if (Callee.isIntrinsic())
      return !mentionsWaiting(Callee.getName());
    if (Callee.isDeclaration())
      return Callee.onlyReadsMemory() || Callee.onlyAccessesArgMemory() ||
             isRuntimeFunction(Callee) || Callee.getName().starts_with("__nv_") ||
             Callee.getName().starts_with("smem.");
    return !Seen.insert(&Callee).second ||
           all_of(instructions(Callee), [&](const Instruction &Inst) {
             const auto *Inner = dyn_cast<CallBase>(&Inst);
             return none_of(Inst.operand_values(), namesSharedMemory) &&
                    (!Inner || isInert(*Inner, Seen));
           });
  };
  if (const Function *Callee = Call.getCalledFunction())
    return FunctionIsInert(*Callee);
  // A pointer leads to one of the functions whose address the kernel's own code takes. If there is
  // none of its type, it was handed in and may lead anywhere.
  const auto Targets =
      make_filter_range(Call.getModule()->functions(), [&](const Function &Callee) {
        return Callee.getFunctionType() == Call.getFunctionType() && Callee.hasAddressTaken();
      });
  return !Targets.empty() && all_of(Targets, FunctionIsInert);
}

static Value *expandScopedAtomic(IRBuilderBase &B, Operation &Op, Type *Result) {
  const std::string Type =
      (Op.has("f") ? "f" : "s") + std::to_string(Result->getPrimitiveSizeInBits());
  Op.Words = {"atom", Op.Words[1], Op.has("cta") ? "cta" : "sys", Type};
  const auto Old = emitMemoryInstruction(B, Op);
  return Old ? fromRegister(B, Old->front(), Result)
             : emitEffect(B, {Effect::Unmodelled}, {}, Result);
}

static Value *expandIntrinsic(CallInst &Call, StringRef Name) {
  IRBuilder<> B(&Call);
  Type *Result = Call.getType();
  if (Name.consume_front("read.ptx.sreg."))
    return fromRegister(B, emitSpecialRegister(B, Name), Result);
  if (Name == "reflect")
    return Constant::getNullValue(Result);
  const StringRef Instruction = instructionOfIntrinsic(Name);
  Operation Op(Instruction.empty() ? Name : Instruction, /*IsIntrinsic=*/Instruction.empty());
  for (Value *Argument : Call.args())
    Op.addInput({toRegister(B, Argument)}, Argument->getType()->isPointerTy());
  auto *Several = dyn_cast<StructType>(Result);
  Op.Outputs = Several ? Several->getNumElements() : !Result->isVoidTy();
  if (Op.Words.front() == "atomic")
    return expandScopedAtomic(B, Op, Result);
  const Registers Results = emitOperation(B, Op);
  if (!Several)
    return Results.empty() ? nullptr : fromRegister(B, Results.front(), Result);
  Value *Packed = PoisonValue::get(Result);
  for (const auto [Index, Part] : enumerate(Results))
    Packed =
        B.CreateInsertValue(Packed, fromRegister(B, Part, Several->getElementType(Index)), Index);
  return Packed;
}

/// Empty if the call is to stay; null if nothing stands for it.
static std::optional<Value *> expandStandard(IntrinsicInst &Call) {
  IRBuilder<> B(&Call);
  switch (Call.getIntrinsicID()) {
  case Intrinsic::expect:
  case Intrinsic::expect_with_probability:
  case Intrinsic::launder_invariant_group:
    return Call.getArgOperand(0);
  case Intrinsic::is_constant:
    return B.getFalse();
  case Intrinsic::assume:
    return emitEffect(B, {Effect::Assume}, Call.getArgOperand(0), B.getVoidTy());
  default:
    return std::nullopt;
  }
}

static std::optional<Value *> expand(CallInst &Call, InlinePtx &Assembly) {
  if (Call.isInlineAsm())
    return Assembly.expand(Call);
  IRBuilder<> B(&Call);
  const SmallVector<Value *> Arguments(Call.args());
  const Function *Callee = Call.getCalledFunction();
  StringRef Name = Callee ? Callee->getName() : "";
  if (Name == CarveMarker) {
    const auto Index = static_cast<uint32_t>(cast<ConstantInt>(Arguments[1])->getZExtValue());
    return emitEffect(B, {Effect::Carve, Mode::None, 0, Index}, Arguments[0], Call.getType());
  }
  if (Name == WideMarker)
    return emitEffect(B, {Effect::Wide}, Arguments, Call.getType());
  if (Name.consume_front("llvm.nvvm."))
    return expandIntrinsic(Call, Name);
  if (auto *Standard = dyn_cast<IntrinsicInst>(&Call))
    return expandStandard(*Standard);
  if (Callee && Callee->isDeclaration()) {
    // nvcc has these built in, and the toolkit's headers only declare them.
    if (Name == "__nvvm_get_smem_pointer" || Name.starts_with("__nv_associate_access_property"))
      return fromRegister(B, toRegister(B, Arguments[0]), Call.getType());
    if (Name.consume_front("__nv_") && !Name.ends_with("_impl"))
      return expandLibdevice(Call, Name);
    if (Name == "smem.may_wait")
      return emitEffect(B, {Effect::Unmodelled, Mode::AtMostBarrier}, {}, Call.getType());
    if (Callee->doesNotAccessMemory())
      return emitEffect(B, {Effect::Opaque}, Arguments, Call.getType());
    if (isRuntimeFunction(*Callee) && !Name.starts_with("cudaLaunchDevice"))
      return emitEffect(B, {Effect::Fetch}, {}, Call.getType());
  }
  SmallPtrSet<const Function *, 8> Seen;
  if (isInert(Call, Seen))
    return emitEffect(B, {Name.starts_with("cuda") ? Effect::Fetch : Effect::Call}, Arguments,
                      Call.getType());
  return emitEffect(B, {Effect::Unmodelled}, {}, Call.getType());
}

/// Clang lowers `atomicAdd` and its kin as sequentially consistent, but they are relaxed.
static void relaxLibraryAtomic(Instruction &Inst, const Kernel &Subject) {
  auto *Update = dyn_cast<AtomicRMWInst>(&Inst);
  auto *Swap = dyn_cast<AtomicCmpXchgInst>(&Inst);
  if ((!Update && !Swap) ||
      (Update ? Update->getOrdering() : Swap->getSuccessOrdering()) !=
          AtomicOrdering::SequentiallyConsistent ||
      !callStackOf(Inst, Subject).front().InLibrary)
    return;
  if (Update)
    Update->setOrdering(AtomicOrdering::Monotonic);
  else
    Swap->setSuccessOrdering(AtomicOrdering::Monotonic);
}

/// An exchange whose result is dropped is a store, and so may set a flag that others set plainly.
static void lowerBlindExchange(Instruction &Inst) {
  auto *Swap = dyn_cast<AtomicRMWInst>(&Inst);
  if (!Swap || Swap->getOperation() != AtomicRMWInst::Xchg || !Swap->use_empty() ||
      Swap->getOrdering() != AtomicOrdering::Monotonic)
    return;
  IRBuilder<>(Swap)
      .CreateAlignedStore(Swap->getValOperand(), Swap->getPointerOperand(), Swap->getAlign())
      ->setAtomic(AtomicOrdering::Monotonic);
  Swap->eraseFromParent();
}

/// Makes `exit` a return, so that the control flow shows it.
static void lowerExits(Function &Body) {
  for (BasicBlock &Block : Body) {
    const auto Exit = find_if(Block, [](const Instruction &Inst) {
      const auto Spec = effectOf(Inst);
      return Spec && Spec->Kind == Effect::Exit;
    });
    if (Exit == Block.end())
      continue;
    changeToUnreachable(&*Exit);
    ReplaceInstWithInst(Block.getTerminator(), ReturnInst::Create(Body.getContext()));
  }
}

/// The arms that trap assert that another is meant.
static void foldDoomedArms(SwitchInst &Choice, function_ref<bool(const BasicBlock *)> IsDoomed) {
  IRBuilder<> B(&Choice);
  const bool DefaultIsDoomed = IsDoomed(Choice.getDefaultDest());
  Value *UnlikeDefault = B.getFalse();
  for (auto Case = Choice.case_begin(); Case != Choice.case_end();) {
    const bool CaseIsDoomed = IsDoomed(Case->getCaseSuccessor());
    if (CaseIsDoomed != DefaultIsDoomed)
      UnlikeDefault =
          B.CreateOr(B.CreateICmpEQ(Choice.getCondition(), Case->getCaseValue()), UnlikeDefault);
    if (CaseIsDoomed)
      Case->getCaseSuccessor()->removePredecessor(Choice.getParent());
    Case = CaseIsDoomed ? Choice.removeCase(Case) : std::next(Case);
  }
  emitEffect(B, {Effect::Assume}, DefaultIsDoomed ? UnlikeDefault : B.CreateNot(UnlikeDefault),
             B.getVoidTy());
  if (!DefaultIsDoomed)
    return;
  Choice.getDefaultDest()->removePredecessor(Choice.getParent());
  Choice.setDefaultDest(Choice.case_begin()->getCaseSuccessor());
  Choice.removeCase(Choice.case_begin());
}

/// Left as branches, assertions would make all the code after them conditional.
static void foldAssertions(Function &Body) {
  SmallPtrSet<const BasicBlock *, 8> Doomed;
  for (BasicBlock *Block : to_vector(post_order(&Body))) {
    Instruction *End = Block->getTerminator();
    const auto IsDoomed = [&](const BasicBlock *Next) { return Doomed.contains(Next); };
    if (!isa<ReturnInst>(End) && all_of(successors(Block), IsDoomed)) {
      Doomed.insert(Block);
      continue;
    }
    if (auto *Choice = dyn_cast<SwitchInst>(End); Choice && any_of(successors(Block), IsDoomed))
      foldDoomedArms(*Choice, IsDoomed);
    auto *Branch = dyn_cast<BranchInst>(End);
    if (!Branch || none_of(successors(Block), IsDoomed))
      continue;
    IRBuilder<> B(Branch);
    const bool FailsIfTrue = IsDoomed(Branch->getSuccessor(0));
    emitEffect(B, {Effect::Assume},
               FailsIfTrue ? B.CreateNot(Branch->getCondition()) : Branch->getCondition(),
               B.getVoidTy());
    Branch->setCondition(B.getInt1(!FailsIfTrue));
    ConstantFoldTerminator(Block);
  }
  EliminateUnreachableBlocks(Body);
}

void normalize(const Kernel &Subject) {
  Function &Body = *Subject.Body;
  if (Body.hasFnAttribute(DoneAttribute))
    return;
  Body.addFnAttr(DoneAttribute);
  SmallVector<CallInst *> Calls;
  for (Instruction &Inst : make_early_inc_range(instructions(Body))) {
    relaxLibraryAtomic(Inst, Subject);
    if (auto *Call = dyn_cast<CallInst>(&Inst))
      Calls.push_back(Call);
    lowerBlindExchange(Inst);
  }
  InlinePtx Assembly(Body);
  // From the end, so that splitting a block moves few instructions.
  for (CallInst *Call : reverse(Calls)) {
    const auto Replacement = expand(*Call, Assembly);
    if (!Replacement)
      continue;
    if (!Call->use_empty())
      Call->replaceAllUsesWith(*Replacement);
    Call->eraseFromParent();
  }
  lowerExits(Body);
  foldAssertions(Body);
  Assembly.finish();
}

} // namespace smem
