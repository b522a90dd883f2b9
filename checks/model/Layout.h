// A kernel's shared memory under one launch, as `smem-tidy map` draws it.
#pragma once

#include "checks/model/Kernel.h"

namespace smem {

/// A static variable, or as much of a dynamic array or a carved partition as was touched.
struct Region {
  std::string Name;
  std::string Type;
  Location Where;
  bool IsDynamic = false;
  uint64_t Offset = 0; ///< From the start of the block's shared memory.
  uint64_t Size = 0;
  uint64_t Alignment = 1; ///< Declared if static, else what the widest access needs.
};

/// The bytes whose copies one mbarrier waits for.
struct Stage {
  struct Span {
    uint64_t Begin = 0; ///< As `Region::Offset`.
    uint64_t End = 0;
  };

  std::string Barrier; ///< In quotes.
  std::vector<Span> Spans;
};

/// The code between two barriers or mbarriers, listed once however often it runs.
struct Phase {
  Location From;                 ///< The barrier that opens it; invalid at the kernel's entry.
  Location To;                   ///< The barrier that ends it; invalid at the kernel's exit.
  std::vector<unsigned> Written; ///< Indices into `Layout::Regions`.
  std::vector<unsigned> Read;
};

/// The worst request that one warp made at an access with a bank conflict.
struct BankPattern {
  Location Where;
  std::string Name;
  bool IsWrite = false;
  unsigned Width = 4;                    ///< Bytes per lane.
  unsigned Degree = 1;                   ///< Passes taken over passes needed.
  std::array<int64_t, 32> LaneOffsets{}; ///< As `Region::Offset`; -1 for a lane that sits out.
};

struct Layout {
  std::string Kernel; ///< With its template arguments.
  Location Where;
  Location LaunchedAt; ///< Invalid if no launch is in sight.
  Dim3 Block{1, 1, 1};
  std::string Guesses; ///< As in `n = 256`; empty if the source gives every value.
  uint64_t StaticBytes = 0;
  uint64_t DynamicOffset = 0;
  std::optional<uint64_t> DynamicBytes;
  std::vector<Region> Regions; ///< By offset.
  std::vector<Phase> Phases;   ///< In the order first run.
  std::vector<BankPattern> Conflicts;
  std::vector<Stage> Stages;
};

} // namespace smem
