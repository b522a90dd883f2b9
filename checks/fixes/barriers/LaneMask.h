// Which lanes of a warp get through the conditions on a path.
#pragma once

#include "checks/fixes/barriers/ThreadDependence.h"
#include "checks/model/Kernel.h"

namespace smem::fixes {

constexpr uint32_t AllLanes = UINT32_MAX;

/// The one mask of every warp that reaches the end of `Path` in a block of this shape. Empty if it
/// differs from warp to warp or from run to run, or cannot be told.
std::optional<uint32_t> arrivingLanes(llvm::ArrayRef<PathNode> Path,
                                      const ThreadDependence &Threads, const Dim3 &Block);

} // namespace smem::fixes
