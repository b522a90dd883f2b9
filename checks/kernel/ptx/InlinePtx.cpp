#include "checks/kernel/ptx/InlinePtx.h"
#include "checks/kernel/ptx/InstructionTable.h"
#include "checks/kernel/ptx/PtxReader.h"
#include "checks/kernel/ptx/SpecialRegisters.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace smem {

namespace {

/// Runs through the statement once. A forward branch becomes a predicate on what it skips, and
/// the one backward branch that is modelled, around an mbarrier wait, becomes a wait that blocks.
class Expander {
public:
  explicit Expander(CallInst &Statement)
      : Statement(Statement), B(&Statement), Active(B.getTrue()) {
    Type *Result = Statement.getType();
    if (auto *Several = dyn_cast<StructType>(Result))
      append_range(OutputTypes, Several->elements());
    else if (!Result->isVoidTy())
      OutputTypes.push_back(Result);
  }

  Value *expand() {
    const auto *Text = cast<InlineAsm>(Statement.getCalledOperand());
    const auto Statements = readPtx(Text->getAsmString());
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

  Value *read(StringRef Term) {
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

  /// `r<4>` declares `r0` to `r3`.
  bool isWritable(StringRef Term) const {
    return Term == "_" || Writable.contains(Term) || Writable.contains(Term.rtrim("0123456789"));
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
    const ArrayRef<std::string> Destinations =
        HasDestination ? ArrayRef(Next.Operands[0].Terms) : ArrayRef<std::string>();
    Op.Outputs = Destinations.size();
    for (const PtxOperand &Operand : drop_begin(Next.Operands, HasDestination ? 1 : 0)) {
      Op.Inputs.push_back(read(Operand));
      Op.HasAddress |= Operand.IsAddress;
    }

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
  IRBuilder<> B;
  SmallVector<Type *> OutputTypes;
  StringMap<Value *> Values;
  StringSet<> Writable;
  StringSet<> Conditions;     ///< The registers that a `setp` has written.
  StringMap<Value *> JumpsTo; ///< For each label, the condition under which it is jumped to.
  Value *Active;
  bool HasLoop = false;
};

} // namespace

Value *expandInlinePtx(CallInst &Statement) { return Expander(Statement).expand(); }

} // namespace smem
