#include "checks/frontend/lowering/Flatten.h"
#include "checks/frontend/lowering/Marking.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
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

/// Instructions that inlining may copy for one kernel. The largest real kernels need a tenth of
/// this, and a call tree that doubles at each level reaches it in well under a second.
static constexpr uint64_t InlineLimit = 600'000;
/// Calls deeper than this stay calls, which bounds our own stack.
static constexpr unsigned DepthLimit = 200;
/// Each round resolves one more level of function pointers or of pointers held in closures.
static constexpr unsigned MaxRounds = 6;

namespace {

class Flattener {
public:
  Flattener() {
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

  bool overLimit() const { return Copied > InlineLimit; }

private:
  enum class State : uint8_t { Unseen, Open, Flat };

  void promoteLocals(Function &Body) {
    SROAPass(SROAOptions::PreserveCFG).run(Body, Analyses);
    Analyses.clear(Body, Body.getName());
    foldConstants(Body);
  }

  /// Code behind a constant condition must not count as a use of its shared variables.
  static void foldConstants(Function &Body) {
    const SimplifyQuery Query(Body.getDataLayout());
    for (BasicBlock &Block : Body) {
      for (Instruction &Inst : make_early_inc_range(Block)) {
        if (Inst.mayHaveSideEffects() || Inst.use_empty() ||
            !all_of(Inst.operand_values(), IsaPred<Constant>))
          continue;
        if (Value *Folded = simplifyInstruction(&Inst, Query)) {
          Inst.replaceAllUsesWith(Folded);
          Inst.eraseFromParent();
        }
      }
      ConstantFoldTerminator(&Block);
    }
    EliminateUnreachableBlocks(Body);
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
      if (Progress.lookup(&Callee) != State::Flat || Recursive.contains(&Callee))
        continue;
      Copied += Sizes.lookup(&Callee);
      if (overLimit())
        return false;
      InlineFunctionInfo Info;
      Changed |= InlineFunction(*Call, Info, /*MergeAttributes=*/false, /*CalleeAAR=*/nullptr,
                                /*InsertLifetime=*/false)
                     .isSuccess();
    }
    return Changed;
  }

  FunctionAnalysisManager Analyses;
  DenseMap<const Function *, State> Progress;
  DenseMap<const Function *, uint64_t> Sizes;
  SmallPtrSet<const Function *, 4> Recursive;
  uint64_t Copied = 0;
};

} // namespace

Error flatten(Function &Kernel) {
  Flattener Inliner;
  Inliner.prepare(Kernel, 0);
  if (Inliner.overLimit())
    return createStringError("it is larger than the limit of " + Twine(InlineLimit) +
                             " inlined instructions");
  finishWideMarkers(Kernel);
  return Error::success();
}

} // namespace smem
