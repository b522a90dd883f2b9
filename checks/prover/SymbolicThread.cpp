#include "checks/prover/SymbolicThread.h"
#include "checks/solver/FixedWidth.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace smem {

// These bound our own stack and memory. A value beyond them is left open.
static constexpr size_t MaxBlocks = 6'000;
static constexpr unsigned MaxDepth = 300;
static constexpr size_t MaxTerms = 400'000;

bool SymbolicThread::canFollow(const KernelCode &Code) {
  const Function &Body = *Code.Subject->Body;
  const auto IsPlain = [](const BasicBlock &Block) {
    return isa<BranchInst, SwitchInst, ReturnInst, UnreachableInst>(Block.getTerminator());
  };
  ReversePostOrderTraversal<const Function *> Order(&Body);
  return Body.size() <= MaxBlocks && all_of(Body, IsPlain) &&
         !containsIrreducibleCFG<const BasicBlock *>(Order, Code.Loops);
}

SymbolicThread::SymbolicThread(const KernelCode &Code, BlockTerms &Block)
    : Code(Code), Block(Block), Table(Block.Table),
      Paths(Table, Code,
            [this](const BasicBlock &At) {
              return asSigned(*At.getTerminator()->getOperand(0), At);
            }),
      MayBeShared(Table.variable(Interval::of(0, 1))), Buffers(Block.Fields.size()) {
  for (auto [Own, Side] : zip_equal(Index, Block.Shape))
    Own = Side->Range.Max <= 1
              ? Table.constant(0)
              : IndexVariables.emplace_back(Table.variable({Number(0), Side->Range.Max - 1}));
  LinearIndex = Index[0] + Block.Shape[0] * (Index[1] + Block.Shape[1] * Index[2]);
  Warp = quotient(LinearIndex, Number(WarpSize));
  Lane = remainder(LinearIndex, Number(WarpSize));
  for (const Instruction &Inst : instructions(*Code.Subject->Body)) {
    if (const llvm::Value *Target = memoryUseOf(Inst).Writes)
      WrittenLocals.insert_range(Code.Pointers.of(Target));
    if (effectKindOf(Inst) == Effect::Call)
      for (const llvm::Value *Passed : Inst.operand_values())
        WrittenLocals.insert_range(Code.Pointers.reachableFrom(Code.Pointers.of(Passed)));
  }
}

/// An aggregate or a vector is only ever an argument of a function, so any width does for it.
static unsigned widthOf(const llvm::Value &Operand) {
  const Type &Own = *Operand.getType();
  return Own.isIntegerTy() || Own.isFloatingPointTy() ? Own.getScalarSizeInBits() : 64;
}

static Interval rangeOf(const llvm::Value &Operand) {
  return widthOf(Operand) == 1 ? Interval::of(0, 1) : Interval::ofSigned(widthOf(Operand));
}

Word SymbolicThread::wordOf(const llvm::Value &Operand, const BasicBlock &At) {
  const auto *Inst = dyn_cast<Instruction>(&Operand);
  if (isa<UndefValue>(Operand))
    return {application(Table.variable(rangeOf(Operand)), ofThreadAlone(Operand, At).Bits), true};
  Word Own = Words.lookup(&Operand);
  if (Own.Bits.isNull()) {
    const BasicBlock &Home = Inst ? *Inst->getParent() : At;
    ++Depth;
    Own = Inst && (Depth > MaxDepth || Table.size() > MaxTerms) ? ofThreadAlone(Operand, Home)
                                                                : translate(Operand, Home);
    --Depth;
    Own.IsExact |= rangeOf(Operand).contains(Own.Bits->Range);
    Words[&Operand] = Own;
  }
  return {Inst ? Paths.seenFrom(Own.Bits, *Inst->getParent(), At) : Own.Bits, Own.IsExact};
}

