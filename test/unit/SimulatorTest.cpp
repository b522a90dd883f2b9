#include "checks/simulator/Simulator.h"
#include "checks/kernel/KernelCode.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/SourceMgr.h"
#include "gmock/gmock.h"
#include <random>

namespace smem {
namespace {

using testing::ElementsAre;

/// `%t` is the thread's index, and `%own` its element of the shared `int s[64]`. The pointers
/// `%first` and `%second` are null.
std::shared_ptr<const KernelCode> compile(const std::string &Body) {
  static llvm::LLVMContext Context;
  const std::string Text = R"(
    target triple = "nvptx64-nvidia-cuda"
    @s = internal addrspace(3) global [64 x i32] undef, align 16
    define void @k(ptr %first, ptr %second) {
    entry:
      %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
      %own = getelementptr i32, ptr addrspace(3) @s, i32 %t
  )" + Body + "\n ret void }";
  llvm::SMDiagnostic Problem;
  const std::shared_ptr<llvm::Module> Module = llvm::parseAssemblyString(Text, Problem, Context);
  if (!Module)
    llvm::report_fatal_error(Problem.getMessage());
  auto Subject = std::make_shared<Kernel>();
  Subject->Body = {Module, Module->getFunction("k")};
  Subject->Variables = {{.Global = Module->getNamedGlobal("s"),
                         .Size = 256,
                         .ElementSize = 4,
                         .Alignment = 16,
                         .ElementShape = std::make_shared<TypeShape>()}};
  for (const unsigned Parameter : {0, 1})
    Subject->Fields.push_back({.Parameter = Parameter, .Size = 8, .Kind = ScalarKind::Pointer});
  Subject->StaticBytes = Subject->DynamicOffset = 256;

  return llvm::cantFail(KernelCode::create(Subject));
}

struct Outcome {
  Ending End = Ending::Finished;
  bool MetUnmodelled = false;
  std::vector<int64_t> Offsets;
  unsigned Outside = 0;
  unsigned UnorderedReads = 0; ///< Of an element that another thread writes.
};

class Recorder : public Observer {
public:
  explicit Recorder(const RunState &State) : State(State) {}

  void onAccess(const Access &Event) override {
    Seen.Offsets.push_back(Event.Offset);
    Seen.Outside += !Event.InStorage;
    if (Event.writes())
      Writes[Event.Offset] = State.Order.now(Event.Thread);
    else
      Seen.UnorderedReads += !State.Order.precedes(Writes[Event.Offset], Event.Thread);
  }

