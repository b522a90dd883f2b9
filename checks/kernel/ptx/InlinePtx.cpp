#include "checks/kernel/ptx/InlinePtx.h"
#include "checks/kernel/ptx/InstructionTable.h"
#include "checks/kernel/ptx/PtxReader.h"
#include "checks/kernel/ptx/SpecialRegisters.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace smem {

/// The carry flag, as a register with a name that no other can have.
static constexpr StringLiteral CarryFlag = "<carry>";

/// `r<4>` declares `r0` to `r3`.
static bool declares(const StringSet<> &Names, StringRef Register) {
  return Names.contains(Register) || Names.contains(Register.rtrim("0123456789"));
}

namespace {

/// Runs through the statement once. A forward branch becomes a predicate on what it skips, and
/// the one backward branch that is modelled, around an mbarrier wait, becomes a wait that blocks.
class Expander {
public:
  Expander(CallInst &Statement, InlinePtx &Others)
      : Statement(Statement), Others(Others), B(&Statement), Active(B.getTrue()) {
    Type *Result = Statement.getType();
    if (auto *Several = dyn_cast<StructType>(Result))
      append_range(OutputTypes, Several->elements());
    else if (!Result->isVoidTy())
      OutputTypes.push_back(Result);
  }

  Value *expand(const std::optional<std::vector<PtxStatement>> &Statements) {
    const auto *Text = cast<InlineAsm>(Statement.getCalledOperand());

    if (Statements && bindOperands(*Text) && checkLoops(*Statements)) {
      for (const PtxStatement &Next : *Statements)
        run(Next);
    } else {
      const Registers Results =
          emitEffectWithOutputs(B, {Effect::Unmodelled}, {}, OutputTypes.size());
      for (const auto [Index, Result] : enumerate(Results))
        Values[operandName(Index)] = Result;
    }
    return packOutputs();
  }

private:
  static std::string operandName(size_t Index) { return "$" + std::to_string(Index); }

  bool bindOperands(const InlineAsm &Text) {
    unsigned Argument = 0;
    for (const auto &[Index, Constraint] : enumerate(Text.ParseConstraints())) {
      if (Constraint.isIndirect)
        return false;
      if (Constraint.Type == InlineAsm::isOutput)
        Writable.insert(operandName(Index));
      if (Constraint.Type != InlineAsm::isInput)
        continue;
      size_t Bound = Index;
      // A number in place of a letter ties this input to that output.
      if (size_t Tied = 0; to_integer(Constraint.Codes.front(), Tied))
        Bound = Tied;
      Value *Given = Statement.getArgOperand(Argument++);
      const auto *Literal = dyn_cast<ConstantInt>(Given);
      Values[operandName(Bound)] =
          Literal && Constraint.Codes.front() == "n" && Literal->getBitWidth() > 1
              ? B.getInt64(Literal->getSExtValue())
              : toRegister(B, Given);
    }
    return true;
  }

  static bool isBranch(const PtxStatement &Next) {
    return StringRef(Next.Name).split('.').first == "bra" && Next.Operands.size() == 1;
  }

  bool checkLoops(ArrayRef<PtxStatement> Statements) {
    StringSet<> Above;
    bool Waits = false;
    for (const PtxStatement &Next : Statements) {
      if (Next.Kind == PtxStatement::Form::Label)
        Above.insert(Next.Name);
      Waits |=
          StringRef(Next.Name).starts_with("mbarrier") && StringRef(Next.Name).contains("wait");
      HasLoop |= isBranch(Next) && Above.contains(Next.Operands[0].Terms[0]);
    }
    return !HasLoop || Waits;
  }

  static std::optional<uint64_t> readNumber(StringRef Term) {
    const bool Negative = Term.consume_front("-");
    const bool IsFloatBits =
        Term.consume_front_insensitive("0f") || Term.consume_front_insensitive("0d");
    uint64_t Number = 0;
    if (Term.rtrim("uU").getAsInteger(IsFloatBits ? 16 : 0, Number))
      return std::nullopt;
    return Negative ? -Number : Number;
  }

