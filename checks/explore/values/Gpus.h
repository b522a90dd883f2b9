// Ties the device properties that a launch depends on to the GPUs that exist.
#pragma once

#include "checks/model/Launch.h"

namespace smem {

/// Keeps the GPUs that pass the launch's tests of the device: those among `Targets` or, if none of
/// them does, the later ones that can run their code. False if no GPU gets to the launch.
bool narrowToRealGpus(Launch &Source, llvm::ArrayRef<std::string> Targets);

} // namespace smem
