// The shared accesses of a symbolic thread.
#pragma once

#include "checks/prover/SymbolicThread.h"

namespace smem {

/// Its terms are for the rounds that the loops' counters name.
struct SymbolicAccess {
  const Site *Place = nullptr;
  AccessKind Kind = AccessKind::Read;
  Term Runs;
  Term Address;
  Term Size;
  Term IsAligned;

  bool isAsync() const { return Place->Spec.Kind == Effect::CopyAsync; }
  bool isByWholeWarp() const {
    return Place->Spec.Kind == Effect::MatrixRows || Place->Spec.Kind == Effect::MatrixTile;
  }
};

/// Whether the kernel may touch shared memory in a way that `accessesOf` leaves out.
bool hasUnlistedAccesses(const KernelCode &Code);
/// A wide access is listed beside its pieces.
std::vector<SymbolicAccess> accessesOf(SymbolicThread &Thread);

} // namespace smem
