// Local, shared and global memory, and the announcing of accesses to them.
#pragma once

#include "checks/simulator/machine/Cells.h"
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
};

class Memory {
public:
  explicit Memory(Context &Run);

  void load(Thread &Self, const Op &Inst);
  void store(Thread &Self, const Op &Inst);
  void update(Thread &Self, const Op &Inst);
  void fill(Thread &Self, const Op &Inst);
  void copy(Thread &Self, const Op &Inst);
  /// `Shape` gives the site, the size and what else the two events have in common.
  void copy(Thread &Self, Value Target, Value Source, const Access &Shape,
            bool TargetIsShared = false, bool SourceIsShared = false);
  /// Reads or writes `Shape.Size` bytes whose values are not followed. Returns their hash.
  uint64_t touch(Thread &Self, Value Address, const Access &Shape, bool IsShared,
                 Value Written = {});
  void announceWide(Thread &Self, const EffectInfo &Call);
  /// Counts unwritten bytes as holding input, without announcing an access.
  void assumeWritten(Thread &Self, Value Address, uint64_t Size);
  void fence(Thread &Self);

  bool isWatched(Agent Reader, SiteId Place) const;

  Place open(const Thread &Self, Value Address, const Access &Shape, bool IsShared);
  void close(const Thread &Self, Place &Opened);

  Cells Locals;
  /// Sums over the offsets touched, which grow evenly while a loop repeats itself.
  uint64_t WritePattern = 0;
  uint64_t ReadPattern = 0;

private:
  /// That a store happened at all is part of what the cell then rests on.
  static constexpr Taints Implicit = taint::Input | taint::Guess | taint::Opaque;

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
  Taints garbageBitOf(SiteId Reader);
  Access shapeOf(const AccessInfo &Info, AccessKind Kind) const;
  void synchronize(Thread &Self, const AccessInfo &Info, uint64_t Address, bool Reads, bool Writes);

  Context &Run;
  std::vector<SharedSpace> Shared;
  llvm::DenseMap<uint64_t, Value> GlobalStores;
  llvm::DenseMap<uint64_t, Release> Flags;
  llvm::SmallVector<SiteId, taint::GarbageBits> GarbageReaders;
};

} // namespace smem
