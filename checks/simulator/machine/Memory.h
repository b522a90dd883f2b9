// Local, shared and global memory, and the announcing of accesses to them.
#pragma once

#include "checks/simulator/machine/Cells.h"
#include "checks/simulator/machine/GlobalMemory.h"
#include "checks/simulator/machine/Thread.h"
#include "llvm/ADT/DenseMap.h"

namespace smem {

/// One access in progress: it is opened, its bytes are read or written, and it is closed.
struct Place {
  enum class Space : uint8_t { Nowhere, Local, Shared, Table, Global };

  Space In = Space::Nowhere;
  Value Address;
  uint64_t Offset = 0; ///< Into the cells of its space.
  Access Event;
  Taints Control = 0; ///< Of the thread.
  uint64_t Hash = 0;  ///< Of the bytes that `Memory::touch` read.
};

class Memory {
public:
  explicit Memory(Context &Run);

  void load(Thread &Self, const Op &Inst);
  void store(Thread &Self, const Op &Inst);
  void update(Thread &Self, const Op &Inst);
  void fill(Thread &Self, const Op &Inst);
  void copy(Thread &Self, const Op &Inst);
  /// `Shape` gives the site, the size and what else the two events have in common. Beyond
  /// `SourceBytes`, zeros are stored.
  void copy(Thread &Self, Value Target, Value Source, const Access &Shape,
            bool TargetIsShared = false, bool SourceIsShared = false,
            Value SourceBytes = {UINT64_MAX});
  /// Reads or writes `Shape.Size` bytes whose values are not followed.
  Place touch(Thread &Self, Value Address, const Access &Shape, bool IsShared, Value Written = {});
  void announceWide(Thread &Self, const EffectInfo &Call);
  /// Counts unwritten bytes as holding input, without announcing an access.
  void assumeWritten(Thread &Self, Value Address, uint64_t Size);
  void fence(Thread &Self, Scope Width);
  /// The latest epoch at which a thread read or wrote near these bytes of shared memory.
  uint32_t lastPlainAccess(unsigned Rank, uint64_t Begin, uint64_t End, bool Writes) const;
  uint32_t beginEpoch() { return ++Epoch; }

  bool isWatched(Agent Reader, SiteId Place) const;

  Place open(const Thread &Self, Value Address, const Access &Shape, bool IsShared);
  /// Stores a value of at most eight bytes, at `Offset` within the access.
  void put(const Thread &Self, Place &Opened, uint64_t Offset, unsigned Size, Value Content);
  void close(const Thread &Self, Place &Opened);

  Cells Locals;

private:
  static constexpr uint64_t PageBytes = 128;
  /// That a store happened at all is part of what the cell then rests on.
  static constexpr Taints Implicit = basis::Input | basis::Guess | basis::MadeUp | basis::HostCase;

  struct SharedSpace {
    Cells Content;
    std::vector<uint8_t> Written;
    std::array<std::vector<uint32_t>, 2> PageEpochs; ///< Of reads, and of writes.
  };

  /// Its offset in `Locals`, if this is one value in the thread's frame that no rule watches.
  std::optional<uint64_t> plainLocal(const Thread &Self, const AccessInfo &Info,
                                     Value Address) const;
  Value getLocal(uint64_t Offset, unsigned Size, Taints OfAddress) const {
    Value Content = Locals.read(Offset, Size);
    Content.Taint |= OfAddress;
    return Content;
  }
  void putLocal(const Thread &Self, uint64_t Offset, unsigned Size, Taints OfAddress,
                Value Content) {
    Content.Taint |= (Self.LocalControl | OfAddress) & Implicit;
    Locals.write(Offset, Size, Content);
  }
  void locateShared(const Thread &Self, Place &Opened);
  Value get(Place &Opened, uint64_t Offset, unsigned Size, ScalarKind Kind);

  Labels garbageLabelOf(SiteId Reader);
  Access shapeOf(const Thread &Self, const AccessInfo &Info, AccessKind Kind) const;
  void synchronize(Thread &Self, const AccessInfo &Info, uint64_t Address, bool Reads, bool Writes);

  Context &Run;
  std::vector<SharedSpace> Shared;
  GlobalMemory Global;
  /// By address, and by the rank of the block that may acquire it, or `AnyBlock`.
  llvm::DenseMap<std::pair<uint64_t, unsigned>, Release> Flags;
  uint32_t Epoch = 1;
  llvm::SmallVector<SiteId, label::Count> GarbageReaders;
};

} // namespace smem
