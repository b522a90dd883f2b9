// What a run showed, in the detail that a fix needs. It stays inside the analysis.
#pragma once

#include "checks/model/Launch.h"

namespace smem {

enum class AccessKind : uint8_t { Read, Write, Atomic };

/// A shared variable, or the part of one that a local pointer names.
struct Partition {
  std::string Name;
  Location Where;        ///< Its declaration.
  unsigned Variable = 0; ///< Index into `Kernel::Variables`.
  bool IsCarved = false; ///< `Name` is a local pointer and not the variable itself.
  int64_t Start = 0;     ///< In bytes from the start of the variable.
  std::string ElementType;
  uint64_t ElementSize = 1;
  TypeShapePointer ElementShape;
};

struct AccessEvidence {
  CallStack Stack;
  AccessKind Kind = AccessKind::Read;
  bool IsAsync = false;
  unsigned Thread = 0; ///< Linear index in its block.
  Partition Through;
  int64_t Offset = 0; ///< In bytes from the start of the variable.
  unsigned Size = 0;
  const CarvingLocal *Object = nullptr; ///< The reference that names its bytes, if one does.
};

/// What an asynchronous operation or a cluster lacks.
enum class MissingOrder : uint8_t {
  None,
  CopyWait,     ///< `cp.async.wait_group` or a library's form of it.
  BulkWait,     ///< `cp.async.bulk.wait_group`.
  MatrixWait,   ///< `wgmma.wait_group`.
  MbarrierWait, ///< A wait on the mbarrier that tracks the copy.
  TmemCommit,   ///< `tcgen05.commit`, and a wait on its mbarrier.
  TmemWait,     ///< `tcgen05.wait`.
  ProxyFence,   ///< `fence.proxy.async` after `First`.
  ClusterEntry, ///< A cluster barrier before the remote access.
  ClusterExit,  ///< A cluster barrier before the owner exits.
};

struct Evidence {
  std::shared_ptr<const Kernel> Subject;
  std::shared_ptr<const Launch> Source; ///< Its `Site` is empty if no launch is in sight.
  ConcreteLaunch Values;
  /// Of two conflicting accesses, the one that comes first in the program. For an alias or an
  /// overlap, the write that is lost.
  std::optional<AccessEvidence> First;
  /// The later access, or the only one. For an alias or an overlap, the write that clobbers.
  std::optional<AccessEvidence> Second;
  uint64_t NeededBytes = 0; ///< Dynamic bytes touched, or, over a limit, asked for.
  unsigned NeededAlignment = 0;
  MissingOrder Missing = MissingOrder::None;
  /// For a missing wait: the group of the operation, from zero, and how many had been committed.
  uint32_t Group = 0;
  uint32_t Committed = 0;
  /// An access of the race is in a loop, and no thread of any run made it twice.
  bool LacksSecondRound = false;
  /// The loops with a sync that could go twice round, and did so in no run.
  std::vector<Location> UntestedLoops;
  std::string Assumption; ///< The acceptable condition that excludes it, if there is one.
  bool CanCheckAssumption =
      false; ///< That is an expression, and right wherever the launch is made.
  /// It takes a guessed block or index, which no byte count answers for, and may not be meant.
  bool RestsOnGuessedSize = false;
  bool RestsOnInput = false; ///< It takes input that the program may never be given.
};

} // namespace smem