Term SymbolicThread::asSigned(const llvm::Value &Operand, const BasicBlock &At) {
  const auto [Bits, IsExact] = wordOf(Operand, At);
  if (IsExact)
    return Bits;
  return widthOf(Operand) == 1 ? wrapUnsigned(Bits, 1) : wrapSigned(Bits, widthOf(Operand));
}

Term SymbolicThread::asUnsigned(const llvm::Value &Operand, const BasicBlock &At) {
  const auto [Bits, IsExact] = wordOf(Operand, At);
  if (IsExact && !rangeOf(Operand).contains(Bits->Range))
    return select(Bits >= 0, Bits, Bits + powerOfTwo(widthOf(Operand)));
  return wrapUnsigned(Bits, widthOf(Operand));
}

Term SymbolicThread::isShared(Term Address) const {
  if (!Address.dependsOn(Block.Bases) && !Address.dependsOn(MayBeShared))
    return Table.constant(0);
  const ArrayRef<Term> Parts = Address->Operands;
  if (Address->Kind == TermKind::Select)
    return select(Parts[0], isShared(Parts[1]), isShared(Parts[2]));
  Term Any = Table.constant(Address->Kind != TermKind::Sum);
  for (const Term Part : Address->Kind == TermKind::Sum ? Parts : ArrayRef<Term>())
    Any = Any || isShared(Part);
  return Any;
}

const Instruction *SymbolicThread::readBehind(Term Value) const {
  return Value->Kind == TermKind::Application ? Reads.lookup(Value->Operands[0].node()) : nullptr;
}

Term SymbolicThread::functionFor(const llvm::Value &Result, const std::optional<Interval> &Range) {
  Term &Function = Functions[&Result];
  if (Function.isNull() || !isa<Instruction>(Result))
    Function = Table.variable(Range.value_or(rangeOf(Result)));
  if (isa<LoadInst, AtomicRMWInst>(Result))
    Reads[Function.node()] = cast<Instruction>(&Result);
  return Function;
}

Word SymbolicThread::inEachRound(const llvm::Value &Result, const BasicBlock &At,
                                 ArrayRef<Term> Arguments) {
  SmallVector<Term> All(Arguments);
  for (const Loop *Around = Code.Loops.getLoopFor(&At); Around; Around = Around->getParentLoop())
    All.push_back(Paths.modelOf(*Around).Round);
  if (Code.Pointers.mayBeShared(&Result))
    All.push_back(MayBeShared);
  return {application(functionFor(Result), All), true};
}

Word SymbolicThread::ofThreadAlone(const llvm::Value &Result, const BasicBlock &At) {
  return inEachRound(Result, At, IndexVariables);
}

Word SymbolicThread::ofOperandsAlone(const Instruction &Inst) {
  SmallVector<Term> Arguments;
  for (const llvm::Value *Operand :
       isa<CallInst>(Inst) ? cast<CallInst>(Inst).args() : Inst.operands())
    if (!isa<ConstantData, MetadataAsValue>(Operand))
      Arguments.push_back(asSigned(*Operand, *Inst.getParent()));
  return {application(functionFor(Inst), Arguments), true};
}

Word SymbolicThread::ofConstant(const llvm::Value &Operand, const BasicBlock &At) {
  const auto OfBits = [&](const APInt &Bits) -> Word {
    return {Table.constant(Bits.getBitWidth() == 1 ? Number(Bits.isOne()) : Number(Bits)), true};
  };
  if (const auto *Whole = dyn_cast<ConstantInt>(&Operand); Whole && Whole->getType()->isIntegerTy())
    return OfBits(Whole->getValue());
  if (const auto *Real = dyn_cast<ConstantFP>(&Operand);
      Real && Real->getType()->isFloatingPointTy())
    return OfBits(Real->getValue().bitcastToAPInt());
  if (isa<ConstantPointerNull, ConstantAggregateZero>(Operand))
    return {Table.constant(0), true};
  for (const SharedVariable &Variable : Code.Subject->Variables)
    if (Variable.Global == &Operand)
      return {Block.baseOf(Variable), true};
  const auto *Parameter = dyn_cast<llvm::Argument>(&Operand);
  if (isa<GlobalValue, AllocaInst>(Operand) || (Parameter && Parameter->hasByValAttr()))
    return {Block.addressOfBuffer(Buffers++), true};
  for (const auto [Field, Given] : zip_equal(Code.Subject->Fields, Block.Fields))
    if (Parameter && Field.Parameter == Parameter->getArgNo() && Field.Offset == 0 &&
        Parameter->getType()->isIntOrPtrTy() && divideCeil(widthOf(Operand), 8) == Field.Size)
      return Given;
  return inEachRound(Operand, At.getParent()->getEntryBlock(), {});
}

