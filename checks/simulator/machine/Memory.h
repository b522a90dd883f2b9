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
  /// Reads or writes `Shape.Size` bytes whose values are not followed. Returns their hash.
  uint64_t touch(Thread &Self, Value Address, const Access &Shape, bool IsShared,
                 Value Written = {});
  void announceWide(Thread &Self, const EffectInfo &Call);
  /// Counts unwritten bytes as holding input, without announcing an access.
  void assumeWritten(Thread &Self, Value Address, uint64_t Size);
  void fence(Thread &Self);

  bool isWatched(Agent Reader, SiteId Place) const;

  Place open(const Thread &Self, Value Address, const Access &Shape, bool IsShared);
  /// Stores one value over the whole of an access of at most eight bytes.
  void write(const Thread &Self, Place &Opened, Value Content) {
    put(Self, Opened, 0, Opened.Event.Size, Content);
  }
  void close(const Thread &Self, Place &Opened);

  Cells Locals;

private:
  /// That a store happened at all is part of what the cell then rests on.
  static constexpr Taints Implicit = basis::Input | basis::Guess | basis::MadeUp | basis::HostCase;

  struct SharedSpace {
    Cells Content;
    std::vector<uint8_t> Written;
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
  void put(const Thread &Self, Place &Opened, uint64_t Offset, unsigned Size, Value Content);
  Labels garbageLabelOf(SiteId Reader);
  Access shapeOf(const Thread &Self, const AccessInfo &Info, AccessKind Kind) const;
  void synchronize(Thread &Self, const AccessInfo &Info, uint64_t Address, bool Reads, bool Writes);

  Context &Run;
  std::vector<SharedSpace> Shared;
  GlobalMemory Global;
  llvm::DenseMap<uint64_t, Release> Flags;
  llvm::SmallVector<SiteId, label::Count> GarbageReaders;
};

} // namespace smem
