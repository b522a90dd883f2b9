// Shared-memory capacities of GPU architectures.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <string>

namespace smem {

/// Static and dynamic bytes that a block may have with no opt-in.
constexpr uint64_t DefaultBlockLimit = uint64_t{48} * 1024;

struct Architecture {
  unsigned Capability; ///< 90 for sm_90.
  uint64_t BytesPerSM;
  uint64_t MaxBytesPerBlock;
  uint64_t ReservedPerBlock;
  uint64_t Granule;
  unsigned MaxThreadsPerSM;
  unsigned MaxBlocksPerSM;

  /// Resident blocks as shared memory and threads allow; registers may allow fewer.
  unsigned blocksPerSM(uint64_t SharedBytes, uint64_t Threads) const;
};

/// Oldest first.
llvm::ArrayRef<Architecture> allArchitectures();

/// Takes `sm_90`, `sm_90a` or `compute_90`. Null if it is not in the table.
const Architecture *findArchitecture(llvm::StringRef Name);

/// The target that gives a block the most; with none known, the roomiest of all.
const Architecture &roomiestArchitecture(llvm::ArrayRef<std::string> Targets);

} // namespace smem