Word SymbolicThread::ofArithmetic(const BinaryOperator &Inst) {
  const BasicBlock &At = *Inst.getParent();
  const unsigned Bits = widthOf(Inst);
  const bool IsExact = isa<OverflowingBinaryOperator>(Inst) && Inst.hasNoSignedWrap() && Bits > 1;
  const auto Signed = [&](unsigned Index) { return asSigned(*Inst.getOperand(Index), At); };
  const auto Unsigned = [&](unsigned Index) { return asUnsigned(*Inst.getOperand(Index), At); };
  const auto Operand = [&](unsigned Index) {
    return IsExact ? Signed(Index) : wordOf(*Inst.getOperand(Index), At).Bits;
  };
  const auto Shift = [&](Term Value, bool Leftwards) {
    return shifted(Value, Unsigned(1), Bits, Leftwards, ofThreadAlone(Inst, At).Bits);
  };
  switch (Inst.getOpcode()) {
  case Instruction::Add:
    return {Operand(0) + Operand(1), IsExact};
  case Instruction::Sub:
    return {Operand(0) - Operand(1), IsExact};
  case Instruction::Mul:
    return {Operand(0) * Operand(1), IsExact};
  case Instruction::UDiv:
    return {quotient(Unsigned(0), Unsigned(1))};
  case Instruction::URem:
    return {remainder(Unsigned(0), Unsigned(1))};
  case Instruction::SDiv:
    return {truncatedQuotient(Signed(0), Signed(1)), true};
  case Instruction::SRem:
    return {truncatedRemainder(Signed(0), Signed(1)), true};
  case Instruction::Shl:
    return {Shift(Operand(0), true), IsExact};
  case Instruction::LShr:
    return {Shift(Unsigned(0), false)};
  case Instruction::AShr:
    return {Shift(Signed(0), false), true};
  case Instruction::And:
    return {bitwise(TermKind::BitAnd, Signed(0), Signed(1)), true};
  case Instruction::Or:
    return {bitwise(TermKind::BitOr, Signed(0), Signed(1)), true};
  default:
    return {bitwise(TermKind::BitXor, Signed(0), Signed(1)), true};
  }
}

Word SymbolicThread::ofCast(const User &Cast, unsigned Opcode, const BasicBlock &At) {
  const llvm::Value &Source = *Cast.getOperand(0);
  if (widthOf(Cast) <= widthOf(Source)) {
    const Word Own = wordOf(Source, At);
    return {Own.Bits, Own.IsExact && widthOf(Cast) == widthOf(Source)};
  }
  if (Opcode != Instruction::SExt)
    return {asUnsigned(Source, At), true};
  return {asSigned(Source, At) * (widthOf(Source) == 1 ? -1 : 1), true};
}

Word SymbolicThread::ofElement(const GEPOperator &Element, const BasicBlock &At) {
  const DataLayout &Layout = At.getDataLayout();
  APInt Fixed(Layout.getIndexTypeSizeInBits(Element.getType()), 0);
  SmallMapVector<llvm::Value *, APInt, 4> Scaled;
  if (!Element.collectOffset(Layout, Fixed.getBitWidth(), Scaled, Fixed))
    return ofThreadAlone(Element, At);
  Term Address = asSigned(*Element.getPointerOperand(), At) + Fixed.getSExtValue();
  for (const auto &[Subscript, Scale] : Scaled)
    Address = Address + asSigned(*Subscript, At) * Scale.getSExtValue();
  return {Address, true};
}

