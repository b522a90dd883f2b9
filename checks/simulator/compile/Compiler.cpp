// Lays a slice out as ops: blocks, the moves on their edges, and the bookkeeping of loops.
#include "checks/kernel/KernelCode.h"
#include "checks/kernel/LoopShape.h"
#include "checks/simulator/ScalarFunctions.h"
#include "checks/simulator/compile/InstructionCompiler.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace smem {

/// Whether a condition compares two integers of which neither is a constant.
static bool comparesIndices(const llvm::Value *Condition, unsigned Depth = 0) {
  if (const auto *Compare = dyn_cast<ICmpInst>(Condition))
    return none_of(Compare->operand_values(), IsaPred<Constant>) ||
           any_of(Compare->operand_values(), IsaPred<BinaryOperator>);
  const auto *Inst = dyn_cast<Instruction>(Condition);
  return Inst && Depth < 4 && !isa<FCmpInst, LoadInst>(Inst) &&
         any_of(
             Inst->operand_values(),
             [&](const llvm::Value *Part) { return comparesIndices(Part, Depth + 1); });
}

namespace {

class Compiler {
public:
  Compiler(Program &Output, Detail Level)
      : Output(Output), Code(*Output.Code), Kept(Code.sliceAt(Level)), Slots(Output, Kept) {}

  void compile() {
    const Function &Body = *Code.Subject->Body;
    findBlocks(Body.getEntryBlock());
    for (const BasicBlock &Block : Body)
      if (Blocks.contains(&Block))
        placeMerges(Block);
    for (const Loop *Around : Code.Loops.getLoopsInPreorder())
      if (Blocks.contains(Around->getHeader()))
        addLoop(*Around);
    for (const BasicBlock &Block : Body)
      if (Blocks.contains(&Block))
        compileBlock(Block);
    for (const auto [At, Target] : Jumps)
      Output.Ops[At].A = Blocks[Target].Start;
    threadJumps();
  }

private:
  struct BlockInfo {
    uint32_t Start = 0;
    uint32_t JoinId = BranchInfo::AtExit;
    Slot FirstMerged = 0;
    unsigned Merged = 0;
    uint32_t Loop = BranchInfo::NoLoop; ///< The loop that it heads.
  };

  bool decides(const BasicBlock &Block) const {
    return Block.getTerminator()->getNumSuccessors() > 1 && Kept.contains(Block.getTerminator());
  }

  const BasicBlock *straightOn(const BasicBlock &Block) const {
    return Block.getUniqueSuccessor() ? Block.getUniqueSuccessor() : Code.joinOf(Block);
  }

  void findBlocks(const BasicBlock &Entry) {
    SmallVector<const BasicBlock *> Pending{&Entry};
    SmallVector<const BasicBlock *> Joins;
    while (!Pending.empty()) {
      const BasicBlock *Block = Pending.pop_back_val();
      if (!Block || !Blocks.try_emplace(Block).second)
        continue;
      if (!decides(*Block)) {
        Pending.push_back(straightOn(*Block));
        continue;
      }
      append_range(Pending, successors(Block));
      Joins.push_back(Code.joinOf(*Block));
    }
    for (const auto [Index, Join] : enumerate(Joins))
      if (Blocks.contains(Join) && !isa<ReturnInst>(Join->front()))
        Blocks[Join].JoinId = Index + 1;
  }

  void placeMerges(const BasicBlock &Block) {
    BlockInfo &Info = Blocks[&Block];
    Info.FirstMerged = Output.Registers;
    for (const PHINode &Merge : Block.phis())
      if (Kept.contains(&Merge))
        Slots.assign(&Merge, Slots.fresh(Slots.countOf(Merge.getType())));
    Info.Merged = Output.Registers - Info.FirstMerged;
  }

  void addLoop(const Loop &Around) {
    const LoopShape &Shape = Code.shapeOf(Around);
    BlockInfo &Header = Blocks[Around.getHeader()];
    Header.Loop = Output.Loops.size();
    LoopRecord Record{.Place = placeOf(Around),
                      .Header = Around.getHeader(),
                      .FirstCarried = Header.FirstMerged,
                      .IsNested = !Around.isOutermost(),
                      .Scope = Shape.Scope,
                      .Period = Shape.Period,
                      .HasSites = Shape.HasSites,
                      .Repeats = Shape.Repeats,
                      .WritesState = Shape.WritesState};
    for (const PHINode &Carried : Around.getHeader()->phis())
      if (Kept.contains(&Carried))
        for (const Leaf &Part : leavesOf(Carried.getType(), Slots.Layout))
          Record.Values.push_back(
              {static_cast<uint8_t>(widthOf(*Part.Type)), Shape.Carried.at(&Carried)});
    if (const auto Found = find(Code.LoopsWithSync, &Around); Found != Code.LoopsWithSync.end())
      Record.AmongSyncing = Found - Code.LoopsWithSync.begin();
    Record.State = Slots.fresh(Shape.Period == 0 ? 1 : LoopRecord::Snapshot + Header.Merged);
    for (const SteadyComparison &Compared : Shape.Comparisons) {
      Record.Distances.push_back({Slots.fresh(LoopRecord::RangeSlots), Compared.EndsLoop});
      Tracked[Compared.At].emplace_back(&Compared, Record.Distances.back().Range);
    }
    Output.Loops.push_back(std::move(Record));
  }

  void emit(Op Next) { Output.Ops.push_back(Next); }

