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
  bool PartlyWritten = false; ///< A read of bytes of which at least some were written.
  Labels GarbageLabel = 0;    ///< For a read of unwritten bytes, the label of its site.

  bool writes() const { return Kind != AccessKind::Read; }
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
};

class Observer {
public:
  virtual ~Observer() = default;

  virtual void onAccess(const Access &) {}
  /// A wide access, whose pieces are then announced one by one.
  virtual void onWideAccess(const Access &) {}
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
