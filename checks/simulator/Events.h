// What the simulator announces. It knows no check; each check observes it.
#pragma once

#include "checks/simulator/RunState.h"

namespace smem {

/// Two accesses do not race if one is atomic and the other at least volatile.
enum class Strength : uint8_t { Plain, Volatile, Atomic };

struct Access {
  SiteId Site = NoSite;
  Agent Thread = 0;
  uint8_t Owner = 0; ///< The rank of the block whose memory it is.
  AccessKind Kind = AccessKind::Read;
  Strength Strong = Strength::Plain;
  uint8_t Occurrence = 0; ///< How often the thread has run the site since its last sync.
  OriginId Origin = 0;
  int64_t Offset = 0; ///< From the start of the block's shared memory.
  uint32_t Size = 0;
  uint32_t Alignment = 1; ///< What the instruction needs.
  TransferId Transfer = 0;
  Basis AddressBasis = 0;
  Basis ControlBasis = 0;
  Basis ValueBasis = 0;
  /// The bytes that were read or have been stored, while the event lasts; null if not in storage.
  const uint8_t *Bytes = nullptr;
  std::optional<int32_t> MemberIndex; ///< The value of `Site::Member`'s index, if it has one.
  /// Inside its static variable, or inside any dynamic segment that a GPU could give.
  bool InStorage = true;
  bool ByWholeWarp = false; ///< Part of a matrix instruction, which a warp runs as one.
  bool ByAsyncProxy = false;
  bool IsOfBlock = false;    ///< An atomic whose scope is its thread's block.
  bool IsPartOfTile = false; ///< `Observer::onTile` tells of the whole.
  bool MayBePadding =
      false; ///< Rows that a matrix instruction reads whether or not they are needed.
  bool PartlyWritten = false; ///< A read of bytes of which at least some were written.
  Labels GarbageLabel = 0;    ///< For a read of unwritten bytes, the label of its site.

  bool writes() const { return Kind != AccessKind::Read; }
};

/// The bytes that a tensor copy or a matrix product touches in one block. It is worked out once.
struct Tile {
  struct Span {
    uint32_t Offset;
    uint32_t Size;
  };

  uint32_t Id = 0;         ///< They are numbered from zero.
  std::vector<Span> Spans; ///< Those that are in storage.
};

struct MbarrierState {
  enum class Life : uint8_t { Uninitialized, Valid, Invalidated };

  Access Place; ///< The last access that changed `Now`, or else the first.
  Life Now = Life::Uninitialized;
  int64_t Count = 0;
  uint64_t Phase = 0; ///< The one that has yet to end.
  Stamp LastEnd;      ///< Of the phase before.
  /// The arrival that ended that phase, unless asynchronous work may have done so later.
  Stamp LastArrival;
  Basis On = 0; ///< What its counts and bytes have rested on.
  // Of the present phase.
  int64_t Pending = 0;
  int64_t ExpectedBytes = 0;
  int64_t CopiedBytes = 0;
  SiteId ExpectedAt = NoSite;
};

struct MbarrierEvent {
  enum class Step : uint8_t { Initialize, Invalidate, Expect, Arrive, Deliver, Wait, Pass };

  Step Does = Step::Arrive;
  Agent Thread = 0;
  SiteId Site = NoSite;
  int64_t Amount = 0; ///< Arrivals or bytes.
  Basis OfAmount = 0;
  Basis On = 0; ///< That, and what brought the thread here.
};

struct TensorCopy {
  TensorMapId Map = 0;
  Access Start; ///< Its first bytes.
  bool IsSized = false;
  const MbarrierState *Barrier = nullptr; ///< Of a load.
};

/// A rectangle of one block's tensor memory.
struct TmemAccess {
  SiteId Site = NoSite;
  Agent Thread = 0;
  uint8_t Owner = 0;
  bool Writes = false;
  uint8_t Lanes = 0; ///< A bit for each sixteen.
  uint32_t Column = 0;
  uint32_t Columns = 0;
  TransferId Transfer = 0;
  Grounds On;
};

/// A rule of one instruction, which its operands can break.
enum class Breach : uint8_t {
  BarrierId,
  BarrierCount,
  UnorderedArrival, ///< At a named barrier, whose last use may not be over.
  PartOfWarp,
  CopySize,
  FillSize,
  ColumnCount,
  TooManyColumns,
  UnallocatedColumn,
  UnfreedColumns,
  LaneOfOtherWarp,
};

struct GlobalAccess {
  SiteId Site = NoSite;
  Agent Thread = 0;
  AccessKind Kind = AccessKind::Read;
  Value Address;
  uint32_t Size = 0;
  Value Content; ///< What was stored or loaded.
  Taints Control = 0;
};

struct Waiter {
  Agent Thread = 0;
  SiteId Site = NoSite; ///< `NoSite` if the thread has exited.
  Basis Why = 0;        ///< What brought it here, and what its mask or count rests on.
  uint32_t Operand = 0; ///< The mask of a warp operation, or the count of a barrier.
  const MbarrierState *Mbarrier = nullptr; ///< That it waits on.
};

class Observer {
public:
  virtual ~Observer() = default;

  virtual void onAccess(const Access &) {}
  /// A wide access, whose pieces are then announced one by one.
  virtual void onWideAccess(const Access &) {}
  /// Its pieces go to `onAccess` first, but only if it is new, or a thread has written there since.
  virtual void onTile(const Access &, const Tile &) {}
  virtual void onTensorCopy(const TensorCopy &) {}
  virtual void onTmemAccess(const TmemAccess &) {}
  /// With the state that it finds.
  virtual void onMbarrier(const MbarrierEvent &, const MbarrierState &) {}
  /// The bytes that the phase still lacks are taken to come from its unsized copies.
  virtual void onUnsizedPhase(const MbarrierState &) {}
  /// With all that was released in the phase.
  virtual void onPhaseEnd(const MbarrierState &, const Release &) {}
  /// `Operand` holds the number at fault.
  virtual void onBreach(Breach, const Waiter &) {}
  virtual void onGlobalAccess(const GlobalAccess &) {}
  /// A block barrier opens. If it is for the whole block, exited threads are among `Arrived`.
  virtual void onBarrier(llvm::ArrayRef<Waiter> /*Arrived*/, bool /*WholeBlock*/) {}
  /// Lanes of the warp that starts at `First` exchange values. `Sources` has, for each lane, a mask
  /// of those whose values it gets.
  virtual void onExchange(Agent /*First*/, const std::array<uint32_t, WarpSize> & /*Sources*/) {}
  virtual void onLaneOutsideMask(const Waiter &) {}
  virtual void onStall(llvm::ArrayRef<Waiter> /*Stuck*/) {}
  virtual void onEnd() {}
};

} // namespace smem