Word SymbolicThread::ofComparison(const Instruction &Inst) {
  const auto &Test = cast<ICmpInst>(Inst);
  const auto Side = [&](unsigned Index) {
    const llvm::Value &Operand = *Test.getOperand(Index);
    // No address is negative.
    if (Test.isUnsigned() && !Operand.getType()->isPointerTy())
      return asUnsigned(Operand, *Inst.getParent());
    return asSigned(Operand, *Inst.getParent()) * (widthOf(Operand) == 1 ? -1 : 1);
  };
  const CmpInst::Predicate Relation = Test.getPredicate();
  const Term Margin = Side(1) - Side(0);
  if (Test.isEquality())
    return {Relation == CmpInst::ICMP_EQ ? isZero(Margin) : !isZero(Margin)};
  const bool Ascends = ICmpInst::isLT(Relation) || ICmpInst::isLE(Relation);
  return {(Ascends ? Margin : -Margin) >= (Test.isStrictPredicate() ? 1 : 0)};
}

Word SymbolicThread::ofPhi(const PHINode &Merge) {
  const BasicBlock &At = *Merge.getParent();
  const Loop *Around = Code.Loops.isLoopHeader(&At) ? Code.Loops.getLoopFor(&At) : nullptr;
  const auto Exactly = [this, &Merge](const BasicBlock &From) {
    return asSigned(*Merge.getIncomingValueForBlock(&From), From);
  };
  // A value is left unwrapped for as long as it can be, which shows a counter's step.
  const auto Merged = [this, &Merge, &At, Around, Exactly] {
    bool IsExact = true;
    const auto Loosely = [&](const BasicBlock &From) {
      if (widthOf(Merge) == 1)
        return Exactly(From);
      const Word Own = wordOf(*Merge.getIncomingValueForBlock(&From), From);
      IsExact &= Own.IsExact;
      return Own.Bits;
    };
    const Term Bits = Around ? Paths.mergeLatches(*Around, Loosely) : Paths.merge(At, Loosely);
    return Word{Bits, IsExact};
  };
  if (!Around)
    return Merged();
  const auto Define = [this, &Merge, &At, Exactly, Merged] {
    const Word Next = Merged();
    return LoopModel::Recurrence{Paths.merge(At, Exactly), Next.Bits,
                                 Next.IsExact ? 0 : widthOf(Merge)};
  };
  return {Paths.modelOf(*Around).carry(rangeOf(Merge), Define), true};
}

Word SymbolicThread::ofIntrinsic(const IntrinsicInst &Call) {
  const auto Signed = [&](unsigned Index) {
    return asSigned(*Call.getOperand(Index), *Call.getParent());
  };
  const auto Unsigned = [&](unsigned Index) {
    return asUnsigned(*Call.getOperand(Index), *Call.getParent());
  };
  switch (Call.getType()->isIntegerTy() ? Call.getIntrinsicID() : Intrinsic::not_intrinsic) {
  case Intrinsic::smin:
    return {minimum(Signed(0), Signed(1)), true};
  case Intrinsic::smax:
    return {maximum(Signed(0), Signed(1)), true};
  case Intrinsic::umin:
    return {minimum(Unsigned(0), Unsigned(1))};
  case Intrinsic::umax:
    return {maximum(Unsigned(0), Unsigned(1))};
  case Intrinsic::abs:
    return {maximum(Signed(0), -Signed(0))};
  case Intrinsic::ctlz:
    return {-bitWidth(Unsigned(0)) + widthOf(Call)};
  case Intrinsic::cttz:
  case Intrinsic::ctpop:
    functionFor(Call, Interval::of(0, widthOf(Call)));
    return ofOperandsAlone(Call);
  default:
    return Call.doesNotAccessMemory() ? ofOperandsAlone(Call)
                                      : ofThreadAlone(Call, *Call.getParent());
  }
}

