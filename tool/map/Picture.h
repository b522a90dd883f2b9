// What both forms of the map show of a layout, worked out once.
#pragma once

#include "checks/model/Layout.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace smem::tool {

/// From least to most alarming.
enum class ByteUse : uint8_t { Own, Overlapped, PastLaunch };

struct Stretch {
  uint64_t Begin = 0;
  uint64_t End = 0;
  ByteUse Use = ByteUse::Own;
};

/// The region's bytes, cut where another region or the end of the launch's bytes meets them.
std::vector<Stretch> stretchesOf(const Layout &Whole, const Region &Part);
/// As in "overlaps 'b'; 16 bytes past the launch's end". Empty if there is nothing to say.
std::string remarksOn(const Layout &Whole, const Region &Part);

/// Where the launch's bytes end; empty if no launch is in sight.
std::optional<uint64_t> launchEndOf(const Layout &Whole);
/// The length of the byte axis, which is at least one.
uint64_t axisLengthOf(const Layout &Whole);

/// As in `blur.cu:14`.
std::string placeOf(const Location &Where);
/// As in "launched at blur.cu:31 with 16x16 threads".
std::string launchOf(const Layout &Whole);
/// As in "1024 static + 512 dynamic = 1536 bytes".
std::string totalOf(const Layout &Whole);
/// As in "entry to line 12".
std::string nameOf(const Phase &Interval);
/// "W", "R", "WR" or nothing, for the region of that index.
std::string accessesIn(const Phase &Interval, unsigned Index);
/// As in "'full[0]' waits for bytes 0 to 256, 512 to 768".
std::string describe(const Stage &Filled);
/// As in "32-way bank conflict reading 'tile', 4 bytes a lane".
std::string describe(const BankPattern &Conflict);

struct Occupancy {
  unsigned Capability = 0;
  unsigned Blocks = 0;
  bool LimitedByMemory = false; ///< More would fit with no shared memory.
};

/// For `Targets`, or for one GPU of each recent generation if there are none.
std::vector<Occupancy> occupancyOf(const Layout &Whole, llvm::ArrayRef<std::string> Targets);

} // namespace smem::tool