  Outcome Seen;

private:
  const RunState &State;
  std::map<int64_t, Stamp> Writes;
};

Outcome run(const std::string &Body, uint32_t Threads) {
  const std::shared_ptr<const KernelCode> Code = compile(Body);
  const RunSpec Spec{.Values = {.Block = {Threads, 1, 1}, .Fields = {{}, {}}}, .MaxSteps = 100'000};
  RunState State(*Code, Spec);
  Recorder Watcher(State);
  simulate(Program(Code, Detail::Addresses), State, {&Watcher});
  Watcher.Seen.End = State.End;
  Watcher.Seen.MetUnmodelled = State.has(GapKind::UnknownInstruction);
  return Watcher.Seen;
}

const std::string Store = "store i32 %t, ptr addrspace(3) %own\n";
const std::string BlockBarrier = "call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)\n";
const std::string WarpBarrier = "call void @llvm.nvvm.bar.warp.sync(i32 -1)\n";

std::string loadFlipped(unsigned Bits) {
  return "%other = xor i32 %t, " + std::to_string(Bits) + R"(
    %theirs = getelementptr i32, ptr addrspace(3) @s, i32 %other
    %value = load volatile i32, ptr addrspace(3) %theirs)";
}

std::string ptx(const std::string &Text) {
  return "%address = ptrtoint ptr addrspace(3) %own to i32\n call void asm sideeffect \"" + Text +
         "\", \"r,r\"(i32 %address, i32 %t)\n";
}

TEST(Simulator, EachThreadAnnouncesItsAccess) {
  EXPECT_THAT(run(Store, 4).Offsets, ElementsAre(0, 4, 8, 12));
}

TEST(Simulator, AccessesPastTheArrayAreMarked) {
  EXPECT_EQ(run(Store, 64).Outside, 0U);
  EXPECT_EQ(run(Store, 70).Outside, 6U);
}

TEST(Simulator, BlockBarrierOrdersAllThreads) {
  EXPECT_EQ(run(Store + loadFlipped(32), 64).UnorderedReads, 64U);
  EXPECT_EQ(run(Store + BlockBarrier + loadFlipped(32), 64).UnorderedReads, 0U);
}

TEST(Simulator, WarpBarrierOrdersOnlyItsWarp) {
  EXPECT_EQ(run(Store + WarpBarrier + loadFlipped(1), 64).UnorderedReads, 0U);
  EXPECT_EQ(run(Store + WarpBarrier + loadFlipped(32), 64).UnorderedReads, 64U);
}

TEST(Simulator, InlinePtxActsAsTheIntrinsicDoes) {
  const Outcome Seen = run(ptx("st.shared.u32 [$0], $1; bar.sync 0;") + loadFlipped(32), 64);
  EXPECT_EQ(Seen.Offsets.size(), 128U);
  EXPECT_EQ(Seen.UnorderedReads, 0U);
  EXPECT_FALSE(Seen.MetUnmodelled);
}

TEST(Simulator, UnknownSharedInstructionIsNoted) {
  EXPECT_TRUE(run(ptx("future.shared.b32 [$0], $1;"), 1).MetUnmodelled);
}

TEST(Simulator, EndlessLoopRunsOutOfSteps) {
  EXPECT_EQ(run("br label %loop\n loop:\n" + Store + "br label %loop\n after:", 2).End,
            Ending::OutOfSteps);
}

TEST(Simulator, BarrierThatWantsMoreThreadsStalls) {
  EXPECT_EQ(run(ptx("bar.sync 1, 64;") + Store, 64).End, Ending::Finished);
  EXPECT_EQ(run(ptx("mbarrier.init.shared.b64 [$0], 2; { .reg .pred p; W: "
                    "mbarrier.try_wait.parity.shared.b64 p, [$0], 0; @!p bra W; }"),
                1)
                .End,
            Ending::Stalled);
}

TEST(Simulator, ImpossibleBlocksAreRefused) {
  const Program Code(compile(Store), Detail::Addresses);
  EXPECT_TRUE(canRun(Code, {.Block = {1024, 1, 1}}));
  EXPECT_FALSE(canRun(Code, {.Block = {0, 1, 1}}));
  EXPECT_FALSE(canRun(Code, {.Block = {1000, 1000, 1}}));
}

// Whatever the statement says, it is expanded and run, and twice with the same outcome.
TEST(Simulator, FuzzedPtx) {
  static constexpr llvm::StringLiteral Opcodes[] = {
      "ld.shared.u32",
      "st.shared.v2.b32",
      "atom.shared.add.u32",
      "red.shared.max.s32",
      "mov.b32",
      "mov.b64",
      "add.s32",
      "setp.ne.u32",
      "selp.b32",
      "bra",
      "cvt.u64.u32",
      "bar.sync",
      "shfl.sync.idx.b32",
      "cp.async.wait_group",
      "@p",
      "div.u32",
      "lop3.b32",
      "cp.async.ca.shared.global",
      "ldmatrix.x4.shared.b16",
      "mbarrier.init.shared.b64",
      "mbarrier.arrive.shared.b64",
      "mapa.shared::cluster.u32",
      "L:",
      "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes",
      "elect.sync",
      "wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16",
      ".reg .b32",
      ".reg .pred"};
  static constexpr llvm::StringLiteral Operands[] = {
      "$0",         "$1", "$9",       "[$0]",    "[$0+4]",
      "[$1]",       "[]", "{$0, $1}", "{}",      "0",
      "16",         "-1", "p",        "!p",      "r",
      "r|p",        "_",  "L",        "%laneid", "0xFFFFFFFFFFFFFFFFF",
      "[$0, {$1}]", "{",  "}"};
  std::mt19937 Random(1);
  unsigned Modelled = 0;
  for (unsigned Round = 0; Round < 3000; ++Round) {
    std::string Text = "{ .reg .pred p; .reg .b32 r; ";
    for (unsigned Statements = 1 + Random() % 2; Statements > 0; --Statements) {
      Text += Opcodes[Random() % std::size(Opcodes)];
      for (unsigned Count = Random() % 5, Done = 0; Done < Count; ++Done)
        Text += (Done == 0 ? " " : ", ") + Operands[Random() % std::size(Operands)].str();
      Text += "; ";
    }
    const Outcome Seen = run(ptx(Text + "}"), 2);
    ASSERT_EQ(Seen.Offsets, run(ptx(Text + "}"), 2).Offsets) << Text;
    Modelled += !Seen.MetUnmodelled;
  }
  EXPECT_GT(Modelled, 100U);
}

TEST(Simulator, PointersThatAreNeverTestedDoNotAliasAsNull) {
  const auto OffsetAfterStoreTo = [](const std::string &Pointer) {
    return run("store i32 1, ptr %first \n store i32 2, ptr " + Pointer + R"(
      %index = load i32, ptr %first
      %chosen = getelementptr i32, ptr addrspace(3) @s, i32 %index
      store i32 0, ptr addrspace(3) %chosen)",
               1)
        .Offsets;
  };
  EXPECT_THAT(OffsetAfterStoreTo("%second"), ElementsAre(4));
  EXPECT_THAT(OffsetAfterStoreTo("%first"), ElementsAre(8));
}

} // namespace
} // namespace smem