Word SymbolicThread::ofSpecial(const Instruction &Inst, EffectSpec Spec) {
  switch (Spec.Variant) {
  case Mode::ThreadIndex:
    return {Index[Spec.Immediate]};
  case Mode::BlockShape:
    return {Block.Shape[Spec.Immediate]};
  case Mode::BlockIndex:
    return {Block.Index[Spec.Immediate]};
  case Mode::GridShape:
    return {Block.Grid[Spec.Immediate]};
  case Mode::Lane:
    return {Lane};
  case Mode::Warp:
    return {Warp};
  case Mode::DynamicBytes:
    return {Block.DynamicBytes};
  case Mode::LaneMask:
    return {application(functionFor(Inst), Lane)};
  default:
    return {application(functionFor(Inst), {})};
  }
}

Word SymbolicThread::ofExchange(const Instruction &Inst, EffectSpec Spec) {
  const BasicBlock &At = *Inst.getParent();
  const auto Operand = [&](unsigned Position) {
    return asSigned(*Inst.getOperand(Position + 1), At);
  };
  const bool IsOfWholeWarp = !Spec.has(flag::Converged) && Inst.getType()->isIntegerTy() &&
                             wrapSigned(Operand(0), WarpSize).is(-1);
  const bool Broadcasts = IsOfWholeWarp && Spec.Kind == Effect::Shuffle &&
                          Spec.Variant == Mode::Index && Operand(3).is(WarpSize - 1);
  // Libraries pass the warp's index through a shuffle, to tell the compiler that it is uniform.
  if (Broadcasts && Operand(2).is(0) && Operand(1) == Warp)
    return {Warp};
  if (!Broadcasts && (!IsOfWholeWarp || (Spec.Kind != Effect::Vote && Spec.Kind != Effect::Reduce)))
    return ofThreadAlone(Inst, At);
  WarpResults.push_back(functionFor(Inst));
  return inEachRound(Inst, At, {Warp, Broadcasts ? Operand(2) : Warp});
}

Word SymbolicThread::ofEffect(const Instruction &Inst, EffectSpec Spec) {
  const BasicBlock &At = *Inst.getParent();
  if (exchangesInWarp(Spec.Kind))
    return ofExchange(Inst, Spec);
  switch (Spec.Kind) {
  case Effect::Special:
    return ofSpecial(Inst, Spec);
  case Effect::Carve:
    return wordOf(*Inst.getOperand(1), At);
  case Effect::IsInSpace: {
    const Term Address = asSigned(*Inst.getOperand(1), At);
    const PointsTo::Objects Targets = Code.Pointers.of(Inst.getOperand(1));
    const auto AreAll = [&](auto Test) { return !Targets.empty() && all_of(Targets, Test); };
    const bool IsShared =
        AreAll([&](PointsTo::Object Target) { return Code.Pointers.isShared(Target); });
    if (IsShared ||
        AreAll([](PointsTo::Object Target) { return Target == PointsTo::GlobalMemory; }))
      return {Table.constant(IsShared ? Spec.Variant <= Mode::ClusterSpace
                                      : Spec.Variant == Mode::GlobalSpace)};
    return {application(functionFor(Inst), Address), true};
  }
  case Effect::Math:
    return ofOperandsAlone(Inst);
  case Effect::Barrier:
    return isCountedBarrier(Inst) ? ofThreadAlone(Inst, At) : inEachRound(Inst, At, {});
  default:
    return ofThreadAlone(Inst, At);
  }
}