  void compileBlock(const BasicBlock &Block) {
    BlockInfo &Info = Blocks[&Block];
    Info.Start = Output.Ops.size();
    if (Info.JoinId != BranchInfo::AtExit)
      emit({Opcode::Join, 64, 0, Info.FirstMerged, Info.Merged, Info.JoinId});
    for (const Instruction &Inst : Block) {
      if (Inst.isTerminator() || !Kept.contains(&Inst) || Slots.isFree(Inst))
        continue;
      if (!compileAccessOrEffect(Inst, Slots, Output))
        compileArithmetic(Inst, Slots, Output);
      for (const auto &[Compared, Range] : Tracked.lookup(&Inst))
        emit({Opcode::Track, static_cast<uint8_t>(widthOf(*Compared->Left->getType())),
              Compared->IsUnsigned, Range, Slots.of(Compared->Left),
              Compared->Right ? Slots.of(Compared->Right) : Slots.number(0)});
    }
    if (decides(Block))
      compileDecision(Block);
    else if (const BasicBlock *Next = straightOn(Block))
      compileEdge(Block, *Next);
    else
      emit({isa<UnreachableInst>(Block.getTerminator()) ? Opcode::Trap : Opcode::Return});
  }

  void compileDecision(const BasicBlock &Block) {
    const Instruction *End = Block.getTerminator();
    const auto *Switch = dyn_cast<SwitchInst>(End);
    const size_t At = Output.Ops.size();
    emit({Switch ? Opcode::Switch : Opcode::Branch, 64, 0,
          static_cast<Slot>(Output.Branches.size()), Slots.of(End->getOperand(0))});

    BranchInfo Info{&Block, Blocks.lookup(Code.joinOf(Block)).JoinId};
    Info.ComparesIndices = comparesIndices(End->getOperand(0));
    Info.IsInLoop = Code.Loops.getLoopFor(End->getParent()) != nullptr;
    Info.TestsTile = Code.testsTile(Block);
    Info.GuardsSync = Code.GuardsOfSync.contains(&Block);
    Info.GuardsWrites = Code.GuardsOfWrites.contains(&Block);
    const Loop *Around = Code.Loops.getLoopFor(&Block);
    SmallDenseMap<const BasicBlock *, uint32_t> Ways;
    for (const BasicBlock *Next : successors(&Block)) {
      if (!Ways.try_emplace(Next, Output.Ops.size()).second)
        continue;
      if (Around && !Around->contains(Next)) {
        Info.Leaves = Blocks.lookup(Around->getHeader()).Loop;
        Info.WayOut = Output.Ops.size();
      }
      compileEdge(Block, *Next);
    }
    Output.Ops[At].B = Ways[End->getSuccessor(0)];
    Output.Ops[At].C = Ways[End->getSuccessor(1)];
    if (Switch)
      for (const auto &Case : Switch->cases())
        Info.Cases.emplace_back(Case.getCaseValue()->getLimitedValue(),
                                Ways[Case.getCaseSuccessor()]);
    Output.Branches.push_back(std::move(Info));
  }

  void compileEdge(const BasicBlock &From, const BasicBlock &To) {
    const BlockInfo Target = Blocks.lookup(&To);
    SmallVector<Op> Moves;
    for (const PHINode &Merge : To.phis()) {
      if (!Kept.contains(&Merge) || Merge.getBasicBlockIndex(&From) < 0)
        continue;
      for (unsigned Lane = 0; Lane < Slots.countOf(Merge.getType()); ++Lane) {
        Slot Source = Slots.of(Merge.getIncomingValueForBlock(&From)) + Lane;
        const Slot Dest = Slots.of(&Merge) + Lane;
        // All the moves happen at once, so a source that an earlier one overwrites is saved first.
        if (Source >= Target.FirstMerged && Source < Dest) {
          emit({Opcode::Move, 64, 0, Slots.fresh(), Source});
          Source = Output.Ops.back().Dest;
        }
        Moves.push_back({Opcode::Move, 64, 0, Dest, Source});
      }
    }
    append_range(Output.Ops, Moves);
    if (Target.Loop != BranchInfo::NoLoop)
      emit({Code.Loops.getLoopFor(&To)->contains(&From) ? Opcode::RepeatLoop : Opcode::EnterLoop,
            64, 0, Target.Loop});
    Jumps.emplace_back(Output.Ops.size(), &To);
    emit({Opcode::Jump});
  }

  /// Inlining and slicing leave long chains of blocks with nothing in them.
  void threadJumps() {
    const auto Follow = [&](uint32_t &Target) {
      for (unsigned Hops = 0; Hops < 64 && Output.Ops[Target].Code == Opcode::Jump; ++Hops)
        Target = Output.Ops[Target].A;
    };
    for (Op &Next : reverse(Output.Ops)) {
      if (Next.Code == Opcode::Jump)
        Follow(Next.A);
      if (Next.Code == Opcode::Branch) {
        Follow(Next.B);
        Follow(Next.C);
        if (BranchInfo &Info = Output.Branches[Next.Dest]; Info.Leaves != BranchInfo::NoLoop)
          Follow(Info.WayOut);
      }
    }
  }

  Program &Output;
  const KernelCode &Code;
  const Slice &Kept;
  SlotMap Slots;
  DenseMap<const BasicBlock *, BlockInfo> Blocks; ///< Those that the slice can reach.
  /// For each comparison, its ranges in the loops that it is steady in.
  DenseMap<const Instruction *, SmallVector<std::pair<const SteadyComparison *, Slot>, 2>> Tracked;
  std::vector<std::pair<size_t, const BasicBlock *>> Jumps;
};

} // namespace

Program::Program(std::shared_ptr<const KernelCode> Source, Detail Level) : Code(std::move(Source)) {
  Compiler(*this, Level).compile();
}

} // namespace smem
