#include "checks/kernel/ptx/InstructionTable.h"
#include "checks/kernel/ptx/Arithmetic.h"
#include "checks/kernel/ptx/MemoryInstructions.h"
#include "checks/model/Kernel.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/xxhash.h"
#include <bit>

using llvm::IRBuilderBase;
using llvm::StringLiteral;
using llvm::StringRef;

namespace smem {

namespace {

/// Adjusts the spec and the operands of a row that needs more than their order. False if the
/// form is not modelled.
using Refiner = bool (*)(IRBuilderBase &, const Operation &, EffectSpec &, Registers &);

struct Row {
  StringLiteral Words; ///< The opcode, then words that must follow in this order.
  Effect Kind;
  /// Which input gives each operand: a digit, or `a` for all lanes. A missing input gives zero.
  StringLiteral PtxOperands = "";
  StringLiteral IntrinsicOperands = "";
  Mode Variant = Mode::None;
  Refiner Refine = nullptr;
};

} // namespace

/// The number after `Prefix` in the first word that starts with it, as in `x4`.
static unsigned numberAfter(const Operation &Op, StringRef Prefix) {
  unsigned Number = 0;
  for (StringRef Word : llvm::drop_begin(Op.Words))
    if (Word.consume_front(Prefix) && !Word.consumeInteger(10, Number))
      return Number;
  return 0;
}

/// M, N and K of a word such as `m16n8k16`.
static std::array<unsigned, 3> matrixShape(const Operation &Op) {
  for (StringRef Word : Op.Words) {
    std::array<unsigned, 3> Shape{};
    if (Word.consume_front("m") && !Word.consumeInteger(10, Shape[0]) && Word.consume_front("n") &&
        !Word.consumeInteger(10, Shape[1]) &&
        (!Word.consume_front("k") || !Word.consumeInteger(10, Shape[2])))
      return Shape;
  }
  return {};
}

static bool refineBarrier(IRBuilderBase &B, const Operation &Op, EffectSpec &Spec,
                          Registers &Operands) {
  if (Op.Words.front() == "bar")
    Spec.Flags |= flag::Aligned;
  if (Op.IsIntrinsic && Op.has("aligned") && Op.has("all"))
    Spec.Flags |= flag::SameCall;
  if (Op.has("arrive"))
    Spec.Flags |= flag::ArriveOnly;
  if (Op.has("red") && Op.Inputs.size() == 2)
    Operands = {Operands[0], B.getInt64(0), Operands[1]};
  return true;
}

static bool refineArrive(IRBuilderBase &B, const Operation &Op, EffectSpec &, Registers &Operands) {
  Operands[1] = Op.input(B, 1, 1);
  return true;
}

static bool refineWait(IRBuilderBase &, const Operation &Op, EffectSpec &Spec, Registers &) {
  if (Op.IsRetried)
    Spec.Flags |= flag::Blocking;
  return true;
}

static bool refineCopy(IRBuilderBase &B, const Operation &Op, EffectSpec &, Registers &Operands) {
  if (Op.IsIntrinsic)
    Operands[2] = B.getInt64(numberAfter(Op, ""));
  // One more operand says how many bytes come from the source; the rest are zeros.
  const unsigned Plain = Op.IsIntrinsic ? 2 : 3;
  const bool HasSourceSize = Op.Inputs.size() > Plain + (Op.has("hint") ? 1 : 0);
  llvm::Value *FromSource = HasSourceSize ? Op.input(B, Plain) : Operands[2];
  if (HasSourceSize && Op.LastIsPredicate)
    FromSource = B.CreateSelect(B.CreateIsNull(FromSource), Operands[2], B.getInt64(0));
  Operands.push_back(FromSource);
  return !Op.has("bulk");
}

static bool refineBulk(IRBuilderBase &B, const Operation &Op, EffectSpec &Spec,
                       Registers &Operands) {
  const auto Spaces = llvm::filter_to_vector(
      Op.Words, [](StringRef Word) { return Word == "shared" || Word == "global"; });
  if (Op.IsIntrinsic || Spaces.size() != 2)
    return false;
  Spec.Flags |=
      (Spaces[0] == "shared" ? flag::ToShared : 0) | (Spaces[1] == "shared" ? flag::FromShared : 0);
  if (!Op.has("tensor"))
    return true;
  const bool IsLoad = Spec.has(flag::ToShared);
  Spec.Kind = IsLoad ? Effect::TensorLoad : Effect::TensorStore;
  Operands = IsLoad ? Registers{Operands[0], Operands[2], Op.input(B, Op.has("im2col") ? 4 : 3)}
                    : Registers{Operands[1]};
  return !Op.has("group") || !IsLoad; // A pair of blocks shares the mbarrier of a `cta_group` load.
}

static void appendStoredValues(const Operation &Op, unsigned First, unsigned End, EffectSpec &Spec,
                               Registers &Operands) {
  Spec.Flags |= flag::Writes;
  for (unsigned Index = First; Index < End && Index < Op.Inputs.size(); ++Index)
    llvm::append_range(Operands, Op.Inputs[Index]);
}

static bool refineRows(IRBuilderBase &, const Operation &Op, EffectSpec &Spec,
                       Registers &Operands) {
  Spec.Immediate = numberAfter(Op, "x") * (Op.has("m16n16") ? 16 : 8);
  if (Op.Words.front() == "stmatrix")
    appendStoredValues(Op, 1, Op.Inputs.size(), Spec, Operands);
  return Spec.Immediate != 0 && Spec.Immediate <= WarpSize;
}

static bool refineTile(IRBuilderBase &B, const Operation &Op, EffectSpec &Spec,
                       Registers &Operands) {
  const auto [M, N, K] = matrixShape(Op);
  const auto Types = typesOf(Op);
  if (M == 0 || Types.empty())
    return false;
  unsigned Lines = Op.has("b") ? K : M;
  unsigned Length = Op.has("a") ? K : N;
  if (Op.has("col"))
    std::swap(Lines, Length);
  Spec.Immediate = std::bit_cast<uint32_t>(TileShape{static_cast<uint8_t>(Lines),
                                                     static_cast<uint8_t>(Types.back().Bits),
                                                     static_cast<uint16_t>(Length)});
  const bool Stores = Op.has("store");
  const bool HasStride = Op.IsIntrinsic ? Op.has("stride") : Op.Inputs.size() > (Stores ? 2 : 1);
  Operands.push_back(HasStride ? Op.input(B, Op.Inputs.size() - 1) : B.getInt64(Length));
  if (Stores)
    appendStoredValues(Op, 1, Op.Inputs.size() - HasStride, Spec, Operands);
  return true;
}

static bool refineGroupMma(IRBuilderBase &B, const Operation &Op, EffectSpec &Spec,
                           Registers &Operands) {
  if (Op.Inputs.size() < 2 || Op.has("sp"))
    return false;
  Spec.Immediate = matrixShape(Op)[1];
  // A is in registers or behind a descriptor. Only 16-bit types have the operands that transpose.
  const bool DescribesA = Op.Inputs[0].size() == 1;
  if (DescribesA)
    Spec.Flags |= flag::FromShared;
  Operands = {DescribesA ? Operands[0] : B.getInt64(0), Operands[1],
              DescribesA ? Op.input(B, 5) : B.getInt64(0), Op.input(B, DescribesA ? 6 : 5)};
  return true;
}

/// The first row that matches counts.
static constexpr Row Table[] = {
    {"bar warp sync", Effect::WarpSync, "0", "0"},
    {"barrier cluster arrive", Effect::ClusterArrive},
    {"barrier cluster wait", Effect::ClusterWait},
    {"barrier", Effect::Barrier, "012", "012", Mode::None, refineBarrier},
    {"bar", Effect::Barrier, "012", "012", Mode::None, refineBarrier},
    {"fence proxy async", Effect::ProxyFence},
    {"fence proxy", Effect::Nothing},
    {"fence", Effect::Fence},
    {"membar", Effect::Fence},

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

    {"ldmatrix", Effect::MatrixRows, "0", "0", Mode::None, refineRows},
    {"stmatrix", Effect::MatrixRows, "0", "0", Mode::None, refineRows},
    {"wmma load", Effect::MatrixTile, "0", "0", Mode::None, refineTile},
    {"wmma store", Effect::MatrixTile, "0", "0", Mode::None, refineTile},
    {"wgmma mma", Effect::GroupMma, "01", "01", Mode::None, refineGroupMma},
    {"wgmma commit", Effect::Commit, "", "", Mode::Matrices},
    {"wgmma wait", Effect::WaitGroups, "0", "0", Mode::Matrices},
    {"wgmma fence", Effect::Nothing},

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
                                              "call",     "brx", "ret",   "clusterlaunchcontrol"};
  if (llvm::is_contained(MayWait, Op.Words.front()))
    return Effect::Unmodelled;
  if (!Op.HasAddress)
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
          Op.HasAddress ? emitMemoryInstruction(Builder, Op) : emitArithmetic(Builder, Op))
    return *Results;
  return emitEffectWithOutputs(Builder,
                               {effectOfUnknown(Op), Mode::None, 0,
                                static_cast<uint32_t>(llvm::xxh3_64bits(Op.Words.front()))},
                               Op.allInputs(), Op.Outputs);
}

} // namespace smem
