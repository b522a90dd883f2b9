#include "checks/frontend/lowering/Flatten.h"
#include "checks/frontend/lowering/Marking.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace smem {

/// Instructions that inlining may copy into one function, each callee having been folded first. A
/// call tree that doubles at each level reaches it in well under a second.
static constexpr uint64_t InlineLimit = 600'000;
/// All functions together may have so many times as much, since each layer of wrappers is a copy.
static constexpr uint64_t MaxLayers = 8;
/// Calls deeper than this stay calls, which bounds our own stack.
static constexpr unsigned DepthLimit = 200;
/// Each round resolves one more level of function pointers or of pointers held in closures.
static constexpr unsigned MaxRounds = 6;
/// On a call that inlining a recursive function has left.
static constexpr StringLiteral UnrolledNote = "smem.unrolled";

namespace {

class Flattener {
public:
  explicit Flattener(uint64_t Limit) : Limit(Limit) {
    Analyses.registerPass([] { return PassInstrumentationAnalysis(); });
    Analyses.registerPass([] { return DominatorTreeAnalysis(); });
    Analyses.registerPass([] { return AssumptionAnalysis(); });
    Analyses.registerPass([] { return TargetIRAnalysis(); });
    Analyses.registerPass([] { return TargetLibraryAnalysis(); });
  }

  /// Callees go first, so that what is copied has already shrunk.
  void prepare(Function &Body, unsigned Depth) {
    Progress[&Body] = State::Open;
    markWideCopies(Body);
    promoteLocals(Body);
    for (unsigned Round = 0; Round < MaxRounds; ++Round) {
      const bool Inlined = inlineCalls(Body, Depth);
      if (!dropLocalCarvings(Body) && !Inlined)
        break;
      promoteLocals(Body);
    }
    Progress[&Body] = State::Flat;
    Sizes[&Body] = Body.getInstructionCount();
  }

  bool overLimit() const { return IsOverLimit; }

private:
  enum class State : uint8_t { Unseen, Open, Flat };

  void promoteLocals(Function &Body) {
    SROAPass(SROAOptions::PreserveCFG).run(Body, Analyses);
    Analyses.clear(Body, Body.getName());
    fold(Body);
  }

  /// A read stays, even if nothing uses its value.
  static bool isPure(const Instruction &Inst) {
    return !Inst.mayHaveSideEffects() && !Inst.mayReadFromMemory() && !Inst.isTerminator();
  }

  /// A member is followed through nested structures, or a slice that needs it would need them all.
  static Value *simplified(Instruction &Inst, const SimplifyQuery &Query) {
    if (auto *Member = dyn_cast<ExtractValueInst>(&Inst))
      return FindInsertedValue(Member->getAggregateOperand(), Member->getIndices());
    return simplifyInstruction(&Inst, Query);
  }

  /// Code behind a constant condition must not count as a use of its shared variables, nor a
  /// wrapper that computes nothing against the limit.
  static void fold(Function &Body) {
    const SimplifyQuery Query = SimplifyQuery(Body.getDataLayout()).getWithoutUndef();
    for (BasicBlock &Block : Body) {
      for (Instruction &Inst : make_early_inc_range(Block)) {
        const bool IsConstant = all_of(Inst.operand_values(), IsaPred<Constant>);
        if (Inst.mayHaveSideEffects() || Inst.use_empty() ||
            !(IsConstant || isa<BinaryOperator, ExtractValueInst>(Inst)))
          continue;
        if (Value *Folded = simplified(Inst, Query); Folded && Folded != &Inst) {
          Inst.replaceAllUsesWith(Folded);
          Inst.eraseFromParent();
        }
      }
      ConstantFoldTerminator(&Block);
    }
    EliminateUnreachableBlocks(Body);
    for (BasicBlock &Block : reverse(Body))
      for (Instruction &Inst : make_early_inc_range(reverse(Block)))
        if (Inst.use_empty() && isPure(Inst) && !isa<CallBase>(Inst))
          Inst.eraseFromParent();
  }

  /// A constant often picks the branch that does not recur, so the first level is worth inlining.
  static bool mayEndRecursion(const CallBase &Call) {
    return !Call.hasMetadata(UnrolledNote) && any_of(Call.args(), IsaPred<ConstantInt>);
  }

  bool inlineCalls(Function &Body, unsigned Depth) {
    SmallVector<CallBase *> Calls;
    for (Instruction &Inst : instructions(Body))
      if (auto *Call = dyn_cast<CallBase>(&Inst))
        if (Call->getCalledFunction() && !Call->getCalledFunction()->isDeclaration())
          Calls.push_back(Call);

    bool Changed = false;
    // From the end, so that splitting a block moves few instructions.
    for (CallBase *Call : reverse(Calls)) {
      Function &Callee = *Call->getCalledFunction();
      if (Progress.lookup(&Callee) == State::Open)
        Recursive.insert(&Callee);
      if (Progress.lookup(&Callee) == State::Unseen && Depth < DepthLimit)
        prepare(Callee, Depth + 1);
      const bool IsRecursive = Recursive.contains(&Callee);
      if (Progress.lookup(&Callee) != State::Flat || (IsRecursive && !mayEndRecursion(*Call)))
        continue;
      Copied += Sizes.lookup(&Callee);
      Sizes[&Body] += Sizes.lookup(&Callee);
      IsOverLimit |= Sizes[&Body] > Limit || Copied > MaxLayers * Limit;
      if (overLimit())
        return false;
      InlineFunctionInfo Info;
      Changed |= InlineFunction(*Call, Info, /*MergeAttributes=*/false, /*CalleeAAR=*/nullptr,
                                /*InsertLifetime=*/false)
                     .isSuccess();
      for (CallBase *Inner : IsRecursive ? ArrayRef(Info.InlinedCallSites) : ArrayRef<CallBase *>())
        Inner->setMetadata(UnrolledNote, MDNode::get(Body.getContext(), {}));
    }
    return Changed;
  }

  uint64_t Limit;
  FunctionAnalysisManager Analyses;
  DenseMap<const Function *, State> Progress;
  DenseMap<const Function *, uint64_t> Sizes;
  SmallPtrSet<const Function *, 4> Recursive;
  uint64_t Copied = 0;
  bool IsOverLimit = false;
};

} // namespace

Error flatten(Function &Kernel, unsigned Effort) {
  Flattener Inliner(Effort * InlineLimit);
  Inliner.prepare(Kernel, 0);
  if (Inliner.overLimit())
    return createStringError("it is larger than the limit of " + Twine(Effort * InlineLimit) +
                             " inlined instructions");
  finishWideMarkers(Kernel);
  return Error::success();
}

} // namespace smem