  AllocaInst *storageOf(StringRef Term) const {
    return declares(Writable, Term) ? nullptr : Others.storageOf(Term);
  }

  Value *read(StringRef Term) {
    if (AllocaInst *Shared = storageOf(Term))
      return B.CreateLoad(B.getInt64Ty(), Shared);
    if (Value *Known = Values.lookup(Term))
      return Known;
    if (const auto Number = readNumber(Term))
      return B.getInt64(*Number);
    if (Term.consume_front("-"))
      return B.CreateNeg(read(Term));
    if (!isWritable(Term) && (Term.consume_front("%") || Term == "WARP_SZ"))
      return emitSpecialRegister(B, Term);
    return emitEffect(B, {Effect::Opaque}, {}, B.getInt64Ty());
  }

  Registers read(const PtxOperand &Operand) {
    Registers Terms;
    for (const std::string &Term : Operand.Terms)
      Terms.push_back(read(Term));
    while (Operand.IsSum && Terms.size() > 1) {
      Value *Last = Terms.pop_back_val();
      Terms.back() = B.CreateAdd(Terms.back(), Last);
    }
    if (Operand.IsNegated)
      Terms.front() = toRegister(B, B.CreateIsNull(Terms.front()));
    return Terms;
  }

  bool isWritable(StringRef Term) const {
    return Term == "_" || declares(Writable, Term) || storageOf(Term);
  }

  bool hasDestination(const PtxStatement &Next, const Operation &Op) const {
    if (Next.Operands.empty() || Next.Operands[0].IsAddress ||
        !isWritable(Next.Operands[0].Terms[0]))
      return false;
    return Op.has("red") || (Op.Words.front() != "bar" && Op.Words.front() != "barrier");
  }

  Value *both(Value *Left, Value *Right) {
    return Left == B.getTrue() ? Right : B.CreateAnd(Left, Right);
  }

  void run(const PtxStatement &Next) {
    if (Next.Kind == PtxStatement::Form::Registers) {
      for (const PtxOperand &Register : Next.Operands)
        if (!Next.OutlivesText)
          Writable.insert(Register.Terms[0]);
      return;
    }
    if (Next.Kind == PtxStatement::Form::Label) {
      if (Value *Jumped = JumpsTo.lookup(Next.Name))
        Active = HasLoop ? B.getTrue() : B.CreateOr(Active, Jumped);
      return;
    }
    Value *Runs =
        Next.Predicate ? both(Active, B.CreateIsNotNull(read(*Next.Predicate).front())) : Active;
    if (!isBranch(Next)) {
      runInstruction(Next, Runs);
      return;
    }
    Value *&Jumped = JumpsTo[Next.Operands[0].Terms[0]];
    Jumped = Jumped ? B.CreateOr(Jumped, Runs) : Runs;
    Active = both(Active, B.CreateNot(Runs));
  }

