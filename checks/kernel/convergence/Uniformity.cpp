#include "checks/kernel/convergence/Uniformity.h"
#include "checks/kernel/convergence/LaneValues.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/CycleAnalysis.h"
#include "llvm/Analysis/TargetTransformInfoImpl.h"
#include "llvm/Analysis/UniformityAnalysis.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PassInstrumentation.h"

using namespace llvm;

namespace smem {
namespace {

using enum InstructionUniformity;
using Classifier = function_ref<InstructionUniformity(const Instruction &)>;

/// Tells LLVM's analysis where divergence starts and ends.
class Sources : public TargetTransformInfoImplBase {
public:
  Sources(const DataLayout &Layout, Classifier Classify)
      : TargetTransformInfoImplBase(Layout), Classify(Classify) {}

  bool hasBranchDivergence(const Function * /*Body*/) const override { return true; }
  InstructionUniformity getInstructionUniformity(const Value *Result) const override {
    return isa<Instruction>(Result) ? Classify(*cast<Instruction>(Result)) : Default;
  }

private:
  Classifier Classify;
};

Divergence propagate(Function &Body, Classifier Classify) {
  FunctionAnalysisManager Analyses;
  Analyses.registerPass([] { return PassInstrumentationAnalysis(); });
  Analyses.registerPass([] { return DominatorTreeAnalysis(); });
  Analyses.registerPass([] { return CycleAnalysis(); });
  Analyses.registerPass([&] {
    return TargetIRAnalysis([Classify](const Function &Own) {
      return TargetTransformInfo(std::make_unique<Sources>(Own.getDataLayout(), Classify));
    });
  });
  UniformityInfo Info = UniformityInfoAnalysis().run(Body, Analyses);
  Divergence Found;
  for (const Instruction &Inst : instructions(Body))
    if (Inst.isTerminator() && Info.hasDivergentTerminator(*Inst.getParent()))
      Found.Branches.insert(Inst.getParent());
    else if (Info.isDivergent(&Inst))
      Found.Values.insert(&Inst);
  return Found;
}

InstructionUniformity uniformityOfEffect(EffectSpec Spec, const AdmittedBlocks &Blocks) {
  if (Spec.Variant == Mode::ThreadIndex)
    return Blocks.MayExceedOne[Spec.Immediate] ? NeverUniform : Default;
  if (Spec.Kind == Effect::Barrier)
    return AlwaysUniform;
  const bool IsFunctionOfOperands =
      Spec.Kind <= Effect::Reduce && Spec.Kind != Effect::Fetch && Spec.Kind != Effect::Call &&
      !is_contained({Mode::Lane, Mode::LaneMask, Mode::Warp}, Spec.Variant);
  return IsFunctionOfOperands ? Default : NeverUniform;
}

bool runsDivergently(const BasicBlock &Block, const KernelCode &Code, const Divergence &Found) {
  DenseSet<const BasicBlock *> Guards;
  Code.addGuards(Block, Guards);
  return any_of(Guards, [&](const BasicBlock *Branch) { return Found.Branches.contains(Branch); });
}

/// A local that stays in memory has one address in all threads, but holds what each has stored.
Divergence propagateThroughLocals(const KernelCode &Code, const AdmittedBlocks &Blocks,
                                  const DenseSet<const Value *> &KnownUniform) {
  DenseSet<PointsTo::Object> Varying;
  const auto ReadsVarying = [&](const Instruction &Inst) {
    const Value *Pointer = memoryUseOf(Inst).Reads;
    return Pointer && any_of(Code.Pointers.of(Pointer),
                             [&](PointsTo::Object Source) { return Varying.contains(Source); });
  };
  const auto Classify = [&](const Instruction &Inst) {
    if (KnownUniform.contains(&Inst))
      return AlwaysUniform;
    if (const std::optional<EffectSpec> Spec = effectOf(Inst))
      return uniformityOfEffect(*Spec, Blocks);
    const auto *Load = dyn_cast<LoadInst>(&Inst);
    const bool MayChange =
        Load && Load->isVolatile() && Code.Pointers.mayBeGlobal(Load->getPointerOperand());
    return Inst.isAtomic() || MayChange || ReadsVarying(Inst) ? NeverUniform : Default;
  };
  for (;;) {
    Divergence Found = propagate(*Code.Subject->Body, Classify);
    const size_t Before = Varying.size();
    const auto Spoil = [&](const PointsTo::Objects &Targets) {
      for (const PointsTo::Object Target : Targets)
        if (Code.Pointers.isLocal(Target))
          Varying.insert(Target);
    };
    const auto IsDivergent = [&](const Value *Operand) { return Found.Values.contains(Operand); };
    for (const Instruction &Inst : instructions(*Code.Subject->Body)) {
      if (effectKindOf(Inst) == Effect::Call)
        for (const Value *Argument : cast<CallInst>(Inst).args())
          Spoil(Code.Pointers.reachableFrom(Code.Pointers.of(Argument)));
      if (const Value *Target = memoryUseOf(Inst).Writes;
          Target && Code.Pointers.mayBeLocal(Target) &&
          (any_of(Inst.operand_values(), IsDivergent) || ReadsVarying(Inst) ||
           runsDivergently(*Inst.getParent(), Code, Found)))
        Spoil(Code.Pointers.of(Target));
    }
    if (Varying.size() == Before)
      return Found;
  }
}

/// A vote, a reduction, or a shuffle from one fixed lane, over the whole warp.
bool givesWarpOneValue(const Instruction &Inst) {
  const EffectSpec Spec = effectOf(Inst).value_or(EffectSpec());
  if (Spec.Variant == Mode::Warp)
    return true;
  if (!namesAllLanes(laneMaskOf(Inst)))
    return false;
  if (Spec.Kind != Effect::Shuffle)
    return Spec.Kind == Effect::Vote || Spec.Kind == Effect::Reduce;
  const auto *Clamp = dyn_cast<ConstantInt>(Inst.getOperand(4));
  return Spec.Variant == Mode::Index && isa<Constant>(Inst.getOperand(3)) && Clamp &&
         Clamp->equalsInt(WarpSize - 1);
}

} // namespace

const Value *laneMaskOf(const Instruction &Inst) {
  const EffectSpec Spec = effectOf(Inst).value_or(EffectSpec());
  const bool HasMask = Spec.Kind == Effect::WarpSync ||
                       (exchangesInWarp(Spec.Kind) && Spec.Kind != Effect::ActiveMask);
  return HasMask && !Spec.has(flag::Converged) ? Inst.getOperand(1) : nullptr;
}

bool namesAllLanes(const Value *Mask) {
  const auto *Number = dyn_cast_if_present<ConstantInt>(Mask);
  return Number && Number->getValue().countr_one() >= WarpSize;
}

/// The divergent values that branches are computed from.
static SetVector<const Instruction *> valuesThatDecide(const KernelCode &Code,
                                                       const Divergence &Found) {
  SetVector<const Instruction *> Deciding;
  for (const BasicBlock &Block : *Code.Subject->Body)
    if (Found.Branches.contains(&Block))
      Deciding.insert(Block.getTerminator());
  for (size_t Next = 0; Next != Deciding.size(); ++Next)
    for (const Value *Operand : Deciding[Next]->operand_values())
      if (Found.Values.contains(Operand))
        Deciding.insert(cast<Instruction>(Operand));
  return Deciding;
}

Divergence divergenceInBlock(const KernelCode &Code, const AdmittedBlocks &Blocks) {
  Divergence Found = propagateThroughLocals(Code, Blocks, {});
  if (!Blocks.AreAll)
    return Found;
  // `threadIdx.x / N` numbers the teams of a block that may have only one. A comparison that
  // happens to hold in every thread stays divergent, since it is there for the day that it does
  // not.
  DenseSet<const Value *> Uniform;
  for (const Instruction *Inst : valuesThatDecide(Code, Found))
    if (Inst->isIntDivRem() || Inst->isShift())
      Uniform.insert(Inst);
  for (const Dim3 &Block : Blocks.Typical) {
    LaneValues Lanes(Found.Values, Block, 0);
    for (const Value *Number : to_vector(Uniform))
      if (const LaneValues::Result &Own = Lanes.of(*Number);
          Own.ByThread.empty() || Own.IsSampled || !all_equal(Own.ByThread))
        Uniform.erase(Number);
  }
  return Uniform.empty() ? Found : propagateThroughLocals(Code, Blocks, Uniform);
}

Divergence divergenceInWarp(const KernelCode &Code, const AdmittedBlocks &Blocks,
                            const Divergence &InBlock) {
  const SetVector<const Instruction *> Deciding = valuesThatDecide(Code, InBlock);
  // Arithmetic such as `threadIdx.x / 32` takes the lane out of the thread's index.
  constexpr unsigned Samples = 3;
  DenseSet<const Value *> Uniform(Deciding.begin(), Deciding.end());
  for (const Dim3 &Block : Blocks.Typical)
    for (unsigned Sample = 0; Sample < Samples; ++Sample) {
      LaneValues Lanes(InBlock.Values, Block, Sample);
      for (const Instruction *Inst : Deciding)
        if (Uniform.contains(Inst) && !Lanes.of(*Inst).agreesInEachWarp())
          Uniform.erase(Inst);
    }
  for (const Instruction &Inst : instructions(*Code.Subject->Body))
    if (!InBlock.Values.contains(&Inst) && (Inst.isIntDivRem() || Inst.isShift()))
      Uniform.insert(&Inst);
  Uniform.insert_range(make_filter_range(
      Deciding, [](const Instruction *Inst) { return givesWarpOneValue(*Inst); }));
  return propagateThroughLocals(Code, Blocks, Uniform);
}

} // namespace smem