Word SymbolicThread::ofLoad(const LoadInst &Load) {
  const BasicBlock &At = *Load.getParent();
  const llvm::Value &Pointer = *Load.getPointerOperand();
  const auto *Parameter = dyn_cast<llvm::Argument>(getUnderlyingObject(&Pointer, /*MaxLookup=*/0));
  if (Parameter && Parameter->hasByValAttr() &&
      !WrittenLocals.contains(Code.Pointers.of(Parameter).front())) {
    const Term Offset = asSigned(Pointer, At) - asSigned(*Parameter, At);
    for (const auto [Field, Given] : zip_equal(Code.Subject->Fields, Block.Fields))
      if (Field.Parameter == Parameter->getArgNo() &&
          Offset.is(static_cast<int64_t>(Field.Offset)) && Load.getType()->isIntOrPtrTy() &&
          widthOf(Load) == 8 * Field.Size)
        return Given;
    return ofOperandsAlone(Load);
  }
  if (!Load.isSimple() || Code.Pointers.mayBeLocal(&Pointer))
    return ofThreadAlone(Load, At);
  if (Code.Pointers.mayBeShared(&Pointer) || memoryUseOf(Load).IsAlwaysShared)
    SharedReads.push_back(functionFor(Load));
  return inEachRound(Load, At, asSigned(Pointer, At));
}

/// The scalar that was put into a vector or an aggregate, if that can be seen.
static const llvm::Value *insertedValue(const Instruction &Inst) {
  auto *Whole = const_cast<llvm::Value *>(Inst.getOperand(0));
  if (const auto *Member = dyn_cast<ExtractValueInst>(&Inst))
    return FindInsertedValue(Whole, Member->getIndices());
  const auto *Position = dyn_cast<ConstantInt>(Inst.getOperand(1));
  return Position ? findScalarElement(Whole, Position->getZExtValue()) : nullptr;
}

Word SymbolicThread::translate(const llvm::Value &Operand, const BasicBlock &At) {
  const unsigned Opcode = Operator::getOpcode(&Operand);
  const auto IsScalar = [](const llvm::Value &Each) {
    return Each.getType()->isIntOrPtrTy() || Each.getType()->isFloatingPointTy();
  };
  if (IsScalar(Operand) && isa<GEPOperator>(Operand))
    return ofElement(cast<GEPOperator>(Operand), At);
  if (is_contained({Instruction::Trunc, Instruction::ZExt, Instruction::SExt, Instruction::PtrToInt,
                    Instruction::IntToPtr, Instruction::BitCast, Instruction::AddrSpaceCast},
                   Opcode) &&
      IsScalar(Operand) && IsScalar(*cast<User>(Operand).getOperand(0)))
    return ofCast(cast<User>(Operand), Opcode, At);
  const auto *Inst = dyn_cast<Instruction>(&Operand);
  if (!Inst || isa<AllocaInst>(Inst))
    return ofConstant(Operand, At);
  if (const std::optional<EffectSpec> Spec = effectOf(*Inst))
    return ofEffect(*Inst, *Spec);
  if (isa<BinaryOperator>(Inst) && Inst->getType()->isIntegerTy())
    return ofArithmetic(cast<BinaryOperator>(*Inst));
  if (isa<ICmpInst>(Inst) && IsScalar(*Inst))
    return ofComparison(*Inst);
  if (isa<SelectInst>(Inst) && IsScalar(*Inst->getOperand(0)))
    return {select(asSigned(*Inst->getOperand(0), At), asSigned(*Inst->getOperand(1), At),
                   asSigned(*Inst->getOperand(2), At)),
            true};
  if (const auto *Merge = dyn_cast<PHINode>(Inst))
    return ofPhi(*Merge);
  if (const auto *Load = dyn_cast<LoadInst>(Inst))
    return ofLoad(*Load);
  if (const auto *Call = dyn_cast<IntrinsicInst>(Inst))
    return ofIntrinsic(*Call);
  if (isa<ExtractValueInst, ExtractElementInst>(Inst))
    if (const llvm::Value *Inserted = insertedValue(*Inst))
      return wordOf(*Inserted, At);
  return Inst->mayReadOrWriteMemory() ? ofThreadAlone(*Inst, At) : ofOperandsAlone(*Inst);
}

} // namespace smem