  void runInstruction(const PtxStatement &Next, Value *Runs) {
    Operation Op(Next.Name, /*IsIntrinsic=*/false);
    Op.IsRetried = HasLoop;
    const bool HasDestination = hasDestination(Next, Op);
    SmallVector<StringRef> Destinations;
    if (HasDestination)
      append_range(Destinations, Next.Operands[0].Terms);
    for (const PtxOperand &Operand : drop_begin(Next.Operands, HasDestination ? 1 : 0))
      Op.addInput(read(Operand), Operand.IsAddress);
    if (is_contained({"addc", "subc", "madc"}, Op.Words.front()))
      Op.addInput({read(CarryFlag)}, /*IsAddress=*/false);
    if (Op.has("cc"))
      Destinations.push_back(CarryFlag);
    Op.Outputs = Destinations.size();

    if (const size_t Policies = Op.has("hint") ? 1 : 0; Next.Operands.size() > Policies)
      Op.LastIsPredicate = Conditions.contains(Next.Operands.rbegin()[Policies].Terms[0]);
    if (Op.Words.front() == "setp")
      Conditions.insert_range(Destinations);

    BasicBlock *Before = Statement.getParent();
    Instruction *Guarded = nullptr;
    if (Runs != B.getTrue()) {
      Guarded = SplitBlockAndInsertIfThen(Runs, Statement.getIterator(), /*Unreachable=*/false);
      B.SetInsertPoint(Guarded);
    }
    const Registers Results = emitOperation(B, Op);
    for (auto [Name, Computed] : zip(Destinations, Results))
      if (AllocaInst *Shared = storageOf(Name))
        B.CreateStore(Computed, Shared);
    B.SetInsertPoint(&Statement);
    for (auto [Name, Computed] : zip(Destinations, Results)) {
      Value *&Register = Values[Name];
      if (!Guarded) {
        Register = Computed;
        continue;
      }
      PHINode *Merged = B.CreatePHI(B.getInt64Ty(), 2);
      Merged->addIncoming(Computed, Guarded->getParent());
      Merged->addIncoming(Register ? Register : B.getInt64(0), Before);
      Register = Merged;
    }
  }

  Value *packOutputs() {
    const auto Output = [&](size_t Index) {
      return fromRegister(B, read(operandName(Index)), OutputTypes[Index]);
    };
    if (!Statement.getType()->isStructTy())
      return OutputTypes.empty() ? nullptr : Output(0);
    // Each part goes straight to its readers, so that an unused one costs nothing.
    for (User *Reader : make_early_inc_range(Statement.users()))
      if (auto *Part = dyn_cast<ExtractValueInst>(Reader)) {
        Part->replaceAllUsesWith(Output(Part->getIndices().front()));
        Part->eraseFromParent();
      }
    return PoisonValue::get(Statement.getType());
  }

  CallInst &Statement;
  InlinePtx &Others;
  IRBuilder<> B;
  SmallVector<Type *> OutputTypes;
  StringMap<Value *> Values;
  StringSet<> Writable;       ///< Its outputs, and the registers that are its alone.
  StringSet<> Conditions;     ///< The registers that a `setp` has written.
  StringMap<Value *> JumpsTo; ///< For each label, the condition under which it is jumped to.
  Value *Active;
  bool HasLoop = false;
};

} // namespace

InlinePtx::InlinePtx(Function &Body) : Body(Body), SharedNames({CarryFlag}) {
  for (const Instruction &Inst : instructions(Body)) {
    const auto *Call = dyn_cast<CallInst>(&Inst);
    if (!Call || !Call->isInlineAsm() || Texts.contains(Call->getCalledOperand()))
      continue;
    const auto &Statements = Texts[Call->getCalledOperand()] =
        readPtx(cast<InlineAsm>(Call->getCalledOperand())->getAsmString());
    for (const PtxStatement &Next : Statements ? ArrayRef(*Statements) : ArrayRef<PtxStatement>())
      for (const PtxOperand &Register : Next.Operands)
        if (Next.OutlivesText)
          SharedNames.insert(Register.Terms[0]);
  }
}

Value *InlinePtx::expand(CallInst &Statement) {
  return Expander(Statement, *this).expand(Texts.at(Statement.getCalledOperand()));
}

AllocaInst *InlinePtx::storageOf(StringRef Name) {
  if (!declares(SharedNames, Name))
    return nullptr;
  AllocaInst *&Shared = Storage[Name];
  if (!Shared) {
    IRBuilder<> B(&Body.getEntryBlock(), Body.getEntryBlock().begin());
    Shared = B.CreateAlloca(B.getInt64Ty());
    B.CreateStore(emitEffect(B, {Effect::Opaque}, {}, B.getInt64Ty()), Shared);
  }
  return Shared;
}

void InlinePtx::finish() {
  if (Storage.empty())
    return;
  DominatorTree Dominators(Body);
  PromoteMemToReg(to_vector(make_second_range(Storage)), Dominators);
}

} // namespace smem
