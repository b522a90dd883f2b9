#include "checks/kernel/ptx/InstructionTable.h"
#include "checks/kernel/ptx/Arithmetic.h"
#include "checks/kernel/ptx/MemoryInstructions.h"
#include "checks/kernel/ptx/Refiners.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/xxhash.h"

using llvm::IRBuilderBase;
using llvm::StringLiteral;
using llvm::StringRef;

namespace smem {

namespace {

struct Row {
  StringLiteral Words; ///< The opcode, then words that must follow in this order.
  Effect Kind;
  /// Which input gives each operand: a digit, or `a` for all lanes. A missing input gives zero.
  StringLiteral PtxOperands = "";
  StringLiteral IntrinsicOperands = "";
  Mode Variant = Mode::None;
  Refiner *Refine = nullptr;
};

} // namespace

/// The first row that matches counts.
static constexpr Row Table[] = {
    {"bar warp sync", Effect::WarpSync, "0", "0"},
    {"barrier cluster arrive", Effect::ClusterArrive},
    {"barrier cluster wait", Effect::ClusterWait},
    {"barrier", Effect::Barrier, "012", "012", Mode::None, refineBarrier},
    {"bar", Effect::Barrier, "012", "012", Mode::None, refineBarrier},
    {"fence proxy async global", Effect::Nothing},
    {"fence proxy async", Effect::ProxyFence},
    {"fence proxy", Effect::Nothing},
    {"fence mbarrier init", Effect::InitFence},
    {"fence", Effect::Fence, "", "", Mode::None, refineFence},
    {"membar proxy", Effect::Nothing},
    {"membar", Effect::Fence, "", "", Mode::None, refineFence},

    {"shfl sync", Effect::Shuffle, "3012", "0123"},
    {"shfl", Effect::Shuffle, "a012", "a012"},
    {"vote sync", Effect::Vote, "10", "01"},
    {"vote", Effect::Vote, "a0", "a0"},
    {"match", Effect::Match, "10", "01"},
    {"redux", Effect::Reduce, "10", "10"},
    {"elect", Effect::Elect, "0", "0"},
    {"activemask", Effect::ActiveMask, "a", "a"},

    {"mbarrier init", Effect::MbarrierInit, "01", "01"},
    {"mbarrier inval", Effect::MbarrierInvalidate, "0", "0"},
    {"mbarrier arrive", Effect::MbarrierArrive, "01", "01", Mode::None, refineArrive},
    {"mbarrier expect", Effect::MbarrierExpect, "01", "01"},
    {"mbarrier complete", Effect::MbarrierComplete, "01", "01"},
    {"mbarrier wait", Effect::MbarrierWait, "01", "01", Mode::None, refineWait},
    {"mbarrier pending", Effect::Opaque, "0", "0"},

    {"cp async bulk commit", Effect::Commit, "", "", Mode::BulkCopies},
    {"cp async bulk wait", Effect::WaitGroups, "0", "0", Mode::BulkCopies},
    {"cp async bulk prefetch", Effect::Nothing},
    {"cp async bulk", Effect::BulkCopy, "01234", "01234", Mode::None, refineBulk},
    {"cp async mbarrier arrive", Effect::CopyArrive, "0", "0"},
    {"cp async commit", Effect::Commit, "", "", Mode::Copies},
    {"cp async wait all", Effect::WaitGroups, "a", "a", Mode::Copies},
    {"cp async wait", Effect::WaitGroups, "0", "0", Mode::Copies},
    {"cp async", Effect::CopyAsync, "012", "012", Mode::None, refineCopy},
    {"multimem cp async bulk", Effect::BulkCopy, "01234", "", Mode::None, refineBulk},
    {"st async mbarrier", Effect::StoreAsync, "02", "", Mode::None, refineStoreAsync},
    {"red async relaxed", Effect::StoreAsync, "02", "", Mode::None, refineStoreAsync},
    {"st bulk", Effect::BulkFill, "01", "01"},
    {"clusterlaunchcontrol try", Effect::CancelLaunch, "01", "01"},

    {"ldmatrix", Effect::MatrixRows, "0", "0", Mode::None, refineRows},
    {"stmatrix", Effect::MatrixRows, "0", "0", Mode::None, refineRows},
    {"wmma load", Effect::MatrixTile, "0", "0", Mode::None, refineTile},
    {"wmma store", Effect::MatrixTile, "0", "0", Mode::None, refineTile},
    {"wgmma mma", Effect::GroupMma, "01", "01", Mode::None, refineGroupMma},
    {"wgmma commit", Effect::Commit, "", "", Mode::Matrices},
    {"wgmma wait", Effect::WaitGroups, "0", "0", Mode::Matrices},
    {"wgmma fence", Effect::Nothing},

    {"tcgen05 relinquish", Effect::Nothing},
    {"tcgen05 alloc", Effect::TmemAllocate, "01", "01"},
    {"tcgen05 dealloc", Effect::TmemFree, "01", "01"},
    {"tcgen05 fence", Effect::Nothing},
    {"tcgen05 wait", Effect::TmemWait, "", "", Mode::None, refineTmemWait},
    {"tcgen05 commit", Effect::TmemCommit, "01", "01"},
    {"tcgen05 ld", Effect::TmemMove, "", "", Mode::None, refineTmemMove},
    {"tcgen05 st", Effect::TmemMove, "", "", Mode::None, refineTmemMove},
    {"tcgen05 mma", Effect::TmemMma, "", "", Mode::None, refineTmemMma},
    {"tcgen05 cp", Effect::TmemCopy, "10", "10", Mode::None, refineTmemCopy},
    {"tcgen05 shift", Effect::TmemShift, "0", "0", Mode::None, refineTmemShift},

    {"mapa", Effect::MapRank, "01", "01"},
    {"getctarank", Effect::RankOf, "0", "0"},
    {"isspacep cluster", Effect::IsInSpace, "0", "0", Mode::ClusterSpace},
    {"isspacep shared", Effect::IsInSpace, "0", "0", Mode::SharedSpace},
    {"isspacep global", Effect::IsInSpace, "0", "0", Mode::GlobalSpace},
    {"isspacep local", Effect::IsInSpace, "0", "0", Mode::LocalSpace},
    {"isspacep", Effect::IsInSpace, "0", "0", Mode::OtherSpace},

    {"exit", Effect::Exit},
    {"trap", Effect::Assume, "9", "9"},
    {"tex", Effect::Fetch, "01", "012"},
    {"tld4", Effect::Fetch, "01", "012"},
    {"suld", Effect::Fetch, "01", "012"},
    {"sust", Effect::Nothing},
    {"prefetch", Effect::Nothing},
    {"prefetchu", Effect::Nothing},
};

static bool matches(const Row &Candidate, const Operation &Op) {
  auto [Wanted, Rest] = Candidate.Words.split(' ');
  if (Wanted != Op.Words.front())
    return false;
  for (const StringRef Word : Op.Words)
    if (Word == Wanted)
      std::tie(Wanted, Rest) = Rest.split(' ');
  return Wanted.empty();
}

static uint16_t flagOf(StringRef Word) {
  return llvm::StringSwitch<uint16_t>(Word)
      .Case("aligned", flag::Aligned)
      .Case("relaxed", flag::Relaxed)
      .Case("parity", flag::Parity)
      .Case("noinc", flag::NoIncrement)
      .Case("drop", flag::Drop)
      .Case("expect", flag::ExpectBytes)
      .Case("multicast", flag::Multicast)
      .Case("reduce", flag::Reduces)
      .Default(0);
}

static Mode modeOf(StringRef Word) {
  return llvm::StringSwitch<Mode>(Word)
      .Case("up", Mode::Up)
      .Case("down", Mode::Down)
      .Case("bfly", Mode::Butterfly)
      .Case("idx", Mode::Index)
      .Case("all", Mode::All)
      .Case("any", Mode::Any)
      .Case("uni", Mode::Uniform)
      .Case("ballot", Mode::Ballot)
      .Case("popc", Mode::Count)
      .Case("add", Mode::Add)
      .Cases({"min", "umin", "fmin"}, Mode::Min)
      .Cases({"max", "umax", "fmax"}, Mode::Max)
      .Case("and", Mode::And)
      .Case("or", Mode::Or)
      .Case("xor", Mode::Xor)
      .Default(Mode::None);
}

static Registers emitRow(IRBuilderBase &B, const Operation &Op, const Row &Match) {
  EffectSpec Spec{Match.Kind, Match.Variant};
  for (const StringRef Word : Op.Words) {
    Spec.Flags |= flagOf(Word);
    if (Spec.Variant == Mode::None)
      Spec.Variant = modeOf(Word);
  }
  if (const auto *Group = llvm::find(Op.Words, "group");
      Op.has("cta") && Op.Words.end() - Group > 1)
    Spec.Variant = Group[1] == "2" ? Mode::Pair : Spec.Variant;
  if (Op.IsIntrinsic ? Op.has("min") || Op.has("max") : Op.has("s32"))
    Spec.Flags |= flag::Signed;
  Registers Operands;
  for (const char Source : Op.IsIntrinsic ? Match.IntrinsicOperands : Match.PtxOperands) {
    Operands.push_back(Source == 'a' ? B.getInt64(UINT32_MAX) : Op.input(B, Source - '0'));
    if (Source == 'a')
      Spec.Flags |= flag::Converged;
  }
  if (Match.Refine && !Match.Refine(B, Op, Spec, Operands))
    return emitEffectWithOutputs(B, {Effect::Unmodelled}, {}, Op.Outputs);
  return emitEffectWithOutputs(B, Spec, Operands, Op.Outputs);
}

static Effect effectOfUnknown(const Operation &Op) {
  static constexpr StringLiteral MayWait[] = {"mbarrier", "cp",  "wgmma", "tcgen05",
                                              "call",     "brx", "ret"};
  if (llvm::is_contained(MayWait, Op.Words.front()))
    return Effect::Unmodelled;
  if (!Op.hasAddress())
    return Effect::Opaque;
  if (Op.has("shared"))
    return Effect::Unmodelled;
  return Op.has("global") || Op.has("param") ? Effect::Fetch : Effect::Call;
}

Registers emitOperation(IRBuilderBase &Builder, const Operation &Op) {
  for (const Row &Candidate : Table)
    if (matches(Candidate, Op))
      return emitRow(Builder, Op, Candidate);
  if (auto Results =
          Op.hasAddress() ? emitMemoryInstruction(Builder, Op) : emitArithmetic(Builder, Op))
    return *Results;
  return emitEffectWithOutputs(Builder,
                               {effectOfUnknown(Op), Mode::None, 0,
                                static_cast<uint32_t>(llvm::xxh3_64bits(Op.Words.front()))},
                               Op.allInputs(), Op.Outputs);
}

} // namespace smem
