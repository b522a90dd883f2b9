// Tells the code that `__CUDA_ARCH__` can change, and that another pass therefore has to read.
#pragma once

#include "checks/frontend/lowering/KernelFinder.h"
#include "checks/frontend/lowering/Mentions.h"

namespace smem {

class PassDependence {
public:
  explicit PassDependence(ParsedFile &Parsed);

  bool affectsAnything() const { return OfPass.has_value(); }
  bool affects(const FoundKernel &Kernel);
  /// Whether the host pass may see other launches. `HostFunctions` are those that were read for
  /// them.
  bool affectsLaunches(llvm::ArrayRef<const clang::FunctionDecl *> HostFunctions);

private:
  ParsedFile &Parsed;
  std::optional<Mentions> OfPass; ///< Empty if the user's files never name `__CUDA_ARCH__`.
  std::optional<Mentions> InHostCode;
};

} // namespace smem
