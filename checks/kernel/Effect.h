// What an intrinsic or a PTX instruction does, beyond what plain IR can say.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include <cstdint>
#include <optional>

namespace llvm {
class CallInst;
class Instruction;
class IRBuilderBase;
class Type;
class Value;
} // namespace llvm

namespace smem {

/// Operands are given in brackets.
enum class Effect : uint8_t {
  // These only compute.
  Nothing,
  Special,   ///< A special register, named by the mode.
  Math,      ///< (x, y if it takes two) The immediate names one of ptx/MathFunctions.h.
  Opaque,    ///< (any...) A pure function that is not modelled.
  Fetch,     ///< (any...) Input from a texture or the like.
  Carve,     ///< (pointer) See `CarveMarker`; the immediate is its index.
  MapRank,   ///< (address, rank)
  RankOf,    ///< (address)
  IsInSpace, ///< (address)
  Call, ///< (any...) A function that stays a call, and can neither wait nor name shared memory.
  // These exchange values in a warp, and order no memory.
  Shuffle, ///< (mask, value, lane, clamp)
  Vote,    ///< (mask, predicate)
  Match,   ///< (mask, value)
  Reduce,  ///< (mask, value)
  Elect,   ///< (mask)
  ActiveMask,
  // These end a run or a thread.
  Assume, ///< (condition)
  Exit,
  Unmodelled,
  // These order.
  Barrier,  ///< (id, threads or zero, predicate)
  WarpSync, ///< (mask)
  ClusterArrive,
  ClusterWait,
  Fence,     ///< The immediate is a `Scope`.
  InitFence, ///< It orders only `mbarrier.init`.
  ProxyFence,
  Commit,     ///< Closes a group in the queue that the mode names.
  WaitGroups, ///< (groups to leave pending)
  // These order too, and reach only tensor memory.
  TmemFree,  ///< (address, columns)
  TmemMove,  ///< (address, columns to its second half) See `TmemShape`.
  TmemWait,  ///< For the warp's loads, or its stores.
  TmemShift, ///< (address) See `TmemShape`.
  // These name memory by their first operand.
  Wide,               ///< (address, size, alignment, is write) See `WideMarker`.
  MbarrierInit,       ///< (address, count)
  MbarrierInvalidate, ///< (address)
  MbarrierArrive,     ///< (address, count or bytes)
  MbarrierExpect,     ///< (address, bytes)
  MbarrierComplete,   ///< (address, bytes)
  MbarrierWait,       ///< (address, token or parity)
  TmemCommit,         ///< (address, block mask)
  CopyArrive,         ///< (address)
  CopyAsync,          ///< (target, source, size, bytes of the source)
  BulkCopy,           ///< (target, source, size, mbarrier, block mask)
  TensorLoad,         ///< (target, tensor map, mbarrier, block mask)
  TensorStore,        ///< (source, tensor map)
  StoreAsync,         ///< (target, mbarrier, values...) The immediate is the size of a value.
  BulkFill,           ///< (target, size)
  CancelLaunch,       ///< (response, mbarrier)
  MatrixRows,         ///< (row address, values...) The immediate is the number of rows.
  MatrixTile,         ///< (address, stride, values...) See `TileShape`.
  GroupMma,           ///< (descriptor of A, of B, A is transposed, B is) See `ProductShape`.
  // These also reach tensor memory.
  TmemAllocate, ///< (where its address is stored, columns)
  TmemCopy,     ///< (descriptor, address) See `TmemShape`.
  /// (descriptor of B, of A or its address, of the instruction, address of D, of each further
  /// operand...) See `ProductShape`.
  TmemMma,
};

constexpr bool exchangesInWarp(Effect Kind) {
  return Kind >= Effect::Shuffle && Kind <= Effect::ActiveMask;
}
constexpr bool orders(Effect Kind) { return Kind >= Effect::Barrier && Kind <= Effect::TmemShift; }
constexpr bool namesMemory(Effect Kind) { return Kind >= Effect::Wide; }
constexpr bool usesMbarrier(Effect Kind) {
  return Kind >= Effect::MbarrierInit && Kind <= Effect::CopyArrive;
}

constexpr bool usesTensorMemory(Effect Kind) {
  return (Kind >= Effect::TmemFree && Kind <= Effect::TmemShift) || Kind >= Effect::TmemAllocate ||
         Kind == Effect::TmemCommit;
}
constexpr bool movesTile(Effect Kind) {
  return Kind == Effect::TensorLoad || Kind == Effect::TensorStore || Kind == Effect::GroupMma ||
         Kind >= Effect::TmemCopy;
}
/// All the lanes of a warp run it as one instruction, with no mask.
constexpr bool takesWholeWarp(Effect Kind) {
  return Kind == Effect::MatrixRows || Kind == Effect::MatrixTile || Kind == Effect::TmemAllocate ||
         (Kind >= Effect::TmemFree && Kind <= Effect::TmemWait);
}

/// The variant of an effect.
enum class Mode : uint8_t {
  None,
  AtMostBarrier, ///< Of what is not modelled.
  // Shuffles.
  Up,
  Down,
  Butterfly,
  Index,
  // Votes, matches and reductions.
  All,
  Any,
  Uniform,
  Ballot,
  Count,
  Add,
  Min,
  Max,
  And,
  Or,
  Xor,
  Pair, ///< `cta_group::2`: the block and its peer take part.
  // Queues of asynchronous work.
  Copies,
  BulkCopies,
  Matrices,
  // Address spaces.
  SharedSpace,
  ClusterSpace,
  GlobalSpace,
  LocalSpace,
  OtherSpace,
  // Special registers. Those with three axes have the axis in the immediate.
  ThreadIndex,
  BlockShape,
  BlockIndex,
  GridShape,
  ClusterIndex,
  ClusterCount,
  IndexInCluster,
  ClusterShape,
  Rank,
  RankCount,
  Lane,
  Warp,
  LaneMask,
  DynamicBytes,
  ReservedScratch,
};

namespace flag {
constexpr uint16_t Aligned = 1U << 0; ///< The lanes of a warp must meet at this very instruction.
constexpr uint16_t ArriveOnly = 1U << 1;
constexpr uint16_t Relaxed = 1U << 2;
constexpr uint16_t Parity = 1U << 3;
constexpr uint16_t NoIncrement = 1U << 4;
constexpr uint16_t Drop = 1U << 5;
constexpr uint16_t ExpectBytes = 1U << 6;
constexpr uint16_t Blocking = 1U << 7; ///< The wait is retried until it succeeds.
constexpr uint16_t Writes = 1U << 8;
constexpr uint16_t ToShared = 1U << 9;
constexpr uint16_t FromShared = 1U << 10;
constexpr uint16_t Multicast = 1U << 11;
constexpr uint16_t SameCall = 1U << 12; ///< So must all warps, as for `__syncthreads()`.
constexpr uint16_t Signed = 1U << 13;
constexpr uint16_t Converged = 1U << 14; ///< It has no mask, and takes whichever lanes are there.
constexpr uint16_t Reduces = 1U << 15;
} // namespace flag

/// The immediate of `Effect::MatrixTile`: the tile is `Lines` runs, `stride` elements apart.
struct TileShape {
  uint8_t Lines;
  uint8_t ElementBits;
  uint16_t LineElements;
};

/// The first bit and the width of each field of our response to `Effect::CancelLaunch`. PTX leaves
/// its form open.
struct CancelResponse {
  static constexpr std::pair<unsigned, unsigned> Succeeded{31, 1};
  static constexpr std::pair<unsigned, unsigned> Block[] = {{0, 31}, {32, 16}, {48, 16}};
};

/// Whom a fence orders.
enum class Scope : uint8_t { Cluster, Block };

/// A rectangle of tensor memory, and for a copy the rows that it reads.
struct TmemShape {
  uint8_t Lanes;
  uint8_t Rows;
  uint16_t Columns;
};

/// What the opcode of a matrix product says. The rest is in its descriptors.
struct ProductShape {
  uint8_t EighthOfN;    ///< Zero for `tcgen05.mma`.
  uint8_t ElementBytes; ///< Of a matrix that is transposed.
  bool IsSparse;
  bool IsWeightStationary;
};

/// The immediate of `Mode::LaneMask`: which lanes are set, relative to the caller's.
enum LaneRelation : uint8_t { LanesBelow = 1, OwnLane = 2, LanesAbove = 4 };

struct EffectSpec {
  Effect Kind = Effect::Nothing;
  Mode Variant = Mode::None;
  uint16_t Flags = 0;
  uint32_t Immediate = 0;

  bool has(uint16_t Flag) const { return (Flags & Flag) != 0; }
};

/// An effect is a call whose first argument holds its spec, and whose others are its operands.
llvm::CallInst *emitEffect(llvm::IRBuilderBase &Builder, EffectSpec Spec,
                           llvm::ArrayRef<llvm::Value *> Operands, llvm::Type *Result);
std::optional<EffectSpec> effectOf(const llvm::Instruction &Inst);
/// `Effect::Nothing` for an instruction that is no effect.
inline Effect effectKindOf(const llvm::Instruction &Inst) {
  return effectOf(Inst).value_or(EffectSpec()).Kind;
}

/// Whether it is a barrier that names a number of threads, and so may be for part of the block.
bool isCountedBarrier(const llvm::Instruction &Inst);

} // namespace smem
